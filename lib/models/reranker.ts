import type { Actor } from "@/lib/db/client";
import { settings } from "@/lib/settings";
import { clip } from "@/lib/text";
import { logged } from "./call-log";
import { DEFAULT_MODELS } from "./local/default-models";
import { type LocalModel, localModel } from "./local/local-model";

/** One model by two names. Either folder may hold it. */
const DEFAULT_NAMES = [DEFAULT_MODELS.rerank.name, DEFAULT_MODELS.rerank.publisher];

/** Unlike the English one, it is not loaded beforehand, so a search waits while it is read from disk. */
const MULTILINGUAL = { waitMs: 30_000, idleSeconds: 900, slower: 3 };

function local(language = "en"): LocalModel | undefined {
  const name = settings().RERANKER_MODEL;
  if (name === "none") return undefined;
  if (name || language === "en") return localModel({ task: "rerank", candidates: name ? [name] : DEFAULT_NAMES });
  const candidates = [DEFAULT_MODELS["rerank-multilingual"].name];
  return localModel({ task: "rerank", candidates, multilingual: true, idleSeconds: MULTILINGUAL.idleSeconds });
}

export function loadReranker(language?: string): void {
  if (!local(language)?.status) local(language)?.load();
}

export interface Reranking {
  /** Whether the multilingual default gave them. Its logits have a scale of their own. */
  multilingual: boolean;
  logits: number[];
}

/** A cross-encoder's logit for each text. Undefined if there is none, or it misses its deadline: search then goes on without it. */
export async function rerank(
  actor: Actor,
  query: string,
  texts: string[],
  language = "en",
): Promise<Reranking | undefined> {
  loadReranker(language);
  const model = local(language);
  const multilingual = model?.spec.multilingual === true;
  if (multilingual) await model.ready(model.isOnDisk ? MULTILINGUAL.waitMs : 0);
  if (model?.status?.state !== "ready" || !texts.length) return undefined;
  const signal = AbortSignal.timeout(settings().RERANKER_DEADLINE_MS * (multilingual ? MULTILINGUAL.slower : 1));
  const call = { actor, purpose: "rerank", provider: "builtin", model: model.status.model, signal, preparatory: true };
  const work = async () => ({
    ...(await model.run({ type: "rerank", query: clip(query, 400), texts }, { signal })),
    usage: {},
  });
  return logged(call, work).then(
    ({ logits }) => logits && { multilingual, logits },
    () => undefined,
  );
}
