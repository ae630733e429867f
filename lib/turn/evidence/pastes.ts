import type { Actor, Transaction } from "@/lib/db/client";
import { PassageSplitter } from "@/lib/documents/passages";
import { estimateTokens } from "@/lib/models/budget";
import { Bm25Index, searchLexically } from "@/lib/search/bm25";
import { scoreTexts } from "@/lib/search/evaluator";
import { readMessages } from "@/lib/threads/messages";
import { readTree } from "@/lib/threads/tree";
import type { Window } from "@/lib/threads/window";
import type { Evidence, Span } from "./sources";

/** Text that was pasted into a message. It is stored nowhere else, so it is edited, forgotten and deleted with its message. */

export interface PastedMessage {
  id: string;
  text: string;
}

export interface PastedPassage {
  id: string;
  span: Span;
  text: string;
  tokens: number;
}

export interface Paste {
  /** Of its message. */
  id: string;
  passages: PastedPassage[];
}

/** A shorter message is left to the summary. */
const LEAST_BYTES = 400;
const MOST_FOLDED = 20;
/** How many of the passages that share most words with a query are also compared with it by meaning. */
const SCORED = 12;

/** The person's latest longer messages on this branch that are before the window. */
export async function readFoldedPastes(tx: Transaction, threadId: string, window: Window): Promise<PastedMessage[]> {
  if (!window.summaryId) return [];
  const long = await tx<{ id: string }[]>`
    select id from messages where thread_id = ${threadId} and role = 'user' and not forgotten and octet_length(text) > ${LEAST_BYTES}`;
  if (!long.length) return [];
  const isLong = new Set(long.map(({ id }) => id));
  const branch = (await readTree(tx, threadId)).branchTo(window.summaryId).map(({ id }) => id);
  return readMessages(tx, branch.filter((id) => isLong.has(id)).slice(-MOST_FOLDED));
}

/** Cuts a message, or a stretch of it, into passages as a document's page is cut. */
export function toPaste({ id, text }: PastedMessage, [from, to]: Span = [0, text.length]): Paste {
  const passages = new PassageSplitter().split({ text: text.slice(from, to), headings: [], placements: [] });
  return {
    id,
    passages: passages.map(({ start, end }) => {
      const span: Span = [from + start, from + end];
      return { id, span, text: text.slice(...span), tokens: estimateTokens(text.slice(...span)) };
    }),
  };
}

/** The passages of some pastes that best match a query, best first. */
export async function searchPastes(
  actor: Actor,
  pastes: Paste[],
  query: string,
): Promise<(Evidence & { text: string })[]> {
  const passages = pastes.flatMap((paste) => paste.passages);
  const index = await new Bm25Index().addAll(passages.map(({ text }, at) => ({ id: String(at), text })));
  const order = new Set([...searchLexically([index], query).map(({ id }) => Number(id)), ...passages.keys()]);
  const likeliest = [...order].slice(0, SCORED).flatMap((at) => passages[at] ?? []);
  const scores = await scoreTexts(
    actor,
    query,
    likeliest.map(({ text }) => text),
  );
  return likeliest
    .map(({ id, span, text }, at) => ({ type: "message" as const, id, span, text, score: scores[at] ?? 0 }))
    .sort((a, b) => b.score - a.score);
}
