/** Tables that have no drawn cells, and are known by how their text lines up. */
import { type Line, type Piece, shareOf, split } from "../lines";
import { cellsOf, MARKER, mainOf, rowsOf, toLine } from "../pieces";
import type { Rule, Rules } from "../rules";
import {
  bottomOf,
  type Cell,
  type CellLine,
  isAmount,
  isMirrored,
  overlap,
  rowLine,
  type Stretch,
  stretchOf,
  toCellLine,
  topOf,
} from "./cells";
import { drawnRows } from "./drawn-rows";
import { withLoweredCells, withMergedRepeated } from "./merged";
import { joinWrapped } from "./wrapped";

/** The columns of the last table that was read. One that goes on over the page may leave some of them empty there. */
export interface LastTable {
  columns?: Stretch[];
}

/** The most white between two rows, in multiples of the type size, and the most lines of one cell between fuller rows. */
const MOST = { drop: 3.6, loneLines: 8, columns: 60 };

function isItem([first, second, third]: Cell[]): boolean {
  const [marker, line] = [first?.[0], second?.[0]];
  if (!marker || !line || third || !MARKER.test(marker.text)) return false;
  return !/^\d+$/.test(marker.text) || !(isAmount(line) || line.from - marker.to > line.size * 6);
}

const isRow = (row: Cell[]): boolean => row.length > 1 && !isItem(row);
const hits = (cell: Cell, columns: Stretch[]): Stretch[] => {
  const stretch = stretchOf(cell);
  return columns.filter((column) => overlap(column, stretch) > 0);
};

/** The fullest rows set the columns, and a cell that lies under none of them adds one. */
function columnsOf(rows: Cell[][]): Stretch[] {
  const columns: Stretch[] = [];
  for (const cell of rows.toSorted((a, b) => b.length - a.length).flat()) {
    const [column, another] = hits(cell, columns);
    if (!column) columns.push(stretchOf(cell));
    else if (!another) Object.assign(column, stretchOf([column, ...cell]));
  }
  columns.sort((a, b) => a.from - b.from);

  // A header that is set to the left may lie wholly beside figures that are set to the right.
  const fullest = Math.max(...rows.map(({ length }) => length));
  const header = rows.find((row) => row.length >= fullest - 1 && !row.flat().some(isAmount)) ?? [];
  const fills = (row: Cell[], column: Stretch): boolean => row.some((cell) => hits(cell, [column]).length);
  for (let at = 1; header.length && at < columns.length; at++) {
    const pair = columns.slice(at - 1, at + 1);
    const [left, right] = pair as [Stretch, Stretch];
    const areOne =
      fills(header, left) !== fills(header, right) && !rows.some((row) => fills(row, left) && fills(row, right));
    if (areOne) columns.splice(--at, 2, stretchOf(pair));
  }
  return columns;
}

/** A header is centred over its columns, and the rule under it shows how many they are. */
function reachOf(cell: Cell, row: Cell[], columns: Stretch[], rules: Rule[]): Stretch {
  const [own, last] = [stretchOf(cell), cell.at(-1) as CellLine];
  const rule = rules.find(
    (each) =>
      each.at < last.baseline && each.at > last.baseline - last.size && each.from <= own.from && each.to >= own.to,
  );
  const isOwn =
    rule && rule.from > (columns[0]?.to ?? 0) && row.every((other) => other === cell || !hits(other, [rule]).length);
  return isOwn && Math.abs(rule.from + rule.to - own.from - own.to) < last.size * 2 ? rule : own;
}

/** A row with a cell for every column, unless two of its cells fall in one. A cell that spans columns is in the first. */
function aligned(row: Cell[], columns: Stretch[], rules: Rule[] = []): Cell[] | undefined {
  const cells = columns.map((): Cell => []);
  for (const cell of row) {
    const stretch = reachOf(cell, row, columns, rules);
    const overlaps = columns.map((column) => overlap(column, stretch));
    const most = Math.max(...overlaps);
    const at = most <= 0 ? -1 : overlaps.findIndex((each, index) => each >= most * 0.4 && !cells[index]?.length);
    if (at < 0) return undefined;
    cells[at] = cell;
  }
  return cells;
}

const plainLines = (rows: Cell[][]): Line[] => rowsOf(rows.flat(2).flatMap(({ pieces }) => pieces)).map(toLine);

/** The lines of rows that follow each other closely, of which the first and the last few may be outside the table. */
function tableLines(rows: Cell[][], rules: Rules, lastTable: LastTable): Line[] {
  const full = rows.filter(isRow);
  const fullest = Math.max(0, ...full.map(({ length }) => length));
  if (full.length < 2 || fullest > MOST.columns) return plainLines(rows);
  let columns = columnsOf(full);
  const earlier = lastTable.columns ?? [];
  const goesOn = (cell: Cell): boolean => {
    const [{ from, to }, [column, another]] = [stretchOf(cell), hits(cell, earlier)];
    return !!column && !another && Math.min(Math.abs(column.from - from), Math.abs(column.to - to)) < 1;
  };
  const hasHeader = !full[0]?.flat().some(isAmount);
  if (
    !hasHeader &&
    columns.length > 2 &&
    earlier.length > columns.length &&
    earlier.length <= columns.length + 2 &&
    full.flat().every(goesOn)
  )
    columns = earlier;
  // A chart's labels are scattered.
  if (
    columns.length > fullest + 2 ||
    (columns.length > fullest && full.flat().length < full.length * columns.length * 0.5) ||
    shareOf(full, (row) => aligned(row, columns)) < 0.7
  )
    return plainLines(rows);
  lastTable.columns = columns;

  const [first, last] = [rows.findIndex(isRow), rows.findLastIndex(isRow)];
  const placed = rows.map((row, at) => {
    const isProse = row.length === 1 && hits(row[0] as Cell, columns).length > 1;
    return {
      row,
      at,
      cells:
        isProse || (isItem(row) && !/^\d+$/.test(row[0]?.[0]?.text ?? ""))
          ? undefined
          : aligned(row, columns, rules.level),
    };
  });
  return split(placed, (a, b) => !a.cells || !b.cells).flatMap((group) => {
    const table = group.flatMap(({ cells }) => (cells ? [cells] : []));
    if (!table.length) return group.flatMap(({ row }) => (isRow(row) ? rowLine(row) : plainLines([row])));
    const inside = new Set<CellLine>(rows.slice(first, last + 1).flat(2));
    return withMergedRepeated(joinWrapped(table, rules.level), rules.level).flatMap((cells) => {
      const filled = cells.filter((cell) => cell.length);
      const [line] = filled.flat() as [CellLine];
      // A line by itself is a label or a title, unless it is a figure in its column.
      const isLone = filled.length === 1 && (cells[0]?.length || !isAmount(line) || !inside.has(line));
      return isLone ? plainLines([filled]) : rowLine(cells);
    });
  });
}

function areApart(above: Cell[], row: Cell[]): boolean {
  const [before, lines] = [above.flat(), row.flat()];
  const size = Math.min(before[0]?.size ?? 0, lines[0]?.size ?? 0);
  const drop = (bottomOf(before) - topOf(lines)) / size;
  return (
    isMirrored(before[0] as CellLine) !== isMirrored(lines[0] as CellLine) ||
    drop > MOST.drop ||
    topOf(lines) > topOf(before) + size / 2 ||
    before[0]?.pieces[0]?.angle !== lines[0]?.pieces[0]?.angle
  );
}

/** Cuts where a paragraph or many short lines stand between two tables. */
function tablesIn(rows: Cell[][]): Cell[][][] {
  const groups: Cell[][][] = [[]];
  let [lastRow, lone]: [Cell[] | undefined, number] = [undefined, 0];
  for (const row of rows) {
    if (isRow(row)) [lastRow, lone] = [row, 0];
    else if (lastRow) {
      const isWide = hits(row.flat(), lastRow.map(stretchOf)).length > Math.max(1, lastRow.length / 2);
      const isLarger = (row[0]?.[0]?.size ?? 0) > (lastRow[0]?.[0]?.size ?? 0) * 1.15;
      if (isWide || isLarger || ++lone > MOST.loneLines) {
        groups.push([]);
        lastRow = undefined;
      }
    }
    groups.at(-1)?.push(row);
  }
  return groups;
}

/** The lines of some rows of pieces. In a table, each row is one line, with every cell in its column. */
export function withAlignedTables(rows: Piece[][], rules: Rules, lastTable: LastTable): Line[] {
  const lines = rows.flatMap((row) => cellsOf(row).map((cell) => toCellLine(cell, mainOf(row).rightToLeft)));
  const tables = split(withLoweredCells(drawnRows(lines, rules.level)), areApart).flatMap(tablesIn);
  // What is in no table is put together again as it was drawn.
  const isTable = (table: Cell[][]): boolean => table.filter(isRow).length > 1;
  return split(tables, (a, b) => isTable(a) || isTable(b)).flatMap((group) =>
    isTable(group[0] ?? []) ? tableLines(group.flat(), rules, lastTable) : plainLines(group.flat()),
  );
}
