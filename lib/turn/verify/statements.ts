import type { Nodes, Table } from "mdast";
import { FORMULA_MASK } from "@/lib/language/formulas";
import { type Block, rangeOf } from "@/lib/language/markdown";
import { sentenceSpans } from "@/lib/language/sentences";
import { oneLine, unwrapped } from "@/lib/text";
import type { Citation } from "@/lib/turn/evidence/citations";

/** A sentence of a Markdown text, or a cell of one of its tables. */
export interface Statement {
  /** With the citations that follow it. */
  start: number;
  end: number;
  /** Without markup or citations. A cell has its row's and its column's headers. */
  text: string;
  /** What it leans on: the line that leads into its list, its heading, or the sentence before it. */
  context: string;
  citations: Citation[];
  /** Of a cell: the numbers that its row cites in cells of their own. */
  rowCites?: number[];
}

interface Reading {
  markdown: string;
  block: Block;
  /** By where they start, and all the places that they cover. */
  citations: Map<number, Citation>;
  cited: Set<number>;
}

const CLOSING = /^[*_~`]+/;

/** A node's words, and the place of each character in the whole text. No sentence ends inside a link or code. */
function wordsOf(
  node: Nodes,
  { markdown, block, cited }: Reading,
): { text: string; breakable: string; places: number[] } {
  const words = { text: "", breakable: "", places: [] as number[] };
  const add = (character: string, place: number, isWhole: boolean): void => {
    words.text += character;
    words.breakable += isWhole && /[.!?。！？\n]/.test(character) ? "-" : character;
    words.places.push(place);
  };
  const visit = (part: Nodes, link?: Nodes): void => {
    if ("children" in part) for (const child of part.children) visit(child, part.type === "link" ? part : link);
    const [start = 0, end = 0] = rangeOf(part).map((offset) => offset + block.offset);
    if (part.type === "break" || (part.type === "html" && /^<br/i.test(part.value))) add("\n", start, false);
    if (part.type !== "text" && part.type !== "inlineCode") return;
    for (let at = start; at < end; at++) {
      const character = markdown[at] ?? "";
      const isMarkup = /[`\\]/.test(character) || (character === ">" && /\n[\s>]*$/.test(markdown.slice(start, at)));
      if (isMarkup || cited.has(at) || (character === " " && cited.has(at + 1))) continue;
      const isFormula = block.text[at - block.offset] === FORMULA_MASK;
      const last = link ? rangeOf(link)[1] + block.offset - 1 : at;
      add(
        isFormula ? FORMULA_MASK : character,
        at === end - 1 ? last : at,
        Boolean(link) || part.type === "inlineCode",
      );
    }
  };
  visit(node);
  return words;
}

const plain = (text: string): string => oneLine(text.replaceAll(FORMULA_MASK, " "));
const saysSomething = (text: string): boolean => /[\p{L}\d]/u.test(text);

const citationsWithin = (start: number, end: number, { citations }: Reading): Citation[] =>
  Array.from({ length: end - start }, (_, at) => citations.get(start + at) ?? []).flat();

function sentencesIn(node: Nodes, context: string, reading: Reading): Statement[] {
  const { markdown, block, citations } = reading;
  const { text, breakable, places } = wordsOf(node, reading);
  const limit = rangeOf(node)[1] + block.offset;
  const statements: Statement[] = [];
  for (const [at, to] of sentenceSpans(unwrapped(breakable))) {
    const sentence = text.slice(at, to);
    const [first, last] = [places[at + sentence.search(/\S/)], places[at + sentence.trimEnd().length - 1]];
    if (first === undefined || last === undefined || !saysSomething(sentence)) continue;
    const pastMarkup = (end: number): number => end + (CLOSING.exec(markdown.slice(end, limit))?.[0].length ?? 0);
    let end = pastMarkup(last + 1);
    for (;;) {
      const citation = citations.get(end + (/^[ ,]*/.exec(markdown.slice(end, end + 4))?.[0].length ?? 0));
      if (!citation || citation.end > limit) break;
      end = pastMarkup(citation.end);
    }
    const earliest = statements.at(-1)?.end ?? rangeOf(node)[0] + block.offset;
    const start = first - (/[*_~`[\\]*$/.exec(markdown.slice(Math.max(earliest, first - 8), first))?.[0].length ?? 0);
    statements.push({
      start,
      end,
      text: plain(sentence),
      context: statements.at(-1)?.text ?? context,
      citations: citationsWithin(start, end, reading),
    });
  }
  return statements;
}

function cellsIn({ children: [head, ...rows] }: Table, context: string, reading: Reading): Statement[] {
  const textOf = (cell: Nodes | undefined): string => (cell ? plain(wordsOf(cell, reading).text) : "");
  return rows.flatMap((row) => {
    const [start = 0, end = 0] = rangeOf(row).map((offset) => offset + reading.block.offset);
    const label = row.children.length > 1 ? textOf(row.children[0]) : "";
    const statements = row.children.flatMap((cell, column) => {
      const header = textOf(head?.children[column]);
      const name = label && header ? `${label} (${header})` : label || header;
      return label && !column
        ? []
        : sentencesIn(cell, context, reading).map((each) => ({ ...each, text: `${name}: ${each.text}` }));
    });
    const rowCites = citationsWithin(start, end, reading)
      .filter((each) => !statements.some(({ citations }) => citations.includes(each)))
      .flatMap(({ numbers }) => numbers);
    return statements.map((each) => ({ ...each, rowCites }));
  });
}

/** A heading, or a line that is only bold, names what follows and states nothing. */
const isTitle = (node: Nodes): boolean =>
  node.type === "heading" ||
  (node.type === "paragraph" && node.children.length === 1 && node.children[0]?.type === "strong");

/** What a text states, in order. Code, formulas, headings and the lines that lead into lists are left out. */
export async function statementsIn(
  markdown: string,
  blocks: Block[],
  citations: Citation[],
  pause: () => Promise<void>,
): Promise<Statement[]> {
  const statements: Statement[] = [];
  let lead = "";
  const visit = (node: Nodes, reading: Reading, isLast: boolean): void => {
    if (node.type === "table") statements.push(...cellsIn(node, lead, reading));
    else if (node.type === "paragraph" || node.type === "heading") {
      const sentences = sentencesIn(node, lead, reading);
      const last = sentences.at(-1);
      // A bold line may also be the answer itself.
      const isAnswer = node.type === "paragraph" && (isLast || /\.$|\d/.test(last?.text ?? ""));
      const leads = /[:：]$/.test(last?.text ?? "") || (isTitle(node) && !isAnswer);
      if (leads) lead = last?.text ?? lead;
      statements.push(...sentences.filter((each) => !(leads && each === last) && !/[:：]$/.test(each.text)));
    } else if ("children" in node)
      for (const child of node.children) visit(child, reading, isLast && child === node.children.at(-1));
  };
  const byStart = new Map(citations.map((citation) => [citation.start, citation]));
  const cited = new Set(
    citations.flatMap(({ start, end }) => Array.from({ length: end - start }, (_, at) => start + at)),
  );
  for (const block of blocks) {
    visit(block.tree, { markdown, block, citations: byStart, cited }, block === blocks.at(-1));
    await pause();
  }
  return statements;
}
