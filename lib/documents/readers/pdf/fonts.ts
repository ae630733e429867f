/** What a page's glyphs tell about their fonts. */
import { onOneLine, split } from "@/lib/documents/layout/lines";
import { type Cluster, isSpace } from "./clusters";
import type { Font } from "./drawing";

/** Fewer glyphs in a row, or fewer different ones, are symbols and not words. */
const FEWEST = { inRow: 8, different: 5 };
const NO_CHARACTER = /^(?![\t\n\r])[\p{Co}\p{Cc}\ufffd]/u;
/** A subset that numbers its glyphs as they first occur, from 33, gives its commonest letters as these. */
const FIRST_CODES = /^[!"#$%&'*+]$/;

const byFont = (clusters: Cluster[]): Map<Font, Cluster[]> => Map.groupBy(clusters, ({ glyph }) => glyph.font);

/** The fonts in which narrow and wide letters take the same room. That of a scan's unseen text layer does not count. */
export function fixedPitchFonts(clusters: Cluster[]): Set<Font> {
  const pitches = new Map<Font, { pitch: number; letters: string }>();
  for (const { glyph, size, text } of clusters) {
    if (text <= " " || text > "~" || text.length > 1) continue;
    const pitch = glyph.ink.textMode === 3 ? 0 : glyph.width / size;
    const known = pitches.get(glyph.font);
    if (!known) pitches.set(glyph.font, { pitch, letters: text });
    else if (Math.abs(known.pitch - pitch) > 0.01) known.pitch = 0;
    else if (known.pitch) known.letters += text;
  }
  const fixed = [...pitches].filter(
    ([, { pitch, letters }]) => pitch > 0 && /[fijlrt.,:;()]/.test(letters) && /[abdeghmnopuw]/i.test(letters),
  );
  return new Set(fixed.map(([font]) => font));
}

function isUnmapped(font: Font, clusters: Cluster[]): boolean {
  const share = (pattern: RegExp): number => clusters.filter(({ text }) => pattern.test(text)).length / clusters.length;
  // Some producers do number glyphs by their characters. Their words then have spaces, or are in a script without any.
  if (font.composite && font.mapsByIdentity && share(/^ $/) < 0.04 && share(/^[\u3000-\u9fff]/) < 0.8) return true;
  return share(NO_CHARACTER) > 0.3 || (share(FIRST_CODES) > 0.3 && share(/^[\d ]$/) < 0.4 && share(/^[a-z]$/) < 0.1);
}

/** The fonts that write words on this page, and do not say which letters their glyphs are. */
export function unmappedFonts(clusters: Cluster[]): Set<Font> {
  const isWords = (row: Cluster[]): boolean =>
    row.length >= FEWEST.inRow && new Set(row.map(({ text }) => text)).size >= FEWEST.different;
  const isDoubtful = ({ text, glyph }: Cluster): boolean =>
    glyph.font.mapsByIdentity || text < " " || text === "!" || text >= "\ue000";
  const doubtful = new Set(clusters.filter(isDoubtful).map(({ glyph }) => glyph.font));
  const unmapped = [...byFont(clusters.filter(({ glyph }) => doubtful.has(glyph.font)))].filter(
    ([font, own]) =>
      isUnmapped(font, own) &&
      split(
        own.filter((cluster) => !isSpace(cluster)),
        (a, b) => !onOneLine(a, b) || b.start - a.end > a.size,
      ).some(isWords),
  );
  return new Set(unmapped.map(([font]) => font));
}
