import type { Actor } from "@/lib/db/client";
import type { Part } from "./parts";
import type { Tally } from "./report";

/** One kind of upload. Each stage is handed `parts` again, and reads them from start to end. */
export interface Importer {
  parts: Part[];
  /** Throws if anything in the upload is unusable. */
  check(parts: Part[]): Promise<void>;
  store(actor: Actor, parts: Part[], tally: Tally): Promise<void>;
}
