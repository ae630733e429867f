/** A line of a page, and the measures of where text lies. */
import { firstCharacter, IDEOGRAPHIC, lastCharacter } from "./scripts";

/** Left, top, right and bottom. */
export type Box = [number, number, number, number];

/** Stands where a table's cell wraps, until the page is laid out. */
export const WRAP = "\v";

export interface Span {
  text: string;
  box: Box;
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
  /** Stretches of the text, in order, that each have a box of their own: cells, a link's address, words beside a gap. */
  spans?: Span[];
  /** A table's row or a line of code, which is never joined to another line. */
  standsAlone?: boolean;
  /** Whether it is read from `end` to `start`. */
  rightToLeft?: boolean;
}

/** Where text lies, measured along its own baseline, so that rotated and vertical text needs no case of its own. */
export type Extent = Pick<Line, "size" | "start" | "end" | "baseline"> & { angle: number };

/** A run of text in one font, on one line, with no wide gap. */
export interface TextRun extends Extent {
  text: string;
  font: string;
  vertical?: boolean;
  rightToLeft?: boolean;
  /** The width of each letter, if the font has only one. */
  pitch?: number;
  struck?: boolean;
  /** Whether a gap with no space in it comes before it, on a page that draws its spaces. */
  afterBareGap?: boolean;
  /** The address of the link that ends with it. */
  link?: string;
}

/** A run with its box. One that is struck out has lost its text, and only keeps its neighbours together. */
export type Piece = TextRun & { box: Box; opensCell?: boolean };

/** Gaps, in multiples of the type size. */
const WORD_GAP = 0.14;
/** Chinese and Japanese are spread out to fill a line, and set a little apart from digits and Latin words. */
const IDEOGRAPH_GAP = 0.6;
export const CELL_GAP = 1.1;

export function extentOf(transform: number[], length: number, vertical = false): Extent {
  const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = transform;
  // A right angle is made exact, whatever the producer's rounding.
  const angle =
    Math.atan2(Math.abs(b) < Math.abs(a) * 1e-4 ? 0 : b, Math.abs(a) < Math.abs(b) * 1e-4 ? 0 : a) -
    (vertical ? Math.PI / 2 : 0);
  const ux = angle ? Math.cos(angle) : 1;
  const uy = angle ? Math.sin(angle) : 0;
  const start = x * ux + y * uy;
  return { size: Math.sqrt(c * c + d * d) || 1, start, end: start + length, baseline: y * ux - x * uy, angle };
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

/** Cuts a list wherever two neighbours are apart. */
export function split<Item>(items: Item[], areApart: (before: Item, after: Item) => boolean): Item[][] {
  const groups: Item[][] = [];
  let before: Item | undefined;
  for (const item of items) {
    if (before === undefined || areApart(before, item)) groups.push([item]);
    else groups.at(-1)?.push(item);
    before = item;
  }
  return groups;
}

/** The value that most of the characters have. */
export function usual<Item extends { text: string }, Value>(
  items: Item[],
  pick: (item: Item) => Value,
): Value | undefined {
  const weights = new Map<Value, number>();
  for (const alike of split(items, (a, b) => pick(a) !== pick(b))) {
    const value = pick(alike[0] as Item);
    weights.set(
      value,
      alike.reduce((total, { text }) => total + text.length, weights.get(value) ?? 0),
    );
  }
  return [...weights].sort((a, b) => b[1] - a[1])[0]?.[0];
}

export const shareOf = <Item>(items: Item[], test: (item: Item, index: number) => unknown): number =>
  items.filter(test).length / (items.length || 1);
