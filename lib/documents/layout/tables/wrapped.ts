/** Rows of a table that are only the rest of the row above. */
import { shareOf } from "../lines";
import { passesBetween, type Rule } from "../rules";
import { bottomOf, breaksEarly, type Cell, type CellLine, isAmount, topOf } from "./cells";
import { isUnder } from "./drawn-rows";

const filledIn = (row: Cell[]): number => row.filter((cell) => cell.length).length;
const startsSmall = (cell: Cell): boolean => /^\(?\p{Ll}/u.test(cell[0]?.text ?? "");
const dropTo = (row: Cell[], above: Cell[]): number => bottomOf(above.flat()) - topOf(row.flat());
const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1] ?? 0;

/** At the left, where a line may be indented, at the right or in the middle. */
const linesUp = (a: CellLine, b: CellLine): boolean =>
  Math.abs(a.from - b.from) < a.size * 2.5 || Math.abs(a.to - b.to) < 1 || Math.abs(a.from + a.to - b.from - b.to) < 2;

export function isRuledOff(row: Cell[], above: Cell[], rules: Rule[], along: number): boolean {
  const [low, high] = [Math.max(...row.flat().map(({ baseline }) => baseline)), bottomOf(above.flat())];
  return passesBetween(rules, low, high, along);
}

/** Puts each line that carries on the cells above it, or begins the first cell below it, into that row. */
export function joinWrapped(rows: Cell[][], rules: Rule[]): Cell[][] {
  const whole = rows.flatMap((row, at) =>
    at && filledIn(row) > 1 && row[0]?.length ? { row, above: rows[at - 1] as Cell[] } : [],
  );
  const usualDrop = median(whole.map(({ row, above }) => dropTo(row, above)));
  const areRowsRuled =
    whole.length > 1 && shareOf(whole, ({ row, above }) => isRuledOff(row, above, rules, row[0]?.[0]?.to ?? 0)) > 0.8;
  const areKeysSmall = shareOf(whole, ({ row }) => startsSmall(row[0] ?? [])) > 0.5;

  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.flatMap((row) => row[column] ?? []).map(({ from, to }) => to - from)),
  );
  const isTight = (row: Cell[], above: Cell[]): boolean => dropTo(row, above) < usualDrop * 0.85;

  function carriesOn(row: Cell[], above: Cell[]): boolean {
    if (filledIn(above) < 2) return false;
    const filled = row.filter((cell) => cell.length);
    const mayWrap = row.every(([line], column) => {
      const last = above[column]?.at(-1);
      if (!line || !last) return !line;
      const isFigure = isAmount(line) && (filled.length > 1 || isAmount(last) || !column);
      return !isFigure && isUnder(line, last, rules) && linesUp(line, last);
    });
    if (!mayWrap) return false;
    const [key, areSmall] = [row[0]?.[0], filled.every(startsSmall)];
    const wouldFit = row.some(
      ([line], column) => line && breaksEarly(above[column]?.at(-1) ?? line, line, widths[column] ?? 0),
    );

    const gaps = filledIn(above) - filled.length;
    if (!key)
      return filled.length === 1 || areRowsRuled || areSmall || (isTight(row, above) && gaps > Number(wouldFit));
    if (gaps <= 0) return (areRowsRuled || (whole.length > 3 && isTight(row, above))) && areSmall;
    return (areSmall && !areKeysSmall) || (isTight(row, above) && !wouldFit);
  }

  /** A label that wraps, with its figures beside its last line. */
  function begins(above: Cell[], row: Cell[]): boolean {
    const [last, line] = [above[0]?.at(-1), row[0]?.[0]];
    if (!last || !line || filledIn(above) > 1 || last.text.endsWith(":") || !isUnder(line, last, rules)) return false;
    if (startsSmall([line]) && !areKeysSmall) return true;
    return (
      isTight(row, above) && last.pieces[0]?.font === line.pieces[0]?.font && !breaksEarly(last, line, widths[0] ?? 0)
    );
  }

  const joined: Cell[][] = [];
  for (const row of rows) {
    const above = joined.at(-1);
    if (above && (carriesOn(row, above) || begins(above, row)))
      joined[joined.length - 1] = above.map((cell, column) => [...cell, ...(row[column] ?? [])]);
    else joined.push(row);
  }
  return joined;
}
