import { stringify } from "csv-stringify/sync";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { sizeOf } from "@/lib/limits";
import { columns, type Expense, expense, present } from "./expense";
import { filters, matching } from "./filters";
import { keepAsText } from "./spreadsheet-text";
import { defineTool } from "./tool";

const FILE = "expenses.csv";
const MOST_ROWS = 20_000;
/** As JSON. The MCP SDK's clients drop a stdio connection on a message of 10 MB. */
const MOST_BYTES = 8 * 1024 ** 2;

function tooLarge(): FootnoteError {
  const limit = `${MOST_ROWS.toLocaleString("en")} expenses and ${sizeOf(MOST_BYTES)}`;
  return new FootnoteError("too_large", `A file can have ${limit}. Export it in parts, with from and to.`);
}

/** The library's `escape_formulas` is not used, because it would also turn a refund's amount into text. */
function toCsv(expenses: Expense[]): string {
  const rows = expenses.map((row) => ({
    ...row,
    category: keepAsText(row.category),
    description: keepAsText(row.description),
  }));
  return stringify(rows, {
    header: true,
    columns: expense.keyof().options,
    bom: true,
    record_delimiter: "\r\n",
    quoted_match: /[;\t\r\n]/,
  });
}

export const exportExpenses = defineTool({
  name: "export_expenses",
  title: "Export expenses",
  description: "Export expenses as CSV.",
  annotations: { readOnlyHint: true },
  fields: filters,
  output: z.object({ file: z.string(), count: z.number() }),
  async run(tx, filter, attach) {
    const rows = await tx<Expense[]>`
      select ${columns(tx)} from expenses where ${matching(tx, filter)} order by expenses.date, number limit ${MOST_ROWS + 1}`;
    if (rows.length > MOST_ROWS) throw tooLarge();
    const text = toCsv(rows.map(present));
    if (Buffer.byteLength(JSON.stringify(text)) > MOST_BYTES) throw tooLarge();
    attach({ type: "resource", resource: { uri: `footnote://expenses/${FILE}`, mimeType: "text/csv", text } });
    return { file: FILE, count: rows.length };
  },
});
