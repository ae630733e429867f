/** Cells that belong to several rows, in a table whose cells are not drawn. Each is repeated in all of its rows. */
import type { Rule } from "../rules";
import { bottomOf, type Cell, type CellLine, isAmount, overlap, stretchOf, topOf } from "./cells";
import { isRuledOff } from "./wrapped";

const MOST = { rows: 40, lines: 3 };

const middleOf = (lines: CellLine[]): number => (topOf(lines) + bottomOf(lines)) / 2;
const isClearOf = (row: Cell[], cell: Cell): boolean => row.flat().every((line) => overlap(line, stretchOf(cell)) <= 0);

/** The rows from `first` on that a cell is centred beside, or that end level with it. */
function rowsBeside(cell: Cell, rows: Cell[][], first: number, skip: number): number[] {
  const span: number[] = [];
  const [top, slack] = [topOf(rows[first]?.flat() ?? []), (cell[0]?.size ?? 0) * 0.3];
  let endsLevel: number[] = [];
  for (let at = first; at < first + MOST.rows; at++) {
    const row = rows[at];
    if (at === skip) continue;
    if (!row || !isClearOf(row, cell)) break;
    span.push(at);
    const bottom = bottomOf(row.flat());
    if (span.length > 1 && Math.abs((top + bottom) / 2 - middleOf(cell)) < slack) return span;
    if (span.length > 1 && first > skip && Math.abs(bottom - bottomOf(cell)) < slack) endsLevel = [...span];
  }
  return endsLevel;
}

/** Such a cell is drawn with its first row, and lower than that. So it comes as a row of its own, or out of line. */
export function withLoweredCells(drawn: Cell[][]): Cell[][] {
  const rows = drawn.map((row) => [...row]);
  // From the bottom, so that a row is whole before a cell to its left is looked at.
  for (let at = rows.length - 2; at > 0; at--) {
    const [cell, another] = rows[at] ?? [];
    if (!cell || another || cell.length > MOST.lines) continue;
    const [before = [], after = []] = [rows[at - 1], rows[at + 1]];
    const isAhead = topOf(after.flat()) > topOf(cell) + 1 && stretchOf(after.flat()).from > stretchOf(cell).to;
    const isBehind = stretchOf(before.flat()).to < stretchOf(cell).from;
    // In a middle column, it cuts its first row in two.
    const cutsRow = isAhead && isBehind && Math.abs(topOf(before.flat()) - topOf(after.flat())) < 1;
    if (cutsRow) {
      before.push(...after);
      rows.splice(at + 1, 1);
    } else if (cell.some(isAmount) || !(isAhead || isBehind)) continue;
    const opensRow = isAhead && !cutsRow;
    const span = rowsBeside(cell, rows, opensRow ? at + 1 : at - 1, at);
    // A chart's labels lie every way. In a table, the rows line up with a fuller one above.
    const fits = (header: Cell[]): boolean =>
      span.every((index) => {
        const row = [...(rows[index] ?? []), cell];
        const columns = row.map((each) => header.flatMap((other, column) => (isClearOf([other], each) ? [] : column)));
        const matched = new Set(columns.flat()).size;
        return (
          header.length >= row.length &&
          columns.every(({ length }) => length < 2) &&
          matched >= Math.max(2, row.length - 1)
        );
      });
    if (!span.length || !rows.slice(Math.max(0, at - MOST.rows), opensRow ? at : at - 1).some(fits)) continue;
    for (const row of span.map((index) => rows[index] ?? [])) {
      const lift = topOf(row.flat()) - topOf(cell);
      row.push(cell.map((line) => ({ ...line, baseline: line.baseline + lift })));
      row.sort((a, b) => stretchOf(a).from - stretchOf(b).from);
    }
    rows.splice(at, 1);
  }
  return rows;
}

/** The last row that a cell reaches: the rules between the rows stop short of it, or it is centred beside them. */
function lastRowOf(rows: Cell[][], first: number, column: number, rules: Rule[]): number {
  const cell = rows[first]?.[column] ?? [];
  const isLast = column === (rows[first]?.length ?? 0) - 1;
  const othersIn = (at: number): Cell[] =>
    (rows[at] ?? []).filter((other, index) => other.length && (isLast ? index < column : index > column));
  const middle = ({ from, to }: { from: number; to: number }): number => (from + to) / 2;
  let last = first;
  for (let at = first + 1; othersIn(first).length && rows[at]?.[column]?.length === 0; at++) {
    const [above, below] = [othersIn(at - 1), othersIn(at)];
    if (below.length < Math.max(1, above.length - 1) || isRuledOff(below, above, rules, middle(stretchOf(cell)))) break;
    const centre = (topOf(othersIn(first).flat()) + bottomOf(below.flat())) / 2;
    if (
      Math.abs(centre - middleOf(cell)) < (cell[0]?.size ?? 0) * 0.3 &&
      topOf(cell) < topOf(othersIn(first).flat()) - 1
    )
      return at;
    // A total has a rule over its figures too, and often no label.
    const isRuledBeside = below.some(
      (other) => !other.some(isAmount) && isRuledOff(below, above, rules, middle(stretchOf(other))),
    );
    if (last === at - 1 && isRuledBeside) last = at;
  }
  return last;
}

/** For rows that have a cell for every column. */
export function withMergedRepeated(aligned: Cell[][], rules: Rule[]): Cell[][] {
  const rows = aligned.map((row) => [...row]);
  for (const [first, row] of aligned.entries()) {
    for (const [column, cell] of row.entries()) {
      if (!cell.length || cell.some(isAmount) || aligned[first + 1]?.[column]?.length !== 0) continue;
      for (const spanned of rows.slice(first, lastRowOf(aligned, first, column, rules) + 1)) spanned[column] = cell;
    }
  }
  return rows;
}
