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

/** A cell in one column. Of a cell that takes up several, the later ones are `beside` its words. */
type Slot = Words & { beside?: Words; isRepeat?: boolean };

const repeated = ({ text }: Words): Slot => ({ text: clip(text, LONGEST_REPEAT), isRepeat: true });

/** Each row's cells by column. A cell that is merged downwards is repeated, so that each row can be read alone. */
function gridOf(rows: Row[]): Slot[][] {
  const above: ({ words: Words; lastRow: number } | undefined)[] = [];
  return rows.map(({ cells }, row) => {
    const line: Slot[] = [];
    for (const { blocks, columns = 1, rows: reach = 1, continues } of cells) {
      const words = inOneLine(blocks.filter((block) => !isAside(block)));
      const merged = above[line.length];
      if (merged && !words.text && (continues || merged.lastRow >= row)) line.push(repeated(merged.words));
      else {
        above[line.length] = { words, lastRow: row + reach - 1 };
        line.push(words);
      }
      for (let more = 1; more < columns && line.length < MOST_COLUMNS; more++) {
        above[line.length] = undefined;
        line.push({ text: "", beside: words });
      }
    }
    return line;
  });
}

const spansAll = ([first, ...rest]: Slot[]): boolean => rest.length > 0 && rest.every(({ beside }) => beside === first);

/** How many of a table's first rows name its columns. */
function headerRows(lines: Slot[][], marked: number): number {
  const [first = [], second] = lines;
  if (!second) return 0;
  // Some tables have the mark of a header on every row.
  const count = marked === lines.length ? 1 : marked || Number(first.every(isBold) && !second.every(isBold));
  // Under a name for several columns come the names of each, in a row that has no name of its own.
  const isDivided = first.some(({ beside }) => beside?.text) && (!second[0]?.text || second[0].isRepeat);
  return count === 1 && isDivided && lines.length > 2 ? 2 : count;
}

/** A table as rows, followed by the notes and comments in its cells. */
export function tableOf(rows: Row[]): Drafted[] {
  const contents = rows.flatMap(({ cells }) => cells.flatMap(({ blocks }) => blocks));
  // A table of one column, or with one cell filled, is a frame around text.
  const filled = rows.flatMap(({ cells }) => cells.filter(({ blocks }) => blocks.length));
  if (filled.length < 2 || rows.every(({ cells }) => cells.length < 2)) return contents;

  const shown = gridOf(rows)
    .map((line, at) => ({ line, isMarked: rows[at]?.header }))
    .filter(({ line }) => line.some(({ text }) => text));
  // A first row across all columns is the table's title.
  const titles = shown.splice(0, Number(spansAll(shown[0]?.line ?? [])));
  const lines = shown.map(({ line }) => line);
  const unmarked = shown.findIndex(({ isMarked }) => !isMarked);
  const headers = headerRows(lines, unmarked < 0 ? lines.length : unmarked);
  const used = new Set(lines.flatMap((line) => line.flatMap(({ text }, column) => (text ? column : []))));
  const columns = [...used].sort((a, b) => a - b);

  const blocks = lines.map((line, at): Drafted => {
    const header = at < headers;
    const cells = columns.map((column): Words => {
      const slot: Slot = line[column] ?? EMPTY;
      return header && slot.beside ? repeated(slot.beside) : slot;
    });
    return { ...joined(cells, "\t"), kind: "row", ...(header && { header }), ...(at === 0 && { opens: true }) };
  });
  const pictures = contents.flatMap((block) => block.pictures ?? []);
  if (pictures.length) blocks.push({ kind: "paragraph", text: "", pictures });
  const title = titles.map(({ line: [words = EMPTY] }): Drafted => ({ ...words, kind: "paragraph" }));
  return [...title, ...blocks, ...contents.filter(isAside)];
}

/** A table of plain texts, whose first row names its columns. */
export const tableOfTexts = (lines: string[][]): Drafted[] =>
  tableOf(
    lines.map((line, at) => ({
      header: at === 0,
      cells: line.map((text) => ({ blocks: [{ kind: "paragraph", text: text.trim() }] })),
    })),
  );
