/** From the glyphs that a page draws to clusters: a letter with its marks, a ligature or a syllable. */
import { type Extent, extentOf, onOneLine } from "@/lib/documents/layout/lines";
import { IDEOGRAPHIC, plainLetters } from "@/lib/documents/layout/scripts";
import type { Glyph, GlyphItem } from "./drawing";

export interface Cluster extends Extent {
  text: string;
  /** The widest of its glyphs, which has its font and direction. */
  glyph: Glyph;
  struck: boolean;
  /** The address of the link that ends with it. */
  link: string | undefined;
}

const MARKS = /^\p{Mn}+$/u;
/** How far a Chinese character reaches above its baseline, as a share of the type size. */
const ASCENT = 0.88;

function toCluster(glyph: Glyph): Cluster {
  const { size, start, end, baseline, angle } = extentOf(glyph.transform, glyph.advance, glyph.vertical);
  return { size, start, end, baseline, angle, text: glyph.str, glyph, struck: false, link: undefined };
}

export const isSpace = ({ text }: Cluster): boolean => text === " " || (text !== "" && !text.trim());
export const textOf = (clusters: Cluster[]): string => clusters.map(({ text }) => text).join("");

/** The point on the page that lies half-way along a cluster, so many times its size above its baseline. */
export function pointIn({ start, baseline, size, angle, glyph, end }: Cluster, rise = 0.3): [x: number, y: number] {
  const along = start + Math.min(end - start, glyph.width) / 2;
  const across = baseline + (glyph.vertical ? 0 : size * rise);
  if (!angle) return [along, across];
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  return [along * ux - across * uy, along * uy + across * ux];
}

/** Glyphs with the text that the PDF says they stand for. A span over several lines has no one place, and keeps its glyphs. */
function replaced(span: Cluster[], text: string): Cluster[] {
  const spacing = span.filter(({ start, end }) => end > start);
  const [first = span[0]] = spacing;
  // InDesign draws a space that stands for a bullet, and then the bullet.
  if (text.trim() && span.every(isSpace)) return span;
  if (!first || !spacing.every((cluster) => onOneLine(first, cluster))) return span;
  const whole = spacing.reduce(
    (a, b) => ({
      ...(b.glyph.advance > a.glyph.advance ? b : a),
      start: Math.min(a.start, b.start),
      end: Math.max(a.end, b.end),
    }),
    first,
  );
  return [{ ...whole, text }];
}

function withActualText(items: GlyphItem[]): Cluster[] {
  const clusters: Cluster[] = [];
  let depth = 0;
  let span: { depth: number; from: number; text: string } | undefined;
  for (const item of items) {
    if (item.type === "glyph") clusters.push(toCluster(item));
    else if (item.type === "begin") {
      depth++;
      // A private character says less than the glyph's own.
      if (item.actualText !== undefined && !/\p{Co}/u.test(item.actualText))
        span ??= { depth, from: clusters.length, text: item.actualText };
    } else if (span?.depth === depth--) {
      for (const cluster of replaced(clusters.splice(span.from), span.text)) clusters.push(cluster);
      span = undefined;
    }
  }
  return clusters;
}

/** Marks follow their letter in the text. On the page, those of right-to-left letters are mostly drawn before it. */
function withMarksAttached(clusters: Cluster[]): Cluster[] {
  const bases: Cluster[] = [];
  let marks: Cluster[] = [];
  const attach = (next: Cluster | undefined): void => {
    const previous = bases.at(-1);
    let ahead = "";
    for (const mark of marks) {
      const away = (base: Cluster | undefined): number =>
        base && /\S/.test(base.text) && Math.abs(base.baseline - mark.baseline) < base.size * 1.2
          ? Math.max(0, base.start - mark.start, mark.start - base.end + base.size * 0.2)
          : Number.POSITIVE_INFINITY;
      if (next && /[\u0590-\u08ff]/.test(mark.text) && away(next) < away(previous)) ahead = mark.text + ahead;
      else if (previous) previous.text += mark.text;
    }
    if (next) next.text += ahead;
    marks = [];
  };
  for (const cluster of clusters) {
    if (cluster.end - cluster.start < cluster.size * 0.05 && MARKS.test(cluster.text)) marks.push(cluster);
    else {
      if (marks.length) attach(cluster);
      bases.push(cluster);
    }
  }
  attach(undefined);
  return bases;
}

/** Chinese and Japanese in columns are mostly drawn as if each character were a line. This gives them their direction. */
function withColumns(clusters: Cluster[]): Cluster[] {
  const upright = ({ text, glyph }: Cluster): boolean => text > "~" && !glyph.vertical && IDEOGRAPHIC.test(text);
  const isBelow = (a: Cluster, b: Cluster | undefined): boolean =>
    !!b && Math.abs(a.start - b.start) < a.size * 0.3 && Math.abs(a.baseline - b.baseline - a.size) < a.size * 0.15;
  const stacked = clusters.filter((cluster, index) => upright(cluster) && isBelow(cluster, clusters[index + 1]));
  if (stacked.length <= clusters.filter(upright).length / 2) return clusters;
  return clusters.map((cluster, index) => {
    const inRow = [clusters[index - 1], clusters[index + 1]].some((other) => other && onOneLine(cluster, other));
    if (inRow || !upright(cluster)) return cluster;
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = cluster.glyph.transform;
    const transform = [a, b, c, d, x + a / 2 + c * ASCENT, y + b / 2 + d * ASCENT];
    return toCluster({ ...cluster.glyph, str: cluster.text, transform, advance: cluster.size, vertical: true });
  });
}

/** Marks of direction are not seen. Joiners are, and belong to the spelling of Persian and Indian words. */
function typedText({ text, glyph, size }: Cluster): string {
  if (text === "\u00ad" && glyph.width > size * 0.15 && glyph.str.trim()) return "-"; // a soft hyphen that is drawn
  return plainLetters(text)
    .replace(/[\u2010\u2011]/g, "-")
    .replace(/(?!\p{Join_C})\p{Cf}/gu, "");
}

/** The clusters that lie within the page's `view`, in the order in which they were drawn. */
export function clustersOf(items: GlyphItem[], [left = 0, bottom = 0, right = 0, top = 0]: number[]): Cluster[] {
  const shown = withActualText(items).filter(({ glyph: { transform, advance } }) => {
    const [, , , , x = 0, y = 0] = transform;
    return x + advance >= left && x <= right && y >= bottom && y <= top;
  });
  for (const cluster of shown) if (cluster.text > "~" || cluster.text.length > 1) cluster.text = typedText(cluster);
  return withColumns(withMarksAttached(shown.filter(({ text, start, end }) => text || end > start)));
}
