import { type Profile, readProfile } from "@/lib/access/profiles";
import { type Actor, asActor } from "@/lib/db/client";
import type { Tally } from "@/lib/lifecycle/import/report";

const LABELS = {
  tone: "tone",
  instructions: "standing instructions",
  memoryPaused: "memory pause",
  keepThreadsDays: "retention of threads",
  keepMemoriesDays: "retention of memories",
} as const;

/**
 * Fills in the settings that the profile has left unset. Its name stays. Pause and retention reach only a profile with
 * nothing in it, since they would act on what is there.
 */
export async function restoreSettings(
  actor: Actor,
  archived: Omit<Profile, "memoryToHosted">,
  tally: Tally,
): Promise<void> {
  if (archived.id === actor.profileId) return;
  const now = await asActor(actor, async (tx) => {
    await tx`
      update profiles set tone = coalesce(nullif(tone, ''), ${archived.tone}),
        instructions = coalesce(nullif(instructions, ''), ${archived.instructions}), time_zone = coalesce(time_zone, ${archived.timeZone})
      where id = actor()`;
    await tx`
      update profiles set memory_paused = memory_paused or ${archived.memoryPaused},
        keep_threads_days = coalesce(keep_threads_days, ${archived.keepThreadsDays}),
        keep_memories_days = coalesce(keep_memories_days, ${archived.keepMemoriesDays})
      where id = actor() and not exists (select from threads) and not exists (select from memories where space_id = actor())`;
    return readProfile(tx);
  });
  const kept = (Object.keys(LABELS) as (keyof typeof LABELS)[]).filter(
    (name) => archived[name] && archived[name] !== now[name],
  );
  if (kept.length)
    tally.notes.push(
      `This profile keeps its own settings where the archive’s differ: ${kept.map((name) => LABELS[name]).join(", ")}.`,
    );
}
