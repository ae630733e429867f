import { isFigure, MISSING } from "./column-values";
import { cellAt, endOf, type Row } from "./sheet";

/** Finds a sheet's tables by their shape: a header is a full row of words, and titles are the thin rows above it. */

export interface Table {
  titles: Row[];
  header?: Row;
  body: Row[];
  /** Lines that stand apart below it, such as its source. */
  remarks: Row[];
}

const MOST_TITLES = 20;
/** How many rows show what a table's rows are like. */
const SAMPLE = 8;

const columnsOf = (row: Row): number[] => row.cells.flatMap((cell, at) => (cell ? row.first + at : []));
const filled = (row: Row | undefined): number => row?.cells.filter(Boolean).length ?? 0;
const widest = (rows: Row[]): number => Math.max(0, ...rows.map(filled));
const holdsFigure = (row: Row, column: number): boolean =>
  row.values[column - row.first] !== undefined || isFigure(cellAt(row, column));
const holdsWord = (row: Row, column: number): boolean =>
  cellAt(row, column) !== "" && !holdsFigure(row, column) && !MISSING.test(cellAt(row, column));

/** A year or a date, which can head a column. */
const holdsPeriod = (row: Row, column: number): boolean =>
  typeof row.values[column - row.first] === "string" || /^(19|20)\d\d$|\d[-/.]\w+[-/.]\d/.test(cellAt(row, column));

const followsGap = (rows: Row[], at: number): boolean => (rows[at]?.number ?? 0) > (rows[at - 1]?.number ?? 0) + 1;

/** The rows under one, as far as the next gap. */
function under(rows: Row[], at: number): Row[] {
  const next = rows.slice(at + 1, at + 1 + SAMPLE);
  const gap = next.findIndex((_, index) => index > 0 && followsGap(rows, at + 1 + index));
  return gap < 0 ? next : next.slice(0, gap);
}

function namesColumns(row: Row, below: Row[]): boolean {
  const figures = columnsOf(row).filter((column) => holdsFigure(row, column));
  if (!figures.length) return true;
  const overFigures = columnsOf(row).filter(
    (column) => holdsWord(row, column) && below.some((each) => holdsFigure(each, column)),
  );
  const isCounting =
    figures.length > 2 &&
    holdsWord(row, row.first) &&
    figures.every((column, at) => cellAt(row, column) === String(at + 1));
  const arePeriods =
    below.length > 0 &&
    figures.every((column) => holdsPeriod(row, column) && !below.every((each) => holdsPeriod(each, column))) &&
    figures.some((column) => !below.some((each) => holdsPeriod(each, column)));
  return arePeriods || isCounting || overFigures.length > figures.length;
}

function leadsToWideTable(rows: Row[], at: number): boolean {
  const wide = at + rows.slice(at, at + MOST_TITLES).findIndex((row) => filled(row) > 2);
  const header = wide > at ? rows[wide] : undefined;
  const least = rows[at]?.cells[0]?.endsWith(":") ? 3 : 4;
  return (
    header !== undefined &&
    Math.max(filled(header), filled(rows[wide + 1])) >= least &&
    namesColumns(header, under(rows, wide))
  );
}

/** Whether a row of two cells begins a small table of its own. */
function headsFigures(rows: Row[], at: number): boolean {
  const [row, below] = [rows[at], under(rows, at)];
  if (!row || row.cells[0]?.endsWith(":") || (filled(rows[at - 1]) > 1 && !followsGap(rows, at))) return false;
  const column = endOf(row) - 1;
  return below.length > 1 && holdsWord(row, column) && below.every((each) => holdsFigure(each, column));
}

/** A title, a line such as "Account: 12345", or the upper row of a header that has two. */
function standsAbove(rows: Row[], at: number): boolean {
  const [row, below] = [rows[at], under(rows, at)];
  const [next] = below;
  if (!row || !next) return false;
  const cells = filled(row);
  const ahead = rows.slice(at + 1, at + 1 + MOST_TITLES);
  if (cells === 1) return widest(ahead) > 1 || (followsGap(rows, at + 1) && !followsGap(rows, at + 2) && at < 3);
  if (cells === 2 && leadsToWideTable(rows, at) && !headsFigures(rows, at)) return true;
  const isSparse = cells < row.cells.length || cells * 2 <= filled(next);
  return isSparse && cells < filled(next) && namesColumns(next, under(rows, at + 1));
}

/** Where the titles that begin here end, and whether a header comes next. */
function opening(rows: Row[], from: number): { at: number; hasHeader: boolean } {
  let at = from;
  while (at < from + MOST_TITLES && standsAbove(rows, at)) at++;
  for (let each = at; each < from + MOST_TITLES; each++) {
    const [row, below] = [rows[each], under(rows, each)];
    if (!row) break;
    if (!standsAbove(rows, each) && (below.length || (!from && filled(row) > 1)) && namesColumns(row, below))
      return { at: each, hasHeader: true };
    // A few more lines of names and values may come before a table that is much wider.
    if (filled(row) * 2 > widest(rows.slice(each + 1, from + MOST_TITLES))) break;
  }
  const titles = rows.slice(from, at).findIndex((row) => filled(row) > 1);
  return { at: at - from === MOST_TITLES ? from : titles < 0 ? at : from + titles, hasHeader: false };
}

/** After a gap: whether another table begins, or this one only has an empty row in it. */
function beginsAnother(rows: Row[], from: number, top: Row, sample: Row[]): boolean {
  const row = rows[from];
  if (!row) return false;
  if (
    row.first > Math.max(endOf(top), ...sample.map(endOf)) ||
    endOf(row) <= Math.min(top.first, ...sample.map(({ first }) => first))
  )
    return true;
  const goesOn = (column: number): boolean =>
    holdsFigure(row, column) && !holdsPeriod(row, column) && sample.some((each) => holdsFigure(each, column));
  if (filled(row) > 2 && columnsOf(row).some(goesOn)) return false;
  const figures = columnsOf(top).filter(
    (column) => sample.filter((each) => holdsFigure(each, column)).length * 2 > sample.length,
  );
  const { at, hasHeader } = opening(rows, from);
  const header = rows[at];
  if (!hasHeader || !header || filled(header) < 2) return false;
  if (header.cells.join("\t") === top.cells.join("\t")) return true;
  const below = under(rows, at);
  const overFigures = columnsOf(header).filter(
    (column) => holdsWord(header, column) && below.some((each) => holdsFigure(each, column)),
  );
  const shared = figures.filter((column) => column >= header.first && column < endOf(header));
  const breaksFigures =
    shared.length > 0 &&
    shared.every(
      (column) =>
        holdsWord(header, column) || (holdsPeriod(header, column) && !sample.some((each) => holdsPeriod(each, column))),
    );
  const isShapedOtherwise = [header, ...below].every(
    (each) => endOf(each) !== endOf(top) && endOf(each) === endOf(header),
  );
  // In a table that has other gaps, a row with "pending" in place of its one figure is still a row.
  const hasGaps = followsGap(rows, at + 1) || sample.some((_, index) => index > 0 && followsGap(sample, index));
  if (breaksFigures) return at > from || shared.length > 1 || isShapedOtherwise || !hasGaps;
  return isShapedOtherwise && (at > from || overFigures.length > 0 || below.length > 1);
}

export function findTables(rows: Row[]): Table[] {
  const tables: Table[] = [];
  for (let from = 0; from < rows.length; ) {
    const { at, hasHeader } = opening(rows, from);
    const top = rows[at];
    if (!top) break;
    const start = hasHeader ? at + 1 : at;
    let end = start + 1;
    const sample = (): Row[] => rows.slice(Math.max(start, end - SAMPLE), end);
    while (end < rows.length && !(followsGap(rows, end) && beginsAnother(rows, end, top, sample()))) end++;
    end = Math.min(end, rows.length);

    let last = end;
    for (let each = end - 1; each > start && filled(top) > 1; each--) {
      const row = rows[each];
      if (!row || filled(row) > 1 || holdsFigure(row, row.first) || end - each > MOST_TITLES) break;
      if (followsGap(rows, each)) last = each;
    }
    const header = hasHeader ? top : undefined;
    tables.push({
      titles: rows.slice(from, at),
      header,
      body: rows.slice(start, last),
      remarks: rows.slice(last, end),
    });
    from = end;
  }
  return tables;
}
