import type { Actor } from "@/lib/db/client";
import { settings } from "@/lib/settings";
import { clip } from "@/lib/text";
import { logged } from "./call-log";
import { DEFAULT_MODELS } from "./local/default-models";
import { type LocalModel, localModel } from "./local/local-model";

/** One model by two names. Either folder may hold it. */
const DEFAULT_NAMES = [DEFAULT_MODELS.rerank.name, DEFAULT_MODELS.rerank.publisher];

function local(): LocalModel | undefined {
  const name = settings().RERANKER_MODEL;
  return name === "none" ? undefined : localModel({ task: "rerank", candidates: name ? [name] : DEFAULT_NAMES });
}

export function loadReranker(): void {
  if (!local()?.status) local()?.load();
}

/** A cross-encoder's logit for each text. Undefined if there is none, or it misses its deadline: search then goes on without it. */
export async function rerank(actor: Actor, query: string, texts: string[]): Promise<number[] | undefined> {
  loadReranker();
  const model = local();
  if (model?.status?.state !== "ready" || !texts.length) return undefined;
  const signal = AbortSignal.timeout(settings().RERANKER_DEADLINE_MS);
  const call = { actor, purpose: "rerank", provider: "builtin", model: model.status.model, signal, preparatory: true };
  const work = async () => ({
    ...(await model.run({ type: "rerank", query: clip(query, 400), texts }, { signal })),
    usage: {},
  });
  return logged(call, work).then(
    ({ logits }) => logits,
    () => undefined,
  );
}
