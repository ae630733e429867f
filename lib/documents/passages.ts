import { clip, oneLine, sentencesOf } from "@/lib/text";
import type { PageLayout } from "./layout/layout";

export interface NewPassage {
  /** A stretch of the page's text. One that starts inside a table has the table's header in front. */
  text: string;
  /** Where that stretch lies in the page's text. */
  start: number;
  end: number;
  /** The heading that it stands under, which may be on an earlier page. */
  section: string;
}

interface Unit {
  start: number;
  end: number;
  heading: boolean;
  section: string;
  /** For a table's row below its header. */
  header: string;
}

/** About what the default embedder reads of a text. */
const TARGET = 850;
const OVERLAP = 140;
const LONGEST_HEADER = 300;

const cellsOf = (line: string): number => line.split(/\t| \| /).length;
/** A year or a date can head a column. Any other number is data. */
const holdsData = (line: string): boolean => /(?:\t| \| )[^\p{L}\t]*\d/u.test(line.replace(/\b(19|20)\d\d\b/g, ""));

function withinTarget(sentence: string): string[] {
  const parts: string[] = [];
  let rest = sentence;
  while (rest.length > TARGET) {
    const length = Math.max(1, clip(rest, TARGET).length - 1);
    parts.push(rest.slice(0, length));
    rest = rest.slice(length);
  }
  return [...parts, rest];
}

/** What a page says it is about: the short lines at its top. */
export function titleOf({ text }: Pick<PageLayout, "text">): string {
  const top = text.split("\n", 6);
  const body = top.findIndex((line) => line.length > 110 || cellsOf(line) > 2);
  return clip(oneLine(top.slice(0, body < 0 ? 4 : Math.min(body, 4)).join(" ")), 200);
}

/** Cuts a document's pages, in order, into passages. Sections and tables carry over from one page to the next. */
export class PassageSplitter {
  private section = "";
  private table: { header: string; cells: number; complete: boolean } | undefined;
  private linesSinceRow = 0;

  split(page: PageLayout): NewPassage[] {
    const size = page.text.length / Math.ceil(page.text.length / TARGET);
    const groups: Unit[][] = [];
    let open: Unit[] = [];
    let fresh = 0;
    for (const unit of this.unitsOf(page)) {
      const length = unit.end - unit.start;
      const full = fresh >= size || (fresh > 0 && fresh + length > TARGET * 1.25);
      if (
        (full && (!open.at(-1)?.heading || fresh > TARGET * 1.2)) ||
        (unit.heading && fresh > size * 0.55 && !open.at(-1)?.heading)
      ) {
        groups.push(open);
        // The end of one passage opens the next, so that a fact on the boundary is whole in one of them.
        open = unit.heading || unit.header ? [] : open.filter(({ start }) => unit.start - start <= OVERLAP);
        fresh = 0;
      }
      open.push(unit);
      fresh += length;
    }
    // A page number or a footer is no passage.
    if (fresh < 60 && groups.length) groups.at(-1)?.push(...open);
    else groups.push(open);

    return groups.flatMap((units) => {
      const [first, last] = [units[0], units.at(-1)];
      const body = first && last ? page.text.slice(first.start, last.end).trim() : "";
      if (!first || !last || !body) return [];
      const header = first.heading ? (units[1]?.header ?? "") : first.header;
      const { section } = units.slice(0, 4).findLast((unit) => unit.heading && unit.start - first.start < 120) ?? first;
      return [
        { text: body.includes(header) ? body : `${header}\n${body}`, start: first.start, end: last.end, section },
      ];
    });
  }

  private unitsOf({ text, headings }: PageLayout): Unit[] {
    const lines = text.split("\n");
    const firstRow = lines.slice(0, 4).find((line) => cellsOf(line) > 1);
    const continues =
      firstRow &&
      this.table &&
      this.linesSinceRow <= 2 &&
      cellsOf(firstRow) === this.table.cells &&
      !headings.includes(0);
    if (!continues || this.table?.header.includes(firstRow)) this.table = undefined;
    else this.linesSinceRow = 0;

    const units: Unit[] = [];
    let at = 0;
    for (const line of lines) {
      const header = this.headerFor(line);
      const heading = headings.includes(at);
      if (heading) this.section = line;
      for (const part of (cellsOf(line) > 1 ? [line] : sentencesOf(line)).flatMap(withinTarget)) {
        units.push({ start: at, end: at + part.length, heading, section: this.section, header });
        at += part.length;
      }
      at++;
    }
    return units;
  }

  /** Follows tables line by line, and gives the header that a line stands under. */
  private headerFor(line: string): string {
    const cells = cellsOf(line);
    if (cells === 1) {
      // A table may hold a few short lines, such as "Current assets:". A paragraph ends it.
      if (++this.linesSinceRow > 4 || line.length > 150) this.table = undefined;
      return this.table?.complete && this.linesSinceRow === 1 ? this.table.header : "";
    }
    const { table } = this;
    const restarts = table?.complete && this.linesSinceRow > 0 && cells !== table.cells && !holdsData(line);
    this.linesSinceRow = 0;
    if (!table || restarts) {
      this.table = { header: clip(line, LONGEST_HEADER), cells, complete: holdsData(line) };
      return "";
    }
    table.cells = cells;
    table.complete ||=
      holdsData(line) || !/\b(19|20)\d\d\b/.test(line) || table.header.length + line.length > LONGEST_HEADER;
    if (!table.complete) table.header += `\n${line}`;
    return table.complete ? table.header : "";
  }
}

/** What is indexed and reranked for a passage: its text, after the titles that say what it is about. */
export function withContext({ title, section, text }: { title: string; section: string; text: string }): string {
  const context = [title, title.includes(section) ? "" : section].filter(
    (part) => part && !oneLine(text.slice(0, 250)).includes(part),
  );
  return [...context, text].join("\n");
}
