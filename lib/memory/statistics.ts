import { addWeeks, format, startOfISOWeek } from "date-fns";
import { assertReadable } from "@/lib/access/rights";
import { readTimeZone } from "@/lib/access/time-zone";
import { type Actor, asActor, homeSpace, only } from "@/lib/db/client";
import { inZone } from "@/lib/time-zones";
import type { Kind } from "./kinds";

export interface MemoryStatistics {
  current: number;
  review: number;
  superseded: number;
  kinds: { kind: Kind; count: number }[];
  /** Oldest first. `held` is how many were current at the week's end, and `uses` how often one was given to an answer. */
  weeks: { week: string; held: number; uses: number }[];
  mostUsed: { id: string; content: string; uses: number }[];
}

const WEEKS = 12;

/** Cut here and not in SQL, since Postgres has a list of zones of its own. */
function latestWeeks(timeZone: string | undefined): Record<"week" | "start" | "finish", string>[] {
  const now = inZone(Date.now(), timeZone);
  const monday = (back: number): Date => startOfISOWeek(addWeeks(now, -back));
  return Array.from({ length: WEEKS }, (_, back) => ({
    week: format(monday(back), "yyyy-MM-dd"),
    start: monday(back).toISOString(),
    finish: monday(back - 1).toISOString(),
  }));
}

export function readStatistics(actor: Actor, spaceId: string = homeSpace(actor)): Promise<MemoryStatistics> {
  return asActor(actor, async (tx) => {
    const space = await assertReadable(tx, spaceId);
    const memories = () => tx`(select * from memories where space_id = ${space}) memories`;
    const counts = await tx<Pick<MemoryStatistics, "current" | "review" | "superseded">[]>`
      select count(*) filter (where status = 'current')::int as current, count(*) filter (where status = 'superseded')::int as superseded,
        count(*) filter (where status = 'review' or challenged)::int as review
      from ${memories()}`;
    const kinds = await tx<MemoryStatistics["kinds"]>`
      select kind, count(*)::int from ${memories()} where status = 'current' group by kind order by count desc, kind`;
    const weeks = await tx<MemoryStatistics["weeks"]>`
      with weeks as (
        select * from jsonb_to_recordset(${tx.json(latestWeeks(await readTimeZone(tx, actor)))}) as w (week text, start timestamptz, finish timestamptz)),
      used as (
        select week, count(*)::int as uses
        from sources join messages on id = message_id join weeks on created_at >= start and created_at < finish
        where memory_id in (select id from ${memories()}) group by 1)
      select week, coalesce(uses, 0) as uses,
        (select count(*)::int from ${memories()} where status <> 'review' and valid_from < finish
           and (valid_to is null or valid_to >= finish)) as held
      from weeks left join used using (week)
      order by start`;
    const mostUsed = await tx<MemoryStatistics["mostUsed"]>`
      select id, content, uses from ${memories()} where status = 'current' and uses > 0 order by uses desc, used_at desc limit 5`;
    return { ...only(counts), kinds: [...kinds], weeks: [...weeks], mostUsed: [...mostUsed] };
  });
}
