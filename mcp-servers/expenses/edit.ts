import { z } from "zod";
import { scheduleScrub } from "@/lib/db/scrub";
import { FootnoteError } from "@/lib/errors";
import { columns, type Expense, expense, noSuchExpense, present } from "./expense";
import { amount, category, currency, day, described, description, id, optional } from "./fields";
import { parseAmount } from "./money";
import { defineTool } from "./tool";

const EDITABLE = ["date", "amount", "currency", "category", "description"] as const;

export const editExpense = defineTool({
  name: "edit_expense",
  title: "Edit an expense",
  description: "Change the given fields of an expense. Ids come from list_expenses.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  fields: {
    id,
    amount: optional(amount),
    currency: optional(currency),
    category: optional(category),
    description: described(optional(description, { keepBlank: true }), "Empty clears it"),
    date: optional(day),
  },
  output: expense.extend({ changes: z.array(z.object({ field: z.string(), from: z.string(), to: z.string() })) }),
  async run(tx, input) {
    if (EDITABLE.every((field) => input[field] === undefined)) {
      throw new FootnoteError("invalid_request", `Give at least one of ${EDITABLE.join(", ")}.`);
    }
    const [row] = await tx<Expense[]>`select ${columns(tx)} from expenses where number = ${input.id} for update`;
    if (!row) throw noSuchExpense(input.id);

    const before = present(row);
    const code = input.currency ?? before.currency;
    const after: Expense = {
      id: before.id,
      date: input.date ?? before.date,
      // An amount that stays must fit a new currency, where its old currency's trailing zeros do not count.
      amount: parseAmount(input.amount ?? before.amount.replace(/(\.\d*[1-9])0+$|\.0+$/, "$1"), code),
      currency: code,
      category: input.category ?? before.category,
      description: input.description ?? before.description,
    };
    const changed = EDITABLE.filter((field) => before[field] !== after[field]);
    if (changed.length) {
      await tx`
        update expenses set date = ${after.date}::text::date, amount = ${after.amount}::text::numeric,
          currency = ${after.currency}, category = ${after.category}, description = ${after.description}
        where number = ${after.id}`;
      await scheduleScrub(tx, "expenses");
    }
    return { ...after, changes: changed.map((field) => ({ field, from: before[field], to: after[field] })) };
  },
});
