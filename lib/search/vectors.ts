import { createHash } from "node:crypto";
import pgvector from "pgvector";
import type { Fragment } from "postgres";
import { asServer, only, type Transaction } from "@/lib/db/client";
import { lockSchema } from "@/lib/db/migrate";
import { type Embeddings, similarityOf } from "@/lib/models/embedder";
import { singleton } from "@/lib/singleton";

/** The column that ties a vector to what it stands for. */
export type VectorOwner = "passage_id" | "memory_id" | "message_id" | "event_id";

const MAX_INDEXED_DIMENSIONS = 4_000;
/** The breadth of a search in the index, which trades time for how much of an exact top ten it finds. */
const CANDIDATES = 200;

/** HNSW takes up to 2,000 dimensions at full precision and 4,000 at half. Beyond that, search scans. */
function typeFor({ vectors }: Embeddings): { base: string; sized: string; dimensions: number } {
  const dimensions = only(vectors).length;
  const base = dimensions <= 2_000 ? "vector" : "halfvec";
  return { base, sized: `${base}(${dimensions})`, dimensions };
}

/** Gives a model its partial HNSW indexes. Call it before the transaction that stores memory or message vectors. */
export async function ensureVectorIndexes(embeddings: Embeddings): Promise<void> {
  const ensured = singleton("vector indexes", () => new Set<string>());
  const { model } = embeddings;
  const { base, sized, dimensions } = typeFor(embeddings);
  if (ensured.has(model) || dimensions > MAX_INDEXED_DIMENSIONS) return;
  await asServer(async (tx) => {
    await tx`set local statement_timeout = 0`; // after a restore, there is much to index
    await lockSchema(tx);
    for (const owner of ["memory_id", "message_id", "event_id"]) {
      const name = `vectors_hnsw_${owner}_${createHash("sha256").update(model).digest("hex").slice(0, 12)}`;
      const { statement, missing } = only(
        await tx<{ statement: string; missing: boolean }[]>`
        select to_regclass(${name}) is null as missing, format(
          'create index %I on vectors using hnsw ((embedding::%s) %s_cosine_ops) where model = %L and %I is not null',
          ${name}::text, ${sized}::text, ${base}::text, ${model}::text, ${owner}::text) as statement`,
      );
      if (missing) await tx.unsafe(statement);
    }
  });
  ensured.add(model);
}

/** Stores one vector for each item, in order. An item that already has its vector is left alone. */
export async function storeVectors(
  tx: Transaction,
  owner: VectorOwner,
  items: { id: string; spaceId: string; language?: string }[],
  { model, vectors }: Embeddings,
): Promise<void> {
  const rows = items.map(({ id, spaceId, language = null }, index) => ({
    [owner]: id,
    space_id: spaceId,
    model,
    language,
    embedding: pgvector.toSql(vectors[index] ?? null),
  }));
  await tx`insert into vectors ${tx(rows)} on conflict do nothing`;
}

/** The cosine distance from a stored vector to the query's, written as the indexes expect it. */
export function distanceTo(tx: Transaction, query: Embeddings): Fragment {
  const type = tx.unsafe(typeFor(query).sized);
  return tx`embedding::${type} <=> ${pgvector.toSql(only(query.vectors))}::${type}`;
}

export function toSimilarities(
  rows: readonly { id: string; distance: number }[],
  query: Embeddings,
): Map<string, number> {
  return new Map(rows.map(({ id, distance }) => [id, similarityOf(1 - distance, query)]));
}

export interface VectorQuery extends Embeddings {
  /** For an English query, where there are texts in other languages: its vector by the model that has theirs. */
  multilingual?: Embeddings;
}

export interface Neighbourhood {
  owner: Exclude<VectorOwner, "passage_id">;
  spaceId: string;
  query: VectorQuery;
  limit: number;
}

export function nearestQuery(tx: Transaction, { owner, spaceId, query, limit }: Neighbourhood): Fragment {
  return tx`
    select ${tx(owner)} as id, language, ${distanceTo(tx, query)} as distance from vectors
    where model = ${query.model} and ${tx(owner)} is not null and space_id = ${spaceId}
    order by distance limit ${limit}`;
}

interface Distance {
  id: string;
  language: string | null;
  distance: number;
}

/** English texts are compared with an English query by the English model, though they may have vectors of both. */
async function byEachModel(
  query: VectorQuery,
  search: (query: Embeddings) => Promise<Distance[]>,
): Promise<Map<string, number>> {
  const found = toSimilarities(await search(query), query);
  const { multilingual } = query;
  if (!multilingual) return found;
  const others = (await search(multilingual)).filter(({ language }) => language !== "en");
  return new Map([...found, ...toSimilarities(others, multilingual)].sort(([, a], [, b]) => b - a));
}

async function nearestBy(tx: Transaction, where: Neighbourhood): Promise<Distance[]> {
  const found = await tx<Distance[]>`${nearestQuery(tx, where)}`;
  if (found.length === where.limit) return found;
  // That scan gives up too, after 20,000. A space that it finds so little of is small enough to read whole.
  const { owner, spaceId, query, limit } = where;
  return tx<Distance[]>`
    with own as materialized (
      select ${tx(owner)} as id, language, ${distanceTo(tx, query)} as distance from vectors
      where model = ${query.model} and ${tx(owner)} is not null and space_id = ${spaceId})
    select * from own order by distance limit ${limit}`;
}

/** The similarity of the nearest memories or messages, found by HNSW. */
export async function nearest(tx: Transaction, where: Neighbourhood): Promise<Map<string, number>> {
  // Without an iterative scan, HNSW stops at 40 candidates, and those may all be other people's.
  await tx.unsafe(
    `set local hnsw.iterative_scan = strict_order; set local hnsw.ef_search = ${Math.max(CANDIDATES, where.limit)}`,
  );
  const found = await byEachModel(where.query, (query) => nearestBy(tx, { ...where, query }));
  return found.size > where.limit ? new Map([...found].slice(0, where.limit)) : found;
}

/** The exact similarity of those of some memories or messages that have a vector. */
export async function similarities(
  tx: Transaction,
  { owner, query }: Pick<Neighbourhood, "owner" | "query">,
  ids: string[],
): Promise<Map<string, number>> {
  if (!ids.length) return new Map();
  return byEachModel(
    query,
    (each) => tx<Distance[]>`
    select named.id, own.* from unnest(${ids}::uuid[]) named (id), lateral (
      select language, ${distanceTo(tx, each)} as distance from vectors where ${tx(owner)} = named.id and model = ${each.model} limit 1) own`,
  );
}
