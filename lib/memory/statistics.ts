import { assertReadable } from "@/lib/access/rights";
import { type Actor, asActor, homeSpace, only } from "@/lib/db/client";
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
      with used as (
        select date_trunc('week', created_at) as start, count(*)::int as uses
        from sources join messages on id = message_id where memory_id in (select id from ${memories()}) group by 1)
      select to_char(start, 'YYYY-MM-DD') as week, coalesce(uses, 0) as uses,
        (select count(*)::int from ${memories()} where status <> 'review' and valid_from < start + interval '1 week'
           and (valid_to is null or valid_to >= start + interval '1 week')) as held
      from (select date_trunc('week', now()) - back * interval '1 week' as start from generate_series(0, ${WEEKS - 1}::int) back) weeks
        left join used using (start)
      order by start`;
    const mostUsed = await tx<MemoryStatistics["mostUsed"]>`
      select id, content, uses from ${memories()} where status = 'current' and uses > 0 order by uses desc, used_at desc limit 5`;
    return { ...only(counts), kinds: [...kinds], weeks: [...weeks], mostUsed: [...mostUsed] };
  });
}
