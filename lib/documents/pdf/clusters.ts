/** From the glyphs that a page draws to clusters: a letter with its marks, a ligature or a syllable. */
import { type Extent, extentOf, onOneLine } from "./lines";
import { plainLetters } from "./scripts";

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
      if (item.actualText !== undefined) span ??= { depth, from: clusters.length, text: item.actualText };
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

/** The clusters that lie within the page's `view`, in the order in which they were drawn. */
export function clustersOf(items: GlyphItem[], [left = 0, bottom = 0, right = 0, top = 0]: number[]): Cluster[] {
  const shown = withActualText(items).filter(({ glyph: { transform, advance } }) => {
    const [, , , , x = 0, y = 0] = transform;
    return x + advance >= left && x <= right && y >= bottom && y <= top;
  });
  // Marks of direction and soft hyphens are not seen. Joiners are, and belong to the spelling of Persian and Indian words.
  for (const cluster of shown) cluster.text = plainLetters(cluster.text).replace(/(?!\p{Join_C})\p{Cf}/gu, "");
  return withMarksAttached(shown.filter(({ text, start, end }) => text || end > start));
}
