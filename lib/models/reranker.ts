import type { Actor } from "@/lib/db/client";
import { settings } from "@/lib/settings";
import { clip } from "@/lib/text";
import { logged } from "./call-log";
import { type LocalModel, localModel } from "./local/local-model";

/** One model twice: as ONNX on the hub, and under the name that `scripts/export-reranker.py` gives its export. */
const DEFAULT_MODELS = ["Xenova/ms-marco-MiniLM-L-6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"];

function local(): LocalModel | undefined {
  const name = settings().RERANKER_MODEL;
  return name === "none" ? undefined : localModel({ task: "rerank", candidates: name ? [name] : DEFAULT_MODELS });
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
