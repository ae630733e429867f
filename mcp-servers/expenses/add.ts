import { readTimeZone } from "@/lib/access/time-zone";
import { only, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { today } from "./days";
import { columns, type Expense, expense, present } from "./expense";
import { amount, category, currency, day, described, description, optional } from "./fields";
import { parseAmount } from "./money";
import { defineTool } from "./tool";

async function latestCurrency(tx: Transaction): Promise<string> {
  const [latest] = await tx<{ currency: string }[]>`select currency from expenses order by number desc limit 1`;
  if (latest) return latest.currency;
  throw new FootnoteError(
    "invalid_request",
    "currency: there is no earlier expense to take it from. Ask the user which currency.",
  );
}

export const addExpense = defineTool({
  name: "add_expense",
  title: "Add an expense",
  description: "Record an expense. Refunds are negative.",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
  fields: {
    amount,
    currency: described(optional(currency), "ISO code; omit if unstated"),
    category: described(optional(category), "Infer one, such as Food"),
    description: optional(description),
    date: described(optional(day), "YYYY-MM-DD; default today"),
  },
  output: expense,
  async run(tx, input) {
    const [next] = await tx<{ number: number }[]>`
      update profiles set last_expense_number = last_expense_number + 1 where id = actor()
      returning last_expense_number as number`;
    if (!next) throw notFound("profile");
    const code = input.currency ?? (await latestCurrency(tx));
    const added = await tx<Expense[]>`
      insert into expenses (number, date, amount, currency, category, description)
      values (${next.number}, ${input.date ?? today(await readTimeZone(tx))}::text::date, ${parseAmount(input.amount, code)}::text::numeric, ${code},
        ${input.category ?? "Uncategorised"}, ${input.description ?? ""})
      returning ${columns(tx)}`;
    return present(only(added));
  },
});
