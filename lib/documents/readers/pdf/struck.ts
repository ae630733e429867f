import { gapBetween, split } from "@/lib/documents/layout/lines";
import { type Rule, rulesAlong } from "@/lib/documents/layout/rules";
import { type Annotation, boxesOf } from "./annotations";
import { holds } from "./box-index";
import { type Cluster, isSpace, pointIn } from "./clusters";
import type { Drawing } from "./drawing";
import { looksAlike, WHITE } from "./ink";
import { isUnpainted } from "./unseen";

/** Where a strike lies above the baseline, as shares of the type size. An underline is below, and an overline above. */
const HEIGHT = { least: 0.15, most: 0.52 };
/** How far a strike may run on past its text, in multiples of the type size. A table's or a chart's line runs further. */
const OVERSHOOT = 1.2;

function struckBy({ from, to, at }: Rule, level: Cluster[]): Cluster[] {
  const crossed = level
    .filter(({ start, end, baseline, size }) => {
      const [height, middle] = [(at - baseline) / size, (start + end) / 2];
      return height > HEIGHT.least && height < HEIGHT.most && middle > from && middle < to;
    })
    .sort((a, b) => a.start - b.start);
  const [first, last] = [crossed[0], crossed.at(-1)];
  if (!first || !last || Math.max(first.start - from, to - last.end) > first.size * OVERSHOOT) return [];
  // A line that joins a chart's labels is mostly bare, and one that is part of a sign is shorter than a letter.
  const stretches = split(crossed, (a, b) => gapBetween(a, b) > 1.5);
  const inked = stretches.reduce((total, each) => total + (each.at(-1)?.end ?? 0) - (each[0]?.start ?? 0), 0);
  const isStrike = inked > (to - from) * 0.3 && to - from > first.glyph.width * 0.8;
  return isStrike && crossed.some(({ text }) => /[\p{L}\p{N}]/u.test(text)) ? crossed : [];
}

/** Marks the clusters that have a line through them, whether the page draws it or a reviewer added it. */
export function markStruck(clusters: Cluster[], rules: Drawing["rules"], annotations: Annotation[]): void {
  const strikes = annotations.filter(({ subtype }) => subtype === "StrikeOut").flatMap(boxesOf);
  for (const box of strikes) for (const cluster of clusters) cluster.struck ||= holds(box, pointIn(cluster));

  const drawn = rules.filter(({ colour }) => !looksAlike(colour, WHITE)).map(({ box }) => box);
  if (!drawn.length) return;
  const stretches = split(clusters, (a, b) => a.baseline !== b.baseline || a.angle !== b.angle || a.size !== b.size);
  for (const [turns, turned] of Map.groupBy(stretches, ([first]) => (first?.angle ?? 0) / (Math.PI / 2))) {
    if (!Number.isInteger(turns)) continue;
    for (const rule of rulesAlong(drawn, (turns * Math.PI) / 2).level) {
      const level = turned
        .filter(([first]) => first && rule.at > first.baseline && rule.at < first.baseline + first.size * HEIGHT.most)
        .flatMap((stretch) => stretch.filter((cluster) => !isSpace(cluster) && !isUnpainted(cluster)));
      for (const cluster of struckBy(rule, level)) cluster.struck = true;
    }
  }
}
