import type { Actor, Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { FootnoteError, systemCodeOf } from "@/lib/errors";
import type { Tally } from "@/lib/lifecycle/import/report";
import { localProviders } from "@/lib/threads/thread-model";
import { columnsOf, type Row } from "./format";
import type { ArchiveReader } from "./reader";
import { given, inLiveThread, writeInBatches } from "./write-rows";

const UNIQUE_VIOLATION = "23505";

async function addThreads(tx: Transaction, rows: Row<"threads">[], tally: Tally): Promise<void> {
  const columns = tx(columnsOf("threads").filter((column) => column !== "head_id"));
  const { count } = await tx`
    insert into threads (${columns}) select ${columns} from ${given(tx, "threads", rows)} on conflict do nothing`;
  tally.added.threads += count;
}

/** A parent is in the same thread, and was here before or comes earlier in the batch. No message that is here changes. */
async function addMessages(tx: Transaction, actor: Actor, batch: Row<"messages">[], tally: Tally): Promise<void> {
  const threads = await tx<{ id: string }[]>`
    select id from threads where id = any(${batch.map((row) => row.thread_id)}::uuid[]) and deleted_at is null for no key update`;
  const live = new Set(threads.map(({ id }) => id));
  const stored = await tx<{ id: string; threadId: string; forgotten: boolean }[]>`
    select id, thread_id, forgotten from messages where id = any(${batch.flatMap((row) => [row.id, row.parent_id ?? row.id])}::uuid[])`;
  const known = new Map(stored.map(({ id, threadId }) => [id, threadId]));
  const forgottenHere = new Set(stored.flatMap(({ id, forgotten }) => (forgotten ? id : [])));

  const rows = batch.flatMap((row) => {
    if (!live.has(row.thread_id)) tally.skip("deletedThread");
    else if (known.has(row.id)) tally.alreadyHere++;
    if (!live.has(row.thread_id) || known.has(row.id)) return [];
    const parent_id = row.parent_id && known.get(row.parent_id) === row.thread_id ? row.parent_id : null;
    known.set(row.id, row.thread_id);
    // A reply repeats its question, so it is withdrawn if that has been.
    const forgotten = row.forgotten || (row.role === "assistant" && forgottenHere.has(parent_id ?? ""));
    return { ...row, parent_id, forgotten };
  });
  if (!rows.length) return;

  const columns = tx(columnsOf("messages"));
  // A taken id must fail. If its row were passed over, that row's children would hang on someone else's message.
  await tx`insert into messages (${columns}) select ${columns} from ${given(tx, "messages", rows)}`.catch(
    (error: unknown) => {
      if (systemCodeOf(error) !== UNIQUE_VIOLATION) throw error;
      throw new FootnoteError(
        "conflict",
        "This archive has been altered: one of its messages has the id of another. The import stopped there.",
      );
    },
  );
  tally.added.messages += rows.length;
  if (rows.some((row) => row.awaits_extraction)) await enqueue(tx, actor, "extract-imported", actor.profileId);
  await enqueue(tx, actor, "embed-recall", actor.profileId);
}

/** Where an archive does not say whether a thread was local, its answers do. */
async function noteLocalAnswers(tx: Transaction, messages: Row<"messages">[]): Promise<void> {
  const local = localProviders();
  const destinations = new Map(
    messages.flatMap(({ thread_id, details: { provider, model } }) =>
      provider && model && local.includes(provider) ? [[thread_id, { provider, id: model, local: true }]] : [],
    ),
  );
  for (const [id, destination] of destinations)
    await tx`update threads set sent_to = ${tx.json(destination)} where id = ${id} and sent_to is null`;
}

/** A thread that is here already moves to the archive's branch only if the archive is the later of the two. */
function setHeads(tx: Transaction, rows: Row<"threads">[]): Promise<unknown> {
  return tx`
    update threads t set updated_at = greatest(t.updated_at, r.updated_at), sent_to = coalesce(r.sent_to, t.sent_to), head_id = coalesce(
      (select id from messages where id = r.head_id and thread_id = t.id),
      (select id from messages where thread_id = t.id order by created_at desc limit 1))
    from ${given(tx, "threads", rows)}
    where t.id = r.id and t.id = any(${rows.map(({ id }) => id)}::uuid[]) and (t.head_id is null or t.updated_at < r.updated_at)`;
}

/** A summary may tell what has been forgotten here since it was written, and is then left out. */
function addSummaries(tx: Transaction, rows: Row<"summaries">[]): Promise<unknown> {
  return tx`
    insert into summaries (message_id, thread_id, text)
    select message_id, thread_id, text
    from jsonb_to_recordset(${tx.json(rows)}) as r (message_id uuid, thread_id uuid, text text, forgotten_messages int)
    where ${inLiveThread(tx)} and thread_id = (select thread_id from messages where id = r.message_id)
      and forgotten_messages >= (select count(*) from messages where thread_id = r.thread_id and forgotten)
    on conflict do nothing`;
}

export async function restoreThreads(actor: Actor, archive: ArchiveReader, tally: Tally): Promise<void> {
  const withoutDestination = new Set<string>();
  await writeInBatches(actor, archive.rows("threads"), (tx, rows) => {
    for (const { id, sent_to } of rows) if (sent_to === undefined) withoutDestination.add(id);
    return addThreads(tx, rows, tally);
  });
  await writeInBatches(actor, archive.rows("messages"), async (tx, rows) => {
    await addMessages(tx, actor, rows, tally);
    await noteLocalAnswers(
      tx,
      rows.filter(({ thread_id }) => withoutDestination.has(thread_id)),
    );
  });
  await writeInBatches(actor, archive.rows("threads"), setHeads);
  await writeInBatches(actor, archive.rows("summaries"), addSummaries);
}
