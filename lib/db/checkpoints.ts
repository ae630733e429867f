import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { asServer, libraryPool, type Transaction, withServerRole } from "./client";

export const CHECKPOINTS_SCHEMA = "footnote_checkpoints";
export const CHECKPOINT_TABLES = ["checkpoints", "checkpoint_writes", "checkpoint_blobs"];

export function checkpointer(): PostgresSaver {
  return new PostgresSaver(libraryPool(), undefined, { schema: CHECKPOINTS_SCHEMA });
}

/**
 * LangGraph saves a stopped run after it has reported the stop, when the thread may be gone. So a row is stored only while
 * it holds a lock on its thread, as under a foreign key. These tables are made after the migrations, which cannot do this.
 */
export async function tieCheckpointsToThreads(tx: Transaction): Promise<void> {
  if ((await tx`select where to_regproc('footnote.skip_without_thread') is not null`).count) return;
  await tx`
    create function footnote.skip_without_thread() returns trigger language plpgsql as $$
    begin
      perform from footnote.threads where id = new.thread_id::uuid for key share;
      return case when found then new end;
    end $$`;
  for (const name of CHECKPOINT_TABLES) {
    const table = tx`${tx(CHECKPOINTS_SCHEMA)}.${tx(name)}`;
    await tx`create trigger needs_thread before insert on ${table} for each row execute function footnote.skip_without_thread()`;
    await tx`delete from ${table} where not exists (select from threads where id::text = thread_id)`;
  }
}

/** Keeps a thread's storage level: only the newest checkpoint, or that of the last question's approval, is ever resumed. */
export async function pruneCheckpoints(threadId: string): Promise<void> {
  await asServer(async (tx) => {
    const schema = tx(CHECKPOINTS_SCHEMA);
    await tx`
      delete from ${schema}.checkpoints where thread_id = ${threadId}
        and checkpoint_id < (select max(checkpoint_id) from ${schema}.checkpoints where thread_id = ${threadId})
        and checkpoint_id not in (select checkpoint_id from approvals where question_id = (
          select question_id from runs where thread_id = ${threadId} order by created_at desc limit 1))`;
    await tx`
      delete from ${schema}.checkpoint_writes where thread_id = ${threadId}
        and checkpoint_id < (select min(checkpoint_id) from ${schema}.checkpoints where thread_id = ${threadId})`;
    await tx`
      delete from ${schema}.checkpoint_blobs b where thread_id = ${threadId} and not exists (
        select from ${schema}.checkpoints c
        where c.thread_id = b.thread_id and c.checkpoint->'channel_versions'->>b.channel = b.version)`;
  });
}

export async function hasCheckpoint(tx: Transaction, threadId: string, checkpointId: string): Promise<boolean> {
  const { count } = await withServerRole(
    tx,
    () =>
      tx`select from ${tx(CHECKPOINTS_SCHEMA)}.checkpoints where thread_id = ${threadId} and checkpoint_id = ${checkpointId}`,
  );
  return count > 0;
}

export function deleteCheckpoints(tx: Transaction, threadId: string): Promise<void> {
  return withServerRole(tx, async () => {
    for (const table of CHECKPOINT_TABLES) {
      await tx`delete from ${tx(CHECKPOINTS_SCHEMA)}.${tx(table)} where thread_id = ${threadId}`;
    }
  });
}
