import { storable } from "@/lib/text";
import type { PageLayout, Placement } from "./layout/layout";
import type { Box } from "./layout/lines";

/** What every reader gives, and all that the rest of Footnote knows of a file. */

export const BLOCK_KINDS = [
  "paragraph",
  "heading",
  /** Of a list. Its text begins with its bullet or number, as that is shown. */
  "item",
  /** Of a table: one line, with a tab between cells. An empty cell keeps its place. */
  "row",
  /** Keeps its lines and their indentation. */
  "code",
  "quote",
  /** A footnote, an endnote or a slide's notes. Its text says which. */
  "note",
  /** A reviewer's. Its text says so. */
  "comment",
  /** A name and its value, such as a mail's "From: Ada". */
  "field",
] as const;

export const STYLES = ["bold", "italic", "code", "link"] as const;

/** A stretch of a block's text that is set apart. Only a link has an address. */
export type Mark = [start: number, end: number, style: (typeof STYLES)[number], address?: string];

/** Where a block is in its part. Without one, it is known by its range of characters. */
export interface Place {
  /** On a page or a picture. The ranges count from the block's start. */
  boxes?: Placement[];
  /** On a slide: the shape that holds it, in thousandths of the slide. */
  frame?: Box;
  /** With a frame: the slide's width over its height. */
  aspect?: number;
  /** In a sheet: its row, and the column of its first cell, both from 1. */
  cell?: [row: number, column: number];
  /** In a recording: from when to when, in seconds. */
  time?: [from: number, to: number];
}

export interface Block {
  text: string;
  kind: (typeof BLOCK_KINDS)[number];
  /** Of a heading or a list's item, from 1. */
  level?: number;
  /** A row that names its table's columns. */
  header?: boolean;
  /** A row that begins a table, though another row comes just before it. */
  opens?: boolean;
  /** Of the first row of a part that continues a sheet's table: how many parts back its header is. */
  headerBack?: number;
  /** Of a sheet's row: by the cell's index, what a number or a date is, where its text does not plainly say. A date is in ISO 8601. */
  values?: Record<number, number | string>;
  marks?: Mark[];
  place?: Place;
}

/** A block as it is stored: its text is a range of its part's. */
export type PlacedBlock = Omit<Block, "text"> & { start: number; end: number };

/** A part as it is stored. Blocks that have boxes are kept as `placements` alone, since the page itself shows them. */
export interface PartLayout extends PageLayout {
  blocks?: PlacedBlock[];
}

/** Each block becomes a line of the part's text, or several lines if it has them. */
export function flatten(blocks: Block[]): PartLayout {
  const layout: Required<PartLayout> = { text: "", placements: [], headings: [], blocks: [] };
  const lines: string[] = [];
  let start = 0;
  for (const { text: raw, ...block } of blocks) {
    const text = storable(raw);
    if (block.kind === "heading") layout.headings.push(start);
    if (!block.place?.boxes) layout.blocks.push({ ...block, start, end: start + text.length });
    for (const [from, to, ...box] of block.place?.boxes ?? [])
      layout.placements.push([start + from, start + to, ...box]);
    lines.push(text);
    start += text.length + 1;
  }
  return { ...layout, text: lines.join("\n") };
}

/** The blocks of a page that was laid out from its drawn lines. */
export function blocksOf({ text, placements, headings }: PageLayout): Block[] {
  let [start, next] = [0, 0];
  return (text ? text.split("\n") : []).map((line): Block => {
    const boxes: Placement[] = [];
    for (let each = placements[next]; each && each[0] <= start + line.length; each = placements[++next]) {
      const [from, to, ...box] = each;
      boxes.push([from - start, to - start, ...box]);
    }
    const kind = headings.includes(start) ? "heading" : line.includes("\t") ? "row" : "paragraph";
    start += line.length + 1;
    return { text: line, kind, place: { boxes } };
  });
}
