import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { readThread } from "@/lib/threads/threads";
import { pendingMessageIds } from "./extraction/pending";
import type { Status } from "./kinds";

/** The memories that a thread has made. */

/** Those that no other thread vouches for, and so may go with this one. What has been shared stays. */
export function memoriesOnlyFrom(tx: Transaction, threadId: string): Promise<{ id: string; content: string }[]> {
  return tx<{ id: string; content: string }[]>`
    select m.id, content from memories m
      join memory_sources on memory_id = m.id join messages said on said.id = message_id join threads t on t.id = thread_id
    where not reworded and (m.space_id = actor() or m.status = 'review') and (t.id = ${threadId} or deleted_at is null) and m.id in (
      select memory_id from memory_sources join messages on id = message_id where thread_id = ${threadId})
    group by m.id having every(t.id = ${threadId}) order by m.created_at`;
}

export interface Remembered {
  id: string;
  messageId: string;
  content: string;
  status: Status;
  /** The shared space that it is in, or is suggested for. */
  space: string | null;
  /** What it took the place of. */
  replaced: string | null;
}

export interface ThreadMemories {
  /** Each under the message that first said it. A repeat is no news. */
  remembered: Remembered[];
  /** What deleting the thread can take with it. */
  onlyHere: { id: string; content: string }[];
  /** A message is still being read for memories. */
  pending: boolean;
}

export function readThreadMemories(actor: Actor, threadId: string): Promise<ThreadMemories> {
  return asActor(actor, async (tx) => {
    const { id } = await readThread(tx, threadId);
    const latest = await tx<{ questionId: string }[]>`
      select question_id from runs where thread_id = ${id} order by created_at desc limit 10`;
    // Asked first, so that a job which ends in between is not taken for one that found nothing.
    const unread = await pendingMessageIds(tx, actor);
    const pending = latest.some(({ questionId }) => unread.includes(questionId));
    const remembered = await tx<Remembered[]>`
      select m.id, message_id, content, m.status, (select name from spaces where id = m.space_id and kind <> 'personal') as space,
        (select content from memories where superseded_by = m.id and not reworded order by confirmed_at desc limit 1) as replaced
      from messages said join memory_sources on message_id = said.id join memories m on m.id = memory_id
      where thread_id = ${id} and m.status <> 'superseded' and m.created_at >= said.created_at and not exists (
        select from memory_sources join messages on id = message_id where memory_id = m.id and created_at < said.created_at)
      order by m.created_at`;
    return { remembered: [...remembered], onlyHere: [...(await memoriesOnlyFrom(tx, id))], pending };
  });
}
