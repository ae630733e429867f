import type { PlacedBlock } from "@/lib/documents/blocks";
import type { StoredPart } from "@/lib/documents/documents";
import type { Range } from "@/lib/documents/highlights";
import { cellsOf } from "./blocks";

export interface GridCell {
  text: string;
  isFigure: boolean;
  /** In the part's text. */
  range: Range;
}

export interface GridRow {
  number: number;
  kind: PlacedBlock["kind"];
  /** Those that are not empty, by their column. */
  cells: Map<number, GridCell>;
}

export interface GridTable {
  header?: GridRow;
  rows: GridRow[];
}

export interface GridColumn {
  number: number;
  /** In characters. */
  width: number;
}

const WIDTH = { least: 4, most: 32, ofHeader: 18 };
/** A longer run of empty columns is left out, as a run of empty rows is. */
const MOST_EMPTY_COLUMNS = 3;

export const isInGrid = ({ kind, place }: PlacedBlock): boolean => kind !== "comment" && place?.cell !== undefined;

function rowOf(text: string, block: PlacedBlock): GridRow {
  const [number = 0, first = 1] = block.place?.cell ?? [];
  const cells = new Map<number, GridCell>();
  for (const [at, range] of cellsOf(text, block).entries()) {
    const own = text.slice(...range);
    const isFigure = block.values?.[at] !== undefined || /^-?(0|[1-9]\d*)(\.\d+)?$/.test(own);
    if (own) cells.set(first + at, { text: own, isFigure, range });
  }
  return { number, kind: block.kind, cells };
}

/** A part's tables, with its titles as tables that have no header. The first may continue under a header of an `earlier` part. */
export function tablesOf({ text, blocks }: StoredPart, earlier?: StoredPart): GridTable[] {
  const carried = earlier?.blocks.findLast(({ header }) => header);
  // An empty stretch, so that nothing cited in this part is taken to lie in it.
  const tables: GridTable[] = earlier && carried ? [{ header: rowOf(earlier.text, carried), rows: [] }] : [];
  for (const cell of tables[0]?.header?.cells.values() ?? []) cell.range = [0, 0];
  let wasRow = true;
  for (const block of blocks.filter(isInGrid)) {
    const row = rowOf(text, block);
    const last = tables.at(-1);
    if (block.header) tables.push({ header: row, rows: [] });
    else if (last && !block.opens && wasRow === (block.kind === "row")) last.rows.push(row);
    else tables.push({ rows: [row] });
    wasRow = block.kind === "row";
  }
  return tables;
}

/** A title that is alone in its row runs on over the cells beside it. */
export const runsOn = ({ kind, cells }: GridRow): boolean => kind !== "row" && cells.size === 1;

export function columnsOf(tables: GridTable[]): GridColumn[] {
  const widths = new Map<number, number>();
  for (const { header, rows } of tables)
    for (const row of header ? [header, ...rows] : rows)
      for (const [column, { text }] of row.cells) {
        const most = runsOn(row) ? 0 : row === header ? WIDTH.ofHeader : WIDTH.most;
        // Chinese, Japanese and Korean are about twice as wide.
        const width = Math.min(most, text.length * (/[\u2e80-\ud7ff]/.test(text) ? 2 : 1));
        widths.set(column, Math.max(widths.get(column) ?? WIDTH.least, width));
      }
  const columns: GridColumn[] = [];
  for (const [number, width] of [...widths].sort(([a], [b]) => a - b)) {
    const next = (columns.at(-1)?.number ?? 0) + 1;
    if (number - next <= MOST_EMPTY_COLUMNS)
      for (let empty = next; empty < number; empty++) columns.push({ number: empty, width: 1 });
    columns.push({ number, width });
  }
  return columns;
}
