import { type Actor, asActor } from "@/lib/db/client";
import { type Kept, propose } from "@/lib/memory/keeper";
import type { Proposal } from "@/lib/memory/kinds";
import { type Message, readMessages } from "@/lib/threads/messages";
import type { ThreadModel } from "@/lib/threads/thread-model";

/** A person's message, as extraction sees it. */

/** With the space that its thread works in, which is the personal one by default. */
export type Said = NonNullable<Proposal["source"]> & { spaceId?: string };

export interface Note {
  id: string;
  content: string;
}

/** What the person wrote before it on its branch, latest first. */
export type Earlier = { id: string; text: string; notes: Note[] }[];

const MOST_EARLIER = 12;

export const mayRead = ({ role, forgotten, offRecord }: Message): boolean =>
  role === "user" && !forgotten && !offRecord;

export async function readEarlier(actor: Actor, messageId: string): Promise<Earlier> {
  return asActor(
    actor,
    (tx) => tx<Earlier>`
      with recursive branch as (
        select parent_id as id, 1 as depth from messages where id = ${messageId}
        union all select parent_id, depth + 1 from messages join branch using (id) where depth < ${2 * MOST_EARLIER})
      select id, left(text, 600) as text, (
        select coalesce(json_agg(json_build_object('id', m.id, 'content', content) order by m.created_at), '[]')
        from memory_sources join memories m on m.id = memory_id where message_id = branch.id and m.status = 'current') as notes
      from branch join messages using (id) where role = 'user' and not forgotten and not off_record order by depth`,
  );
}

/** A message that memories may be made from, with its thread's space and model. */
export function readSaid(
  actor: Actor,
  messageId: string,
): Promise<(Said & ThreadModel & { threadId: string }) | undefined> {
  return asActor(actor, async (tx) => {
    const [thread] = await tx<(ThreadModel & { spaceId: string; threadId: string })[]>`
      select id as thread_id, space_id, model, sent_to from threads join writable_spaces using (space_id)
      where id = (select thread_id from messages where id = ${messageId})`;
    const [found] = await readMessages(tx, [messageId]);
    return thread && found && mayRead(found) ? { ...found, ...thread } : undefined;
  });
}

export async function proposeAll(actor: Actor, proposals: Proposal[], source: Said): Promise<Kept[]> {
  const kept: Kept[] = [];
  for (const proposal of proposals) kept.push(await propose(actor, { ...proposal, source, spaceId: source.spaceId }));
  return kept;
}
