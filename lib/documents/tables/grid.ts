import type { PlacedBlock } from "../blocks";

/** Finds the tables among a document's stored rows. */

export interface GridRow {
  /** Its number in the sheet. */
  number: number;
  /** By the sheet's columns, from 0. */
  cells: string[];
  values?: Record<number, number | string>;
}

export interface Grid {
  page: number;
  sheet: string;
  title: string[];
  header?: GridRow;
  rows: GridRow[];
  /** What its reader had to guess. */
  notes: string[];
}

export interface GridPart {
  page: number;
  label: string | null;
  text: string;
  blocks: PlacedBlock[];
}

function rowOf(text: string, { place, values }: PlacedBlock): GridRow {
  const [number = 0, column = 1] = place?.cell ?? [];
  const cells = `${"\t".repeat(column - 1)}${text}`.split("\t").map((cell) => cell.trim());
  if (!values || column === 1) return { number, cells, values };
  const moved = Object.entries(values).map(([at, value]) => [Number(at) + column - 1, value]);
  return { number, cells, values: Object.fromEntries(moved) };
}

const isSame = (a: GridRow, b?: GridRow): boolean =>
  a.cells[0] === b?.cells[0] && a.cells.join("\t") === b?.cells.join("\t");

/** Takes a document's parts in order. A long sheet is several parts with one label. */
export class GridCollector {
  readonly grids: Grid[] = [];
  private open: Grid | undefined;
  private headings: string[] = [];

  add({ page, label, text, blocks }: GridPart): void {
    const sheet = label ?? "";
    if (this.open && this.open.sheet !== sheet) [this.open, this.headings] = [undefined, []];
    for (const block of blocks) {
      const words = text.slice(block.start, block.end);
      if (block.kind === "heading") this.headings.push(words);
      if (block.kind === "note") this.open?.notes.push(words);
      if (block.kind !== "row") continue;
      const row = rowOf(words, block);
      if (!row.cells.some(Boolean)) continue;
      if (!this.open || block.opens || block.header) {
        this.open = { page, sheet, title: this.headings, header: block.header ? row : undefined, rows: [], notes: [] };
        this.grids.push(this.open);
        this.headings = [];
      }
      // A printed report repeats its header on each page.
      if (!isSame(row, this.open.header)) this.open.rows.push(row);
    }
  }
}
