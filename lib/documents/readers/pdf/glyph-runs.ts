/** Runs of text, made from clusters. */
import { CELL_GAP, gapBetween, isWordGap, onOneLine, split, type TextRun } from "@/lib/documents/layout/lines";
import { RIGHT_TO_LEFT, rightToLeftShare } from "@/lib/documents/layout/scripts";
import { inWrittenOrder, turnBrackets } from "./bidi";
import { type Cluster, isSpace, textOf } from "./clusters";
import { fixedPitchFonts } from "./fonts";
import { isUnpainted } from "./unseen";

/** Scripts that are not drawn letter by letter from the left: Hebrew to Burmese, Khmer, Chinese and Japanese. */
const REORDERED = /[\u0590-\u109f\u1780-\u17ff\u2e80-\u9fff]/;
/** Gaps, in multiples of the type size: the least that is a space, the least between cells, and the most that a run may have. */
const GAP = { space: 0.102, bare: 0.15, run: 0.6 };

/** Whether a table's line stands between two neighbours. */
export type Divides = (before: Cluster, after: Cluster) => boolean;

/** A line as it stands on the page. Its parts may be drawn from the right, or one font after another. */
function fromLeft(line: Cluster[]): Cluster[] {
  const startOf = (part: Cluster[]): number => part[0]?.start ?? 0;
  const parts = split(line, (a, b) => b.end <= a.start + a.size * 0.05 || gapBetween(a, b) > 0.1);
  return parts.sort((a, b) => startOf(a) - startOf(b)).flat();
}

/** A line's stretches between wide gaps, each with a cluster for every space, whether it was drawn or only left. */
function cellsOf(line: Cluster[], divides: Divides): Cluster[][] {
  const cells: Cluster[][] = [];
  let before: Cluster | undefined;
  let spaced = false;
  for (const cluster of line) {
    if (isSpace(cluster)) {
      spaced = true;
      continue;
    }
    const shift = cluster.start - (before?.start ?? 0);
    const gap = before ? gapBetween(before, cluster) : 0;
    if (!before || gap > CELL_GAP || shift < -cluster.size || (gap > GAP.space && divides(before, cluster)))
      cells.push([]);
    else if (spaced || isWordGap(before.text, cluster.text, gap))
      cells.at(-1)?.push({ ...before, text: " ", start: before.end, link: undefined });
    cells.at(-1)?.push(cluster);
    [before, spaced] = [cluster, false];
  }
  return cells;
}

/** A line's cells in reading order. `pageShare` is how much of the page runs from right to left. */
function inReadingOrder(
  line: Cluster[],
  pageShare: number,
  divides: Divides,
): { cells: Cluster[][]; rightToLeft: boolean } {
  const text = textOf(line);
  const cells = cellsOf(fromLeft(line), divides);
  if (pageShare < 0.5 && !RIGHT_TO_LEFT.test(text)) return { cells, rightToLeft: false };
  // A full stop at the left ends a right-to-left paragraph, even if its last line has only Latin words.
  const share = /^[.،؟](?![.\d])/.test(textOf(cells[0] ?? [])) ? 1 : (rightToLeftShare(text) ?? pageShare);
  const rightToLeft = (2 * share + pageShare) / 3 >= 0.45;
  const ordered = cells.map((cell) => inWrittenOrder(cell, rightToLeft));
  return { cells: rightToLeft ? ordered.reverse() : ordered, rightToLeft };
}

/** Whether two neighbours cannot be in one run. */
const differ = (a: Cluster, b: Cluster): boolean =>
  a.glyph.font !== b.glyph.font || Math.abs(a.size - b.size) > a.size * 0.05 || a.struck !== b.struck || !!a.link;

function toRun(clusters: Cluster[], text: string, rightToLeft: boolean, fixed: Set<unknown>): TextRun {
  const { glyph, angle, baseline, size, struck } = clusters[0] as Cluster;
  let [start, end] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const cluster of clusters) {
    start = Math.min(start, cluster.start);
    end = Math.max(end, cluster.end);
  }
  return {
    text,
    size,
    start,
    end,
    baseline,
    angle,
    vertical: glyph.vertical,
    rightToLeft,
    font: glyph.font.loadedName,
    pitch: fixed.has(glyph.font) ? glyph.advance : undefined,
    struck,
    link: clusters.findLast(({ link }) => link)?.link,
  };
}

function reorderedRuns(clusters: Cluster[], divides: Divides, fixed: Set<unknown>): TextRun[] {
  const pageShare = rightToLeftShare(textOf(clusters)) ?? 0;
  const lines = split(clusters, (a, b) => !onOneLine(a, b)).map((line) => inReadingOrder(line, pageShare, divides));
  turnBrackets(lines.flatMap(({ cells }) => cells));
  return lines.flatMap(({ cells, rightToLeft }) =>
    cells
      .flatMap((cell) => split(cell, (a, b) => !!a.link || (!isSpace(b) && differ(a, b))))
      .map((run) => toRun(run, textOf(run), rightToLeft, fixed)),
  );
}

function runsAsDrawn(clusters: Cluster[], divides: Divides, fixed: Set<unknown>): TextRun[] {
  const runs: TextRun[] = [];
  let run: Cluster[] = [];
  let text = "";
  let spaced = false;
  let afterBareGap = false;
  // TeX draws no spaces, and only leaves gaps.
  const drawsSpaces = clusters.filter(isSpace).length > clusters.length * 0.01;
  const finish = (): void => {
    runs.push({ ...toRun(run, text, false, fixed), afterBareGap });
    [run, text] = [[], ""];
  };
  for (const cluster of clusters) {
    if (isSpace(cluster)) {
      spaced = true;
      continue;
    }
    const last = run.at(-1);
    if (last) {
      const gap = (cluster.start - last.end) / last.size;
      // A space that is drawn counts only if it takes up room, or OCR has put it there.
      const isSpaced =
        gap > GAP.space || (spaced && (Math.abs(gap) > 0.03 || last.size !== cluster.size || isUnpainted(last)));
      const isLevel = last.angle === cluster.angle && Math.abs(last.baseline - cluster.baseline) <= last.size * 0.25;
      const widest = spaced && fixed.has(last.glyph.font) ? 0.75 : GAP.run;
      const isApart =
        gap > widest || gap < -0.2 || (isSpaced && (divides(last, cluster) || /[$€£]/.test(cluster.text)));
      const isBare = drawsSpaces && !spaced && isLevel && gap > GAP.bare;
      if (!isLevel || isApart || isBare || differ(last, cluster)) {
        finish();
        afterBareGap = isBare;
      }
      if (isSpaced && (isLevel || spaced)) text += " ";
    }
    run.push(cluster);
    text += cluster.text;
    spaced = false;
  }
  if (run.length) finish();
  return runs;
}

/** A page's runs, with the text of each, and the runs of each line, in the order in which they are read. */
export function runsOf(clusters: Cluster[], divides: Divides): TextRun[] {
  const isReordered = clusters.some(({ text }) => text > "~" && REORDERED.test(text));
  return (isReordered ? reorderedRuns : runsAsDrawn)(clusters, divides, fixedPitchFonts(clusters));
}
