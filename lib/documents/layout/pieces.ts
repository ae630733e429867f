/** From runs of text to rows of them, their cells, and the line that a row makes. */
import {
  type Box,
  CELL_GAP,
  gapBetween,
  isWordGap,
  type Line,
  onOneLine,
  type Piece,
  type Span,
  split,
  type TextRun,
  union,
} from "./lines";
import { withRaisedMarked } from "./raised";
import { plainLetters, RIGHT_TO_LEFT } from "./scripts";

/** A list's bullet, number or letter. */
export const MARKER = /^(?:[^\p{L}\p{N}]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]?)$/u;
/** A figure as a table has it, or a dash that stands for none. */
export const AMOUNT =
  /^[-−–+(]?\s?[$€£¥₹]?\s?[-−–(]?(?:\d(?:[\d,.' ]*\d)?|\.\d+|[-–—])\s?[)%]{0,2}(?:\s?(?:[€£%]|[CD][Rr]))?$/;

export function toPiece(run: TextRun): Piece {
  const { start, end, baseline, size, angle, vertical, struck } = run;
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  const [low, high] = [baseline - size * (vertical ? 0.5 : 0.25), baseline + size * (vertical ? 0.5 : 0.9)];
  const xs = [start * ux - low * uy, end * ux - low * uy, start * ux - high * uy, end * ux - high * uy];
  const ys = [start * uy + low * ux, end * uy + low * ux, start * uy + high * ux, end * uy + high * ux];
  const text = plainLetters(run.text)
    .replace(/\s+/g, " ")
    .replace(/\p{Cc}/gu, "");
  const box: Box = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  return { ...run, box, ...(struck ? { text: text.startsWith(" ") ? " " : "", link: undefined } : { text }) };
}

/** Pieces that follow each other on one line, in the order in which they were drawn. */
export function rowsOf(pieces: Piece[]): Piece[][] {
  const rows: Piece[][] = [];
  for (const piece of pieces) {
    const row = rows.at(-1);
    const last = row?.at(-1);
    const level = last && onOneLine(piece, last);
    const goesBack = last && piece.end < last.start - piece.size;
    if (!row || !level || (goesBack && !piece.rightToLeft && !row.some(({ text }) => RIGHT_TO_LEFT.test(text))))
      rows.push([piece]);
    else row.push(piece);
  }
  return rows;
}

/** Where the direction changes, pieces are not neighbours on the page, so a gap is to the nearest of the last few. */
function gapsIn(row: Piece[]): number[] {
  const reach = row.some(({ text }) => RIGHT_TO_LEFT.test(text)) ? 12 : 1;
  return row.map((piece, index) =>
    Math.min(...row.slice(Math.max(0, index - reach), index).map((other) => gapBetween(other, piece))),
  );
}

/** A row's stretches between wide gaps. Signs that a table sets in a column of their own stay with their figures. */
export function cellsOf(row: Piece[]): Piece[][] {
  if (row.length === 1) return [row];
  const gaps = gapsIn(row);
  const cells: Piece[][] = [];
  for (const [index, piece] of row.entries()) {
    const [before, text, gap = 0] = [row[index - 1]?.text.trim() ?? "", piece.text.trim(), gaps[index]];
    const isSign =
      (/^[$€£]$/.test(before) && /^[\d(—–.-]/.test(text) && cells.at(-1)?.length === 1) || /^[%)]+$/.test(text);
    const isLevel = Math.abs(piece.size - (row[index - 1]?.size ?? 0)) < piece.size * 0.1;
    const isFigure = text === "$" || AMOUNT.test(text);
    const areFigures = isLevel && isFigure && gap > (text.startsWith("$") ? 0.1 : piece.pitch ? CELL_GAP : 0.6);
    if (
      !index ||
      (!isSign &&
        (gap > CELL_GAP ||
          (piece.opensCell && isLevel && !/^[$€£•]$/.test(before)) ||
          (areFigures && AMOUNT.test(before))))
    )
      cells.push([piece]);
    else cells.at(-1)?.push(piece);
  }
  return cells;
}

export const mainOf = (pieces: Piece[]): Piece =>
  pieces.reduce((a, b) => (b.text.length * b.size > a.text.length * a.size ? b : a));

const tidy = (text: string): string =>
  text
    .replace(/ +/g, " ")
    .trim()
    .replace(/^([$€£]) (?=[\d(—–-])/, "$1");

/** The text of one line of one cell, and where its stretches are. */
export function wordsOf(cell: Piece[], main = mainOf(cell)): { text: string; spans: Span[] } {
  const gaps = gapsIn(cell);
  const spaced = withRaisedMarked(cell, main).map((piece, index) => {
    const gap = gaps[index] ?? 0;
    if (/^ ?[%)]+$/.test(piece.text) && gap > 0.6) return { ...piece, text: piece.text.trim() };
    const isSpaced = index && (piece.text || piece.struck) && isWordGap(cell[index - 1]?.text ?? "", piece.text, gap);
    return isSpaced ? { ...piece, text: ` ${piece.text}` } : piece;
  });
  const spans = split(spaced, (a, b) => !!(a.link || a.struck || b.struck)).flatMap((stretch): Span[] => {
    const span = { text: stretch.map(({ text }) => text).join(""), box: union(stretch.map(({ box }) => box)) };
    const last = stretch.at(-1);
    return last?.link ? [span, { text: ` (${last.link})`, box: last.box }] : [span];
  });
  return {
    text: tidy(spans.map(({ text }) => text).join("")),
    spans: spans.map(({ text, box }) => ({ text: tidy(text), box })).filter(({ text }) => text),
  };
}

/** A line with the given text, that lies where the pieces do. */
export function lineAt(pieces: Piece[], text: string, spans: Span[]): Line {
  const main = mainOf(pieces);
  return {
    text,
    spans,
    box: union(pieces.map(({ box }) => box)),
    size: main.size,
    start: pieces.reduce((least, { start }) => Math.min(least, start), main.start),
    end: pieces.reduce((most, { end }) => Math.max(most, end), main.end),
    baseline: main.baseline,
    rightToLeft: main.rightToLeft,
    font: pieces.every(({ font }) => font === main.font) ? main.font : undefined,
  };
}

/** A row that is in no table. */
export function toLine(row: Piece[]): Line {
  const main = mainOf(row);
  const cells = cellsOf(row)
    .map((cell) => wordsOf(cell, main))
    .filter(({ text }) => text);
  const isItem = cells.length === 2 && MARKER.test(cells[0]?.text ?? "");
  return lineAt(
    row,
    cells.map(({ text }) => text).join(isItem ? " " : "\t"),
    cells.flatMap(({ spans }) => spans),
  );
}
