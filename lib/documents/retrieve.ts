import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { type Embeddings, embedQuery } from "@/lib/models/embedder";
import { rerank } from "@/lib/models/reranker";
import type { Signs } from "@/lib/search/evaluator";
import { sharedPhrases } from "@/lib/search/tokenise";
import { distanceTo, toSimilarities } from "@/lib/search/vectors";
import { type Document, isSearchable } from "./documents";
import { lexicalIndex } from "./lexical-index";
import { withContext } from "./passages";
import { readQuery } from "./query";
import { diversify, RECIPE, type Recipe, rankByWords } from "./ranking";

export interface Passage {
  id: string;
  documentId: string;
  page: number;
  text: string;
}

export type RetrievedPassage = Passage & Signs & { rank: number };

/** How many candidates words and vectors each put forward, at least. */
const DEPTH = 50;
/** As many as the cross-encoder reads in about a quarter of a second, on two cores. */
const RERANKED = 6;

/** An exact scan: a thread's passages are few enough, and no index could filter by document as well. */
async function similarities(
  tx: Transaction,
  documentIds: string[],
  query: Embeddings,
  lexicalIds: string[],
  depth: number,
): Promise<Map<string, number>> {
  const rows = await tx<{ id: string; distance: number }[]>`
    with scanned as materialized (
      select p.id, p.document_id, ${distanceTo(tx, query)} as distance from passages p join vectors v on v.passage_id = p.id
      where p.document_id = any(${documentIds}::uuid[]) and v.model = ${query.model})
    (select id, distance from scanned order by distance limit ${depth})
    union select id, distance from scanned where id = any(${lexicalIds}::uuid[])
    union (select distinct on (document_id) id, distance from scanned order by document_id, distance)`;
  return toSimilarities(rows, query);
}

/**
 * Hybrid search over documents that the actor has just read, best first. After the first `limit` comes the best
 * passage of each document that has none among them.
 */
export async function retrievePassages(
  actor: Actor,
  documents: Document[],
  question: string,
  limit: number,
  recipe: Recipe = RECIPE,
): Promise<RetrievedPassage[]> {
  const searchable = documents.filter(isSearchable);
  if (!searchable.length) return [];
  const query = readQuery(question);
  const depth = Math.max(DEPTH, limit);
  const [indexes, embedded] = await Promise.all([
    Promise.all(searchable.map((document) => lexicalIndex(actor, document))),
    recipe.similarity ? embedQuery(actor, query.text) : undefined,
  ]);
  const byWords = rankByWords(indexes, query, recipe);
  const ordered = [...byWords].sort(([, a], [, b]) => b.rank - a.rank).map(([id]) => id);
  const lexicalIds = [
    ...ordered.slice(0, depth),
    ...indexes.flatMap(({ pageOf }) => ordered.find((id) => pageOf.has(id)) ?? []),
  ];

  const { near, rows } = await asActor(actor, async (tx) => {
    const near = embedded
      ? await similarities(
          tx,
          searchable.map(({ id }) => id),
          embedded,
          lexicalIds,
          depth,
        )
      : new Map<string, number>();
    const rows = await tx<(Passage & { title: string; section: string })[]>`
      select id, document_id, page, title, section, p.text from passages p join document_pages using (document_id, page)
      where id = any(${[...lexicalIds, ...near.keys()]}::uuid[]) order by page, position`;
    return { near, rows };
  });

  const contexts = new Map(rows.map((row) => [row.id, withContext(row)]));
  const candidates = rows.map(({ id, documentId, page, text }): RetrievedPassage => {
    const { rank = 0, coverage = 0 } = byWords.get(id) ?? {};
    const similarity = near.get(id);
    const phrases = sharedPhrases(query.text, contexts.get(id) ?? "");
    // Coverage stands in for a missing vector, so that a half-indexed document is not ranked by what happens to be done.
    const meaning = similarity ?? (near.size ? 0.6 * coverage : 0);
    return {
      id,
      documentId,
      page,
      text,
      coverage,
      similarity,
      phrases,
      rank: rank + recipe.similarity * meaning + recipe.phrases * phrases,
    };
  });

  const ranked = diversify(candidates, recipe.onePerPage);
  const top = ranked.slice(0, RERANKED);
  const logits = recipe.reranker
    ? await rerank(
        actor,
        query.text,
        top.map(({ id }) => contexts.get(id) ?? ""),
      )
    : undefined;
  if (logits) {
    const reread = top.map((passage, index) => ({
      ...passage,
      logit: logits[index],
      rank: passage.rank + recipe.reranker * (logits[index] ?? 0),
    }));
    ranked.splice(0, top.length, ...diversify(reread, recipe.onePerPage));
  }
  return ranked.filter(
    ({ documentId }, index) => index < limit || ranked.findIndex((other) => other.documentId === documentId) === index,
  );
}
