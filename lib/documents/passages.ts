import { clip, oneLine, sentencesOf } from "@/lib/text";
import type { PartLayout, PlacedBlock } from "./blocks";
import { cellsOf, HeadersOfBlocks, HeadersOfLines } from "./table-headers";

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
/** A row that is cut loses its columns, so one is cut only past this length. */
const LONGEST_ROW = 2_500;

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

function piecesOf(line: string, { kind }: PlacedBlock): string[] {
  if (kind === "row" && line.length <= LONGEST_ROW) return [line];
  return (kind === "row" || kind === "code" ? [line] : sentencesOf(line)).flatMap(withinTarget);
}

/** What a page says it is about: the short lines at its top. */
export function titleOf({ text, blocks }: Pick<PartLayout, "text" | "blocks">): string {
  const top = text.slice(0, blocks?.find(({ kind }) => kind === "row")?.start).split("\n", 6);
  const body = top.findIndex((line) => line.length > 110 || cellsOf(line) > 2);
  return clip(oneLine(top.slice(0, body < 0 ? 4 : Math.min(body, 4)).join(" ")), 200);
}

/** Cuts a document's pages, in order, into passages. Sections and tables carry over from one page to the next. */
export class PassageSplitter {
  private section = "";
  private label: string | null = null;
  private readonly lineHeaders = new HeadersOfLines();
  private readonly blockHeaders = new HeadersOfBlocks();

  /** Nothing carries over into a sheet or a chapter of another `label`. */
  split(page: PartLayout, label: string | null = null): NewPassage[] {
    const blocks = page.placements.length ? undefined : page.blocks;
    const size = page.text.length / Math.ceil(page.text.length / TARGET);
    const groups: Unit[][] = [];
    let open: Unit[] = [];
    let fresh = 0;
    for (const unit of blocks?.length ? this.unitsOfBlocks(page.text, blocks, label) : this.unitsOfLines(page)) {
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
      const stretch = first && last ? page.text.slice(first.start, last.end) : "";
      // A row's empty first cells keep their place.
      const body = stretch.replace(/^[^\S\t]+/, "").trimEnd();
      if (!first || !last || !body) return [];
      const header = first.heading ? (units[1]?.header ?? "") : first.header;
      const { section } = units.slice(0, 4).findLast((unit) => unit.heading && unit.start - first.start < 120) ?? first;
      return [
        { text: body.includes(header) ? body : `${header}\n${body}`, start: first.start, end: last.end, section },
      ];
    });
  }

  private unitsOfLines({ text, headings }: PartLayout): Unit[] {
    const lines = text.split("\n");
    this.lineHeaders.turnPage(lines, headings.includes(0));
    const units: Unit[] = [];
    let at = 0;
    for (const line of lines) {
      const header = this.lineHeaders.headerFor(line);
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

  private unitsOfBlocks(text: string, blocks: PlacedBlock[], label: string | null): Unit[] {
    if (label !== this.label) this.section = "";
    if (label !== this.label || blocks[0]?.place?.frame) this.blockHeaders.endTable();
    this.label = label;
    const units: Unit[] = [];
    for (const [index, block] of blocks.entries()) {
      const own = text.slice(block.start, block.end);
      const header = this.blockHeaders.headerFor(block, own);
      const heading = block.kind === "heading";
      // In a sheet, a table's first title names it and no other table.
      const inSheet = block.place?.cell !== undefined;
      if (heading && !(inSheet && (block.level ?? 1) > 1)) this.section = inSheet ? clip(oneLine(own), 200) : own;
      if (inSheet && block.opens && blocks[index - 1]?.kind !== "heading") this.section = "";
      let at = block.start;
      for (const line of own.split("\n")) {
        for (const { length } of piecesOf(line, block)) {
          units.push({ start: at, end: at + length, heading, section: this.section, header });
          at += length;
        }
        at++;
      }
    }
    return units;
  }
}

/** What is indexed and reranked for a passage: its text, after the titles that say what it is about. */
export function withContext({ title, section, text }: { title: string; section: string; text: string }): string {
  const context = [title, title.includes(section) ? "" : section].filter(
    (part) => part && !oneLine(text.slice(0, 250)).includes(part),
  );
  return [...context, text].join("\n");
}
