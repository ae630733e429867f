import { z } from "zod";
import { type Actor, asActor } from "@/lib/db/client";
import { parseInput } from "@/lib/input";

export interface DailyUsage {
  /** As 2026-01-31. */
  day: string;
  provider: string;
  model: string;
  calls: number;
  inputTokens: number;
  outputTokens: number;
}

export const usagePeriod = z.object({
  days: z.coerce.number().int().min(1).max(3_660).default(30),
  /** Where a day begins, in minutes east of UTC. */
  offset: z.coerce.number().int().min(-900).max(900).default(0),
});

/** A person's tokens as their providers counted them, newest day first. A call that reported none is left out. */
export async function readUsage(actor: Actor, input: unknown = {}): Promise<DailyUsage[]> {
  const { days, offset } = parseInput(usagePeriod, input);
  const rows = await asActor(actor, (tx) => {
    const shift = tx`make_interval(mins => ${offset}::int)`;
    return tx<DailyUsage[]>`
      select to_char(created_at at time zone 'UTC' + ${shift}, 'YYYY-MM-DD') as day, provider, coalesce(model, '') as model,
        count(*)::int as calls, coalesce(sum(input_tokens), 0)::float8 as input_tokens, coalesce(sum(output_tokens), 0)::float8 as output_tokens
      from calls
      where num_nonnulls(input_tokens, output_tokens) > 0 and created_at >=
        (date_trunc('day', now() at time zone 'UTC' + ${shift}) - make_interval(days => ${days - 1}::int) - ${shift}) at time zone 'UTC'
      group by 1, 2, 3 order by 1 desc, 2, 3`;
  });
  return [...rows];
}
