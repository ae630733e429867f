import { z } from "zod";
import { stopRun } from "@/lib/chat/turns";
import { deleteCheckpoints } from "@/lib/db/checkpoints";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { cancelJobs, enqueue } from "@/lib/db/jobs";
import { scheduleScrub } from "@/lib/db/scrub";
import { removeTemporaryDocuments } from "@/lib/documents/documents";
import { dropIndex } from "@/lib/documents/lexical-index";
import { notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { forget } from "@/lib/memory/forget";
import { dropShelves } from "@/lib/memory/recall/shelves";
import { memoriesOnlyFrom } from "@/lib/memory/thread-memories";
import { lockMemories } from "@/lib/memory/versions";
import { withdrawMessages, withEchoes } from "@/lib/memory/withdraw";
import { readThread } from "@/lib/threads/threads";

/** Removes a thread with its messages, vectors, summaries and checkpoints. Its documents stay, unless it was temporary. Lock the memories first. */
export async function removeThread(
  tx: Transaction,
  actor: Actor,
  id: string,
  { forgetMemories = false } = {},
): Promise<void> {
  for (const memory of forgetMemories ? await memoriesOnlyFrom(tx, id) : [])
    await forget(tx, actor, memory.id, { alone: true });
  const quoting = await tx<{ id: string }[]>`
    select message_id as id from sources where recalled_id in (select id from messages where thread_id = ${id})`;
  if (quoting.length)
    await withdrawMessages(
      tx,
      await withEchoes(
        tx,
        quoting.map((answer) => answer.id),
      ),
    );
  await tx`delete from threads where id = ${id}`;
  await removeTemporaryDocuments(tx);
  await deleteCheckpoints(tx, id);
  await scheduleScrub(tx, "threads");
}

const deletion = z.object({
  memories: z.enum(["keep", "forget"]).default("keep"),
  undo: z.union([z.boolean(), z.stringbool()]).default(false),
});

/** With `undo`, the thread is only hidden at first, and `restoreThread` can bring it back for half a minute. */
export async function deleteThread(actor: Actor, threadId: string, input: unknown = {}): Promise<void> {
  const { memories, undo } = parseInput(deletion, input);
  const forgetMemories = memories === "forget";
  await stopRun(actor, threadId);
  await asActor(actor, async (tx) => {
    await lockMemories(tx, actor.profileId);
    const { id } = await readThread(tx, threadId, { lock: true });
    if (!undo) return removeThread(tx, actor, id, { forgetMemories });
    await tx`update threads set deleted_at = now(), forget_memories = ${forgetMemories} where id = ${id}`;
    await enqueue(tx, actor, "remove-thread", id, LIMITS.undoSeconds);
  });
}

export async function restoreThread(actor: Actor, threadId: string): Promise<void> {
  const { count } = await asActor(
    actor,
    (tx) => tx`update threads set deleted_at = null, forget_memories = false where id = ${parseId(threadId, "thread")}`,
  );
  if (!count) throw notFound("thread");
}

/** The job that removes a deleted thread once its time for Undo is over. */
export function removeDeletedThread(actor: Actor, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    await lockMemories(tx, actor.profileId);
    const [thread] = await tx<{ forgetMemories: boolean; secondsLeft: number }[]>`
      select forget_memories, ceil(${LIMITS.undoSeconds} - extract(epoch from now() - deleted_at))::int as seconds_left
      from threads where id = ${id} and deleted_at is not null for update`;
    if (!thread) return;
    // It was restored and deleted again, and this job is the first deletion's.
    if (thread.secondsLeft > 0) await enqueue(tx, actor, "remove-thread", id, thread.secondsLeft);
    else await removeThread(tx, actor, id, thread);
  });
}

/** Removes all that is a profile's own. It goes piece by piece, so as to hold nobody up, and can be begun again. */
export async function eraseProfile(actor: Actor): Promise<void> {
  const [threads, documents] = await asActor(actor, async (tx) => [
    await tx<{ id: string; running: boolean }[]>`
      select id, exists (select from runs where thread_id = t.id and status = 'running') as running from threads t`,
    await tx<{ id: string }[]>`select id from documents where space_id = actor()`,
  ]);
  for (const { id, running } of threads) {
    if (running) await stopRun(actor, id);
    await asActor(actor, async (tx) => {
      await lockMemories(tx, actor.profileId);
      await tx`delete from threads where id = ${id}`;
      await deleteCheckpoints(tx, id);
    });
  }
  for (const { id } of documents) {
    await asActor(actor, (tx) => tx`delete from documents where id = ${id}`);
    dropIndex(id);
  }
  await asActor(actor, async (tx) => {
    await lockMemories(tx, actor.profileId);
    await cancelJobs(tx, actor);
    await tx`delete from profiles where id = actor()`;
    await scheduleScrub(tx, "threads", "memories", "documents", "expenses", "profiles");
  });
  dropShelves(actor);
}
