import { codePoint } from "dingbat-to-unicode";
import type { Block, Mark } from "@/lib/documents/blocks";

/** What the look of some text adds to its meaning. */
export interface Look {
  bold?: boolean;
  italic?: boolean;
  struck?: boolean;
  raised?: boolean;
  hidden?: boolean;
  /** The address that it leads to. */
  link?: string;
}

export interface Span extends Look {
  text: string;
}

export type Words = Pick<Block, "text" | "marks">;

const RAISED = { from: "0123456789+-−=()", to: "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾" };

/** So that 10⁶ does not read as 106. Raised words, as in "1st", stay as they are. */
const raise = (text: string): string =>
  /\p{L}/u.test(text) ? text : Array.from(text, (each) => RAISED.to[RAISED.from.indexOf(each)] ?? each).join("");

/** Fonts such as Symbol and Wingdings draw their own signs for the codes of letters: "m" is μ. Other fonts' text is returned as it is. */
export function inFont(font: string | undefined, text: string): string {
  if (!font || !codePoint(font, 0x41)) return text;
  return text.replace(/[!-\xff\uf020-\uf0ff]/g, (each) => codePoint(font, each.charCodeAt(0) & 0xff)?.string ?? each);
}

/** Neighbours that have the same value of one trait. */
function stretchesOf(spans: Span[], trait: "struck" | "link"): [Span, ...Span[]][] {
  const stretches: [Span, ...Span[]][] = [];
  for (const span of spans) {
    const last = stretches.at(-1);
    if (last && (last[0][trait] || false) === (span[trait] || false)) last.push(span);
    else stretches.push([span]);
  }
  return stretches;
}

const bare = (address: string): string => address.trim().replace(/^(https?:\/\/|mailto:)|\/$/gi, "");

/** A model is given text without its marks, so a link's address and a line through words are written out. */
export function wordsOf(spans: Span[]): Words {
  let text = "";
  const marks: Mark[] = [];
  const latest: Partial<Record<Mark[2], Mark>> = {};
  const write = (span: Span): void => {
    const start = text.length;
    text += (span.raised ? raise(span.text) : span.text).replace(/[\u00ad\u200b\ufeff]/g, "");
    for (const style of ["bold", "italic", "link"] as const) {
      if (!span[style]) continue;
      const last = latest[style];
      if (last?.[1] === start && (style !== "link" || last[3] === span.link)) last[1] = text.length;
      else {
        latest[style] = style === "link" ? [start, text.length, style, span.link] : [start, text.length, style];
        marks.push(latest[style]);
      }
    }
  };
  /** Writes something after the words so far, and before the spaces that follow them. */
  const append = (suffix: string): void => {
    const { length } = text.trimEnd();
    for (const mark of Object.values(latest)) mark[1] = Math.min(mark[1], length);
    text = text.slice(0, length) + suffix + text.slice(length);
  };
  const shown = (stretch: Span[]): string => stretch.reduce((all, span) => all + span.text, "").trim();

  for (const outer of stretchesOf(spans, "struck")) {
    const isStruck = outer[0].struck && shown(outer);
    if (isStruck) {
      const lead = outer[0].text.length - outer[0].text.trimStart().length;
      text += `${outer[0].text.slice(0, lead)}[struck out: `;
      outer[0] = { ...outer[0], text: outer[0].text.slice(lead) };
    }
    for (const inner of stretchesOf(outer, "link")) {
      inner.forEach(write);
      const { link } = inner[0];
      if (link && shown(inner) && bare(shown(inner)) !== bare(link)) append(` (${link.replace(/^mailto:/i, "")})`);
    }
    if (isStruck) append("]");
  }
  return trimmed(text, marks);
}

function trimmed(whole: string, marks: Mark[]): Words {
  const text = whole.trim();
  const lead = whole.length - whole.trimStart().length;
  const kept = marks
    .map(([start, end, ...rest]): Mark => [Math.max(0, start - lead), Math.min(text.length, end - lead), ...rest])
    .filter(([start, end]) => start < end);
  return kept.length ? { text, marks: kept } : { text };
}

/** Several texts as one, each keeping its marks. */
export function joined(pieces: Words[], separator: string | ((before: string, after: string) => string)): Words {
  let text = "";
  const marks: Mark[] = [];
  for (const [at, piece] of pieces.entries()) {
    if (at) text += typeof separator === "string" ? separator : separator(pieces[at - 1]?.text ?? "", piece.text);
    for (const [start, end, ...rest] of piece.marks ?? [])
      marks.push([start + text.length, end + text.length, ...rest]);
    text += piece.text;
  }
  return marks.length ? { text, marks } : { text };
}

/** Blocks on one line without tabs, as a cell or a note holds them. A table's rows and cells stay apart, and so do numbers. */
export function inOneLine(blocks: Block[]): Words {
  const lines = blocks
    .filter(({ text }) => text)
    .map(({ text, marks, kind }, at, all): Words => {
      if (kind !== "row") return { text: text.replace(/(?<=\d)\n(?=\d)/g, ";").replace(/[\t\n]/g, " "), marks };
      return { text: text.replaceAll("\t", " | ") + (at < all.length - 1 ? ";" : "") };
    });
  return joined(lines, (before, after) => (/\d/.test(before.slice(-1)) && /^\d/.test(after) ? "; " : " "));
}
