/** From the glyphs that a page draws to clusters: a letter with its marks, a ligature or a syllable. */
import { type Extent, extentOf, onOneLine } from "@/lib/documents/layout/lines";
import { IDEOGRAPHIC, plainLetters } from "@/lib/documents/layout/scripts";

interface Glyph {
  type: "glyph";
  str: string;
  transform: number[];
  advance: number;
  vertical?: boolean;
  fontName: string;
}

/** What `getTextContent` gives with the additions in glyph-hook.ts. */
export type GlyphItem =
  Glyph | { type: "beginMarkedContent" | "beginMarkedContentProps" | "endMarkedContent"; actualText?: string };

export interface Cluster extends Extent {
  text: string;
  /** The widest of its glyphs, which has its font and direction. */
  glyph: Glyph;
}

const MARKS = /^\p{Mn}+$/u;
/** How far a Chinese character reaches above its baseline, as a share of the type size. */
const ASCENT = 0.88;

const toCluster = (glyph: Glyph): Cluster => ({
  ...extentOf(glyph.transform, glyph.advance, glyph.vertical),
  text: glyph.str,
  glyph,
});

/** Glyphs with the text that the PDF says they stand for. A span over several lines has no one place, and keeps its glyphs. */
function replaced(span: Cluster[], text: string): Cluster[] {
  const spacing = span.filter(({ start, end }) => end > start);
  const [first = span[0]] = spacing;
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
    else if (item.type !== "endMarkedContent") {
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
    if (MARKS.test(cluster.text) && cluster.end - cluster.start < cluster.size * 0.05) marks.push(cluster);
    else {
      attach(cluster);
      bases.push(cluster);
    }
  }
  attach(undefined);
  return bases;
}

/** Chinese and Japanese in columns are mostly drawn as if each character were a line. This gives them their direction. */
function withColumns(clusters: Cluster[]): Cluster[] {
  const upright = ({ text, glyph }: Cluster): boolean => !glyph.vertical && IDEOGRAPHIC.test(text);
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

/** The clusters that lie within the page's `view`, in the order in which they were drawn. */
export function clustersOf(items: GlyphItem[], [left = 0, bottom = 0, right = 0, top = 0]: number[]): Cluster[] {
  const shown = withActualText(items).filter(({ glyph: { transform, advance } }) => {
    const [, , , , x = 0, y = 0] = transform;
    return x + advance >= left && x <= right && y >= bottom && y <= top;
  });
  // Marks of direction and soft hyphens are not seen. Joiners are, and belong to the spelling of Persian and Indian words.
  for (const cluster of shown) cluster.text = plainLetters(cluster.text).replace(/(?!\p{Join_C})\p{Cf}/gu, "");
  return withColumns(withMarksAttached(shown.filter(({ text, start, end }) => text || end > start)));
}
