import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { type Embeddings, embedQuery } from "@/lib/models/embedder";
import { searchLexically } from "@/lib/search/bm25";
import { fuse, type Match } from "@/lib/search/fuse";
import { distanceTo, toSimilarities } from "@/lib/search/vectors";
import { type Document, isSearchable } from "./documents";
import { lexicalIndex } from "./lexical-index";
import { withoutFraming } from "./query";

export interface Passage {
  id: string;
  documentId: string;
  page: number;
  text: string;
}

export type RetrievedPassage = Passage & Match;

/** How many candidates each of the two searches puts forward. */
const DEPTH = 50;

/** An exact scan: a thread's passages are few enough, and no index could filter by document as well. */
async function similarities(
  tx: Transaction,
  documentIds: string[],
  query: Embeddings,
  lexicalIds: string[],
): Promise<Map<string, number>> {
  const rows = await tx<{ id: string; distance: number }[]>`
    select p.id, ${distanceTo(tx, query)} as distance from passages p join vectors v on v.passage_id = p.id
    where p.document_id = any(${documentIds}::uuid[]) and v.model = ${query.model}
    order by p.id = any(${lexicalIds}::uuid[]) desc, distance limit ${lexicalIds.length + DEPTH}`;
  return toSimilarities(rows, query);
}

/** Hybrid search over documents that the actor has just read: BM25 and vectors, fused, best first. */
export async function retrievePassages(
  actor: Actor,
  documents: Document[],
  question: string,
  limit: number,
): Promise<RetrievedPassage[]> {
  const ids = documents.filter(isSearchable).map(({ id }) => id);
  if (!ids.length) return [];
  const query = withoutFraming(question);
  const [indexes, embedded] = await Promise.all([
    Promise.all(ids.map((id) => lexicalIndex(actor, id))),
    embedQuery(actor, query),
  ]);
  const hits = searchLexically(indexes, query);

  return asActor(actor, async (tx) => {
    const near = embedded
      ? await similarities(
          tx,
          ids,
          embedded,
          hits.slice(0, DEPTH).map(({ id }) => id),
        )
      : new Map();
    const matches = fuse(hits, near, DEPTH).slice(0, limit);
    const rows = await tx<
      Passage[]
    >`select id, document_id, page, text from passages where id = any(${matches.map(({ id }) => id)}::uuid[])`;
    return matches.flatMap((match) =>
      rows.filter(({ id }) => id === match.id).map((passage) => ({ ...passage, ...match })),
    );
  });
}

export interface PassageSize {
  id: string;
  documentId: string;
  page: number;
  bytes: number;
}

/** Every passage of some documents in reading order, without its text. */
export function outlinePassages(actor: Actor, documents: Document[]): Promise<PassageSize[]> {
  const ids = documents.filter(isSearchable).map(({ id }) => id);
  return asActor(
    actor,
    (tx) => tx<PassageSize[]>`
    select id, document_id, page, octet_length(text) as bytes from passages where document_id = any(${ids}::uuid[])
    order by array_position(${ids}::uuid[], document_id), page, position`,
  );
}
