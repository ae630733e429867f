import { clip } from "@/lib/text";
import type { Drafted } from "./flow";
import { inOneLine, joined, type Words } from "./words";

export interface Cell {
  blocks: Drafted[];
  /** How many columns it takes up. */
  columns?: number;
  /** How many rows it reaches over. The rows below still have an empty cell in its place. */
  rows?: number;
  /** It is a part of the cell above it. */
  continues?: boolean;
}

export interface Row {
  cells: Cell[];
  /** The file says that it names the columns. */
  header?: boolean;
}

/** Word allows 63. Past this, a count of columns is not believed. */
export const MOST_COLUMNS = 256;
/** Of a merged cell's text, as it is repeated in the rows below. */
const LONGEST_REPEAT = 200;
const EMPTY: Words = { text: "" };

const isAside = ({ kind }: Drafted): boolean => kind === "note" || kind === "comment";
const isBold = ({ text, marks }: Words): boolean =>
  marks?.some(([start, end, style]) => style === "bold" && start === 0 && end === text.length) ?? !text;

/** Each row's cells by column. A cell that is merged downwards is repeated, so that each row can be read alone. */
function gridOf(rows: Row[]): Words[][] {
  const above: { words: Words; lastRow: number }[] = [];
  return rows.map(({ cells }, row) => {
    const line: Words[] = [];
    for (const { blocks, columns = 1, rows: reach = 1, continues } of cells) {
      const own = inOneLine(blocks.filter((block) => !isAside(block)));
      const merged = above[line.length];
      if (merged && !own.text && (continues || merged.lastRow >= row))
        line.push({ text: clip(merged.words.text, LONGEST_REPEAT) });
      else {
        above[line.length] = { words: own, lastRow: row + reach - 1 };
        line.push(own);
      }
      for (let more = 1; more < columns && line.length < MOST_COLUMNS; more++) {
        above[line.length] = { words: EMPTY, lastRow: row };
        line.push(EMPTY);
      }
    }
    return line;
  });
}

/** A table as rows, followed by the notes and comments in its cells. */
export function tableOf(rows: Row[]): Drafted[] {
  const contents = rows.flatMap(({ cells }) => cells.flatMap(({ blocks }) => blocks));
  // A table of one column is a frame around text.
  if (rows.every(({ cells }) => cells.length < 2)) return contents;

  const grid = gridOf(rows);
  const used = new Set<number>();
  for (const line of grid) for (const [column, { text }] of line.entries()) if (text) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  const blocks: Drafted[] = [];
  for (const [at, line] of grid.entries()) {
    if (!line.some(({ text }) => text)) continue;
    const opens = !blocks.length;
    const standsOut = opens && line.every(isBold) && !(grid[at + 1]?.every(isBold) ?? true);
    const header = (rows[at]?.header && (opens || blocks.at(-1)?.header)) || standsOut;
    const cells = columns.map((column) => line[column] ?? EMPTY);
    blocks.push({ ...joined(cells, "\t"), kind: "row", ...(header && { header }), ...(opens && { opens }) });
  }
  // Some tables have the mark of a header on every row.
  if (blocks.at(-1)?.header) for (const block of blocks.slice(1)) delete block.header;

  const pictures = contents.flatMap((block) => block.pictures ?? []);
  if (pictures.length) blocks.push({ kind: "paragraph", text: "", pictures });
  return blocks.concat(contents.filter(isAside));
}

/** A table of plain texts, whose first row names its columns. */
export const tableOfTexts = (lines: string[][]): Drafted[] =>
  tableOf(
    lines.map((line, at) => ({
      header: at === 0,
      cells: line.map((text) => ({ blocks: [{ kind: "paragraph", text: text.trim() }] })),
    })),
  );
