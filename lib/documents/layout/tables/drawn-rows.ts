/** Word processors and browsers draw a row cell by cell. Where a cell wraps, the pen then goes back up for the next. */
import { passesBetween, type Rule } from "../rules";
import { bottomOf, byLevel, type Cell, type CellLine, holdsFigures, isMirrored, overlap, topOf } from "./cells";

/** More lines side by side are columns of a page. */
const MOST_LINES = 14;

export function isUnder(line: CellLine, above: CellLine, rules: Rule[]): boolean {
  const drop = (above.baseline - line.baseline) / above.size;
  if (drop < 0.7 || drop > 1.9 || overlap(line, above) <= 0 || Math.abs(line.size - above.size) > above.size * 0.3)
    return false;
  const middle = (line.from + line.to) / 2;
  const along = isMirrored(line) ? -middle : middle;
  // An underline lies closer to its text.
  return !passesBetween(rules, line.baseline + line.size * 0.6, above.baseline - above.size * 0.22, along);
}

/** Where a row's first cell begins, in a stack of lines that may start with the text above the table. */
function firstLineOf(stack: Cell, others: CellLine[]): number {
  const [top, bottom, { size }] = [topOf(others), bottomOf(others), others[0] as CellLine];
  const level = stack.findIndex(({ baseline }) => baseline <= top + size * 0.3);
  const first = level < 0 ? stack.length - 1 : level;
  // In a centred cell, as many lines lie above its neighbours as below, and all are as far apart.
  const centred = stack.findIndex(({ baseline }) => Math.abs(baseline + bottomOf(stack) - top - bottom) < size * 0.3);
  const drops = stack.slice(centred + 1).map(({ baseline }, at) => (stack[centred + at]?.baseline ?? 0) - baseline);
  const isEven = Math.max(...drops) < Math.min(...drops) * 1.12;
  const opening = stack[centred];
  const isOneText = opening?.pieces[0]?.font === stack.at(-1)?.pieces[0]?.font && !opening?.text.endsWith(":");
  return centred >= 0 && centred < first && isEven && isOneText ? centred : first;
}

/** Gives each line that is no part of the row a row of its own. */
function finish(row: Cell[]): Cell[][] {
  const alone = (lines: CellLine[]): Cell[][] => lines.map((line) => [[line]]);
  const [stack = [], ...others] = row;
  const last = others.pop();
  if (!last) return alone(stack);
  const from = firstLineOf(stack, [...others.flat(), last[0] as CellLine]);
  const cells = [stack.slice(from), ...others];
  const [top, bottom] = [topOf(cells.flat()), bottomOf(cells.flat())];
  const lowest = bottom - Math.max(0, topOf(last) - top) - (last[0]?.size ?? 0) * 0.3;
  const length = Math.max(1, last.filter(({ baseline }) => baseline >= lowest).length);
  cells.push(last.slice(0, length));
  if (cells.some((cell) => cell.length > MOST_LINES)) return alone(row.flat());
  const rows = holdsFigures(cells) ? byLevel(cells).map((level) => level.filter(({ length }) => length)) : [cells];
  return [...alone(stack.slice(0, from)), ...rows, ...alone(last.slice(length))];
}

/** Rows of cells, from lines of cells in the order in which they were drawn. */
export function drawnRows(lines: CellLine[], rules: Rule[]): Cell[][] {
  const continues = lines.map((line, at) => at > 0 && isUnder(line, lines[at - 1] as CellLine, rules));
  const stackBottoms = lines.map(({ baseline }) => baseline);
  for (let at = lines.length - 2; at >= 0; at--) if (continues[at + 1]) stackBottoms[at] = stackBottoms[at + 1] ?? 0;

  const rows: Cell[][][] = [];
  let row: Cell[] = [];
  for (const [at, line] of lines.entries()) {
    const cell = row.at(-1) ?? [];
    const last = cell.at(-1);
    const earlier = row.slice(0, -1).flatMap((each, column) => (column ? each : each.slice(-1)));
    if (last && continues[at] && earlier.every((other) => overlap(other, line) <= 0)) {
      cell.push(line);
      continue;
    }
    const slack = line.size * 0.7;
    const isBeside =
      last !== undefined &&
      last.pieces[0]?.angle === line.pieces[0]?.angle &&
      line.from > last.to - 1 &&
      line.baseline > bottomOf([...earlier, last]) - slack &&
      (stackBottoms[at] ?? 0) < topOf([...earlier, ...cell]) + slack;
    if (!isBeside) {
      rows.push(finish(row));
      row = [];
    } else if (
      row.length > 1 &&
      cell.length > 1 &&
      line.baseline < last.baseline + slack / 2 &&
      last.baseline < bottomOf(earlier) - slack
    ) {
      // The pen never went back up: this table is drawn line by line, and a line began with empty cells.
      rows.push(finish([...row.slice(0, -1), cell.slice(0, -1)]));
      row = [[last]];
    }
    row.push([line]);
  }
  return [...rows.flat(), ...finish(row)];
}
