import { storable } from "@/lib/text";
import { Spellings } from "./hyphens";
import { type Box, type Line, type Span, usual, WRAP } from "./lines";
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

/** Text that is about a place on the page. It follows the paragraph that is nearest to its box. */
export type Note = Span;

/** How a note that is a reviewer's comment begins. */
export const COMMENT = "[Comment";

export const EMPTY_PAGE: PageLayout = { text: "", placements: [], headings: [] };

const LIST_ITEM = /^([•●▪■◦*–-]|\(?\d{1,2}[.)]?|\([a-z]\))\s/;
const ADDRESS = / \((?:https?|mailto):\S+\)/g;
const NUMBERED_HEADING =
  /^(\d{1,2}(\.\d{1,2})+\.?|(?:Item|ITEM|Chapter|Section|Part|PART|Appendix|Article|Note|Unit|UNIT) [\dA-Z]{1,4}[.:]?) \p{Lu}/u;

const isUnspaced = (line: Line, next: Line): boolean =>
  joinsWithoutSpace(lastCharacter(line.text), firstCharacter(next.text));

/** Whether a line break is only where the text ran out of room. */
function wraps(line: Line, next: Line, widest: number): boolean {
  // A line may break just before a number, as in "see §" and "16 below".
  const isMidSentence = /^\d+ \p{Ll}/u.test(next.text) && /[\p{Ll}§]$/u.test(line.text) && !/^\d/.test(line.text);
  const fillsLine = line.end - line.start > widest * 0.85 && line.text.length > 50;
  if (
    line.standsAlone ||
    next.standsAlone ||
    line.text.includes("\t") ||
    next.text.includes("\t") ||
    (LIST_ITEM.test(next.text) && !(isMidSentence && fillsLine)) ||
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
  return runsOn || (full && !restyled && !/[.:!?।؟۔\d]$/.test(line.text)) || /[,،]$|\p{L}[-‐]$/u.test(line.text);
}

/** Where a line's text is drawn, if it starts at `at` in the page's and is `length` long there. */
function placementsOf(line: Line, at: number, length: number, place: (box: Box) => Box): Placement[] {
  const placements: Placement[] = [];
  let to = 0;
  for (const { text, box } of line.spans ?? []) {
    const from = line.text.indexOf(text, to);
    if (from < 0) return [[at, at + length, ...place(line.box)]];
    to = from + text.length;
    placements.push([at + from, at + Math.min(to, length), ...place(box)]);
  }
  return placements.length ? placements : [[at, at + length, ...place(line.box)]];
}

function nearestLine(lines: Line[], [left, bottom, right, top]: Box): Line | undefined {
  const distance = ({ box }: Line): number =>
    Math.max(0, box[0] - right, left - box[2]) / 10 + Math.abs(box[1] + box[3] - bottom - top) / 2;
  return lines.reduce<Line | undefined>((a, b) => (a && distance(a) <= distance(b) ? a : b), undefined);
}

/** What OCR read on a page, followed by the comments in the page's `own` layout, which no picture of it shows. */
export function withComments(read: PageLayout, own: Pick<PageLayout, "text" | "placements">): PageLayout {
  const page = { ...read, placements: [...read.placements] };
  for (const [from, to, ...box] of own.placements) {
    if (!own.text.startsWith(COMMENT, from)) continue;
    page.placements.push([page.text.length + 1, page.text.length + 1 + to - from, ...box]);
    page.text += `\n${own.text.slice(from, to)}`;
  }
  return page;
}

/** Joins lines into paragraphs, finds the headings, and notes where every line is. `place` turns a box into thousandths. */
export function layOut(
  drawn: Line[],
  place: (box: Box) => Box,
  { notes = [], spellings = new Spellings() }: { notes?: Note[]; spellings?: Spellings } = {},
): PageLayout {
  spellings.learn(drawn.flatMap(({ text }) => text.split(WRAP)));
  const unwrapped = (text: string): string =>
    text.split(WRAP).reduceRight((rest, part) => spellings.beforeNext(part, rest) + rest);
  const lines = drawn
    .map((line) => ({ ...line, text: storable(unwrapped(line.text)) }))
    .filter(({ text }) => text.trim());
  const widest = lines.reduce((most, { start, end }) => Math.max(most, end - start), 0);
  const bodySize = usual(lines, ({ size }) => Math.round(size)) ?? 0;
  const bodyFont = usual(
    lines.filter(({ font }) => font),
    ({ font }) => font,
  );
  const standsOut = ({ text, size, font, standsAlone }: Line): boolean =>
    !standsAlone &&
    text.length <= 100 &&
    /^[^\t]*[\p{L}\p{M}]{3}[^\t]*(?<![.,;)]|\.\.\s*\d+)$/u.test(text) &&
    (size > bodySize * 1.15 ||
      NUMBERED_HEADING.test(text) ||
      (size >= bodySize * 0.95 &&
        /^[\p{Lu}\d]/u.test(text) &&
        (text === text.toUpperCase() || (font ?? bodyFont) !== bodyFont)));

  const page: PageLayout = { text: "", placements: [], headings: [] };
  const notesByLine = Map.groupBy(notes, ({ box }) => nearestLine(lines, box));
  const waiting = notesByLine.get(undefined) ?? [];
  const addNotes = (): void => {
    for (const note of waiting.splice(0)) {
      const text = storable(note.text);
      page.placements.push([page.text.length, page.text.length + text.length, ...place(note.box)]);
      page.text += `${text}\n`;
    }
  };
  addNotes();
  let opens = true;
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    const joined = next !== undefined && wraps(line, next, widest);
    if (opens && !joined && standsOut({ ...line, text: line.text.replace(ADDRESS, "") }))
      page.headings.push(page.text.length);
    const text = joined ? spellings.beforeNext(line.text, next.text) : `${line.text}\n`;
    page.placements.push(...placementsOf(line, page.text.length, Math.min(text.length, line.text.length), place));
    page.text += text;
    waiting.push(...(notesByLine.get(line) ?? []));
    if (!joined) addNotes();
    opens = !joined;
  }
  return { ...page, text: page.text.slice(0, -1) };
}
