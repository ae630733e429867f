import { settings } from "@/lib/settings";
import { DEFAULT_MODELS } from "./local/default-models";
import { type LocalModel, localModel } from "./local/local-model";
import type { Entailment } from "./local/protocol";

/** Undefined if there is no model to ask. */
export type Entail = (premise: string, hypothesis: string) => Promise<Entailment | undefined>;

/** It is larger than the other small models together, so it is in memory only while it is used. */
const IDLE_SECONDS = 900;
/** Reading it from disk takes about two seconds, and far longer beside a chat model that has the cores. */
const LOAD_WAIT_MS = 30_000;

/** In the background, so that a chat model on the same cores does not wait for it. */
function local(): LocalModel | undefined {
  const name = settings().ENTAILMENT_MODEL;
  if (name === "none") return undefined;
  const candidates = name ? [name] : [DEFAULT_MODELS.entail.name, DEFAULT_MODELS.entail.publisher];
  return localModel({ task: "entail", candidates, background: true, idleSeconds: IDLE_SECONDS });
}

export function downloadEntailmentModel(): void {
  const model = local();
  if (model && !model.status && !model.isOnDisk) model.load();
}

/** For a turn that will probably need it. */
export function loadEntailmentModel(): void {
  void local()?.ready(0);
}

/** The model is waited for while it is read from disk, and not while it is downloaded. */
export function entailmentModel(signal?: AbortSignal): Entail {
  const model = local();
  return async (premise, hypothesis) => {
    if (!model || !(await model.ready(model.isOnDisk ? LOAD_WAIT_MS : 0))) return undefined;
    return model.run({ type: "entail", premise, hypothesis }, { signal }).then(
      ({ entailment }) => entailment,
      () => undefined,
    );
  };
}
