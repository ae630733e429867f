import { type Actor, asActor, type Transaction, withServerRole } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { scheduleScrub } from "@/lib/db/scrub";
import { LIMITS } from "@/lib/limits";
import { lockMemories } from "./versions";

/**
 * A memory that is forgotten from chat is deleted at once, as any other. Its rows are kept aside for a moment, where nothing
 * reads them but Undo. A shared one is also in other people's answers, so both directions need the server's role.
 */

export async function keepForUndo(
  tx: Transaction,
  actor: Actor,
  requestId: string,
  { memoryIds, messageIds }: Record<"memoryIds" | "messageIds", string[]>,
): Promise<void> {
  const ids = tx`any(${memoryIds}::uuid[])`;
  await withServerRole(
    tx,
    () => tx`
      insert into forgettings (id, removed) select ${requestId}, jsonb_build_object(
        'memories', (select jsonb_agg(m) from memories m where id = ${ids}),
        'said', (select jsonb_agg(s) from memory_sources s where memory_id = ${ids}),
        'given', (select jsonb_agg(s) from sources s where memory_id = ${ids}),
        'messages', to_jsonb(${messageIds}::uuid[]))`,
  );
  await enqueue(tx, actor, "settle-forgetting", requestId, LIMITS.undoSeconds);
}

/** Resolves to the memory's id, or to undefined if the time for Undo is over. */
export function undoForgetting(actor: Actor, requestId: string): Promise<string | undefined> {
  return asActor(actor, async (tx) => {
    const removed = (part: string) =>
      tx`(select nullif(removed->${part}::text, 'null') from forgettings where id = ${requestId})`;
    const memories = () => tx`jsonb_populate_recordset(null::memories, ${removed("memories")})`;
    const [memory] = await tx<{ id: string; spaceId: string }[]>`select id, space_id from ${memories()}
      where status = 'current' and (document_id is null or document_id in (select id from documents))`;
    if (!memory) return undefined;
    await lockMemories(tx, memory.spaceId);
    // Its fact may have been given another value meanwhile, which then stands beside it.
    await tx`
      update memories set slot = null where space_id = ${memory.spaceId} and status = 'current'
        and slot = (select slot from ${memories()} where id = ${memory.id})`;
    await tx`insert into memories select * from ${memories()}`;
    await tx`update memories set linked = false, updated_at = clock_timestamp() where id in (select id from ${memories()})`;
    await tx`delete from tombstones where memory_id in (select id from ${memories()})`;
    await withServerRole(tx, async () => {
      await tx`
        insert into memory_sources select * from jsonb_populate_recordset(null::memory_sources, ${removed("said")})
        where message_id in (select id from messages)`;
      await tx`
        update sources s set memory_id = was.memory_id from jsonb_populate_recordset(null::sources, ${removed("given")}) was
        where (s.message_id, s.number) = (was.message_id, was.number)`;
      await tx`
        update messages set forgotten = false, updated_at = clock_timestamp()
        where id in (select jsonb_array_elements_text(${removed("messages")})::uuid)`;
    });
    await tx`delete from forgettings where id = ${requestId}`;
    await enqueue(tx, actor, "link-memories", memory.spaceId);
    for (const spaceId of new Set([memory.spaceId, actor.profileId])) await enqueue(tx, actor, "embed-recall", spaceId);
    return memory.id;
  });
}

/** The job that runs when the time for Undo is over. */
export function settleForgetting(actor: Actor, requestId: string): Promise<void> {
  return asActor(actor, async (tx) => {
    if ((await tx`delete from forgettings where id = ${requestId}`).count) await scheduleScrub(tx, "memories");
  });
}
