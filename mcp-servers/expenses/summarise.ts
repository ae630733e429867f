import type postgres from "postgres";
import { z } from "zod";
import type { Transaction } from "@/lib/db/client";
import { described, flag, oneOf, optional } from "./fields";
import { filters, matching } from "./filters";
import { formatAmount } from "./money";
import { defineTool } from "./tool";

const MOST_GROUPS = 100;
const PERIODS = ["day", "week", "month", "year"] as const;

const total = z.object({ total: z.string(), currency: z.string(), count: z.number() });
const group = z.object({ period: z.string().optional(), category: z.string().optional(), ...total.shape });

interface Row extends z.output<typeof total> {
  period: string | null;
  category: string | null;
  overall: boolean;
  groups: number;
}

/** Labels sort in order of time. */
function labelOf(tx: Transaction, period: (typeof PERIODS)[number]): postgres.Fragment {
  if (period !== "week") return tx`to_char(date, ${{ day: "YYYY-MM-DD", month: "YYYY-MM", year: "YYYY" }[period]})`;
  const monday = tx`date_trunc('week', date::timestamp)`;
  return tx`to_char(${monday}, 'YYYY-MM-DD') || ' to ' || to_char(${monday} + interval '6 days', 'YYYY-MM-DD')`;
}

function present({ period, category, total, currency, count }: Row): z.output<typeof group> {
  return {
    ...(period && { period }),
    ...(category && { category }),
    total: formatAmount(total, currency),
    currency,
    count,
  };
}

export const summariseExpenses = defineTool({
  name: "summarise_expenses",
  title: "Summarise expenses",
  description: "Total spending per currency, by category or period.",
  annotations: { readOnlyHint: true },
  fields: {
    ...filters,
    period: optional(oneOf(PERIODS)),
    by_category: described(optional(flag), "Split periods too"),
  },
  output: z.object({ totals: z.array(total), groups: z.array(group), more: z.number().optional() }),
  async run(tx, { period, by_category: byCategory = !period, ...filter }) {
    // One statement, so that the groups and the totals are of the same expenses. A category keeps its earliest spelling.
    const rows = await tx<Row[]>`
      with chosen as (
        select amount, currency, ${period ? labelOf(tx, period) : tx`null::text`} as period,
          ${byCategory ? tx`first_value(category) over (partition by lower(category) order by number)` : tx`null::text`} as category
        from expenses where ${matching(tx, filter)}),
      summed as (
        select period, category, currency, sum(amount) as sum, count(*)::int, grouping(period) = 1 as overall
        from chosen group by grouping sets ((currency), (currency, period, category))),
      ranked as (
        select *, (count(*) over (partition by overall))::int as groups,
          row_number() over (partition by overall order by period desc, currency, sum desc, category) as place
        from summed)
      select period, category, currency, sum::text as total, count, overall, groups from ranked
      where overall or place <= ${MOST_GROUPS} order by place`;

    const groups = period || byCategory ? rows.filter(({ overall }) => !overall) : [];
    const more = (groups[0]?.groups ?? 0) - groups.length;
    return {
      totals: rows.filter(({ overall }) => overall).map(present),
      groups: groups.map(present),
      ...(more > 0 && { more }),
    };
  },
});
