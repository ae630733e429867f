import { z } from "zod";
import { audit } from "@/lib/access/audit";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { scheduleScrub } from "@/lib/db/scrub";
import { FootnoteError, notFound, unlessRefused } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { eraseMessages, takeOffRecord } from "@/lib/threads/messages";
import { type Copy, copiesOf } from "./copies";
import { reinstate } from "./keeper";
import type { Status } from "./kinds";
import { messagesTelling } from "./telling";
import { leaveTombstones } from "./tombstones";
import { tracesOf } from "./traces";
import { keepForUndo } from "./undo-forgetting";
import { lockMemories } from "./versions";
import { withDependentMessages, withdrawFromOthers, withdrawMessages } from "./withdraw";

interface Version {
  id: string;
  spaceId: string;
  content: string;
  status: Status;
  supersededBy: string | null;
}
type Versions = [Version, ...Version[]];

/** A memory, first, with its earlier wordings. With `history`, a current one also comes with the values that it replaced. */
async function lockVersions(tx: Transaction, id: string, { history }: { history: boolean }): Promise<Versions> {
  const [found] = await tx<{ spaceId: string }[]>`select space_id from memories where id = ${parseId(id, "memory")}`;
  if (found) await lockMemories(tx, found.spaceId);
  const [memory, ...earlier] = await tx<Version[]>`
    with recursive version as (
      select id, status = 'current' and ${history} as whole from memories where id = ${id}
      union select m.id, whole from memories m join version v on m.superseded_by = v.id where whole or reworded)
    select id, space_id, content, status, superseded_by from memories join version using (id) order by id = ${id} desc`;
  if (!memory) throw notFound("memory");
  return [memory, ...earlier];
}

/** Deletes versions with their vectors and relations. If a value that they replaced is left, it stands again. */
async function remove(tx: Transaction, actor: Actor, versions: Versions): Promise<void> {
  const [memory] = versions;
  const ids = versions.map(({ id }) => id);
  const [before, ...older] = await tx<{ id: string }[]>`
    with moved as (
      update memories set superseded_by = ${memory.supersededBy} where superseded_by = ${memory.id} and id <> all(${ids}::uuid[])
      returning id, confirmed_at)
    select id from moved order by confirmed_at desc`;
  await tx`delete from memories where id = any(${ids}::uuid[])`;
  if (before && memory.status === "current")
    await reinstate(
      tx,
      actor,
      before.id,
      older.map(({ id }) => id),
    );
  await scheduleScrub(tx, "memories");
}

export interface Forgetting {
  /** Also erases the text of the messages that leave recall. */
  deleteMessages?: boolean;
  /** More messages that tell it: in other words, or in asking for it to be forgotten. */
  telling?: string[];
  /** The request by which it can be undone. */
  undoAs?: string;
  /** For a memory that goes with its thread: what other threads said before it is no part of that. */
  alone?: boolean;
}

/** Deletes a memory with its earlier versions, and closes the ways by which it could come back. */
export async function forget(
  tx: Transaction,
  actor: Actor,
  id: string,
  { deleteMessages, telling, undoAs, alone }: Forgetting = {},
): Promise<void> {
  const versions = await lockVersions(tx, id, { history: !alone });
  const [{ spaceId, status }] = versions;
  const memoryIds = versions.map((version) => version.id);
  // A suggestion that was turned down says nothing against the message that it came from.
  const traces = status === "review" ? [] : await tracesOf(tx, versions, { everywhere: !alone, telling });
  const messageIds = await withdrawMessages(tx, traces);
  if (deleteMessages) await eraseMessages(tx, traces);
  if (status !== "review" && (spaceId !== actor.profileId || actor.key?.spaceId))
    messageIds.push(...(await withdrawFromOthers(tx, memoryIds)));
  if (undoAs) await keepForUndo(tx, actor, undoAs, { memoryIds, messageIds });
  if (status !== "review" && !alone) await leaveTombstones(tx, versions);
  await remove(tx, actor, versions);
  if (status !== "review") await audit(tx, actor, "memory.erased", { spaceId, details: { id: versions[0].id } });
  if (traces.length) await scheduleScrub(tx, "threads");
}

/** Deletes a memory that has outlived the retention setting. Its messages are kept, or not, by their own setting. */
export async function expire(tx: Transaction, actor: Actor, id: string): Promise<void> {
  await remove(tx, actor, await lockVersions(tx, id, { history: true }));
}

export const forgetting = z.object({
  messages: z.enum(["keep", "delete"]).default("keep"),
  copies: z.enum(["keep", "forget"]).default("keep"),
});

export async function forgetMemory(actor: Actor, memoryId: string, input: unknown = {}): Promise<void> {
  const { messages, copies } = parseInput(forgetting, input);
  if (messages === "delete" && actor.key?.spaceId)
    throw new FootnoteError("forbidden", "A key to one space cannot delete messages.");
  const id = parseId(memoryId, "memory");
  const telling = await messagesTelling(actor, id);
  await asActor(actor, async (tx) => {
    const shared = copies === "forget" ? await copiesOf(tx, id) : [];
    await forget(tx, actor, id, { deleteMessages: messages === "delete", telling });
    for (const copy of shared) await forget(tx, actor, copy.id, { deleteMessages: messages === "delete" });
  });
}

export interface Reach {
  /** How many messages forgetting it would take out of recall, and could delete. */
  messages: number;
  copies: Copy[];
}

export async function reachOfForgetting(actor: Actor, id: string): Promise<Reach> {
  const telling = await messagesTelling(actor, parseId(id, "memory"));
  return asActor(actor, async (tx) => {
    const traces = await tracesOf(tx, await lockVersions(tx, id, { history: true }), { everywhere: true, telling });
    const { count } = await tx`select from messages where id = any(${traces}::uuid[]) and text <> ''`;
    return { messages: count, copies: await copiesOf(tx, id) };
  });
}

/** Those that the actor had made in a space by some time, and that nothing has replaced. The most important come first. */
export async function memoriesOfActor(tx: Transaction, spaceId: string, until: Date): Promise<string[]> {
  const rows = await tx<{ id: string }[]>`
    select id from memories where space_id = ${spaceId} and actor() in (space_id, author_id) and superseded_by is null and created_at <= ${until}
    order by pinned desc, importance desc, confirmed_at desc`;
  return rows.map(({ id }) => id);
}

/** Forgets all of those, and takes the messages of that space up to then off the record. One at a time, so as to hold nobody up. */
export async function forgetEverything(actor: Actor, spaceId: string, until: Date): Promise<void> {
  await asActor(actor, async (tx) => {
    const said = await tx<{ id: string }[]>`
      select id from messages where not off_record and created_at <= ${until} and thread_id in (select id from threads where space_id = ${spaceId})`;
    await takeOffRecord(
      tx,
      said.map(({ id }) => id),
    );
  });
  for (const id of await asActor(actor, (tx) => memoriesOfActor(tx, spaceId, until)))
    await asActor(actor, (tx) => forget(tx, actor, id)).catch(unlessRefused);
}

/**
 * Takes back the remembering of a memory: it goes, and what it replaced stands again. Its message stays in its
 * conversation, but is not recalled or read for memories any more.
 */
export function undoMemory(actor: Actor, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const versions = await lockVersions(tx, id, { history: false });
    const [memory] = versions;
    if (memory.status === "superseded") throw new FootnoteError("conflict", "This memory has been replaced since.");
    const touched = await tx<{ id: string }[]>`
      select message_id as id from memory_sources where memory_id = ${memory.id}
      union select message_id from sources where memory_id = ${memory.id}`;
    const reached = await withDependentMessages(
      tx,
      touched.map((message) => message.id),
    );
    await takeOffRecord(tx, reached);
    if (memory.spaceId !== actor.profileId && memory.status !== "review") {
      await withdrawFromOthers(tx, [memory.id]);
      await audit(tx, actor, "memory.erased", { spaceId: memory.spaceId, details: { id: memory.id } });
    }
    await remove(tx, actor, versions);
  });
}

/** Puts a memory up for review, because a model proposed forgetting it. It stays in use until the person agrees. */
export async function challenge(tx: Transaction, id: string): Promise<void> {
  await tx`update memories set challenged = true where id = ${id} and status = 'current'`;
}
