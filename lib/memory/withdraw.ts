import { type Transaction, withServerRole } from "@/lib/db/client";

/** Takes messages out of recall, prompts and summaries. They stay readable in their threads. */

/** Some messages, the replies to them, every answer that was given one of these, and so on. */
export async function withDependentMessages(tx: Transaction, messageIds: string[]): Promise<string[]> {
  const rows = await tx<{ id: string }[]>`
    with recursive reached (id) as (
      select id from messages where id = any(${messageIds}::uuid[])
      union select next.id from reached, lateral (
        select id from messages where parent_id = reached.id and role = 'assistant'
        union select message_id from sources where recalled_id = reached.id) next)
    select id from reached`;
  return rows.map(({ id }) => id);
}

/**
 * `forgotten` also stops a message from being extracted again. An answer's workings go, since they hold copies of what it
 * was given. Resolves to those that had not been withdrawn before.
 */
export async function withdrawMessages(tx: Transaction, messageIds: string[]): Promise<string[]> {
  const rows = await tx<{ id: string }[]>`
    with marked as (update messages set forgotten = true, details = details - 'reasoning' - 'thoughts' - 'tools' where id = any(${messageIds}::uuid[]) returning id, thread_id),
      unindexed as (delete from vectors where message_id in (select id from marked)),
      unsummarised as (delete from summaries where thread_id in (select thread_id from marked))
    select id from messages where id = any(${messageIds}::uuid[]) and not forgotten`;
  return rows.map(({ id }) => id);
}

/** Shared memories have also been said by, and given to, other people. No text of theirs is read or erased. */
export function withdrawFromOthers(tx: Transaction, memoryIds: string[]): Promise<string[]> {
  return withServerRole(tx, async () => {
    const others = () =>
      tx`memory_id = any(${memoryIds}::uuid[]) and (profile_id <> actor() or key_space() is not null)`;
    const rows = await tx<{ id: string }[]>`
      select message_id as id from memory_sources where ${others()} union select message_id from sources where ${others()}`;
    return withdrawMessages(
      tx,
      await withDependentMessages(
        tx,
        rows.map(({ id }) => id),
      ),
    );
  });
}
