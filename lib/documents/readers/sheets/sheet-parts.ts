import type { Block } from "@/lib/documents/blocks";
import { columnName } from "@/lib/documents/cells";
import { fileOf, type OpenFile, type Part } from "@/lib/documents/readers/reader";
import { clip } from "@/lib/text";
import { type Guess, readColumns } from "./column-values";
import { findTables, type Table } from "./find-tables";
import { fillDown, nameGroups } from "./merges";
import { cellAt, type Row, type Sheet, type SheetBudget } from "./sheet";

/** In characters. A longer sheet is cut into several parts with the same label. */
const LONGEST_PART = 100_000;

function lineOf(kind: Block["kind"], { number, first, cells }: Row, left = first): Block {
  return { kind, text: "\t".repeat(first - left) + cells.join("\t"), place: { cell: [number, left + 1] } };
}

function rowOf(row: Row, left: number): Block {
  const block = lineOf("row", row, left);
  row.values.forEach((value, at) => {
    if (value === undefined || value === Number(row.cells[at])) return;
    block.values ??= {};
    block.values[row.first - left + at] = value;
  });
  return block;
}

const noteOf = ({ column, text, value }: Guess): Block => ({
  kind: "note",
  text: `Note: the file does not show which decimal mark column ${columnName(column + 1)} uses. "${text}" was read as ${value}${Number.isInteger(value) ? ", a whole number" : ", with decimals"}.`,
});

/** All rows of a table begin in the same column, so that a cell's index names its column. */
function blocksOf({ titles, header, body, remarks }: Table, sheet: Sheet, isFirst: boolean): Block[] {
  const guesses = readColumns(body, sheet.suggestsDecimalComma);
  const left = body.reduce((least, { first }) => Math.min(least, first), header?.first ?? Number.POSITIVE_INFINITY);
  const rows = body.map((row) => rowOf(row, left));
  if (header) rows.unshift({ ...lineOf("row", header, left), header: true });
  if (rows[0] && !isFirst) rows[0].opens = true;
  return [
    ...titles.map((row, at): Block => ({ ...lineOf("heading", row), level: at ? 2 : 1 })),
    ...rows,
    ...remarks.map((row) => lineOf("paragraph", row)),
    ...guesses.map(noteOf),
  ];
}

function commentsOf({ comments, rows }: Sheet): Block[] {
  const byNumber = new Map(comments.length ? rows.map((row) => [row.number, row]) : []);
  return comments.map(({ row: number, column, author, text }) => {
    const row = byNumber.get(number);
    const about = row && cellAt(row, column) ? ` (${clip(cellAt(row, column), 60)})` : "";
    return {
      kind: "comment",
      text: `Comment${author && ` by ${author}`} on ${columnName(column + 1)}${number}${about}: ${text}`,
      place: { cell: [number, column + 1] },
    };
  });
}

function partsOf(sheet: Sheet, budget: SheetBudget): Part[] {
  fillDown(sheet, budget);
  const wide = Map.groupBy(
    sheet.merges.filter(({ columns }) => columns > 1),
    ({ row }) => row,
  );
  const tables = findTables(sheet.rows);
  for (const table of tables) nameGroups(table, wide);
  const label = sheet.hidden ? `${sheet.name} (hidden)` : sheet.name;
  const parts: Part[] = [];
  let size = Number.POSITIVE_INFINITY;
  let headerIn: number | undefined;
  for (const block of [...tables.flatMap((table, at) => blocksOf(table, sheet, at === 0)), ...commentsOf(sheet)]) {
    size += block.text.length + 1;
    if (block.kind !== "row" || block.opens) headerIn = undefined;
    if (size > LONGEST_PART) {
      parts.push({ blocks: [], label });
      size = block.text.length;
      if (headerIn) block.headerBack = parts.length - headerIn;
    }
    if (block.header) headerIn = parts.length;
    parts.at(-1)?.blocks.push(block);
  }
  return parts;
}

/** An empty sheet has no part. */
export const workbookOf = (sheets: Sheet[], budget: SheetBudget): OpenFile =>
  fileOf(sheets.flatMap((sheet) => partsOf(sheet, budget)));
