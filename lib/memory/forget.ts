import { z } from "zod";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { scheduleScrub } from "@/lib/db/scrub";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { tokenise } from "@/lib/search/tokenise";
import { eraseMessages } from "@/lib/threads/messages";
import { reinstate } from "./keeper";
import type { Status } from "./kinds";
import { parseStatement } from "./statements";
import { lockMemories } from "./versions";
import { withdrawMessages, withEchoes } from "./withdraw";

interface Version {
  id: string;
  content: string;
  status: Status;
  supersededBy: string | null;
}

/** A memory, first, and what goes with it: a current one's whole history, or a replaced one's earlier wordings. */
async function lockVersions(tx: Transaction, id: string): Promise<[Version, ...Version[]]> {
  const [found] = await tx<{ spaceId: string }[]>`select space_id from memories where id = ${parseId(id, "memory")}`;
  if (found) await lockMemories(tx, found.spaceId);
  const [memory, ...earlier] = await tx<Version[]>`
    with recursive version as (
      select id, status = 'current' as whole from memories where id = ${id}
      union select m.id, whole from memories m join version v on m.superseded_by = v.id where whole or reworded)
    select id, content, status, superseded_by from memories join version using (id) order by id = ${id} desc`;
  if (!memory) throw notFound("memory");
  return [memory, ...earlier];
}

/** Whether a text says again what a memory says: most of the words of its value, or else of all of it. */
function repeats(text: string, { content }: Version): boolean {
  const terms = new Set(tokenise(parseStatement(content)?.object ?? content));
  return terms.intersection(new Set(tokenise(text))).size > terms.size / 2;
}

/** The messages through which a memory could come back. */
async function tracesOf(tx: Transaction, versions: Version[], alsoFrom: string[]): Promise<string[]> {
  const ids = versions.map(({ id }) => id);
  const direct = await tx<{ id: string }[]>`
    select message_id as id from memory_sources where memory_id = any(${ids}::uuid[])
    union select message_id from sources where memory_id = any(${ids}::uuid[])`;
  const reached = await withEchoes(tx, [...alsoFrom, ...direct.map(({ id }) => id)]);
  // Later answers in those threads had them as conversation, which is recorded nowhere. Their words show which used it.
  const later = await tx<{ id: string; text: string }[]>`
    select id, text from messages join (
      select thread_id, min(created_at) as since from messages where id = any(${reached}::uuid[]) group by thread_id
    ) touched using (thread_id) where role = 'assistant' and created_at > since`;
  const repeating = later.filter(({ text }) => versions.some((version) => repeats(text, version)));
  return withEchoes(tx, [...reached, ...repeating.map(({ id }) => id)]);
}

export interface Forgetting {
  /** Also erases the text of the messages that leave recall. */
  deleteMessages?: boolean;
  /** The message that asked for it, which names what is to be forgotten. */
  requestId?: string;
}

/** Deletes a memory with its earlier versions, vectors and relations, and closes the ways by which it could come back. */
export async function forget(
  tx: Transaction,
  id: string,
  { deleteMessages, requestId }: Forgetting = {},
): Promise<void> {
  const versions = await lockVersions(tx, id);
  const [memory] = versions;
  // A suggestion that was turned down says nothing against the message that it came from.
  const traces = memory.status === "review" ? [] : await tracesOf(tx, versions, requestId ? [requestId] : []);
  await withdrawMessages(tx, traces);
  if (deleteMessages) await eraseMessages(tx, traces);
  await tx`update memories set superseded_by = ${memory.supersededBy} where superseded_by = ${memory.id}`;
  await tx`delete from memories where id = any(${versions.map((version) => version.id)}::uuid[])`;
  await scheduleScrub(tx, "memories", "threads");
}

const request = z.object({ messages: z.enum(["keep", "delete"]).default("keep") });

export function forgetMemory(actor: Actor, id: string, input: unknown = {}): Promise<void> {
  const { messages } = parseInput(request, input);
  return asActor(actor, (tx) => forget(tx, id, { deleteMessages: messages === "delete" }));
}

/** How many messages forgetting a memory would take out of recall, and could delete. */
export function countTraces(actor: Actor, id: string): Promise<number> {
  return asActor(actor, async (tx) => {
    const traces = await tracesOf(tx, await lockVersions(tx, id), []);
    return (await tx`select from messages where id = any(${traces}::uuid[]) and text <> ''`).count;
  });
}

/**
 * Takes back the remembering of a memory: it goes, and what it replaced stands again. Its message stays in its
 * conversation, but is not recalled or read for memories any more.
 */
export function undoMemory(actor: Actor, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const [memory] = await lockVersions(tx, id);
    if (memory.status === "superseded") throw new FootnoteError("conflict", "This memory has been replaced since.");
    const said = await tx<{ id: string }[]>`select message_id as id from memory_sources where memory_id = ${memory.id}`;
    const given = await tx<{ id: string }[]>`select message_id as id from sources where memory_id = ${memory.id}`;
    const reached = await withEchoes(
      tx,
      [...said, ...given].map((message) => message.id),
    );
    await tx`update messages set off_record = true where id = any(${reached}::uuid[])`;
    await tx`delete from vectors where message_id = any(${reached}::uuid[])`;

    const [before, ...older] = await tx<{ id: string }[]>`
      select id from memories where superseded_by = ${memory.id} and not reworded order by confirmed_at desc`;
    await tx`delete from memories where id = ${memory.id} or (superseded_by = ${memory.id} and reworded)`;
    if (before)
      await reinstate(
        tx,
        actor,
        before.id,
        older.map((version) => version.id),
      );
    await scheduleScrub(tx, "memories");
  });
}

/** Puts a memory up for review, because a model proposed forgetting it. It stays in use until the person agrees. */
export async function challenge(tx: Transaction, id: string): Promise<void> {
  await tx`update memories set challenged = true where id = ${id} and status = 'current'`;
}
