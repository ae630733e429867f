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
  forgotten: boolean;
  createdAt: Date;
}

const columns = (tx: Transaction) => tx`id, parent_id, role, text, status, details, forgotten, created_at`;

/** Adds a message under its parent, and makes it the end of the thread's current branch. */
export async function appendMessage(
  tx: Transaction,
  threadId: string,
  { parentId, role, text, status }: Pick<Message, "parentId" | "role" | "text" | "status">,
): Promise<string> {
  const rows = await tx<{ headId: string }[]>`
    with added as (
      insert into messages (thread_id, parent_id, role, text, status)
      values (${threadId}, ${parentId}, ${role}, ${text}, ${status}) returning id)
    update threads set head_id = (select id from added), updated_at = clock_timestamp() where id = ${threadId} returning head_id`;
  return only(rows).headId;
}

/** Takes back a message that nothing was written into. */
export async function retractMessage(tx: Transaction, id: string): Promise<void> {
  await tx`update threads set head_id = (select parent_id from messages where id = ${id}) where head_id = ${id}`;
  await tx`delete from messages where id = ${id}`;
}

/** Oldest first. Ids that no longer exist are left out. */
export function readMessages<Details>(tx: Transaction, ids: string[]): Promise<Message<Details>[]> {
  return tx<Message<Details>[]>`select ${columns(tx)} from messages where id = any(${ids}::uuid[]) order by created_at`;
}

/** The branch that ends at a message, oldest first. */
export function readBranch<Details>(tx: Transaction, lastId: string | null): Promise<Message<Details>[]> {
  return tx<Message<Details>[]>`
    with recursive branch as (
      select ${columns(tx)}, 0 as depth from messages where id = ${lastId}
      union all
      select parent.*, depth + 1 from branch, lateral (select ${columns(tx)} from messages where id = branch.parent_id offset 0) parent)
    select ${columns(tx)} from branch order by depth desc`;
}
