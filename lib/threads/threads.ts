import { z } from "zod";
import { assertReadable } from "@/lib/access/rights";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { idempotencyKeySchema, parseId, parseInput, textSchema } from "@/lib/input";
import { assertUsable, choiceSchema } from "@/lib/models/choose";
import { oneLine } from "@/lib/text";
import { choiceOf, chosenDestination, type ThreadModel } from "./thread-model";

export interface ThreadName {
  id: string;
  title: string;
  /** False until the thread has been named, by the person or in the background. */
  titled: boolean;
}

export interface Thread extends ThreadName, ThreadModel {
  /** The last message of the current branch. */
  headId: string | null;
  /** The provider that may be searched without asking. */
  searchProvider: string | null;
  /** Memory is neither read nor written here. The profile can also pause it everywhere. */
  memoryPaused: boolean;
  pinned: boolean;
  archived: boolean;
  /** In no list, search, export or memory, and deleted once it has been left. */
  temporary: boolean;
  /** The space whose memory it reads and writes. It never changes, and the thread itself stays private. */
  spaceId: string;
  /** It also reads the person's other spaces. */
  globalMemory: boolean;
}

const title = textSchema(200, 0).transform(oneLine);
export const nameColumns = (tx: Transaction) =>
  tx`id, coalesce(title, 'New thread') as title, title is not null as titled`;
const columns = (tx: Transaction) =>
  tx`${nameColumns(tx)}, head_id, search_provider, memory_paused, pinned, archived, temporary, model, sent_to, space_id, global_memory`;

export const newThread = z.object({
  title: title.nullish(),
  memoryPaused: z.boolean().default(false),
  temporary: z.boolean().default(false),
  model: choiceSchema.nullish(),
  spaceId: z.string().nullish(),
  globalMemory: z.boolean().default(false),
  idempotencyKey: idempotencyKeySchema,
});

export async function createThread(actor: Actor, input: unknown): Promise<ThreadName> {
  const { title, memoryPaused, temporary, model, spaceId, globalMemory, idempotencyKey } = parseInput(newThread, input);
  if (model) assertUsable(model);
  const row = {
    // With a title from the start, a temporary thread's text is never sent off to be named.
    title: title || (temporary ? "Temporary chat" : null),
    title_given: Boolean(title) || temporary,
    memory_paused: memoryPaused || temporary,
    temporary,
    global_memory: globalMemory,
    idempotency_key: idempotencyKey ?? null,
  };
  return asActor(actor, async (tx) => {
    const values = tx({
      ...row,
      space_id: await assertReadable(tx, spaceId ?? actor.profileId),
      model: model ? tx.json(model) : null,
    });
    if (idempotencyKey)
      await tx`update threads set idempotency_key = null where idempotency_key = ${idempotencyKey} and deleted_at is not null`;
    return only(
      await tx<ThreadName[]>`
        insert into threads ${values} on conflict (profile_id, idempotency_key) where idempotency_key is not null
        do update set idempotency_key = excluded.idempotency_key returning ${nameColumns(tx)}`,
    );
  });
}

/** Throws unless the thread is the actor's. `lock` makes changes to its messages, runs and approvals take turns. */
export async function readThread(tx: Transaction, id: string, { lock = false } = {}): Promise<Thread> {
  const [thread] = await tx<Thread[]>`
    select ${columns(tx)} from threads where id = ${parseId(id, "thread")} and deleted_at is null ${lock ? tx`for no key update` : tx``}`;
  if (!thread) throw notFound("thread");
  return { ...thread, model: choiceOf(thread) };
}

export function getThread(actor: Actor, id: string): Promise<Thread> {
  return asActor(actor, (tx) => readThread(tx, id));
}

export const threadChanges = z.object({
  title: title.refine(Boolean, "cannot be empty").optional(),
  memoryPaused: z.boolean().optional(),
  alwaysSearch: z.literal(false, "can only be revoked here; it is granted by answering an approval").optional(),
  globalMemory: z.boolean().optional(),
  pinned: z.boolean().optional(),
  archived: z.boolean().optional(),
  model: choiceSchema.nullish(),
});
export type ThreadChanges = z.input<typeof threadChanges>;

/** Pinning takes a thread out of the archive, and archiving unpins it. Any change, even none, keeps a temporary thread alive. */
export async function updateThread(actor: Actor, id: string, input: unknown): Promise<ThreadName> {
  const { title, alwaysSearch, memoryPaused, globalMemory, pinned, archived, model } = parseInput(threadChanges, input);
  if (model) assertUsable(model);
  if (pinned && archived) throw new FootnoteError("invalid_request", "A thread cannot be both pinned and archived.");
  return asActor(actor, async (tx) => {
    const thread = await readThread(tx, id, { lock: true });
    if (thread.temporary && (pinned || archived || memoryPaused === false))
      throw new FootnoteError("conflict", "A temporary chat cannot be kept, and has no memory. Start a new thread.");
    const sentTo = model !== undefined && chosenDestination(model);
    const choice =
      model === undefined
        ? tx``
        : tx`model = ${model && tx.json(model)}, sent_to = ${sentTo ? tx.json(sentTo) : null},`;
    return only(
      await tx<ThreadName[]>`
        update threads set title = coalesce(${title ?? null}, title), title_given = title_given or ${title !== undefined},
          search_provider = case when ${alwaysSearch !== false} then search_provider end,
          memory_paused = ${memoryPaused ?? thread.memoryPaused}, ${choice}
          global_memory = ${globalMemory ?? thread.globalMemory},
          pinned = ${pinned ?? (thread.pinned && !archived)}, archived = ${archived ?? (thread.archived && !pinned)},
          updated_at = case when temporary then now() else updated_at end
        where id = ${thread.id} returning ${nameColumns(tx)}`,
    );
  });
}

export async function allowSearching(tx: Transaction, id: string, provider: string): Promise<void> {
  await tx`update threads set search_provider = ${provider} where id = ${id}`;
}
