/** Leaves out text that a person who looks at the page does not see. Whatever is in doubt stays. */
import { onOneLine, split } from "@/lib/documents/layout/lines";
import { holds, indexBoxes } from "./box-index";
import { type Cluster, isSpace, pointIn } from "./clusters";
import type { Shape } from "./drawing";
import { looksAlike, WHITE } from "./ink";

/** What a glyph is painted with. Text modes 0 to 3 fill, stroke, do both and do neither, and 4 to 7 also clip. */
function paintsOf({ glyph: { ink } }: Cluster): (typeof ink.fill)[] {
  const mode = ink.textMode % 4;
  return [...(mode % 2 ? [] : [ink.fill]), ...(mode === 1 || mode === 2 ? [ink.stroke] : [])].filter(
    ({ alpha }) => alpha > 0,
  );
}

/** As the text that OCR lays over a scan is. */
export const isUnpainted = (cluster: Cluster): boolean =>
  (cluster.glyph.ink.textMode !== 0 || cluster.glyph.ink.fill.alpha <= 0) && !paintsOf(cluster).length;

function isUnseen(cluster: Cluster, shapes: Shape[], indexes: number[]): boolean {
  const { after, font, ink } = cluster.glyph;
  let ground: Shape | undefined;
  let covered = false;
  for (const index of indexes) {
    const shape = shapes[index] as Shape;
    // Some OCR programs put their text under the scan.
    if (shape.picture && index >= after) return false;
    if (index < after) ground = shape;
    else covered ||= !!shape.colour && [0.1, 0.55].every((rise) => holds(shape.box, pointIn(cluster, rise)));
  }
  if (covered) return true;
  if (isUnpainted(cluster)) return ink.textMode < 4 && indexes.every((index) => shapes[index]?.colour);
  // A Type 3 font may have colours of its own.
  if (font.isType3Font || ink.blends) return false;
  const behind = ground ? ground.colour : WHITE;
  if (!looksAlike(ink.textMode % 4 === 1 ? ink.stroke.colour : ink.fill.colour, behind)) return false;
  return paintsOf(cluster).every(({ colour }) => looksAlike(colour, behind));
}

export function withoutUnseen(clusters: Cluster[], shapes: Shape[], view: number[]): Cluster[] {
  // A text layer that was saved without its scan is all that the page has.
  if (clusters.every(isUnpainted)) return clusters;
  const shapesAt = indexBoxes(
    shapes.map(({ box }) => box),
    view,
  );
  // A line that is only cut short, as in a spreadsheet's narrow cell, is kept whole.
  const lines = split(clusters, (a, b) => a.glyph.ink.clip !== b.glyph.ink.clip || !onOneLine(a, b));
  const seen: Cluster[] = [];
  for (const line of lines) {
    if (!line.some((cluster) => holds(cluster.glyph.ink.clip, pointIn(cluster)))) continue;
    for (const cluster of line)
      if (isSpace(cluster) || !isUnseen(cluster, shapes, shapesAt(pointIn(cluster)))) seen.push(cluster);
  }
  return seen;
}
