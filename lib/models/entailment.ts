import { settings } from "@/lib/settings";
import { DEFAULT_MODELS } from "./local/default-models";
import { type LocalModel, localModel } from "./local/local-model";
import type { Entailment } from "./local/protocol";

/**
 * Undefined if there is no model to ask. Any `language` but English, of either text, asks the multilingual model,
 * whose probabilities need thresholds of their own.
 */
export type Entail = (premise: string, hypothesis: string, language?: string) => Promise<Entailment | undefined>;

/** Each is larger than the other small models together, so it is in memory only while it is used. */
const IDLE_SECONDS = 900;
/** Reading one from disk takes about two seconds, and far longer beside a chat model that has the cores. */
const LOAD_WAIT_MS = 30_000;

/** In the background, so that a chat model on the same cores does not wait for it. A model that is named serves English only. */
function local(language = "en"): LocalModel | undefined {
  const named = settings().ENTAILMENT_MODEL;
  if (named === "none") return undefined;
  const multilingual = language !== "en" || undefined;
  const { name, publisher } = DEFAULT_MODELS[multilingual ? "entail-multilingual" : "entail"];
  const candidates = named && !multilingual ? [named] : [name, publisher];
  return localModel({ task: "entail", candidates, multilingual, background: true, idleSeconds: IDLE_SECONDS });
}

/** The English one. The other is fetched when it is first asked. */
export function downloadEntailmentModel(): void {
  const model = local();
  if (model && !model.status && !model.isOnDisk) model.load();
}

/** For a turn that will probably need it. */
export function loadEntailmentModel(language?: string): void {
  void local(language)?.ready(0);
}

/** A model is waited for while it is read from disk, and not while it is downloaded. */
export function entailmentModel(signal?: AbortSignal): Entail {
  return async (premise, hypothesis, language) => {
    const model = local(language);
    if (!model || !(await model.ready(model.isOnDisk ? LOAD_WAIT_MS : 0))) return undefined;
    return model.run({ type: "entail", premise, hypothesis }, { signal }).then(
      ({ entailment }) => entailment,
      () => undefined,
    );
  };
}
