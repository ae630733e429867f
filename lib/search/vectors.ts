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
  items: { id: string; spaceId: string }[],
  { model, vectors }: Embeddings,
): Promise<void> {
  const rows = items.map(({ id, spaceId }, index) => ({
    [owner]: id,
    space_id: spaceId,
    model,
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

export interface Neighbourhood {
  owner: Exclude<VectorOwner, "passage_id">;
  spaceId: string;
  query: Embeddings;
  limit: number;
}

export function nearestQuery(tx: Transaction, { owner, spaceId, query, limit }: Neighbourhood): Fragment {
  return tx`
    select ${tx(owner)} as id, ${distanceTo(tx, query)} as distance from vectors
    where model = ${query.model} and ${tx(owner)} is not null and space_id = ${spaceId}
    order by distance limit ${limit}`;
}

/** The similarity of the nearest memories or messages, found by HNSW. */
export async function nearest(tx: Transaction, where: Neighbourhood): Promise<Map<string, number>> {
  // Without an iterative scan, HNSW stops at 40 candidates, and those may all be other people's.
  await tx.unsafe(
    `set local hnsw.iterative_scan = strict_order; set local hnsw.ef_search = ${Math.max(CANDIDATES, where.limit)}`,
  );
  const found = await tx<{ id: string; distance: number }[]>`${nearestQuery(tx, where)}`;
  if (found.length === where.limit) return toSimilarities(found, where.query);
  // That scan gives up too, after 20,000. A space that it finds so little of is small enough to read whole.
  const { owner, spaceId, query, limit } = where;
  const all = await tx<{ id: string; distance: number }[]>`
    with own as materialized (
      select ${tx(owner)} as id, ${distanceTo(tx, query)} as distance from vectors
      where model = ${query.model} and ${tx(owner)} is not null and space_id = ${spaceId})
    select id, distance from own order by distance limit ${limit}`;
  return toSimilarities(all, query);
}

/** The exact similarity of those of some memories or messages that have a vector. */
export async function similarities(
  tx: Transaction,
  { owner, query }: Pick<Neighbourhood, "owner" | "query">,
  ids: string[],
): Promise<Map<string, number>> {
  if (!ids.length) return new Map();
  const rows = await tx<{ id: string; distance: number }[]>`
    select id, (select ${distanceTo(tx, query)} from vectors where ${tx(owner)} = named.id and model = ${query.model} limit 1) as distance
    from unnest(${ids}::uuid[]) named (id)`;
  return toSimilarities(
    rows.filter(({ distance }) => distance !== null),
    query,
  );
}
