import type postgres from "postgres";
import { z } from "zod";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { id } from "./fields";
import { formatAmount } from "./money";

export const expense = z.object({
  id: z.number(),
  date: z.string(),
  amount: z.string(),
  currency: z.string(),
  category: z.string(),
  description: z.string(),
});

export type Expense = z.output<typeof expense>;

/** Dates and amounts leave the database as text, so that no time zone or float can change them. */
export function columns(tx: Transaction): postgres.Fragment {
  return tx`number as id, to_char(date, 'YYYY-MM-DD') as date, amount::text, currency, category, description`;
}

export function present({ id, date, amount, currency, category, description }: Expense): Expense {
  return { id, date, amount: formatAmount(amount, currency), currency, category, description };
}

export function noSuchExpense(id: number): FootnoteError {
  return new FootnoteError("not_found", `There is no expense ${id}. Find its id with list_expenses.`);
}

/** The expense whose id a call's input has, as it is now. */
export async function expenseNamedIn(input: unknown, actor: Actor): Promise<Record<string, string> | undefined> {
  const number = id.schema.safeParse(Object(input).id).data;
  const [row] = number
    ? await asActor(actor, (tx) => tx<Expense[]>`select ${columns(tx)} from expenses where number = ${number}`)
    : [];
  if (!row) return undefined;
  const { date, amount, currency, category, description } = present(row);
  return { date, amount: `${amount} ${currency}`, category, ...(description && { description }) };
}
