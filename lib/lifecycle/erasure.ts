import { randomUUID } from "node:crypto";
import { z } from "zod";
import { endSessions } from "@/lib/access/accounts/people";
import { audit } from "@/lib/access/audit";
import { assertAdministers } from "@/lib/access/rights";
import { explainLastAdmin } from "@/lib/access/spaces";
import { deleteCheckpoints } from "@/lib/db/checkpoints";
import { type Actor, asActor, type Transaction, withServerRole } from "@/lib/db/client";
import { cancelJobs, enqueue } from "@/lib/db/jobs";
import { scheduleScrub } from "@/lib/db/scrub";
import { listDocuments, removeTemporaryDocuments } from "@/lib/documents/documents";
import { dropIndex } from "@/lib/documents/lexical-index";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { forget } from "@/lib/memory/forget";
import { dropShelves } from "@/lib/memory/recall/shelves";
import { memoriesOnlyFrom } from "@/lib/memory/thread-memories";
import { lockMemories } from "@/lib/memory/versions";
import { withDependentMessages, withdrawMessages } from "@/lib/memory/withdraw";
import { stopRun } from "@/lib/runs/stop";
import { readThread } from "@/lib/threads/threads";
import { removeDocument } from "./erase-document";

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
      await withDependentMessages(
        tx,
        quoting.map((answer) => answer.id),
      ),
    );
  await tx`delete from threads where id = ${id}`;
  await removeTemporaryDocuments(tx);
  await deleteCheckpoints(tx, id);
  await scheduleScrub(tx, "threads");
}

export const threadDeletion = z.object({
  memories: z.enum(["keep", "forget"]).default("keep"),
  undo: z.union([z.boolean(), z.stringbool()]).default(false),
});

/** With `undo`, the thread is only hidden at first, and `restoreThread` can bring it back for half a minute. */
export async function deleteThread(actor: Actor, threadId: string, input: unknown = {}): Promise<void> {
  const { memories, undo } = parseInput(threadDeletion, input);
  const forgetMemories = memories === "forget";
  await stopRun(actor, threadId);
  await asActor(actor, async (tx) => {
    await lockMemories(tx, actor.profileId);
    const { id, temporary } = await readThread(tx, threadId, { lock: true });
    if (!undo && !temporary) await audit(tx, actor, "thread.erased");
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
    const [thread] = await tx<{ forgetMemories: boolean; temporary: boolean; secondsLeft: number }[]>`
      select forget_memories, temporary, ceil(${LIMITS.undoSeconds} - extract(epoch from now() - deleted_at))::int as seconds_left
      from threads where id = ${id} and deleted_at is not null for update`;
    if (!thread) return;
    // It was restored and deleted again, and this job is the first deletion's.
    if (thread.secondsLeft > 0) return enqueue(tx, actor, "remove-thread", id, thread.secondsLeft);
    if (!thread.temporary) await audit(tx, actor, "thread.erased");
    await removeThread(tx, actor, id, thread);
  });
}

/** Removes a team or an organisation with its memory and documents. Its members keep their threads. */
export async function eraseSpace(actor: Actor, id: string): Promise<void> {
  const spaceId = await asActor(actor, (tx) => assertAdministers(tx, id));
  for (const document of await listDocuments(actor, spaceId)) {
    await asActor(actor, (tx) => removeDocument(tx, document.id));
    dropIndex(document.id);
  }
  await asActor(actor, async (tx) => {
    await assertAdministers(tx, spaceId);
    await lockMemories(tx, spaceId);
    await tx`delete from spaces where id = ${spaceId}`;
    await audit(tx, actor, "space.erased", { spaceId });
    await scheduleScrub(tx, "memories", "documents", "events", "profiles");
  });
  dropShelves(spaceId);
}

/** The spaces that would have nobody left in them. Throws if one would be left with members and no admin. */
async function spacesThatGoWith(tx: Transaction): Promise<string[]> {
  const spaces = await tx<{ id: string; name: string; members: number }[]>`
    select id, name, count(*)::int as members from spaces join memberships on space_id = id
    where id in (select space_id from administered_spaces) group by id having count(*) filter (where role = 'admin') = 1`;
  const needing = spaces.find(({ members }) => members > 1);
  if (needing)
    throw new FootnoteError(
      "conflict",
      `You are the only admin of ${needing.name}. Make someone else one first, or delete that space.`,
    );
  return spaces.map(({ id }) => id);
}

/**
 * Removes all that is a profile's own. What it shared stays, with no author. It goes piece by piece, so as to hold
 * nobody up, and can be begun again.
 */
export async function eraseProfile(actor: Actor): Promise<void> {
  for (const id of await asActor(actor, spacesThatGoWith)) await eraseSpace(actor, id);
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
    await withServerRole(tx, async () => {
      await endSessions(tx, actor);
      await audit(tx, actor, "account.erased");
      // Its entries still show as one person's, under an id that is nobody's.
      const nobody = randomUUID();
      for (const column of ["actor_id", "person_id"])
        await tx`update audit_log set ${tx(column)} = ${nobody} where ${tx(column)} = actor()`;
      const email = () => tx`(select email from profiles where id = actor())`;
      await tx`update audit_log set details = details - 'email' where details->>'email' = ${email()}`;
      await tx`delete from invitations where email = ${email()} or inviter_id = actor()`;
    });
    await tx`delete from profiles where id = actor()`;
    await scheduleScrub(tx, "threads", "memories", "documents", "expenses", "events", "profiles");
  }).catch(explainLastAdmin);
  dropShelves(actor.profileId);
}
