import { z } from "zod";
import { only } from "@/lib/db/client";
import { columns, type Expense, expense, present } from "./expense";
import { optional, wholeNumber } from "./fields";
import { filters, matching } from "./filters";
import { defineTool } from "./tool";

const PAGE = 20;
const LARGEST_PAGE = 100;

export const listExpenses = defineTool({
  name: "list_expenses",
  title: "List expenses",
  description: "List expenses, newest first. For totals, use summarise_expenses.",
  annotations: { readOnlyHint: true },
  fields: { ...filters, limit: optional(wholeNumber(1)), offset: optional(wholeNumber(0)) },
  output: z.object({
    expenses: z.array(expense),
    count: z.number(),
    more: z.number(),
    next_offset: z.number().optional(),
  }),
  async run(tx, { limit = PAGE, offset = 0, ...filter }) {
    const rows = await tx<Expense[]>`
      select ${columns(tx)} from expenses where ${matching(tx, filter)}
      order by expenses.date desc, number desc limit ${Math.min(limit, LARGEST_PAGE)} offset ${offset}`;
    const { count } = only(
      await tx<{ count: number }[]>`select count(*)::int from expenses where ${matching(tx, filter)}`,
    );
    const end = offset + rows.length;
    const more = Math.max(0, count - end);
    return { expenses: rows.map(present), count, more, ...(more > 0 && { next_offset: end }) };
  },
});
