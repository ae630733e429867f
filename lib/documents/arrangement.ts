import type { Box } from "./layout/lines";

/** How the shapes of a slide stand to each other. A reader takes their order from it, and the viewer their places. */

export interface Framed {
  frame: Box;
}

export type Arrangement<Shape> =
  { frame: Box; shape: Shape } | { frame: Box; direction: "down" | "across"; parts: Arrangement<Shape>[] };

/** In thousandths of the slide. Shapes that overlap by no more than this still stand apart. */
const SLACK = 15;
const AXES = { across: [0, 2], down: [1, 3] } as const;

/** The share of the slide that a shape covers, from 0 to 1. */
export const coverOf = ({ frame: [left, top, right, bottom] }: Framed): number =>
  ((right - left) * (bottom - top)) / 1e6;

const around = (shapes: Framed[]): Box => {
  const edge = (at: 0 | 1 | 2 | 3): number[] => shapes.map(({ frame }) => frame[at]);
  return [Math.min(...edge(0)), Math.min(...edge(1)), Math.max(...edge(2)), Math.max(...edge(3))];
};

/** Cuts wherever a line can pass between the shapes. Each band keeps them in the order given. */
function bandsOf<Shape extends Framed>(shapes: Shape[], direction: keyof typeof AXES): Shape[][] {
  const [from, to] = AXES[direction];
  const bandOf = new Map<Shape, number>();
  let [band, end] = [-1, Number.NEGATIVE_INFINITY];
  for (const shape of shapes.toSorted((a, b) => a.frame[from] - b.frame[from])) {
    const slack = Math.min(SLACK, (shape.frame[to] - shape.frame[from]) / 4);
    if (shape.frame[from] + slack >= end) band++;
    end = Math.max(end, shape.frame[to] - slack);
    bandOf.set(shape, band);
  }
  const bands = Array.from({ length: band + 1 }, (): Shape[] => []);
  for (const shape of shapes) bands[bandOf.get(shape) ?? 0]?.push(shape);
  return bands;
}

/** How often the shapes, in the order given, go back to a band that they had left. */
function returnsTo<Shape>(shapes: Shape[], bands: Shape[][]): number {
  const bandOf = new Map(bands.flatMap((band) => band.map((shape) => [shape, band])));
  return shapes.filter((shape, at) => bandOf.get(shape) !== bandOf.get(shapes[at - 1] as Shape)).length - bands.length;
}

/** Bands from the top down, but with those joined that were made column by column, as cards side by side are. */
function rowsOf<Shape extends Framed>(shapes: Shape[]): Shape[][] {
  const runs: Shape[][][] = [];
  const among = (bands: Shape[][]): Shape[] => shapes.filter(Set.prototype.has, new Set(bands.flat()));
  const columnsIn = (bands: Shape[][]): number => bandsOf(bands.flat(), "across").length;
  for (const band of bandsOf(shapes, "down")) {
    const run = runs.at(-1);
    if (run && columnsIn(run) > 1 && columnsIn([...run, band]) > 1) run.push(band);
    else runs.push([band]);
  }
  return runs.flatMap((run) => {
    const all = among(run);
    return returnsTo(all, bandsOf(all, "across")) < returnsTo(all, run) ? [all] : run;
  });
}

/** Nests shapes in rows and columns. Their order, as the author made them, decides how a grid is read. */
export function arrange<Shape extends Framed>(shapes: Shape[]): Arrangement<Shape> {
  const [first] = shapes;
  if (first && shapes.length === 1) return { frame: first.frame, shape: first };
  const frame = around(shapes);
  const rows = rowsOf(shapes);
  if (rows.length !== 1) return { frame, direction: "down", parts: rows.map(arrange) };
  const columns = bandsOf(shapes, "across");
  if (columns.length > 1) return { frame, direction: "across", parts: columns.map(arrange) };
  // They overlap. The largest, which may be a panel behind the rest, is set apart, above or below them.
  const largest = shapes.reduce((most, shape) => (coverOf(shape) > coverOf(most) ? shape : most));
  const parts = [arrange([largest]), arrange(shapes.filter((shape) => shape !== largest))];
  return { frame, direction: "down", parts: parts.sort((a, b) => a.frame[1] - b.frame[1]) };
}

export const inReadingOrder = <Shape>(arrangement: Arrangement<Shape>): Shape[] =>
  "shape" in arrangement ? [arrangement.shape] : arrangement.parts.flatMap(inReadingOrder);

/** Past this, a slide is a drawing, such as a map with its labels, and its shapes stay in the order given. */
export const MOST_ARRANGED = 300;
