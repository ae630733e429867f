import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { type Document, isSearchable, listAttached } from "@/lib/documents/documents";
import type { Recipe } from "@/lib/documents/ranking";
import { type Passage, type RetrievedPassage, retrievePassages } from "@/lib/documents/retrieve";
import { parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { relevance, thresholds, type Verdict, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import { count } from "@/lib/text";
import { getThread } from "@/lib/threads/threads";
import type { TurnContext } from "./state";

export type ScoredPassage = Passage & { score: number };

/** How many passages the evaluator looks at: usually, and when the person doubts an answer. */
export const CANDIDATES = { usual: 8, wide: 16 } as const;

export function scoreLocally(passages: RetrievedPassage[]): ScoredPassage[] {
  return passages.map(({ id, documentId, page, text, ...match }) => ({
    id,
    documentId,
    page,
    text,
    score: relevance(match),
  }));
}

/** The best few, and the best of any document that has none among them. */
export function shortlist(passages: ScoredPassage[], size: number): ScoredPassage[] {
  return passages.filter(
    ({ documentId }, index) => index < size || passages.findIndex((other) => other.documentId === documentId) === index,
  );
}

async function waitForReading({ actor, threadId, live, background }: TurnContext): Promise<Document[]> {
  const started = Date.now();
  let documents = background?.documents ?? [];
  for (let shown = ""; ; ) {
    const reading = documents.find(({ status, scannedPages }) => status === "reading" || scannedPages.length > 0);
    if (!reading || Date.now() - started > (documents.some(isSearchable) ? 20_000 : 120_000)) break;
    if (shown !== reading.name) live.step(`Waiting for ${reading.name} to be read`);
    shown = reading.name;
    await sleep(250, undefined, { signal: live.signal });
    documents = await listAttached(actor, threadId);
  }
  for (const { name, status, scannedPages } of documents) {
    if (status === "searchable" && scannedPages.length)
      live.notice(`${count(scannedPages.length, "scanned page")} of ${name} had not been read yet.`);
    if (status === "reading") live.notice(`${name} was still being read, so it was not searched.`);
    if (status === "needs_password") live.notice(`${name} needs its password, so it was not searched.`);
  }
  return documents.filter(isSearchable);
}

/** People ask as soon as they have dropped a file in, so a turn waits a while for documents that are still being read. */
export function searchableDocuments(turn: TurnContext): Promise<Document[]> {
  turn.documents ??= waitForReading(turn);
  return turn.documents;
}

/** Searches the thread's documents for the turn's query. The gate and retrieval share one search. */
export function searchForTurn(turn: TurnContext): Promise<RetrievedPassage[]> {
  const { actor, query, searches } = turn;
  const search =
    searches.get(query) ??
    searchableDocuments(turn).then((documents) => retrievePassages(actor, documents, query, CANDIDATES.wide));
  searches.set(query, search);
  return search;
}

export const searchRequest = z.object({
  query: textSchema(LIMITS.messageCharacters),
  limit: z.number().int().min(1).max(100).default(CANDIDATES.usual),
});

/** Chat's own retrieval and evaluator, before any threshold drops a passage. */
export async function searchThread(
  actor: Actor,
  threadId: string,
  input: unknown,
  recipe?: Recipe,
): Promise<{ verdict: Verdict; passages: ScoredPassage[] }> {
  const { query, limit } = parseInput(searchRequest, input);
  const [documents, { model: choice }] = await Promise.all([listAttached(actor, threadId), getThread(actor, threadId)]);
  const scored = scoreLocally(
    await retrievePassages(actor, documents, query, Math.max(limit, CANDIDATES.usual), recipe),
  );
  const judged = await regrade(
    { actor, choice },
    query,
    scored.slice(0, CANDIDATES.usual),
    new AbortController().signal,
  );
  return {
    verdict: verdictOf(judged, thresholds()),
    passages: [...judged, ...scored.slice(CANDIDATES.usual)].slice(0, limit),
  };
}
