import { z } from "zod";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { parseId, parseInput, textSchema } from "@/lib/input";
import { oneLine } from "@/lib/text";

export interface Thread {
  id: string;
  title: string;
  /** False until the thread has been named, by the person or in the background. */
  titled: boolean;
  /** The last message of the current branch. */
  headId: string | null;
  /** The provider that may be searched without asking. */
  searchProvider: string | null;
  /** Memory is neither read nor written here. The profile can also pause it everywhere. */
  memoryPaused: boolean;
  updatedAt: Date;
}

export type ThreadName = Pick<Thread, "id" | "title" | "titled">;

const title = textSchema(200, 0).transform(oneLine);
const columns = (tx: Transaction) =>
  tx`id, coalesce(title, 'New thread') as title, title is not null as titled, head_id, search_provider, memory_paused, updated_at`;

export function createThread(actor: Actor, input: unknown): Promise<ThreadName> {
  const fields = parseInput(z.object({ title: title.nullish(), memoryPaused: z.boolean().default(false) }), input);
  return asActor(actor, async (tx) => {
    const { id, title, titled } = only(
      await tx<Thread[]>`
        insert into threads (title, title_given, memory_paused)
        values (${fields.title || null}, ${Boolean(fields.title)}, ${fields.memoryPaused}) returning ${columns(tx)}`,
    );
    return { id, title, titled };
  });
}

/** Throws unless the thread is the actor's. `lock` makes changes to its messages, runs and approvals take turns. */
export async function readThread(tx: Transaction, id: string, { lock = false } = {}): Promise<Thread> {
  const [thread] = await tx<Thread[]>`
    select ${columns(tx)} from threads where id = ${parseId(id, "thread")} and deleted_at is null ${lock ? tx`for no key update` : tx``}`;
  if (!thread) throw notFound("thread");
  return thread;
}

const listing = z.object({
  q: textSchema(200, 0).default(""),
  limit: z.coerce.number().int().min(1).max(5_000).default(500),
});

/** Most recently used first. `q` looks in titles and messages. */
export function listThreads(actor: Actor, input: unknown = {}): Promise<(ThreadName & { updatedAt: Date })[]> {
  const { q, limit } = parseInput(listing, input);
  return asActor(actor, async (tx) => {
    const matches = tx`
      and (strpos(lower(title), lower(${q})) > 0 or id in (select thread_id from messages where strpos(lower(text), lower(${q})) > 0))`;
    const rows = await tx<
      Thread[]
    >`select ${columns(tx)} from threads where deleted_at is null ${q ? matches : tx``} order by updated_at desc limit ${limit}`;
    return rows.map(({ id, title, titled, updatedAt }) => ({ id, title, titled, updatedAt }));
  });
}

const changes = z.object({
  title: title.refine(Boolean, "cannot be empty").optional(),
  memoryPaused: z.boolean().optional(),
  alwaysSearch: z.literal(false, "can only be revoked here; it is granted by answering an approval").optional(),
});

export function updateThread(actor: Actor, id: string, input: unknown): Promise<ThreadName> {
  const { title = null, alwaysSearch = null, memoryPaused = null } = parseInput(changes, input);
  return asActor(actor, async (tx) => {
    const thread = await readThread(tx, id);
    await tx`
      update threads set title = coalesce(${title}, title), title_given = title_given or ${title !== null},
        search_provider = case when ${alwaysSearch !== false} then search_provider end,
        memory_paused = coalesce(${memoryPaused}, memory_paused)
      where id = ${thread.id}`;
    return { id: thread.id, title: title ?? thread.title, titled: thread.titled || title !== null };
  });
}

export async function allowSearching(tx: Transaction, id: string, provider: string): Promise<void> {
  await tx`update threads set search_provider = ${provider} where id = ${id}`;
}
