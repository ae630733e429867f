import { z } from "zod";
import { audit } from "@/lib/access/audit";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { scheduleScrub } from "@/lib/db/scrub";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { eraseMessages } from "@/lib/threads/messages";
import { reinstate } from "./keeper";
import type { Status } from "./kinds";
import { tracesOf } from "./traces";
import { lockMemories } from "./versions";
import { withdrawFromOthers, withdrawMessages, withEchoes } from "./withdraw";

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
  /** The message that asked for it, which names what is to be forgotten. */
  requestId?: string;
  /** For a memory that goes with its thread: what other threads said before it is no part of that. */
  alone?: boolean;
}

/** Deletes a memory with its earlier versions, and closes the ways by which it could come back. */
export async function forget(
  tx: Transaction,
  actor: Actor,
  id: string,
  { deleteMessages, requestId, alone }: Forgetting = {},
): Promise<void> {
  const versions = await lockVersions(tx, id, { history: !alone });
  // A suggestion that was turned down says nothing against the message that it came from.
  const traces = versions[0].status === "review" ? [] : await tracesOf(tx, versions, { everywhere: !alone, requestId });
  await withdrawMessages(tx, traces);
  if (deleteMessages) await eraseMessages(tx, traces);
  const [{ spaceId, status }] = versions;
  if (spaceId !== actor.profileId || actor.key?.spaceId)
    await withdrawFromOthers(
      tx,
      versions.map((version) => version.id),
    );
  await remove(tx, actor, versions);
  if (status !== "review") await audit(tx, actor, "memory.erased", { spaceId, details: { id: versions[0].id } });
  if (traces.length) await scheduleScrub(tx, "threads");
}

/** Deletes a memory that has outlived the retention setting. Its messages are kept, or not, by their own setting. */
export async function expire(tx: Transaction, actor: Actor, id: string): Promise<void> {
  await remove(tx, actor, await lockVersions(tx, id, { history: true }));
}

export const forgetting = z.object({ messages: z.enum(["keep", "delete"]).default("keep") });

export function forgetMemory(actor: Actor, id: string, input: unknown = {}): Promise<void> {
  const { messages } = parseInput(forgetting, input);
  if (messages === "delete" && actor.key?.spaceId)
    throw new FootnoteError("forbidden", "A key to one space cannot delete messages.");
  return asActor(actor, (tx) => forget(tx, actor, id, { deleteMessages: messages === "delete" }));
}

/** How many messages forgetting a memory would take out of recall, and could delete. */
export function countTraces(actor: Actor, id: string): Promise<number> {
  return asActor(actor, async (tx) => {
    const traces = await tracesOf(tx, await lockVersions(tx, id, { history: true }), { everywhere: true });
    return (await tx`select from messages where id = any(${traces}::uuid[]) and text <> ''`).count;
  });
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
    const reached = await withEchoes(
      tx,
      touched.map((message) => message.id),
    );
    await tx`update messages set off_record = true where id = any(${reached}::uuid[])`;
    await tx`delete from vectors where message_id = any(${reached}::uuid[])`;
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
