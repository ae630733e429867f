import { LRUCache } from "lru-cache";
import type { Fragment } from "postgres";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { embed, embeddingModel } from "@/lib/models/embedder";
import { Bm25Index } from "@/lib/search/bm25";
import { ensureVectorIndexes, storeVectors } from "@/lib/search/vectors";
import { singleton } from "@/lib/singleton";
import { clip } from "@/lib/text";

/** What can be recalled, and its two indexes: BM25 in memory, and vectors in the database. */

export const RECALL_TYPES = ["memory", "message"] as const;
export type RecallType = (typeof RECALL_TYPES)[number];

export interface Recallable {
  id: string;
  text: string;
  at: Date;
  importance: number;
  role: "user" | "assistant" | null;
  threadId: string | null;
}

/** All that is recallable of one type, as a subquery. Under the server's role that is everyone's. */
export function recallable(tx: Transaction, type: RecallType): Fragment {
  return type === "memory"
    ? tx`(select id, space_id, content as text, confirmed_at as at, importance, null as role, null as thread_id, updated_at
          from memories where status = 'current')`
    : tx`(select id, profile_id as space_id, text, created_at as at, 0 as importance, role, thread_id, updated_at
          from messages where status <> 'running' and text <> '' and not forgotten)`;
}

interface Cached {
  index: Bm25Index;
  size: number;
  /** The newest change that the index has seen, as the database wrote it. */
  version: string;
}

async function refresh(actor: Actor, type: RecallType, cached: Cached | undefined): Promise<Cached> {
  const { size, version, rows, whole } = await asActor(actor, async (tx) => {
    const items = () => tx`${recallable(tx, type)} items where space_id = ${actor.profileId}`;
    const since = cached?.version ?? "-infinity";
    const { size, version, changed } = only(
      await tx<{ size: number; version: string; changed: number }[]>`
      select count(*)::int as size, coalesce(max(updated_at), '-infinity')::text as version,
        count(*) filter (where updated_at > ${since}::text::timestamptz)::int as changed
      from ${items()}`,
    );
    // If the changes account exactly for the growth, they are all additions. Anything else needs a new index.
    const whole = !cached || size !== cached.size + changed;
    const rows =
      !whole && !changed
        ? []
        : await tx<{ id: string; text: string }[]>`
      select id, left(text, 10000) as text from ${items()}
        and updated_at > ${whole ? "-infinity" : since}::text::timestamptz and updated_at <= ${version}::text::timestamptz`;
    return { size, version, rows, whole };
  });
  const index = whole || !cached ? new Bm25Index() : cached.index;
  return { index: await index.addAll(rows), size, version };
}

/** The actor's BM25 index of one type, checked against the database and brought up to date. */
export async function recallIndex(actor: Actor, type: RecallType): Promise<Bm25Index> {
  const cache = singleton("recall indexes", () => new LRUCache<string, Promise<Cached | undefined>>({ max: 200 }));
  const key = `${actor.profileId} ${type}`;
  // Refreshes queue behind each other, so that no text is added twice.
  const next = Promise.resolve(cache.get(key)).then((cached) => refresh(actor, type, cached));
  cache.set(
    key,
    next.catch(() => undefined),
  );
  return (await next).index;
}

/** The condition that a row of `items` has no vector from a model. */
export function lacksVector(tx: Transaction, type: RecallType, model: string): Fragment {
  return tx`not exists (select from vectors where ${tx(`${type}_id`)} = items.id and model = ${model})`;
}

const BATCH = 32;

/** The job that gives a space's memories and messages the vectors that they lack. */
export async function embedRecallable(actor: Actor, spaceId: string): Promise<void> {
  const model = embeddingModel();
  if (!model) return;
  for (const type of RECALL_TYPES) {
    const pending = await asActor(
      actor,
      (tx) => tx<{ id: string; spaceId: string; text: string }[]>`
      select id, space_id, text from ${recallable(tx, type)} items
      where space_id = ${spaceId} and ${lacksVector(tx, type, model)} limit ${BATCH}`,
    );
    if (!pending.length) continue;
    const embeddings = await embed(
      actor,
      pending.map(({ text }) => clip(text, 2_000)),
      "text",
    );
    if (!embeddings) return;
    await ensureVectorIndexes(embeddings);
    await asActor(actor, async (tx) => {
      await storeVectors(tx, `${type}_id`, pending, embeddings);
      if (pending.length === BATCH) await enqueue(tx, actor, "embed-recall", spaceId);
    });
  }
}
