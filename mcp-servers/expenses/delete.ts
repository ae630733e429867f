import { z } from "zod";
import { scheduleScrub } from "@/lib/db/scrub";
import { columns, type Expense, expense, noSuchExpense, present } from "./expense";
import { id } from "./fields";
import { defineTool } from "./tool";

export const deleteExpense = defineTool({
  name: "delete_expense",
  title: "Delete an expense",
  description: "Delete an expense. Ids come from list_expenses.",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  fields: { id },
  output: expense.extend({ deleted: z.literal(true) }),
  async run(tx, input) {
    const [row] = await tx<Expense[]>`delete from expenses where number = ${input.id} returning ${columns(tx)}`;
    if (!row) throw noSuchExpense(input.id);
    await scheduleScrub(tx, "expenses");
    return { deleted: true as const, ...present(row) };
  },
});
