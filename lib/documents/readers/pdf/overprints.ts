/** Glyphs that are drawn on top of others: copies for imitation bold or a shadow, and accents. */
import { type Extent, split } from "@/lib/documents/layout/lines";
import { type Cluster, isSpace } from "./clusters";

/** How far a copy may be from its original, as a share of the type size. Even "ll" are twice as far apart. */
const SHIFT = 0.11;
/** In points: the side of the squares by which glyphs are looked up. */
const SQUARE = 16;
const MOST_IN_SQUARE = 200;

const isCopy = (a: Cluster, b: Cluster): boolean =>
  a.text === b.text &&
  Math.abs(a.start - b.start) < Math.min(a.size * SHIFT, a.glyph.width * 0.5) &&
  Math.abs(a.baseline - b.baseline) < a.size * SHIFT &&
  Math.abs(a.size - b.size) < a.size * 0.1 &&
  a.angle === b.angle;

/** Whether any two stretches of text lie on each other. On most pages none do, and their glyphs need not be compared. */
function hasOverlaps(clusters: Cluster[]): boolean {
  const stretches: Extent[] = [];
  let last: Cluster | undefined;
  for (const cluster of clusters) {
    if (isSpace(cluster)) continue;
    const { start, end, baseline, size, angle } = cluster;
    const open = stretches.at(-1);
    const goesOn = last?.baseline === baseline && start >= last.start + last.glyph.width / 2 && start < last.end + size;
    if (open && goesOn) open.end = end;
    else stretches.push({ start, end, baseline, size, angle });
    last = cluster;
  }
  stretches.sort((a, b) => a.baseline - b.baseline);
  return split(stretches, (a, b) => b.baseline - a.baseline > a.size * SHIFT).some((level) =>
    level
      .sort((a, b) => a.start - b.start)
      .some(({ start, size }, at) => at && start < (level[at - 1]?.end ?? 0) - size * SHIFT),
  );
}

/** The copy may follow each letter, each word or line, or the whole page. */
export function withoutCopies(clusters: Cluster[]): Cluster[] {
  if (!hasOverlaps(clusters)) return clusters;
  const squares = new Map<number, Cluster[]>();
  const square = (at: number): number => Math.floor(at / SQUARE);
  function originalOf(cluster: Cluster): Cluster | undefined {
    const { start, baseline } = cluster;
    const reach = Math.min(cluster.size * SHIFT, SQUARE);
    for (let x = square(start - reach); x <= square(start + reach); x++)
      for (let y = square(baseline - reach); y <= square(baseline + reach); y++)
        for (const other of squares.get(x * 4096 + y) ?? []) if (isCopy(other, cluster)) return other;
    const key = square(start) * 4096 + square(baseline);
    const known = squares.get(key);
    if (!known) squares.set(key, [cluster]);
    else if (known.length < MOST_IN_SQUARE) known.push(cluster);
    return undefined;
  }
  const letters = clusters.filter((cluster) => !isSpace(cluster));
  const originals = letters.map(originalOf);
  // Two texts that overlap may share one letter by chance.
  const copies = new Set(
    letters.filter((_, at) => {
      const original = originals[at];
      return original && (original === letters[at - 1] || originals[at - 1] || originals[at + 1]);
    }),
  );
  if (!copies.size) return clusters;
  let inCopy = false;
  return clusters.filter((cluster) => {
    if (!isSpace(cluster)) inCopy = copies.has(cluster);
    // A space among copies would fall between other words. Its room is still seen as a gap.
    return !inCopy;
  });
}

/** Each accent that stands by itself, and the mark that it is on a letter. */
const MARKS = new Map(
  [
    "`\u0300",
    "ˋ\u0300",
    "´\u0301",
    "ˊ\u0301",
    "ˆ\u0302",
    "^\u0302",
    "˜\u0303",
    "~\u0303",
    "¯\u0304",
    "ˉ\u0304",
    "˘\u0306",
    "˙\u0307",
    "¨\u0308",
    "˚\u030a",
    "°\u030a",
    "˝\u030b",
    "ˇ\u030c",
    "¸\u0327",
    "˛\u0328",
  ].flatMap(([accent = "", mark = ""]): [string, string][] => [
    [accent, mark],
    [mark, mark],
  ]),
);
/** How many glyphs before or after an accent its letter may be drawn. */
const REACH = 200;

function carries(letter: Cluster | undefined, accent: Cluster): letter is Cluster {
  if (!letter || letter.angle !== accent.angle || Math.abs(letter.baseline - accent.baseline) > letter.size * 0.5)
    return false;
  const offset = accent.start + accent.glyph.width / 2 - (letter.start + letter.glyph.width / 2);
  const isCentred = Math.abs(offset) < letter.glyph.width * (accent.text === "˛" ? 0.6 : 0.45);
  return isCentred && !MARKS.has(letter.text) && /^\p{L}\p{M}*$/u.test(letter.text);
}

/** TeX's older fonts have no accented letters: an accent is drawn, and then its letter under it. */
export function withAccentsJoined(clusters: Cluster[]): Cluster[] {
  return clusters.filter((accent, at) => {
    const mark = MARKS.get(accent.text);
    for (let away = 1; mark && away <= REACH; away++) {
      const letter = [clusters[at + away], clusters[at - away]].find((other) => carries(other, accent));
      if (!letter) continue;
      letter.text = (letter.text.replace("ı", "i").replace("ȷ", "j") + mark).normalize();
      return false;
    }
    return true;
  });
}
