import { only, type Transaction } from "@/lib/db/client";

export type MessageStatus = "running" | "done" | "stopped" | "failed" | "interrupted";

export interface Message<Details = unknown> {
  id: string;
  parentId: string | null;
  role: "user" | "assistant";
  text: string;
  status: MessageStatus;
  /** How an answer came about. Chat decides what goes in here. */
  details: Details;
  /** In no prompt, summary or recall, because a memory that it bears on was forgotten. */
  forgotten: boolean;
  /** Written while memory was paused, or a draft: part of its conversation, and never recalled or made into memories. */
  offRecord: boolean;
  /** From an import: its id where it came from, and who spoke, where several people talk. */
  externalId: string | null;
  speaker: string | null;
  createdAt: Date;
  /** In minutes, where an import gave it. */
  utcOffset: number | null;
  /** How many sources it was given, which is the highest number that it can cite. */
  sourceCount: number;
}

const columns = (tx: Transaction) =>
  tx`id, parent_id, role, text, status, details, forgotten, off_record, external_id, speaker, created_at, utc_offset,
    (select count(*)::int from sources where message_id = messages.id) as source_count`;

type NewMessage = Pick<Message, "parentId" | "role" | "text" | "status"> &
  Partial<Pick<Message, "details" | "offRecord">>;

/** Adds a message under its parent, and makes it the end of the thread's current branch. A thread that is written in leaves the archive. */
export async function appendMessage(
  tx: Transaction,
  threadId: string,
  { parentId, role, text, status, details = {}, offRecord = false }: NewMessage,
): Promise<string> {
  const rows = await tx<{ headId: string }[]>`
    with added as (
      insert into messages (thread_id, parent_id, role, text, status, details, forgotten, off_record)
      values (${threadId}, ${parentId}, ${role}, ${text}, ${status}, ${JSON.stringify(details)}::text::jsonb,
        ${role === "assistant"} and exists (select from messages where id = ${parentId} and role = 'user' and forgotten),
        ${offRecord} or (select t.memory_paused or p.memory_paused from threads t join profiles p on p.id = profile_id where t.id = ${threadId})
          or (${role === "assistant"} and exists (select from messages where id = ${parentId} and off_record)))
      returning id)
    update threads set head_id = (select id from added), archived = false, updated_at = clock_timestamp() where id = ${threadId} returning head_id`;
  return only(rows).headId;
}

/** Lets an answer be written on, at the end of the thread's current branch. It is indexed anew when it is finished. */
export async function reopenMessage(tx: Transaction, id: string): Promise<string> {
  await tx`
    with reopened as (update messages set status = 'running' where id = ${id} returning thread_id),
      unindexed as (delete from vectors where message_id = ${id})
    update threads set head_id = ${id}, archived = false, updated_at = clock_timestamp() where id = (select thread_id from reopened)`;
  return id;
}

/** Takes back a message that nothing was written into. */
export async function retractMessage(tx: Transaction, id: string): Promise<void> {
  await tx`update threads set head_id = (select parent_id from messages where id = ${id}) where head_id = ${id}`;
  await tx`delete from messages where id = ${id}`;
}

/** They stay part of their conversations, and are never recalled or made into memories. */
export async function takeOffRecord(tx: Transaction, ids: string[]): Promise<void> {
  await tx`update messages set off_record = true where id = any(${ids}::uuid[])`;
  await tx`delete from vectors where message_id = any(${ids}::uuid[])`;
}

/** Empties messages, with all that repeats their text. The rows stay, to hold their threads together. */
export async function eraseMessages(tx: Transaction, ids: string[]): Promise<void> {
  const erased = tx`any(${ids}::uuid[])`;
  await tx`update runs set status = 'stopped' where status = 'running' and answer_id = ${erased}`;
  await tx`delete from run_events where run_id in (select id from runs where answer_id = ${erased})`;
  await tx`delete from approvals where question_id = ${erased} or (request->>'messageId')::uuid = ${erased}`;
  await tx`delete from query_results where id in (select query_result_id from sources where message_id = ${erased})`;
  await tx`delete from sources where message_id = ${erased}`;
  await tx`delete from tool_files where message_id = ${erased}`;
  await tx`update messages set text = '', status = 'done', details = '{"erased": true}' where id = ${erased}`;
  await tx`
    update threads set title = 'Untitled' where not title_given
      and id in (select thread_id from messages where id = ${erased} and parent_id is null)`;
}

/** In the given order. Ids that no longer exist are left out. */
export function readMessages<Details>(tx: Transaction, ids: string[]): Promise<Message<Details>[]> {
  return tx<Message<Details>[]>`
    select ${columns(tx)} from messages join unnest(${ids}::uuid[]) with ordinality as wanted (id, place) using (id) order by place`;
}
