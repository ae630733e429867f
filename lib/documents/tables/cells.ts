import type { GridRow } from "./grid";

/** What a cell holds. */

/** A leading zero, or more digits than a number can keep, makes a code of it. */
const NUMBER = /^[-+]?(?:(?:0|[1-9]\d{0,14})(?:\.\d*)?|\.\d+)(?:e[-+]?\d{1,2})?$/i;
const DATE = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d|$)/;

export function numberAt({ cells, values }: GridRow, column: number): number | undefined {
  const value = values?.[column];
  if (value !== undefined) return typeof value === "number" ? value : undefined;
  const text = cells[column];
  return text && NUMBER.test(text) ? Number(text) : undefined;
}

/** In the form that SQLite's own functions write, so that the two compare. */
export function dateAt({ cells, values }: GridRow, column: number): string | undefined {
  const value = values?.[column] ?? cells[column];
  if (typeof value !== "string" || !DATE.test(value)) return undefined;
  return value.length === 10 ? value : value.replace("T", " ").replace(/ 00:00(?::00(?:\.0+)?)?Z?$/, "");
}

export const widthOf = (rows: GridRow[]): number => rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
