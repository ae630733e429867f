import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { interleave, uniqueBy } from "@/lib/lists";
import { prepareFor } from "./across-languages";
import type { IndexedDocument } from "./outline";
import { RECIPE, type Recipe } from "./ranking";
import { type Passage, type RetrievedPassage, retrievePassages, type Scope, type SearchQuery } from "./retrieve";
import { followNames } from "./second-hop";

/** `lead` marks the best passage for a query or of a document, which a prompt should hold if it can. */
export type FoundPassage = Passage & { score: number; lead: boolean };

/** The second hop's `first` few passages come `after` so many of the first hop's. */
const HOP = { after: 5, first: 3 };
/** With more documents, each part of a message is not looked for in every one. */
const MOST_DOCUMENTS_APART = 6;

const bestOfEach = (passages: RetrievedPassage[]): RetrievedPassage[] =>
  uniqueBy(passages, ({ documentId }) => documentId);

/** Each passage once, at its first place and with its best score. */
function merged(passages: RetrievedPassage[]): RetrievedPassage[] {
  return [...Map.groupBy(passages, ({ id }) => id).values()].map((same) => ({
    ...(same[0] as RetrievedPassage),
    score: Math.max(...same.map(({ score }) => score)),
  }));
}

/** The best page's second passage, if it outranks the other pages. Results have each page's best before any second. */
function closeSecond([best, next, ...rest]: RetrievedPassage[]): RetrievedPassage[] {
  const second = rest.find(({ documentId, page }) => documentId === best?.documentId && page === best.page);
  return second && next && second.rank >= next.rank ? [second] : [];
}

/** Prose about a figure shares more words with a question than the statement that gives it, so its row is brought up. */
const bestRow = (passages: RetrievedPassage[]): RetrievedPassage[] =>
  passages
    .filter(({ row }) => row > Math.max(1, ...passages.slice(0, 2).map((each) => each.row)))
    .sort((a, b) => b.row - a.row || b.rank - a.rank)
    .slice(0, 1);

/**
 * Searches documents, best first. The first query is the whole question, and the others are
 * its parts. The result has the best `limit` passages, and then the best of each part and each document that is not among them.
 */
export async function searchDocuments(
  actor: Actor,
  documents: IndexedDocument[],
  [question, ...parts]: SearchQuery[],
  limit: number,
  { recipe = RECIPE, onWait }: { recipe?: Recipe; onWait?(): void } = {},
): Promise<FoundPassage[]> {
  if (!documents.length || !question) return [];
  const language = languageOf(question.text);
  await prepareFor(actor, documents, language, onWait);
  const scope: Scope = {
    actor,
    language,
    documentIds: documents.map(({ id }) => id),
    indexes: documents.map(({ index }) => index),
  };
  const [first, ...ofParts] = await Promise.all([
    retrievePassages(scope, question, recipe, { depth: limit }),
    ...parts.map((part) => retrievePassages(scope, part, { ...recipe, reranker: 0 })),
  ]);
  const apart = documents.length <= MOST_DOCUMENTS_APART;
  // A part is easier to match than the whole question, so its score says nothing of the whole.
  const scores = new Map(first.map(({ id, score }) => [id, score]));
  const leadsOfParts = interleave(ofParts.map((found) => (apart ? bestOfEach(found) : found.slice(0, 1))));
  const runnerUp = closeSecond(first);
  const leads = new Set([...bestOfEach(first), ...runnerUp, ...leadsOfParts].map(({ id }) => id));

  const early = merged([
    ...first.slice(0, 2),
    ...(recipe.rows ? bestRow(first) : []),
    ...first.slice(2, HOP.after),
  ]).slice(0, HOP.after);
  const isNew = ({ id }: RetrievedPassage): boolean => !early.some((passage) => passage.id === id);
  const hops = recipe.secondHop ? (await followNames(scope, question.text, first, recipe)).filter(isNew) : [];
  const order = merged([
    ...early,
    ...hops.slice(0, HOP.first),
    ...runnerUp,
    ...interleave([first.slice(HOP.after - 1).filter(isNew), ...ofParts.map((found) => found.slice(0, 3))]),
    ...leadsOfParts,
  ]);
  return order
    .map(({ rank: _, row: __, features: ___, ...passage }) => ({
      ...passage,
      score: scores.get(passage.id) ?? passage.score,
      lead: leads.has(passage.id),
    }))
    .filter(({ lead }, at) => at < limit || lead);
}
