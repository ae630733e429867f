import type { Fragment } from "postgres";
import { canWrite } from "@/lib/access/rights";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { type Proposal, searchableText } from "@/lib/memory/kinds";
import { embed, embeddingModel } from "@/lib/models/embedder";
import { ensureVectorIndexes, storeVectors } from "@/lib/search/vectors";
import { RECALL_TYPES, type RecallType, recallable } from "./recallable";

/** A message says what it is about at its start. The rest is found by its words. */
const EMBEDDED_CHARACTERS = { memory: 2_000, message: 800, event: 800 };
const BATCH = 16;
const BATCHES_PER_JOB = 32;

/** The condition that a row of `items` has no vector from a model. */
export function lacksVector(tx: Transaction, type: RecallType, model: string): Fragment {
  return tx`not exists (select from vectors where ${tx(`${type}_id`)} = items.id and model = ${model})`;
}

/** Resolves to whether the embedder was there. */
async function embedBatch(actor: Actor, type: RecallType, ids: string[]): Promise<boolean> {
  const read = (tx: Transaction) => tx<({ id: string; spaceId: string } & Pick<Proposal, "content" | "fields">)[]>`
    select id, space_id, left(text, ${EMBEDDED_CHARACTERS[type]}) as content, fields
    from ${recallable(tx, type)} items where id = any(${ids}::uuid[])`;
  const items = await asActor(actor, read);
  if (!items.length) return true;
  const embeddings = await embed(actor, items.map(searchableText), "text");
  if (!embeddings) return false;
  await ensureVectorIndexes(embeddings);
  await asActor(actor, async (tx) => {
    // Some may have been forgotten or reworded while the embedder worked.
    const now = new Map((await read(tx)).map(({ id, content }) => [id, content]));
    const stands = items.map(({ id, content }) => now.get(id) === content);
    const vectors = embeddings.vectors.filter((_, index) => stands[index]);
    if (vectors.length)
      await storeVectors(
        tx,
        `${type}_id`,
        items.filter((_, index) => stands[index]),
        { ...embeddings, vectors },
      );
  });
  return true;
}

/** The job that gives a space's memories, then its messages from the newest back, the vectors that they lack. */
export async function embedRecallable(actor: Actor, spaceId: string): Promise<void> {
  const model = embeddingModel();
  if (!model || !(await asActor(actor, (tx) => canWrite(tx, spaceId)))) return;
  const most = BATCH * BATCHES_PER_JOB;
  for (const type of RECALL_TYPES) {
    const pending = await asActor(
      actor,
      (tx) => tx<{ id: string }[]>`
      select id from ${recallable(tx, type)} items
      where space_id = ${spaceId} and ${lacksVector(tx, type, model)} order by at desc limit ${most}`,
    );
    for (let start = 0; start < pending.length; start += BATCH) {
      const ids = pending.slice(start, start + BATCH).map(({ id }) => id);
      if (!(await embedBatch(actor, type, ids))) return; // the sweep tries again
    }
    if (pending.length === most) return asActor(actor, (tx) => enqueue(tx, actor, "embed-recall", spaceId));
  }
  // Kept until now, so that going back from an embedder that did not work costs nothing.
  await asActor(
    actor,
    (tx) => tx`delete from vectors where space_id = ${spaceId} and passage_id is null and model <> ${model}`,
  );
}

export interface IndexProgress {
  /** Null when search is lexical by choice. */
  model: string | null;
  total: number;
  indexed: number;
}

/** How many of the actor's memories and messages have a vector from the embedder that is set now. */
export function indexProgress(actor: Actor): Promise<IndexProgress> {
  const model = embeddingModel() ?? null;
  return asActor(actor, async (tx) => {
    const each = (type: RecallType) => tx`
      select v.id from ${recallable(tx, type)} items left join vectors v on ${tx(`${type}_id`)} = items.id and model = ${model}`;
    const counts = await tx<Omit<IndexProgress, "model">[]>`
      select count(*)::int as total, count(id)::int as indexed from (${each("memory")} union all ${each("message")} union all ${each("event")}) all_types`;
    return { model, ...only(counts) };
  });
}
