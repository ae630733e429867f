/** Listings: lines in a font of fixed pitch, whose breaks and indentation have a meaning. */
import { type Line, type Piece, shareOf, split } from "./lines";
import { cellsOf, lineAt, mainOf } from "./pieces";
import { withRaisedMarked } from "./raised";

const MOST_SPACES = 80;

const plainText = (row: Piece[]): string =>
  row
    .map(({ text }) => text)
    .join("")
    .trim();
const startOf = (row: Piece[]): number => row[0]?.start ?? 0;

/** A keyword or a comment may be set in a font that is too little used to be known as fixed. */
function isFixed(row: Piece[]): boolean {
  const fixed = row.filter(({ pitch }) => pitch);
  return !!row[0] && fixed.length > 0 && !row[0].rightToLeft && plainText(fixed).length >= plainText(row).length * 0.9;
}

/** A typewritten letter or a bank's statement is in such a font too. */
function isListing(rows: Piece[][]): boolean {
  if (rows.length < 2 || !rows.every(isFixed)) return false;
  const texts = rows.map(plainText);
  const withSigns = shareOf(texts, (text) => /[{}<>=_|\\#[\]]|\w\(|\);|^[$-]+ ?\w|^\S+:( \S+)?$/.test(text));
  if (withSigns >= 0.4) return true;
  const isProse =
    shareOf(texts, (text, at) => text.split(" ").length > 6 && /^\p{Ll}/u.test(texts[at + 1] ?? "")) >= 0.25;
  return !isProse && shareOf(rows, (row) => cellsOf(row).length > 1) < 0.5;
}

function listing(rows: Piece[][]): Line[] {
  const margin = rows.reduce((least, row) => Math.min(least, startOf(row)), Number.POSITIVE_INFINITY);
  const drops = rows.map((row, at) => (rows[at - 1]?.[0]?.baseline ?? Number.NaN) - (row[0]?.baseline ?? 0));
  const leading = Math.min(...drops.filter((drop) => drop > 0));
  return rows.map((row, at) => {
    const pitch = row.find((piece) => piece.pitch)?.pitch ?? 1;
    let [text, end] = ["", margin];
    for (const piece of withRaisedMarked(row, mainOf(row))) {
      const spaces = Math.min(MOST_SPACES, Math.max(0, Math.round((piece.start - end) / pitch - (text ? 0.2 : 0))));
      text += " ".repeat(spaces) + piece.text.trim();
      end = piece.end;
    }
    const spans = [{ text: text.trim(), box: lineAt(row, "", []).box }];
    const followsBlank = (drops[at] ?? 0) > leading * 1.7;
    return { ...lineAt(row, (followsBlank ? "\n" : "") + text.trimEnd(), spans), standsAlone: true };
  });
}

/** The lines of some rows. Those outside listings are left to `otherwise`. */
export function withListings(rows: Piece[][], otherwise: (rows: Piece[][]) => Line[]): Line[] {
  const blocks = split(rows, (a, b) => {
    const drop = (mainOf(a).baseline - mainOf(b).baseline) / mainOf(a).size;
    return drop <= 0 || drop > 4.5 || !isFixed(a) || !isFixed(b);
  }).map((block) => ({ block, isCode: isListing(block) }));
  return split(blocks, (a, b) => a.isCode || b.isCode).flatMap((group) =>
    (group[0]?.isCode ? listing : otherwise)(group.flatMap(({ block }) => block)),
  );
}
