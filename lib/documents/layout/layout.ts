import { storable } from "@/lib/text";
import type { Box, Line } from "./lines";
import { firstCharacter, joinsWithoutSpace, lastCharacter } from "./scripts";

/** Where a stretch of a page's text is drawn: its start and end in the text, then a box in thousandths of the page as shown. */
export type Placement = [start: number, end: number, ...Box];

export interface PageLayout {
  /** Each paragraph, heading, list item and table row is a line of its own. */
  text: string;
  placements: Placement[];
  /** Where in the text the headings start. */
  headings: number[];
}

export const EMPTY_PAGE: PageLayout = { text: "", placements: [], headings: [] };

const LIST_ITEM = /^([•●▪■◦*–-]|\(?\d{1,2}[.)]?|\([a-z]\))\s/;
const NUMBERED_HEADING =
  /^(\d{1,2}(\.\d{1,2})+\.?|(?:Item|ITEM|Chapter|Section|Part|PART|Appendix|Article|Note|Unit|UNIT) [\dA-Z]{1,4}[.:]?) \p{Lu}/u;

/** The value that most of the page's characters have. */
function usual<Value>(lines: Line[], pick: (line: Line) => Value): Value | undefined {
  const weights = new Map<Value, number>();
  for (const line of lines) weights.set(pick(line), (weights.get(pick(line)) ?? 0) + line.text.length);
  return [...weights].sort((a, b) => b[1] - a[1])[0]?.[0];
}

const isUnspaced = (line: Line, next: Line): boolean =>
  joinsWithoutSpace(lastCharacter(line.text), firstCharacter(next.text));

/** Whether a line break is only where the text ran out of room. */
function wraps(line: Line, next: Line, widest: number): boolean {
  if (
    line.text.includes("\t") ||
    next.text.includes("\t") ||
    LIST_ITEM.test(next.text) ||
    Math.abs(line.size - next.size) > line.size * 0.15
  )
    return false;
  const runsOn = /^\p{Ll}/u.test(next.text) && !/[.:!?]$/.test(line.text);
  const drop = line.baseline - next.baseline;
  if (drop <= 0 || drop > line.size * 2.1) return runsOn && drop < 0 && line.text.length > 25; // on to the next column
  const shortBy = (line.rightToLeft ? line.start - next.start : next.end - line.end) / line.size;
  if (isUnspaced(line, next) && /\p{Lo}/u.test(line.text))
    return shortBy <= 3 && line.text.length > 8 && !/[。！？]$/.test(line.text);
  const full = line.end - line.start > widest * 0.42 && shortBy <= 3 && line.text.length > 35;
  const restyled = line.font !== undefined && next.font !== undefined && line.font !== next.font;
  return runsOn || (full && !restyled && !/[.:!?।؟۔\d]$/.test(line.text)) || /[,،]$/.test(line.text);
}

/** Joins lines into paragraphs, finds the headings, and notes where every line is. `place` turns a box into thousandths. */
export function layOut(drawn: Line[], place: (box: Box) => Box): PageLayout {
  const lines = drawn.map((line) => ({ ...line, text: storable(line.text) })).filter(({ text }) => text);
  const widest = lines.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  const bodySize = usual(lines, ({ size }) => Math.round(size)) ?? 0;
  const bodyFont = usual(
    lines.filter(({ font }) => font),
    ({ font }) => font,
  );
  const standsOut = ({ text, size, font }: Line): boolean =>
    text.length <= 100 &&
    /^[^\t]*[\p{L}\p{M}]{3}[^\t]*(?<![.,;)]|\.\.\s*\d+)$/u.test(text) &&
    (size > bodySize * 1.15 ||
      NUMBERED_HEADING.test(text) ||
      (size >= bodySize * 0.95 &&
        /^[\p{Lu}\d]/u.test(text) &&
        (text === text.toUpperCase() || (font ?? bodyFont) !== bodyFont)));

  const page: PageLayout = { text: "", placements: [], headings: [] };
  let opens = true;
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    const joined = next !== undefined && wraps(line, next, widest);
    if (opens && !joined && standsOut(line)) page.headings.push(page.text.length);
    const hyphenated = joined && /[\p{L}\p{M}][-\u00ad]$/u.test(line.text);
    const afterNumber = joined && /\d[-–—]$/.test(line.text) && /^[\d\p{Lo}]/u.test(next.text);
    const text = hyphenated && /^\p{Ll}/u.test(next.text) ? line.text.slice(0, -1) : line.text;
    const cells = text.split("\t");
    const hasCells = cells.length === line.cells?.length;
    let at = page.text.length;
    for (const [column, { length }] of (hasCells ? cells : [text]).entries()) {
      page.placements.push([at, at + length, ...place((hasCells && line.cells?.[column]) || line.box)]);
      at += length + 1;
    }
    page.text +=
      text + (!next || hyphenated || afterNumber || (joined && isUnspaced(line, next)) ? "" : joined ? " " : "\n");
    opens = !joined;
  }
  return page;
}
