import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { commonLanguage, type Embeddings, embedQuery } from "@/lib/models/embedder";
import { rerank } from "@/lib/models/reranker";
import { pairingOf, type RelevanceFeatures, relevance } from "@/lib/search/relevance";
import { sharedPhrases, tokenise } from "@/lib/search/tokenise";
import { distanceTo, toSimilarities } from "@/lib/search/vectors";
import type { DocumentIndex } from "./lexical-index";
import { withContext } from "./passages";
import { readQuery } from "./query";
import { diversify, matchingRow, type Recipe, rankByWords } from "./ranking";

export interface Passage {
  id: string;
  documentId: string;
  page: number;
  text: string;
}

export interface RetrievedPassage extends Passage {
  /** Orders the passages of one search. */
  rank: number;
  /** The evaluator's, from 0 to 1. It means the same in every search. */
  score: number;
  /** Above 0 if it has a table's row that the query names, and higher on the page where the glossary expects it. */
  row: number;
  /** What the score was made of. */
  features: RelevanceFeatures;
}

/** Documents that the actor has just read, with their indexes. */
export interface Scope {
  actor: Actor;
  documentIds: string[];
  indexes: DocumentIndex[];
  /** The question's. A part of it is too short to tell by. */
  language: string;
}

export interface SearchQuery {
  text: string;
  /** What the query leaves unsaid, such as the question before it. It counts for `weight` of the query's own words. */
  context?: { text: string; weight: number };
}

/** How many candidates words and vectors each put forward. */
const DEPTH = 50;
/** As many as the cross-encoder reads in about a quarter of a second, on two cores. Across languages words are no help, so it reads more. */
const RERANKED = { usually: 6, acrossLanguages: 12 };

/** So much of a section or a sheet is like a page, of which only the best passage comes early. */
const PAGE_CHARACTERS = 3_000;

/** Documents whose passages are compared with a query by one model. */
interface Group {
  documentIds: string[];
  query?: Embeddings;
  context?: Embeddings;
}

/** The English model serves an English question about English documents, and the multilingual one every other pair. */
function groupsOf({ actor, documentIds, indexes, language }: Scope, texts: (string | undefined)[]): Promise<Group[]> {
  const languageFor = (id: string): string =>
    commonLanguage(language, indexes[documentIds.indexOf(id)]?.language ?? "en");
  const groups = [...Map.groupBy(documentIds, (id) => languageFor(id) === "en").values()];
  return Promise.all(
    groups.map(async (ids) => {
      const vectorOf = (text?: string) => (text ? embedQuery(actor, text, languageFor(ids[0] ?? "")) : undefined);
      const [query, context] = await Promise.all(texts.map(vectorOf));
      return { documentIds: ids, query, context };
    }),
  );
}

/** An exact scan: a thread's passages are few enough, and no index could filter by document as well. */
async function similarities(
  tx: Transaction,
  documentIds: string[],
  query: Embeddings | undefined,
  wantedIds: string[],
  nearest: number,
): Promise<Map<string, number>> {
  if (!query) return new Map();
  const rows = await tx<{ id: string; distance: number }[]>`
    with scanned as materialized (
      select p.id, p.document_id, ${distanceTo(tx, query)} as distance from passages p join vectors v on v.passage_id = p.id
      where p.document_id = any(${documentIds}::uuid[]) and v.model = ${query.model} ${nearest ? tx`` : tx`and p.id = any(${wantedIds}::uuid[])`})
    (select id, distance from scanned order by distance, id limit ${nearest})
    union select id, distance from scanned where id = any(${wantedIds}::uuid[])
    union (select distinct on (document_id) id, distance from scanned order by document_id, distance, id)`;
  return toSimilarities(rows, query);
}

/**
 * Hybrid search for one query, best first. With `among`, only those passages are ranked, each starting from the rank
 * that is given for it.
 */
export async function retrievePassages(
  scope: Scope,
  { text, context }: SearchQuery,
  recipe: Recipe,
  { depth = DEPTH, among }: { depth?: number; among?: Map<string, number> } = {},
): Promise<RetrievedPassage[]> {
  const query = readQuery(text);
  const { actor, documentIds, indexes, language } = scope;
  const groups = await groupsOf(scope, recipe.similarity ? [query.text, context?.text] : []);
  const byWords = rankByWords(indexes, query, recipe);
  const byContext = context && rankByWords(indexes, readQuery(context.text), { ...recipe, glossary: 0 });
  const weight = context?.weight ?? 0;
  const wordRank = (id: string): number =>
    (byWords.get(id)?.rank ?? 0) + weight * (byContext?.get(id)?.rank ?? 0) + (among?.get(id) ?? 0);
  const ordered = [...new Set(among?.keys() ?? [...byWords.keys(), ...(byContext?.keys() ?? [])])]
    .map((id) => ({ id, rank: wordRank(id) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ id }) => id);
  const lexicalIds = [
    ...ordered.slice(0, Math.max(depth, DEPTH)),
    ...indexes.flatMap(({ pageOf }) => ordered.find((id) => pageOf.has(id)) ?? []),
  ];

  const { near, nearContext, rows } = await asActor(actor, async (tx) => {
    const nearBy = async (use: "query" | "context", ids: string[], nearest: number): Promise<Map<string, number>> => {
      const found = groups.map((group) => similarities(tx, group.documentIds, group[use], ids, nearest));
      return new Map((await Promise.all(found)).flatMap((each) => [...each]));
    };
    const near = await nearBy("query", lexicalIds, among ? 0 : Math.max(depth, DEPTH));
    const ids = [...lexicalIds, ...near.keys()];
    const rows = await tx<(Passage & { title: string; section: string; stretch: number })[]>`
      select id, document_id, page, title, section, p.text,
        case when place is null then 0 else start_at / ${PAGE_CHARACTERS}::int end as stretch
      from passages p join document_pages using (document_id, page)
      where id = any(${ids}::uuid[]) order by page, position, document_id`;
    return { near, rows, nearContext: await nearBy("context", ids, 0) };
  });

  const asked = new Set(tokenise(`${query.text} ${query.related}`));
  const languages = new Map(documentIds.map((id, at) => [id, indexes[at]?.language ?? "en"]));
  const candidates = rows.map((row) => {
    const { id, documentId, page } = row;
    const titled = withContext(row);
    const coverage = byWords.get(id)?.coverage ?? 0;
    const written = languages.get(documentId) ?? "en";
    const { model } = groups.find((group) => group.documentIds.includes(documentId))?.query ?? {};
    const features: RelevanceFeatures = {
      pairing: pairingOf(language, written, model),
      coverage,
      similarity: near.get(id),
      phrases: sharedPhrases(query.text, titled, written),
    };
    // Coverage stands in for a missing vector, so that a half-indexed document is not ranked by what happens to be done.
    const meaning = (features.similarity ?? (near.size ? 0.6 * coverage : 0)) + weight * (nearContext.get(id) ?? 0);
    const rowMatch = matchingRow(row.text, asked);
    const rank =
      wordRank(id) + recipe.similarity * meaning + recipe.phrases * features.phrases + recipe.rows * rowMatch;
    return {
      id,
      documentId,
      page,
      stretch: row.stretch,
      text: row.text,
      titled,
      features,
      rank,
      row: rowMatch * (1 + (byWords.get(id)?.title ?? 0)),
    };
  });

  const ranked = diversify(candidates, recipe.onePerPage);
  const isAcross = ranked[0]?.features.pairing === "acrossLanguages";
  const top = ranked.slice(0, isAcross ? RERANKED.acrossLanguages : RERANKED.usually);
  const reranking = recipe.reranker
    ? await rerank(
        actor,
        query.text,
        top.map(({ titled }) => titled),
        commonLanguage(language, ...top.map(({ documentId }) => languages.get(documentId) ?? "en")),
      )
    : undefined;
  if (reranking) {
    const { logits, multilingual } = reranking;
    const reread = top.map((passage, index) => ({
      ...passage,
      features: { ...passage.features, logit: logits[index], multilingualLogit: multilingual },
      rank: passage.rank + recipe.reranker * (logits[index] ?? 0),
    }));
    ranked.splice(0, top.length, ...diversify(reread, recipe.onePerPage));
  }
  return ranked.map(({ titled: _, stretch: __, ...passage }) => ({ ...passage, score: relevance(passage.features) }));
}
