import type { Box } from "@/lib/documents/layout/lines";

export type Matrix = ArrayLike<number>;

/** One connected stretch of a path, in the page's units. */
export interface Outline {
  box: Box;
  /** Its straight sides that are level or upright. */
  sides: Box[];
  isRectangle: boolean;
}

/** A line that is drawn by hand, or on a scan, may be this far from level: its rise over its length. */
const SLANT = 0.012;
/** An outline with more sides is a drawing, and only its bounds are kept. */
const MOST_SIDES = 64;

export function boundsOf(matrix: Matrix, [left, bottom, right, top]: Box): Box {
  const path = new Path();
  path.rectangle(matrix, left, bottom, right - left, top - bottom);
  return path.outlines[0]?.box ?? [0, 0, 0, 0];
}

/** The path that a page is building. */
export class Path {
  outlines: Outline[] = [];
  private first: [number, number] = [0, 0];
  private last: [number, number] = [0, 0];

  moveTo(matrix: Matrix, x = 0, y = 0): void {
    this.first = this.last = transformed(matrix, x, y);
    this.outlines.push({ box: [...this.first, ...this.first], sides: [], isRectangle: true });
  }

  lineTo(matrix: Matrix, x = 0, y = 0): void {
    this.extend(transformed(matrix, x, y), true);
  }

  /** A curve lies within its control points. */
  curveThrough(matrix: Matrix, points: number[]): void {
    for (let at = 0; at < points.length; at += 2) this.extend(transformed(matrix, points[at], points[at + 1]), false);
  }

  close(): void {
    this.extend(this.first, true);
  }

  rectangle(matrix: Matrix, x = 0, y = 0, width = 0, height = 0): void {
    this.moveTo(matrix, x, y);
    this.lineTo(matrix, x + width, y);
    this.lineTo(matrix, x + width, y + height);
    this.lineTo(matrix, x, y + height);
    this.close();
  }

  private extend(to: [number, number], isStraight: boolean): void {
    const outline = this.outlines.at(-1);
    const [[x0, y0], [x, y]] = [this.last, to];
    this.last = to;
    if (!outline || (x === x0 && y === y0)) return;
    const { box, sides } = outline;
    outline.box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
    const [across, up] = [Math.abs(x - x0), Math.abs(y - y0)];
    const isSide = isStraight && Math.min(across, up) <= Math.max(across, up) * SLANT && sides.length < MOST_SIDES;
    if (isSide) sides.push([Math.min(x0, x), Math.min(y0, y), Math.max(x0, x), Math.max(y0, y)]);
    outline.isRectangle &&= isSide && sides.length <= 4;
  }
}

function transformed(m: Matrix, x = 0, y = 0): [number, number] {
  return [(m[0] ?? 1) * x + (m[2] ?? 0) * y + (m[4] ?? 0), (m[1] ?? 0) * x + (m[3] ?? 1) * y + (m[5] ?? 0)];
}
