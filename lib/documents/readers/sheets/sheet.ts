import { refusal } from "@/lib/documents/readers/reader";
import { LIMITS } from "@/lib/limits";
import { count } from "@/lib/text";

/** A sheet as the readers of CSV, XLSX and ODS give it, before its tables are found. Rows count from 1, and columns from 0. */

/** A number, or a date or a time in ISO 8601. */
export type Value = number | string;

export interface Row {
  number: number;
  /** The column of its first cell that is not empty. */
  first: number;
  /** As they are shown, from that cell to the last that is not empty. */
  cells: string[];
  /** By the index in `cells`. */
  values: (Value | undefined)[];
}

export interface Merge {
  row: number;
  column: number;
  rows: number;
  columns: number;
}

export interface CellComment {
  row: number;
  column: number;
  author: string;
  text: string;
}

export interface Sheet {
  name?: string;
  hidden?: boolean;
  /** In order, without the empty ones. */
  rows: Row[];
  merges: Merge[];
  comments: CellComment[];
  /** The file is of a kind that is usual where the decimal mark is a comma. */
  suggestsDecimalComma?: boolean;
}

export const cellAt = (row: Row, column: number): string => row.cells[column - row.first] ?? "";
export const endOf = (row: Row): number => row.first + row.cells.length;

/** A cell is one line without tabs. */
export const shown = (text: string): string => text.replace(/\s*[\t\n\r\v\f\u2028\u2029]\s*/g, " ").trim();

export const emptyRow = (number: number): Row => ({ number, first: 0, cells: [], values: [] });

/** Sets a cell, and widens the row to hold it. */
export function setCell(row: Row, column: number, text: string, value?: Value): void {
  if (!text) return;
  if (!row.cells.length) row.first = column;
  if (column < row.first) {
    row.cells = Array<string>(row.first - column)
      .fill("")
      .concat(row.cells);
    row.values = Array<Value | undefined>(row.first - column).concat(row.values);
    row.first = column;
  }
  while (endOf(row) < column) row.cells.push("");
  row.cells[column - row.first] = text;
  if (value !== undefined) row.values[column - row.first] = value;
}

export const tooManyRows = (): Error =>
  refusal(`This spreadsheet has more than ${count(LIMITS.sheetRows, "row")}, which is the limit. Split it into parts.`);

/** Counts what a file's sheets hold while they are read, so that one past a limit is refused before it fills the memory. */
export class SheetBudget {
  private rows = 0;
  private cells = 0;
  private characters = 0;

  spendOn({ cells }: Row): void {
    if (++this.rows > LIMITS.sheetRows) throw tooManyRows();
    this.spend(
      cells.length,
      cells.reduce((sum, cell) => sum + cell.length + 1, 0),
    );
  }

  spend(cells: number, characters: number): void {
    this.cells += cells;
    this.characters += characters;
    if (this.cells <= LIMITS.sheetCells && this.characters <= LIMITS.fileCharacters) return;
    const limit =
      this.cells > LIMITS.sheetCells
        ? count(LIMITS.sheetCells, "cell")
        : `${count(LIMITS.fileCharacters, "character")} of text`;
    throw refusal(`This spreadsheet has more than ${limit}, which is the limit. Split it into parts.`);
  }
}
