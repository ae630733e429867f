import { clip, oneLine } from "@/lib/text";
import { columnName } from "../cells";
import { dateAt, numberAt, widthOf } from "./cells";
import type { GridRow } from "./grid";
import type { Column, Value } from "./table";

/** Gives a table's columns their names and types. */

export interface TypedColumn extends Column {
  valueIn(row: GridRow): Value;
}

const LONGEST = { name: 40, header: 80 };
const MOST_EXAMPLES = 12;
/** With more cells than this share like "A17", a column of numbers is one of codes. */
const MISTYPED = 0.005;

/** Makes names that need no quotes in SQL, and are all different. Whatever else a header holds is dropped. */
export function nameMaker(isKeyword: (word: string) => boolean): (words: string, otherwise: string) => string {
  const taken = new Set<string>();
  return (words, otherwise) => {
    const parts = words
      .normalize("NFKC")
      .toLowerCase()
      .replaceAll("%", " percent ")
      .match(/[\p{L}\p{M}\p{N}]+/gu);
    const joined = [...(parts?.join("_") ?? otherwise)].slice(0, LONGEST.name).join("");
    const base = /^(\d|sqlite_|pragma_)/.test(joined) ? `_${joined}` : isKeyword(joined) ? `${joined}_` : joined;
    let name = base;
    for (let number = 2; taken.has(name); number++) name = `${base}_${number}`;
    taken.add(name);
    return name;
  };
}

function typeOf(filled: GridRow[], column: number): Column["type"] {
  for (const [type, read] of [
    ["number", numberAt],
    ["date", dateAt],
  ] as const) {
    const others = filled.filter((row) => read(row, column) === undefined).map(({ cells }) => cells[column] ?? "");
    const codes = others.filter((text) => /\d/.test(text)).length;
    const typed = filled.length - others.length;
    // A dash stands for nothing, however many there are.
    const worded = others.filter((text) => /[\p{L}\d]/u.test(text)).length;
    if (typed > worded && codes <= Math.max(1, filled.length * MISTYPED) && !others.some((text) => /^0\d+$/.test(text)))
      return type;
  }
  return "text";
}

function describe(filled: GridRow[], column: number): Omit<TypedColumn, "name" | "header"> {
  const type = typeOf(filled, column);
  const read = { number: numberAt, date: dateAt, text: ({ cells }: GridRow) => cells[column] || undefined }[type];
  const valueIn = (row: GridRow): Value => read(row, column) ?? null;
  const counts = new Map<Value, number>();
  for (const value of filled.map(valueIn)) counts.set(value, (counts.get(value) ?? 0) + 1);
  const strays = counts.get(null) ?? 0;
  counts.delete(null);
  const values = [...counts.keys()] as (string | number)[];
  values.sort((a, b) => (type === "text" ? (counts.get(b) ?? 0) - (counts.get(a) ?? 0) : a < b ? -1 : 1));
  const examples = type === "text" ? values.slice(0, MOST_EXAMPLES) : [values[0] ?? null, values.at(-1) ?? null];
  const unit =
    type === "number" &&
    filled.find((row) => numberAt(row, column) && /[\p{L}\p{Sc}%:]/u.test(row.cells[column] ?? ""));
  const shown: Column["shown"] = unit ? [numberAt(unit, column) ?? 0, clip(unit.cells[column] ?? "", 24)] : undefined;
  return { type, distinct: counts.size, examples, shown, strays, valueIn };
}

/** A column with neither a header nor a value is left out. One with no header is known by its letter. */
export function columnsOf(
  top: GridRow | undefined,
  rows: GridRow[],
  isKeyword: (word: string) => boolean,
): TypedColumn[] {
  const nameFor = nameMaker(isKeyword);
  const seen = new Set<string>();
  return [...Array(Math.max(top?.cells.length ?? 0, widthOf(rows))).keys()].flatMap((column) => {
    const filled = rows.filter(({ cells }) => cells[column]);
    const written = clip(oneLine(top?.cells[column] ?? ""), LONGEST.header);
    if (!written && !filled.length) return [];
    const letter = columnName(column + 1);
    const header = !written ? `Column ${letter}` : seen.has(written) ? `${written} (column ${letter})` : written;
    seen.add(written);
    return { name: nameFor(written, `column_${letter.toLowerCase()}`), header, ...describe(filled, column) };
  });
}
