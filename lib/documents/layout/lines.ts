/** From the runs of text that a PDF draws to the lines that a person sees. */
import { firstCharacter, IDEOGRAPHIC, lastCharacter, plainLetters, RIGHT_TO_LEFT } from "./scripts";

/** Left, top, right and bottom. */
export type Box = [number, number, number, number];

/** A run of text and its place on the page, as pdf.js reports it. */
export interface TextRun {
  str: string;
  dir: string;
  transform: number[];
  width: number;
  height: number;
  fontName: string;
}

export interface Line {
  /** A tab stands between the cells of a table's row. */
  text: string;
  /** In the page's own units, where y grows upwards. */
  box: Box;
  size: number;
  /** Where the line starts and ends along its own direction, and where it lies across it. */
  start: number;
  end: number;
  baseline: number;
  /** The font, if the whole line has one. */
  font?: string;
  /** Of a row: the box of each cell. */
  cells?: Box[];
  /** Whether it is read from `end` to `start`. */
  rightToLeft?: boolean;
}

/** Where text lies, measured along its own baseline, so that rotated and vertical text needs no case of its own. */
export type Extent = Pick<Line, "size" | "start" | "end" | "baseline"> & { angle: number };

type Piece = Line & Extent;

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
/** Gaps, in multiples of the type size. */
const WORD_GAP = 0.14;
/** Chinese and Japanese are spread out to fill a line, and set a little apart from digits and Latin words. */
const IDEOGRAPH_GAP = 0.6;
export const CELL_GAP = 1.1;

export function extentOf(transform: number[], length: number, vertical = false): Extent {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  const angle = Math.atan2(b, a) - (vertical ? Math.PI / 2 : 0);
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  const start = x * ux + y * uy;
  return { size: Math.hypot(c, d) || 1, start, end: start + length, baseline: y * ux - x * uy, angle };
}

function toPiece({ str, dir, transform, width, height, fontName }: TextRun): Piece {
  const [, , , , x = 0, y = 0] = transform;
  const vertical = dir === "ttb";
  const length = vertical ? height : width;
  const { size, start, end, baseline, angle } = extentOf(transform, length, vertical);
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  const sides = vertical ? [-0.5, 0.5] : [-0.25, 0.9];
  const xs = sides.flatMap((side) => [x - uy * side * size, x - uy * side * size + ux * length]);
  const ys = sides.flatMap((side) => [y + ux * side * size, y + ux * side * size + uy * length]);
  return {
    text: plainLetters(str)
      .replace(/\s+/g, " ")
      .replace(/\p{Cc}/gu, ""),
    box: [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)],
    size,
    start,
    end,
    baseline,
    font: fontName,
    rightToLeft: dir === "rtl",
    angle,
  };
}

export function union(boxes: Box[]): Box {
  return boxes.reduce((a, b) => [
    Math.min(a[0], b[0]),
    Math.min(a[1], b[1]),
    Math.max(a[2], b[2]),
    Math.max(a[3], b[3]),
  ]);
}

export const gapBetween = (a: Extent, b: Extent): number =>
  Math.max(b.start - a.end, a.start - b.end) / Math.max(a.size, b.size);

export const onOneLine = (a: Extent, b: Extent): boolean =>
  Math.abs(a.angle - b.angle) < 0.1 && Math.abs(a.baseline - b.baseline) < Math.max(a.size, b.size) * 0.6;

/** Whether a gap between two texts stands for a space. */
export const isWordGap = (before: string, after: string, gap: number): boolean =>
  gap > WORD_GAP && (gap > IDEOGRAPH_GAP || !IDEOGRAPHIC.test(lastCharacter(before) + firstCharacter(after)));

function toLine(pieces: Piece[]): Line {
  const mixed = pieces.some(({ text }) => RIGHT_TO_LEFT.test(text));
  const main = pieces.reduce((a, b) => (b.text.length * b.size > a.text.length * a.size ? b : a));
  let text = "";
  const cells: Box[][] = [];
  for (const [index, piece] of pieces.entries()) {
    const before = pieces[index - 1];
    // Where the direction changes, pieces are not neighbours on the page, so the gap is to the nearest of the last few.
    const gap = Math.min(
      ...pieces.slice(Math.max(0, index - (mixed ? 12 : 1)), index).map((other) => gapBetween(other, piece)),
    );
    const overprints = before?.text === piece.text && Math.abs(before.start - piece.start) < piece.size * 0.1; // imitation bold
    if (overprints) continue;
    const isSign = /[$€£] *$/.test(text) || /^ *[%)]/.test(piece.text);
    if (!before || (gap > CELL_GAP && !isSign)) cells.push([]);
    cells.at(-1)?.push(piece.box);
    if (before && isWordGap(before.text, piece.text, gap)) text += gap > CELL_GAP ? "\t" : " ";
    // A footnote mark or an exponent would otherwise change the number in front of it.
    const raised = piece.size < main.size * 0.87 && piece.baseline - main.baseline > main.size * 0.15;
    text += raised ? piece.text.replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)] ?? digit) : piece.text;
  }
  return {
    text: text
      .replace(/ *\t */g, "\t")
      .replace(/ +/g, " ")
      .replace(/([$€£])\t(?=[\d(—–-])|\t(?=[%)])/g, "$1") // signs that a table sets in a column of their own
      .replace(/^([^\p{L}\p{N}]|\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]?)\t(?=[^\t]+$)/u, "$1 ") // a list's marker is no cell
      .trim(),
    box: union(pieces.map(({ box }) => box)),
    cells: cells.length > 1 ? cells.map(union) : undefined,
    size: main.size,
    start: Math.min(...pieces.map(({ start }) => start)),
    end: Math.max(...pieces.map(({ end }) => end)),
    baseline: main.baseline,
    rightToLeft: main.rightToLeft,
    font: pieces.every(({ font }) => font === main.font) ? main.font : undefined,
  };
}

/** The two halves of a row, if both read as lines of running text. */
function halves(row: Piece[]): [Piece[], Piece[]] | undefined {
  const cuts = row.flatMap((piece, index) =>
    index && gapBetween(row[index - 1] as Piece, piece) > CELL_GAP ? [index] : [],
  );
  if (cuts.length !== 1) return undefined;
  const parts: [Piece[], Piece[]] = [row.slice(0, cuts[0]), row.slice(cuts[0])];
  return parts.every((part) => part.some(({ text }) => /\p{L}/u.test(text))) ? parts : undefined;
}

/** Most PDFs draw one column after the other. Some draw straight across both, and those rows are taken apart here. */
function untangleColumns(rows: Piece[][]): Piece[][] {
  const result: Piece[][] = [];
  for (let at = 0; at < rows.length; ) {
    const block: [Piece[], Piece[]][] = [];
    for (let pair = halves(rows[at] ?? []); pair; pair = halves(rows[at + block.length] ?? [])) {
      if (Math.abs((pair[1][0]?.start ?? 0) - ((block[0] ?? pair)[1][0]?.start ?? 0)) > 20) break;
      block.push(pair);
    }
    // In a table each cell starts afresh. In columns of prose, most lines carry on from the one above.
    const flows = (side: 0 | 1): boolean =>
      block.filter((pair) =>
        /^\p{Ll}.{20}/u.test(
          pair[side]
            .map(({ text }) => text)
            .join(" ")
            .trim(),
        ),
      ).length >
      block.length / 2;
    const length = Math.max(1, block.length);
    result.push(
      ...(block.length >= 4 && flows(0) && flows(1)
        ? [...block.map(([left]) => left), ...block.map(([, right]) => right)]
        : rows.slice(at, at + length)),
    );
    at += length;
  }
  return result;
}

/** Lines in the order in which they were drawn, which is nearly always the order in which they are read. */
export function linesOf(runs: TextRun[]): Line[] {
  const rows: Piece[][] = [];
  let spaced = false;
  for (const piece of runs.map(toPiece)) {
    if (!piece.text.trim()) {
      spaced ||= piece.text !== "";
      continue;
    }
    const row = rows.at(-1);
    const last = row?.at(-1);
    const level = last && onOneLine(piece, last);
    const goesBack = last && piece.end < last.start - piece.size;
    if (!row || !level || (goesBack && !piece.rightToLeft && !row.some(({ text }) => RIGHT_TO_LEFT.test(text))))
      rows.push([piece]);
    else row.push(spaced ? { ...piece, text: ` ${piece.text}` } : piece);
    spaced = false;
  }
  return untangleColumns(rows).map(toLine);
}
