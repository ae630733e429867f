import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { cjkFriendlyExtension } from "micromark-extension-cjk-friendly";
import { gfmTable } from "micromark-extension-gfm-table";
import { codeFinder, withFormulasMasked } from "./formulas";

/** A stretch of Markdown that can be parsed without the rest. Its formulas are masked, and its tree's offsets count from its own start. */
export interface Block {
  offset: number;
  text: string;
  tree: Root;
}

const SYNTAX = { extensions: [gfmTable(), cjkFriendlyExtension()], mdastExtensions: [gfmTableFromMarkdown()] };

/** The parser's time grows with the square of a text's marks, so it is given only so much at once. */
const MOST = { characters: 12_000, marks: 600 };
const MARK = /[*_[\]<>`~]|(?<=^| )[-+](?= )|\d[.)] /gm;

export const isCostly = (markdown: string): boolean =>
  markdown.length > MOST.characters ||
  (markdown.length > MOST.marks && (markdown.match(MARK)?.length ?? 0) > MOST.marks);

/** Cuts a text where a blank line is followed by an unindented one. `isFenced`: the piece is one long block of code. */
export function* piecesOf(markdown: string): Generator<{ text: string; isFenced: boolean }> {
  const isCode = codeFinder();
  let [text, afterBlank, isFenced] = ["", false, false];
  for (const line of markdown.split(/(?<=\n)/)) {
    const inCode = isCode(line);
    if (!text || (afterBlank && /^\S/.test(line))) {
      if (text) yield { text, isFenced: isFenced && isCostly(text) };
      [text, isFenced] = ["", inCode && /^[`~]/.test(line)];
    }
    text += line;
    isFenced &&= inCode || !line.trim();
    afterBlank = !inCode && !line.trim();
  }
  yield { text, isFenced: isFenced && isCostly(text) };
}

/** So many marks in one piece, or so deep a nesting, that no person wrote it, and parsing it whole would take seconds. */
export function isTooTangled(markdown: string): boolean {
  if (!isCostly(markdown)) return false;
  return piecesOf(markdown).some(
    ({ text, isFenced }) =>
      !isFenced && ((text.match(MARK)?.length ?? 0) > 10 * MOST.marks || /^(?:[ \t]*[>*+-]){200}/m.test(text)),
  );
}

/** At the end of a line where there is one, or else of a sentence or a word. */
function* halves(text: string): Generator<string> {
  if (!isCostly(text)) return yield text;
  const middle = text.length >> 1;
  const breaks = ["\n", ". ", " "].map((mark) => text.lastIndexOf(mark, middle) + mark.length);
  const cut = breaks.find((at) => at > middle / 2) ?? middle;
  yield* halves(text.slice(0, cut));
  yield* halves(text.slice(cut));
}

/** `earlier` is what this gave before the text grew. Its blocks that have not changed are not parsed again. */
export function* blocksOf(markdown: string, earlier: Block[] = []): Generator<Block> {
  let [offset, at] = [0, 0];
  for (const piece of piecesOf(withFormulasMasked(markdown))) {
    for (const text of piece.isFenced ? [piece.text] : halves(piece.text)) {
      const known = earlier[at++];
      // The parser would drop a byte order mark, and count its offsets from after it.
      const parse = (): Root => fromMarkdown(piece.isFenced ? "" : text.replace(/^\ufeff/, " "), SYNTAX);
      yield { offset, text, tree: known?.text === text ? known.tree : parse() };
      offset += text.length;
    }
  }
}

export const parseBlocks = (markdown: string, earlier?: Block[]): Block[] => [...blocksOf(markdown, earlier)];

/** The same, with a `pause` after each block. */
export async function parseBlocksPausing(
  markdown: string,
  pause: () => Promise<void>,
  earlier?: Block[],
): Promise<Block[]> {
  const blocks: Block[] = [];
  for (const block of blocksOf(markdown, earlier)) {
    blocks.push(block);
    await pause();
  }
  return blocks;
}

export const rangeOf = ({ position }: Nodes): [start: number, end: number] => [
  position?.start.offset ?? 0,
  position?.end.offset ?? 0,
];

/** The running text under a node: not code, a link, a picture or HTML. */
export function* proseIn(node: Nodes): Generator<Nodes> {
  if (node.type === "text") yield node;
  else if ("children" in node && node.type !== "link") for (const child of node.children) yield* proseIn(child);
}
