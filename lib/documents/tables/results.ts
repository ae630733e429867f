import type { Transaction } from "@/lib/db/client";
import { LIMITS } from "@/lib/limits";
import { estimateTokens } from "@/lib/models/budget";
import { clip, count, oneLine, storable } from "@/lib/text";
import { sqlString } from "./sql-text";
import type { Column, QueryResult, Table, Value } from "./table";

/** A query's result as it is stored, shown and given to a model. */
export interface WrittenResult {
  /** All that it read. It is cited as the first. */
  documentIds: string[];
  page: number;
  /** The sheets' names. */
  place: string;
  sql: string;
  /** What it was computed from, and what was left out. */
  note: string;
  /** The header and the rows, a line each, with tabs between cells. */
  text: string;
}

/** Without the noise of binary fractions, and with at most four decimals unless it is small. */
function cellText(value: Value): string {
  if (typeof value !== "number") return oneLine(value ?? "");
  if (Number.isInteger(value)) return String(value);
  const digits =
    Math.abs(value) >= 1
      ? { maximumFractionDigits: 4 }
      : Math.abs(value) < 1e-9
        ? { maximumFractionDigits: 0 }
        : { maximumSignificantDigits: 6 };
  return Number(value.toPrecision(15)).toLocaleString("en", { ...digits, useGrouping: false, signDisplay: "negative" });
}

const tablesRead = ({ read }: QueryResult, tables: Table[]): Table[] =>
  tables.filter(({ name, totals }) => Object.hasOwn(read, name) || (totals && Object.hasOwn(read, totals.name)));

/** A sum over no rows is one row of nothing. */
export const isEmpty = ({ rows }: QueryResult): boolean => rows.every((row) => row.every((value) => value === null));

/** "$1,200.00" shows its unit by itself, but 0.12 has to be tied to "12%". */
function unitOf(header: string, [value, text]: NonNullable<Column["shown"]>): string {
  return /\p{Sc}/u.test(text)
    ? `${header} has values like ${text}.`
    : `In ${header}, ${cellText(value)} is shown as ${text}.`;
}

function originOf({ name, title, rows, totals, columns, notes }: Table, { read }: QueryResult): string[] {
  const titled = title && ` of “${title}”`;
  if (!Object.hasOwn(read, name)) return [`Taken from the sheet’s own total rows${titled}.`];
  const used = columns.filter((column) => read[name]?.includes(column.name));
  const apart =
    totals && !Object.hasOwn(read, totals.name)
      ? `, without the sheet’s own ${totals.rows > 1 ? count(totals.rows, "total row") : "total row"}`
      : "";
  return [
    `The query ran over ${rows > 1 ? "all " : ""}${count(rows, "row")}${titled}${apart}.`,
    ...notes,
    ...used.slice(0, 8).flatMap(({ header, shown }) => (shown ? unitOf(header, shown) : [])),
    ...used.flatMap(({ header, type, strays }) =>
      strays ? `Left out of ${header}: ${count(strays, "cell")} with no ${type}.` : [],
    ),
  ];
}

/** Keeps as many rows as fit in `tokens`. `kept` is how many those are. */
export function writeResult(result: QueryResult, tables: Table[], tokens: number): WrittenResult & { kept: number } {
  const read = tablesRead(result, tables).sort((a, b) => b.rows - a.rows);
  const headers = new Map(read.flatMap(({ columns }) => columns.map(({ name, header }) => [name, header])));
  const header = result.columns
    .map((name) => headers.get(name) ?? clip(oneLine(name.replaceAll("_", " ")), 80))
    .join("\t");
  const notes = [
    ...read.flatMap((table) => originOf(table, result)),
    ...result.unmatched.map(({ column, value }) => `No row has ${sqlString(value)} under ${headers.get(column)}.`),
  ];
  let left = Math.min(tokens, LIMITS.queryResultTokens) - estimateTokens(result.sql + header + notes.join(" "));
  const lines = (isEmpty(result) ? [] : result.rows)
    .map((row) => row.map(cellText).join("\t"))
    .filter((line, at) => {
      left -= estimateTokens(line) + 1;
      return at === 0 || left >= 0;
    });
  if (!lines.length) notes.push("It found nothing.");
  else if (lines.length < result.total)
    notes.push(`These are only the first ${lines.length} of the ${count(result.total, "row")} that it found.`);
  return {
    documentIds: [...new Set(read.map(({ documentId }) => documentId))],
    page: read[0]?.page ?? 1,
    place: clip([...new Set(read.map(({ sheet }) => sheet))].filter(Boolean).join(" and "), 100),
    sql: storable(result.sql),
    note: storable(notes.join(" ")),
    text: storable([header, ...lines].join("\n")),
    kept: lines.length,
  };
}

export async function storeResult(tx: Transaction, threadId: string, result: WrittenResult): Promise<string> {
  const id = crypto.randomUUID();
  const { documentIds, page, place, sql, note, text } = result;
  await tx`
    insert into query_results (id, thread_id, document_ids, page, place, sql, note, text)
    values (${id}, ${threadId}, ${documentIds}::uuid[], ${page}, ${place}, ${sql}, ${note}, ${text})`;
  return id;
}
