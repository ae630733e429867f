import type { Part } from "./parts";
import type { Tally } from "./report";

/** One kind of upload. Each stage is handed `parts` again, and reads them from start to end. */
export interface Importer {
  parts: Part[];
  /** Throws if anything in the upload is unusable. */
  check(parts: Part[]): Promise<void>;
  store(parts: Part[], tally: Tally): Promise<void>;
}
