/** Tables whose cells are drawn. */
import { type Line, type Piece, shareOf } from "../lines";
import { cellsOf, MARKER, rowsOf } from "../pieces";
import type { Rules } from "../rules";
import { readsRightToLeft } from "../scripts";
import { breaksEarly, byLevel, type Cell, type CellLine, holdsFigures, isAmount, rowLine, toCellLine } from "./cells";
import { type Area, type Grid, gridsIn } from "./grids";
import { joinWrapped } from "./wrapped";

/** A frame with more in it holds a page's text, and is no cell. */
const MOST_LINES = 30;
/** A merged cell that is longer is given only in its first row. */
const LONGEST_REPEATED = 200;

/** A piece is found by its box, since a header may be turned on its side. */
function areaOf({ xs, ys, areas }: Grid, { box }: Piece, angle: number): Area | undefined {
  const [across, up] = [(box[0] + box[2]) / 2, (box[1] + box[3]) / 2];
  const [x, y] = [across * Math.cos(angle) + up * Math.sin(angle), up * Math.cos(angle) - across * Math.sin(angle)];
  return areas[ys.findIndex((edge) => edge < y) - 1]?.[xs.findIndex((edge) => edge > x) - 1];
}

/** Whether a line has columns that the grid does not show. */
function hasColumns({ pieces }: CellLine): boolean {
  const cells = cellsOf(pieces).map((cell) => toCellLine(cell));
  return cells.length > (MARKER.test(cells[0]?.text ?? "") ? 2 : 1) && cells.slice(1).some(isAmount);
}

/** Many tables rule their columns and not their rows. This tells several rows in one box from one row that wraps. */
function holdsRows(cells: Cell[], widths: number[], isMostOfTable: boolean, isHeader: boolean): boolean {
  const tall = cells.flatMap((cell, column) => (cell.length > 1 ? { cell, width: widths[column] ?? 0 } : []));
  if (holdsFigures(cells)) return true;
  const isList = ({ cell, width }: (typeof tall)[number]): boolean =>
    shareOf(cell.slice(1), (next, at) => breaksEarly(cell[at] as CellLine, next, width)) > 0.5;
  const [one, other] = tall.filter(isList).sort((a, b) => a.cell.length - b.cell.length);
  const isLevel = (line: CellLine): unknown =>
    other?.cell.some(({ baseline }) => Math.abs(baseline - line.baseline) < 1);
  if (!one?.cell.every(isLevel)) return false;
  const areAlike = tall.length > 2 && tall.every(({ cell }) => cell.length === one.cell.length);
  const hasFigures = tall.some(({ cell }) => cell.every(({ text }) => /^\d/.test(text)));
  return (isMostOfTable && one.cell.length > 2) || (areAlike && hasFigures && !isHeader);
}

function tableIn(grid: Grid, contents: Map<Area, Piece[]>, angle: number): Line[] | undefined {
  const { xs, areas } = grid;
  const cells = new Map<Area, Cell>();
  for (const [area, pieces] of contents) {
    const lines = rowsOf(pieces).map((row) => toCellLine(row));
    cells.set(
      area,
      lines.sort((a, b) => (Math.abs(a.baseline - b.baseline) < a.size * 0.5 ? 0 : b.baseline - a.baseline)),
    );
  }
  const all = [...cells].flatMap(([area, cell]) => cell.map((line) => ({ area, line })));
  // A chart's labels lie across its lines.
  const crosses = ({ area, line }: (typeof all)[number]): boolean =>
    line.pieces[0]?.angle === angle &&
    (line.from < (xs[area.columns[0]] ?? 0) - 3 || line.to > (xs[area.columns[1] + 1] ?? 0) + 3);
  if (shareOf(all, crosses) > 0.15 || shareOf(all, ({ line }) => hasColumns(line)) > 0.2) return undefined;

  const columns = [...new Set([...cells.keys()].map((area) => area.columns[0]))].sort((a, b) => a - b);
  if (readsRightToLeft(all.map(({ line }) => line.text).join(""))) columns.reverse();
  const rows = areas.flatMap((places, row): Cell[][] => {
    const shown = columns.map((column) => (places[column]?.columns[0] === column ? places[column] : undefined));
    const own = shown.map((area) => (area?.rows[0] === row && cells.get(area)) || []);
    if (!own.some((cell) => cell.length)) return [];
    const widths = shown.map((area) => (area ? (xs[area.columns[1] + 1] ?? 0) - (xs[area.columns[0]] ?? 0) : 0));
    const merged = shown.map((area) => (area && area.rows[0] < area.rows[1] && cells.get(area)) || []);
    const single = own.map((cell, at) => (merged[at]?.length ? [] : cell));
    const isMostOfTable = single.flat().length > all.length * 0.6;
    return (holdsRows(single, widths, isMostOfTable, row === 0) ? joinWrapped(byLevel(single), []) : [single]).map(
      (each, index) =>
        each.map((cell, at) => {
          const whole = merged[at] ?? [];
          const isShort = whole.reduce((total, { text }) => total + text.length, 0) <= LONGEST_REPEATED;
          return whole.length && (isShort || (!index && own[at]?.length)) ? whole : cell;
        }),
    );
  });
  const filled = rows.map((row) => row.filter((cell) => cell.length).length);
  if (filled.filter((count) => count > 1).length < 2 || rows.flat().some((cell) => cell.length > MOST_LINES))
    return undefined;
  // A cell that spans the whole table is a title or a note.
  const spansAll = (row: Cell[]): boolean =>
    [...cells].some(([area, cell]) => area.columns[1] - area.columns[0] === xs.length - 2 && row.includes(cell));
  return rows.map((row, at) => rowLine(filled[at] === 1 && spansAll(row) ? row.filter((cell) => cell.length) : row));
}

/** For each piece that lies in a ruled table, all the rows of that table. */
export function ruledTables(pieces: Piece[], rules: Rules): Map<Piece, Line[]> {
  const tables = new Map<Piece, Line[]>();
  for (const grid of gridsIn(rules)) {
    const free = pieces.filter(
      (piece) =>
        !tables.has(piece) &&
        Number.isInteger((piece.angle - rules.angle) / (Math.PI / 2)) &&
        areaOf(grid, piece, rules.angle),
    );
    const contents = Map.groupBy(free, (piece) => areaOf(grid, piece, rules.angle) as Area);
    const lines = tableIn(grid, contents, rules.angle);
    if (lines) for (const piece of free) tables.set(piece, lines);
  }
  return tables;
}
