import type { Nodes } from "mdast";
import { type Block, parseBlocks, proseIn, rangeOf } from "@/lib/language/markdown";

/** Which of an answer's brackets are citations. The page, the check and the exports all ask here. */

export interface Citation {
  start: number;
  end: number;
  /** Of sources, counting from 1. */
  numbers: number[];
}

const LABEL = "(?:sources?:? ?#?)";
const ITEM = `${LABEL}?[1-9]\\d{0,2}(?: ?[-–] ?[1-9]\\d{0,2})?`;
const PAGES = "[,;:] ?(?:pp?\\.?|pages?) ?\\d{1,4}(?:[-–]\\d{1,4})?";
const LIST = `${ITEM}(?:${PAGES})?(?:(?: ?[,;，、&] ?|,? and )${ITEM}(?:${PAGES})?){0,11}`;
/** As models write them: [1], [1, 2], [1-3], [Source 1], [1, p. 3], [^1], 【1†L4-L9】, or the start of a source's element copied from the prompt. */
const FORMS = new RegExp(
  `\\[\\^?(?<square>${LIST})\\]|[【［](?<wide>${LIST})(?:[†:][^[\\]【】\\n]{0,40})?[】］]|[[<]source n="(?<tag>[1-9]\\d{0,2})"(?: \\w+="[^"\\n]{0,200}"){0,6} ?/?[\\]>]`,
  "gi",
);
const LONGEST_RANGE = 12;

/** Brackets that complete a verb or stand beside an operator are what the sentence is about. */
const BEFORE_VALUE = /(?:\b(?:is|are|was|were|be|equals|returns?|returned|gives|prints|becomes)|[=×∈]| \+) ?$/i;
const BEFORE_LIST = /\b(?:list|array|vector|range|interval|shape|set|in|of|to|as) $/i;
const AFTER_VALUE = /^ ?[=+×] ?[\d[(a-z]/i;
const ENDS_CLAUSE = /^(?: ?\[[^\]\n]{1,12}\])*[*_]* ?(?:[.,;:!?)|。，；：！？）،؛؟।]|\r?\n|$)/;
const NAME = /[\p{sc=Latin}_][\p{sc=Latin}\d_]*(?=(?:\[\w{1,20}\]){0,5}$)/u;

function numbersIn(list: string): number[] {
  return [...list.replace(new RegExp(PAGES, "gi"), "").matchAll(/(\d+)(?: ?[-–] ?(\d+))?/g)].flatMap(([, from, to]) => {
    const length = Number(to ?? from) - Number(from) + 1;
    return length < 1 || length > LONGEST_RANGE ? 0 : Array.from({ length }, (_, at) => Number(from) + at);
  });
}

/** Whether bare numbers in square brackets are an index, a list or a value. */
function isContent(before: string, after: string, isList: boolean): boolean {
  const lead = before.replace(/(?:\[\w{1,20}\]){1,5}$/, "");
  if (BEFORE_VALUE.test(lead) || AFTER_VALUE.test(after) || /^[({]/.test(after)) return true;
  if (isList && (BEFORE_LIST.test(lead) || !ENDS_CLAUSE.test(after))) return true;
  // Some models set a citation close to the last word of a clause. Anywhere else, or on a name from code, that is an index.
  const name = NAME.exec(before)?.[0];
  return name !== undefined && (!/^\p{L}\p{Ll}{2,}$|^\p{Lu}{2,}$/u.test(name) || !ENDS_CLAUSE.test(after));
}

/** HTML counts, since a copied element is parsed as that. */
function* citablePartsOf(node: Nodes): Generator<Nodes> {
  if (node.type === "html" && /^<source /i.test(node.value)) yield node;
  else if (node.type === "text" || node.type === "link") yield* proseIn(node);
  else if ("children" in node) for (const child of node.children) yield* citablePartsOf(child);
}

/** The citations in a text that was given so many sources. A bracket with any other number in it is text. */
export function citationsIn(markdown: string, sources: number, blocks?: Block[]): Citation[] {
  if (!sources || (!blocks && !/[[<【［]/.test(markdown))) return [];
  return (blocks ?? parseBlocks(markdown)).flatMap(({ offset, text, tree }) =>
    [...citablePartsOf(tree)].flatMap((node) => {
      const [from, to] = rangeOf(node);
      return [...text.slice(from, to).matchAll(FORMS)].flatMap(({ 0: whole, index, groups = {} }) => {
        const [start, end] = [from + index, from + index + whole.length];
        const [before, after] = [text.slice(Math.max(0, start - 120), start), text.slice(end, end + 80)];
        const numbers = numbersIn(groups.square ?? groups.wide ?? groups.tag ?? "");
        const isText =
          numbers.some((number) => number < 1 || number > sources) ||
          (new Set(numbers).size < numbers.length && !/[a-z]/i.test(whole)) ||
          before.endsWith("\\") ||
          (whole.startsWith("[^") && markdown.includes(`${whole}:`)) ||
          (/^\[[^^a-z]+$/i.test(whole) && isContent(before, after, numbers.length > 1));
        return isText ? [] : { start: offset + start, end: offset + end, numbers: [...new Set(numbers)] };
      });
    }),
  );
}

/** The same, with a `pause` after each block. */
export async function citationsInPausing(
  markdown: string,
  sources: number,
  blocks: Block[],
  pause: () => Promise<void>,
): Promise<Citation[]> {
  const found: Citation[][] = [];
  for (const block of blocks) {
    found.push(citationsIn(markdown, sources, [block]));
    await pause();
  }
  return found.flat();
}

/** A text with its sources, and its citations if they have been found already. */
export interface Cited<Source = unknown> {
  text: string;
  sources: Source[];
  citations?: Citation[];
}

/** The numbers that a text cites, in the order of their first use. */
export const citedIn = ({ text, sources, citations = citationsIn(text, sources.length) }: Cited): number[] => [
  ...new Set(citations.flatMap(({ numbers }) => numbers)),
];

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** The edits must not overlap. */
export function applyEdits(text: string, edits: Edit[]): string {
  let [from, edited] = [0, ""];
  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    edited += text.slice(from, edit.start) + edit.text;
    from = edit.end;
  }
  return edited + text.slice(from);
}

/** Gives where a place in a text lies after some edits, which must be in order. */
export function moverFor(edits: Edit[]): (place: number) => number {
  let shift = 0;
  const shifts = edits.map(({ start, end, text }) => {
    shift += text.length - (end - start);
    return shift;
  });
  return (place) => {
    let [low, high] = [0, edits.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = (edits[middle]?.end ?? 0) <= place ? [middle + 1, high] : [low, middle];
    }
    return place + (shifts[low - 1] ?? 0);
  };
}

/** Takes a citation out, with the space before it. */
export const removalOf = (text: string, { start, end }: Citation): Edit => ({
  start: text[start - 1] === " " ? start - 1 : start,
  end,
  text: "",
});

export function withoutCitations(text: string, sources: number): string {
  return applyEdits(
    text,
    citationsIn(text, sources).map((citation) => removalOf(text, citation)),
  );
}

/** How a citation is written in its place: as [1][2], unless that would be read there as something else. */
export function formOf(text: string, { start, end, numbers }: Citation): string {
  const [before, after] = [text.slice(Math.max(0, start - 120), start), text.slice(end, end + 80)];
  const form = numbers.map((number) => `[${number}]`).join("");
  const fits = (gap: string): boolean => !isContent(before + gap, after, false) && !/^(?::|\[(?!\d))/.test(after);
  const gap = start === end && !/[。！？]$/.test(before) ? " " : "";
  if (fits(gap)) return gap + form;
  return fits(" ") ? ` ${form}` : `${gap}【${numbers.join(", ")}】`;
}
