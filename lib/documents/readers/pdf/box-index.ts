import type { Box } from "@/lib/documents/layout/lines";

const BANDS = 128;

export const holds = (box: Box, [x, y]: [number, number]): boolean =>
  x >= box[0] && x <= box[2] && y >= box[1] && y <= box[3];

/** Gives a function that finds the boxes which hold a point, by their indexes in rising order, without trying them all. */
export function indexBoxes(boxes: Box[], [, bottom = 0, , top = 1]: number[]): (point: [number, number]) => number[] {
  const bandOf = (y: number): number =>
    Math.max(0, Math.min(BANDS - 1, Math.floor(((y - bottom) * BANDS) / (top - bottom))));
  const bands = Array.from({ length: BANDS }, (): number[] => []);
  for (const [index, box] of boxes.entries())
    for (let band = bandOf(box[1]); band <= bandOf(box[3]); band++) bands[band]?.push(index);
  return (point) => bands[bandOf(point[1])]?.filter((index) => holds(boxes[index] as Box, point)) ?? [];
}
