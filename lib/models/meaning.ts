import { settings } from "@/lib/settings";
import { loadEntailmentModel } from "./entailment";
import { DEFAULT_MODELS } from "./local/default-models";
import { localModel } from "./local/local-model";

/** Vectors of unit length that are alike for the same meaning in any language. Undefined if there is no model to ask. */
export type Vectorise = (texts: string[]) => Promise<number[][] | undefined>;

const LOAD_WAIT_MS = 30_000;
/** Searches share the model, and wait for no more texts than this. */
const BATCH = 8;

/**
 * The check's embedder outside English. It is always the built-in one, whichever serves search: the check's thresholds are
 * set for it, and nothing that is checked leaves the machine.
 */
export function meaningModel(signal?: AbortSignal): Vectorise {
  return async (texts) => {
    if (settings().ENTAILMENT_MODEL === "none") return undefined;
    // Neither is of use without the other, so they are fetched and loaded together.
    loadEntailmentModel("mul");
    const candidates = [DEFAULT_MODELS["embed-multilingual"].name];
    const model = localModel({ task: "embed", candidates, multilingual: true });
    if (!(await model.ready(model.isOnDisk ? LOAD_WAIT_MS : 0))) return undefined;
    const vectors: number[][] = [];
    for (let at = 0; at < texts.length; at += BATCH) {
      const outcome = await model
        .run({ type: "embed", texts: texts.slice(at, at + BATCH) }, { signal })
        .catch(() => {});
      if (!outcome?.vectors) return undefined;
      vectors.push(...outcome.vectors);
    }
    return vectors;
  };
}
