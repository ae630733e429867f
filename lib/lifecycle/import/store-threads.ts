import { readProfile } from "@/lib/access/profiles";
import type { Actor, Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { inBatches } from "./batches";
import type { ImportedMessage, ImportedThread } from "./conversation";
import { importedId } from "./ids";
import type { Tally } from "./report";
import { following, type Micros, toIso } from "./times";
import { inTurn } from "./turn";

/** An imported message, with the ids that it has here. */
interface Placed {
  id: string;
  parentId: string | null;
  threadId: string;
  thread: ImportedThread;
  message: ImportedMessage;
}

interface StoredThread {
  id: string;
  memoryPaused: boolean;
  deleted: boolean;
  headId: string | null;
  headAt: Micros | null;
  /** The person has gone on with it here. */
  continued: boolean;
}

interface Withdrawal {
  forgotten: boolean;
  offRecord: boolean;
}

async function* placed({ profileId }: Actor, threads: AsyncIterable<ImportedThread>): AsyncGenerator<Placed> {
  for await (const thread of threads) {
    const threadId = importedId(profileId, thread.externalId);
    const idOf = (externalId: string): string => importedId(profileId, thread.externalId, externalId);
    for (const message of thread.messages) {
      const parentId = message.parentId === null ? null : idOf(message.parentId);
      yield { id: idOf(message.id), parentId, threadId, thread, message };
    }
  }
}

/** Adds the threads that are new, and locks them all, as a turn does. */
async function openThreads(tx: Transaction, batch: Placed[], tally: Tally): Promise<Map<string, StoredThread>> {
  const threads = new Map(batch.toReversed().map(({ threadId, thread }) => [threadId, thread]));
  const rows = [...threads].map(([id, { externalId, title, offRecord, createdAt }]) => ({
    id,
    external_id: externalId,
    title,
    memory_paused: offRecord,
    created_at: toIso(createdAt),
  }));
  const added = await tx`
    insert into threads (id, external_id, title, memory_paused, created_at, updated_at)
    select id, external_id, title, memory_paused, created_at, created_at
    from jsonb_populate_recordset(null::threads, ${tx.json(rows)})
    where id not in (select id from threads where id = any(${[...threads.keys()]}::uuid[]))`;
  tally.added.threads += added.count;
  const stored = await tx<StoredThread[]>`
    select t.id, memory_paused, deleted_at is not null as deleted, head_id,
      (extract(epoch from head.created_at) * 1000000)::float8 as head_at, head_id is not null and head.external_id is null as continued
    from threads t left join lateral (select created_at, external_id from messages where id = head_id offset 0) head on true
    where t.id = any(${[...threads.keys()]}::uuid[]) for no key update of t`;
  return new Map(stored.map((thread) => [thread.id, thread]));
}

async function findStored(tx: Transaction, ids: (string | null)[]): Promise<Map<string | null, Withdrawal>> {
  const rows = await tx<({ id: string } & Withdrawal)[]>`
    select id, forgotten, off_record from messages where id = any(${[...new Set(ids)].filter((id) => id !== null)}::uuid[])`;
  return new Map(rows.map((row) => [row.id, row]));
}

/** A message that is here already is never touched, so one that was forgotten or erased stays so. */
async function storeBatch(tx: Transaction, actor: Actor, batch: Placed[], tally: Tally): Promise<void> {
  const { memoryPaused } = await readProfile(tx);
  const threads = await openThreads(tx, batch, tally);
  const known = await findStored(tx, [
    ...batch.flatMap(({ id, parentId }) => [id, parentId]),
    ...[...threads.values()].map(({ headId }) => headId),
  ]);

  const rows = batch.flatMap(({ id, threadId, thread, message, ...link }) => {
    const stored = threads.get(threadId);
    if (!stored || stored.deleted) tally.skip("deletedThread");
    else if (known.has(id)) tally.alreadyHere++;
    if (!stored || stored.deleted || known.has(id)) return [];

    const parentId = thread.linear ? stored.headId : known.has(link.parentId) ? link.parentId : null;
    const at = thread.linear ? (following(stored.headAt ?? undefined, message.at) ?? message.at) : message.at;
    // A reply repeats its question, so it is withdrawn if that has been.
    const question = message.role === "assistant" ? known.get(parentId) : undefined;
    const forgotten = Boolean(question?.forgotten);
    const offRecord = Boolean(question?.offRecord) || thread.offRecord || stored.memoryPaused;
    known.set(id, { forgotten, offRecord });
    if (thread.linear || (message.onCurrentBranch && !stored.continued))
      Object.assign(stored, { headId: id, headAt: at });
    return {
      id,
      thread_id: threadId,
      parent_id: parentId,
      external_id: message.id,
      role: message.role,
      speaker: message.speaker ?? null,
      text: message.text,
      utc_offset: message.utcOffset ?? null,
      forgotten,
      off_record: offRecord,
      awaits_extraction: message.role === "user" && !offRecord && !memoryPaused && !message.quotesFile,
      created_at: toIso(at),
    };
  });
  const [first] = rows;
  if (!first) return;

  const columns = tx(Object.keys(first));
  const heads = [...threads.values()].map(({ id, headId }) => ({ id, head_id: headId }));
  await tx`
    with added as (
      insert into messages (${columns}) select ${columns} from jsonb_populate_recordset(null::messages, ${tx.json(rows)})
      returning thread_id, created_at)
    update threads t set head_id = head.head_id, updated_at = greatest(t.updated_at, last.at)
    from (select thread_id, max(created_at) as at from added group by thread_id) last
      join jsonb_populate_recordset(null::threads, ${tx.json(heads)}) head on head.id = last.thread_id
    where t.id = head.id and t.id = any(${[...threads.keys()]}::uuid[])`;
  tally.added.messages += rows.length;
  if (rows.some((row) => row.awaits_extraction)) await enqueue(tx, actor, "extract-imported", actor.profileId);
  await enqueue(tx, actor, "embed-recall", actor.profileId);
}

/** Every transaction leaves whole threads behind it, so an import that is cut off can simply be run again. */
export async function storeThreads(actor: Actor, threads: AsyncIterable<ImportedThread>, tally: Tally): Promise<void> {
  for await (const batch of inBatches(placed(actor, threads), ({ message }) => message.text.length))
    await inTurn(actor, (tx) => storeBatch(tx, actor, batch, tally));
}
