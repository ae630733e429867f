import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { listAttached } from "@/lib/documents/documents";
import { withIndexes } from "@/lib/documents/outline";
import type { Recipe } from "@/lib/documents/ranking";
import type { Passage } from "@/lib/documents/retrieve";
import { searchDocuments } from "@/lib/documents/search";
import { parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { thresholds, type Verdict, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import { getThread } from "@/lib/threads/threads";
import { queriesFor } from "@/lib/turn/understand/queries";
import { GRADED } from "./grade";

export type ScoredPassage = Passage & { score: number };

export const searchRequest = z.object({
  query: textSchema(LIMITS.messageCharacters),
  limit: z.number().int().min(1).max(100).default(GRADED),
});

/** Chat's own retrieval and evaluator, before any threshold drops a passage. */
export async function searchThread(
  actor: Actor,
  threadId: string,
  input: unknown,
  recipe?: Recipe,
): Promise<{ verdict: Verdict; passages: ScoredPassage[] }> {
  const { query, limit } = parseInput(searchRequest, input);
  const [attached, { model: choice }] = await Promise.all([listAttached(actor, threadId), getThread(actor, threadId)]);
  const documents = await withIndexes(actor, attached);
  const found = await searchDocuments(actor, documents, queriesFor(query), Math.max(limit, GRADED), { recipe });
  const scored = found.map(({ lead: _, ...passage }) => passage);
  const judged = await regrade({ actor, choice }, query, scored.slice(0, GRADED), new AbortController().signal);
  return { verdict: verdictOf(judged, thresholds()), passages: [...judged, ...scored.slice(GRADED)].slice(0, limit) };
}
