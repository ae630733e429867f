import { clipToTokens, estimateTokens } from "@/lib/models/budget";
import { clip, count } from "@/lib/text";
import { sqlString } from "./sql-text";
import type { Column, Mention, Table } from "./table";

/** Tables as a prompt describes them to a model that is to write SQL. */

/** How many values of a column are shown, at each try to fit. */
const DETAIL = [12, 4, 1, 0];
const LONGEST_VALUE = 40;

const literal = (value: unknown): string =>
  typeof value === "string" ? sqlString(clip(value, LONGEST_VALUE)) : String(value);

function valuesOf({ type, distinct, examples, shown }: Column, mentioned: string[], most: number): string {
  if (type !== "text") {
    const unit = shown ? `, ${shown[0]} is shown as ${shown[1]}` : "";
    return most ? `${examples.map(literal).join(" to ")}${unit}` : "";
  }
  // Of a column whose values cannot all be listed, a few show what they are like.
  const values = new Set([
    ...mentioned.map(sqlString),
    ...examples.slice(0, distinct <= most ? most : Math.min(3, most)).map(literal),
  ]);
  return [...values].join(", ") + (values.size && values.size < distinct ? `, … (${distinct} values)` : "");
}

function describeTable(
  { name, title, rows, columns, totals }: Table,
  file: string,
  mentions: Mention[],
  most: number,
): string {
  const lines = columns.map((column) => {
    const mentioned = mentions.flatMap((each) =>
      each.table === name && each.column === column.name ? each.value : [],
    );
    const isPlain = column.header.toLowerCase().replaceAll(" ", "_") === column.name;
    const values = valuesOf(column, mentioned, most);
    return `- ${column.name}${isPlain || !most ? "" : ` (${column.header})`}, ${column.type}${values && `: ${values}`}`;
  });
  // A small model that hears of total rows filters for them at random, so they are named only when one is asked for.
  const asked = mentions.filter(({ table }) => table === totals?.name);
  const rowsAsked = asked.map(({ column, value }) => `${column} = ${sqlString(value)}`).join(", ");
  const apart = rowsAsked && `Table ${totals?.name} has the same columns, and the sheet's own totals: ${rowsAsked}`;
  return [`Table ${name}, ${count(rows, "row")} of ${clip(file, 60)}${title && `: ${title}`}`, ...lines, apart]
    .filter(Boolean)
    .join("\n");
}

/** With fewer values, and then without the last tables, until it fits. `files` has each document's name by its id. */
export function describeTables(
  tables: Table[],
  files: Map<string, string>,
  mentions: Mention[],
  tokens: number,
): string {
  let text = "";
  for (const most of DETAIL) {
    // The first table is the likeliest to be meant, and keeps some values.
    const detailOf = (at: number): number => (at || tables.length === 1 ? most : Math.max(most, 1));
    text = tables
      .map((table, at) => describeTable(table, files.get(table.documentId) ?? "", mentions, detailOf(at)))
      .join("\n\n");
    if (estimateTokens(text) <= tokens) return text;
  }
  return clipToTokens(text, tokens);
}
