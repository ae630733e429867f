import { type Line, type Piece, type Span, split, WRAP } from "../lines";
import { AMOUNT, lineAt, mainOf, wordsOf } from "../pieces";

/** One line of one cell. In a row that is read from the right, `from` and `to` are mirrored. */
export interface CellLine {
  pieces: Piece[];
  text: string;
  spans: Span[];
  from: number;
  to: number;
  baseline: number;
  size: number;
}

/** Its lines, from the top. An empty cell has none. */
export type Cell = CellLine[];

export type Stretch = Pick<CellLine, "from" | "to">;

export function toCellLine(pieces: Piece[], mirrored = false): CellLine {
  const { baseline, size } = mainOf(pieces);
  const start = pieces.reduce((least, piece) => Math.min(least, piece.start), Number.POSITIVE_INFINITY);
  const end = pieces.reduce((most, piece) => Math.max(most, piece.end), start);
  return { pieces, ...wordsOf(pieces), from: mirrored ? -end : start, to: mirrored ? -start : end, baseline, size };
}

export const overlap = (a: Stretch, b: Stretch): number => Math.min(a.to, b.to) - Math.max(a.from, b.from);
export const stretchOf = (parts: Stretch[]): Stretch => ({
  from: Math.min(...parts.map(({ from }) => from)),
  to: Math.max(...parts.map(({ to }) => to)),
});
export const topOf = (lines: CellLine[]): number => Math.max(...lines.map(({ baseline }) => baseline));
export const bottomOf = (lines: CellLine[]): number => Math.min(...lines.map(({ baseline }) => baseline));
export const isMirrored = ({ pieces, from }: CellLine): boolean => pieces.every(({ start }) => start !== from);
export const isAmount = ({ text }: CellLine): boolean => AMOUNT.test(text);

/** Whether the word that starts a line would have fitted on the one before, in a column so wide. */
export function breaksEarly(line: CellLine, next: CellLine, width: number): boolean {
  const word = ((next.to - next.from) * (next.text.split(" ")[0]?.length ?? 0)) / (next.text.length || 1);
  return line.to - line.from + word + line.size * 2 < width;
}

/** Figures do not wrap. So a cell of several, beside another of several lines, holds several rows. */
export function holdsFigures(cells: Cell[]): boolean {
  const tall = cells.filter((cell) => cell.length > 1);
  return tall.length > 1 && tall.some((cell) => cell.filter(isAmount).length >= Math.max(2, cell.length * 0.7));
}

/** A row for each level at which the cells have a line. */
export function byLevel(cells: Cell[]): Cell[][] {
  const lines = cells.flatMap((cell, column) => cell.map((line) => ({ line, column })));
  lines.sort((a, b) => b.line.baseline - a.line.baseline);
  return split(lines, (a, b) => a.line.baseline - b.line.baseline > a.line.size * 0.4).map((level) =>
    cells.map((_, at) => level.filter(({ column }) => column === at).map(({ line }) => line)),
  );
}

const textOf = (cell: Cell): string => cell.flatMap(({ text }) => text || []).join(WRAP);

/** A row as one line, with a tab between cells. It must have a cell that is not empty. */
export function rowLine(cells: Cell[]): Line {
  const lines = cells.flat();
  // A hyphen at the end of a cell's line may be gone.
  const spans = lines
    .flatMap((line) => line.spans)
    .map(({ text, box }) => ({ text: text.replace(/(?<=\p{L})[-‐]$/u, ""), box }));
  const pieces = lines.flatMap((line) => line.pieces);
  return { ...lineAt(pieces, cells.map(textOf).join("\t"), spans), standsAlone: cells.length > 1 };
}
