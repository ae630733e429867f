import { type Actor, asActor } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import { lockMemories } from "./keeper";

/**
 * Deletes a memory with its earlier versions and its vectors, and closes the ways by which it could come back. Its
 * source messages, the replies to them and every answer that was given any of these stay readable in their threads,
 * but leave recall, prompts and summaries.
 */
export function forgetMemory(actor: Actor, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const [memory] = await tx<
      { spaceId: string; status: string }[]
    >`select space_id, status from memories where id = ${parseId(id, "memory")}`;
    if (!memory) throw notFound("memory");
    await lockMemories(tx, memory.spaceId);

    const versions = await tx<{ id: string }[]>`
      with recursive version as (select ${id}::uuid as id union select m.id from memories m join version v on m.superseded_by = v.id)
      select id from version`;
    const ids = versions.map((version) => version.id);
    // A suggestion that was turned down says nothing against the message that it came from.
    if (memory.status !== "review") {
      await tx`
        with recursive tainted (id) as (
          select message_id from memory_sources where memory_id = any(${ids}::uuid[])
          union select message_id from sources where memory_id = any(${ids}::uuid[])
          union select next.id from tainted, lateral (
            select id from messages where parent_id = tainted.id and role = 'assistant'
            union select message_id from sources where recalled_id = tainted.id) next),
        marked as (
          update messages set forgotten = true, updated_at = clock_timestamp() where id in (select id from tainted) returning id, thread_id),
        unindexed as (delete from vectors where message_id in (select id from marked))
        delete from summaries where thread_id in (select thread_id from marked)`;
    }
    await tx`delete from memories where id = any(${ids}::uuid[])`;
  });
}
