import type { Transaction } from "@/lib/db/client";

/** Which of some memories and messages of the actor's were said only to a local model, apart from in one thread. */
export async function localOnlyAmong(tx: Transaction, ids: string[], threadId: string): Promise<Set<string>> {
  if (!ids.length) return new Set();
  const rows = await tx<{ id: string }[]>`
    select id from memories m where id = any(${ids}::uuid[]) and local_only and space_id = actor() and not exists (
      select from memory_sources join messages on id = message_id where memory_id = m.id and thread_id = ${threadId})
    union all select m.id from messages m join threads t on t.id = thread_id
    where m.id = any(${ids}::uuid[]) and t.id <> ${threadId} and (sent_to->>'local')::boolean`;
  return new Set(rows.map(({ id }) => id));
}

/** Whether these messages are in threads that have gone to a local model, and none in a thread that has gone to a hosted one. */
export async function wereSaidOnlyLocally(tx: Transaction, messageIds: string[]): Promise<boolean> {
  const [found] = await tx<{ only: boolean | null }[]>`
    select every((sent_to->>'local')::boolean) as only from messages m join threads t on t.id = thread_id
    where m.id = any(${messageIds}::uuid[])`;
  return found?.only ?? false;
}

/** For threads that were stored before it was noted whether their model is local. Needs the server's role. */
export async function markLocalOnly(tx: Transaction, threadIds: string[]): Promise<void> {
  if (!threadIds.length) return;
  await tx`
    update memories set local_only = true where id in (
      select memory_id from memory_sources join messages m on m.id = message_id join threads t on t.id = thread_id
      group by memory_id having bool_or(t.id = any(${threadIds}::uuid[])) and every(coalesce((sent_to->>'local')::boolean, true)))`;
}
