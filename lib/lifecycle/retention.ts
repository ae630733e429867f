import { z } from "zod";
import { retentionDays } from "@/lib/access/profiles";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { expire } from "@/lib/memory/forget";
import { lockMemories } from "@/lib/memory/versions";
import { removeThread } from "./erasure";

/** What has outlived a profile's retention settings, and temporary threads that have been left. Under the server's role that is everyone's. */
export function expired(tx: Transaction, days: { threads?: number | null; memories?: number | null } = {}) {
  return tx`(
    select t.id, profile_id, 'thread' as type from threads t join profiles p on p.id = profile_id
    where not pinned and t.updated_at < now() - case when temporary then make_interval(mins => ${LIMITS.temporaryMinutes}::int)
      else make_interval(days => coalesce(${days.threads ?? null}::int, keep_threads_days)) end
    union all
    select m.id, space_id, 'memory' from memories m join profiles p on p.id = space_id
    where not pinned and (status <> 'superseded' or superseded_by is null)
      and greatest(confirmed_at, used_at) < now() - make_interval(days => coalesce(${days.memories ?? null}::int, keep_memories_days)))`;
}

/** The job that deletes a profile's threads and memories that have gone unused for longer than it keeps them. */
export async function applyRetention(actor: Actor): Promise<void> {
  for (const { id } of await asActor(actor, (tx) => tx<{ id: string }[]>`select id from ${expired(tx)} due`)) {
    await asActor(actor, async (tx) => {
      await lockMemories(tx, actor.profileId);
      // It may have been used or pinned, or the setting changed, since the list was made.
      const [still] = await tx<{ type: string }[]>`select type from ${expired(tx)} due where id = ${id}`;
      if (still) await (still.type === "thread" ? removeThread(tx, actor, id) : expire(tx, actor, id));
    });
  }
}

const proposed = z.object({ threads: retentionDays.optional(), memories: retentionDays.optional() });

/** How much a retention setting would delete at once, to be shown before it is made. */
export async function previewRetention(actor: Actor, input: unknown): Promise<{ threads: number; memories: number }> {
  const days = parseInput(proposed, input);
  const due = await asActor(actor, (tx) => tx<{ type: string }[]>`select type from ${expired(tx, days)} due`);
  const threads = due.filter(({ type }) => type === "thread").length;
  return { threads, memories: due.length - threads };
}
