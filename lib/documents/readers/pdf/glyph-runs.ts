/** Runs of text, made from single glyphs, for the scripts in which pdf.js's own runs lose letters or their order. */
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import { CELL_GAP, gapBetween, isWordGap, onOneLine, type TextRun } from "@/lib/documents/layout/lines";
import { RIGHT_TO_LEFT, rightToLeftShare } from "@/lib/documents/layout/scripts";
import { inWrittenOrder, turnBrackets } from "./bidi";
import { type Cluster, clustersOf, type GlyphItem } from "./clusters";

/** Hebrew to Burmese, Khmer, Chinese and Japanese, shaped letters, and what a glyph with no character of its own gives. */
const NEEDS_GLYPHS = /[\0\u0590-\u109f\u1780-\u17ff\u2e80-\u9fff\ufb1d-\ufdff\ufe70-\ufefc]/;

export const needsGlyphs = (runs: TextRun[]): boolean => runs.some(({ str }) => NEEDS_GLYPHS.test(str));

const textOf = (clusters: Cluster[]): string => clusters.map(({ text }) => text).join("");
const isSpace = ({ text }: Cluster): boolean => /^\s+$/.test(text);

function split(clusters: Cluster[], parts: (before: Cluster, after: Cluster) => boolean): Cluster[][] {
  const groups: Cluster[][] = [];
  for (const [index, cluster] of clusters.entries()) {
    const before = clusters[index - 1];
    if (!before || parts(before, cluster)) groups.push([]);
    groups.at(-1)?.push(cluster);
  }
  return groups;
}

/** A line as it stands on the page. Its parts may be drawn from the right, one font after another, or twice for imitation bold. */
function fromLeft(line: Cluster[]): Cluster[] {
  const startOf = (part: Cluster[]): number => part[0]?.start ?? 0;
  const parts = split(line, (a, b) => b.end <= a.start + a.size * 0.05 || gapBetween(a, b) > 0.1);
  parts.sort((a, b) => startOf(a) - startOf(b));
  const overprints = (part: Cluster[], before: Cluster[] = []): boolean =>
    textOf(part) === textOf(before) && startOf(part) - startOf(before) < (part[0]?.size ?? 0) * 0.1;
  return parts.filter((part, index) => !overprints(part, parts[index - 1])).flat();
}

/** A line's stretches between wide gaps, each with a cluster for every space, whether it was drawn or only left. */
function cellsOf(line: Cluster[]): Cluster[][] {
  const cells: Cluster[][] = [];
  let before: Cluster | undefined;
  let spaced = false;
  for (const cluster of line) {
    if (isSpace(cluster)) {
      spaced = true;
      continue;
    }
    const shift = cluster.start - (before?.start ?? 0);
    if (before?.text === cluster.text && Math.abs(shift) < (cluster.end - cluster.start) * 0.3) continue; // imitation bold
    const gap = before ? gapBetween(before, cluster) : 0;
    if (!before || gap > CELL_GAP || shift < -cluster.size) cells.push([]);
    else if (spaced || isWordGap(before.text, cluster.text, gap))
      cells.at(-1)?.push({ ...before, text: " ", start: before.end });
    cells.at(-1)?.push(cluster);
    [before, spaced] = [cluster, false];
  }
  return cells;
}

/** A line's cells in reading order. `pageShare` is how much of the page runs from right to left. */
function inReadingOrder(line: Cluster[], pageShare: number): { cells: Cluster[][]; rightToLeft: boolean } {
  const text = textOf(line);
  const cells = cellsOf(fromLeft(line));
  if (pageShare < 0.5 && !RIGHT_TO_LEFT.test(text)) return { cells, rightToLeft: false };
  // A full stop at the left ends a right-to-left paragraph, even if its last line has only Latin words.
  const share = /^[.،؟](?![.\d])/.test(textOf(cells[0] ?? [])) ? 1 : (rightToLeftShare(text) ?? pageShare);
  const rightToLeft = (2 * share + pageShare) / 3 >= 0.45;
  const ordered = cells.map((cell) => inWrittenOrder(cell, rightToLeft));
  return { cells: rightToLeft ? ordered.reverse() : ordered, rightToLeft };
}

function toRun(clusters: Cluster[], rightToLeft: boolean): TextRun {
  const { glyph, angle, baseline, size } = clusters[0] as Cluster;
  const start = clusters.reduce((least, cluster) => Math.min(least, cluster.start), Number.POSITIVE_INFINITY);
  const length = clusters.reduce((most, { end }) => Math.max(most, end), start) - start;
  const [ux, uy] = [Math.cos(angle), Math.sin(angle)];
  return {
    str: textOf(clusters),
    dir: glyph.vertical ? "ttb" : rightToLeft ? "rtl" : "ltr",
    transform: [...glyph.transform.slice(0, 4), start * ux - baseline * uy, start * uy + baseline * ux],
    width: glyph.vertical ? size : length,
    height: glyph.vertical ? length : size,
    fontName: glyph.fontName,
  };
}

/** A page's runs, with the text of each, and the runs of each line, in the order in which they are read. */
export async function glyphRuns(page: PDFPageProxy): Promise<TextRun[]> {
  const { items } = await page.getTextContent({ includeMarkedContent: true });
  const clusters = clustersOf(items as GlyphItem[], page.view);
  const pageShare = rightToLeftShare(textOf(clusters)) ?? 0;
  const lines = split(clusters, (a, b) => !onOneLine(a, b)).map((line) => inReadingOrder(line, pageShare));
  turnBrackets(lines.flatMap(({ cells }) => cells));
  const restyled = (a: Cluster, b: Cluster): boolean =>
    !isSpace(b) && (a.glyph.fontName !== b.glyph.fontName || Math.abs(a.size - b.size) > a.size * 0.05);
  return lines.flatMap(({ cells, rightToLeft }) =>
    cells.flatMap((cell) => split(cell, restyled)).map((run) => toRun(run, rightToLeft)),
  );
}
