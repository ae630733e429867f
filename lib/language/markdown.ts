import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import { codeFinder, withFormulasMasked } from "./formulas";

/** A stretch of Markdown that can be parsed without the rest. Its formulas are masked, and its tree's offsets count from its own start. */
export interface Block {
  offset: number;
  text: string;
  tree: Root;
}

const SYNTAX = { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] };

/** `earlier` is what this gave before the text grew. Its blocks that have not changed are not parsed again. */
export function parseBlocks(markdown: string, earlier: Block[] = []): Block[] {
  const isCode = codeFinder();
  const texts = [""];
  let afterBlank = false;
  for (const line of withFormulasMasked(markdown).split(/(?<=\n)/)) {
    const inCode = isCode(line);
    if (afterBlank && /^\S/.test(line)) texts.push(line);
    else texts[texts.length - 1] += line;
    afterBlank = !inCode && !line.trim();
  }
  let end = 0;
  return texts.map((text, at) => {
    end += text.length;
    // The parser would drop a byte order mark, and count its offsets from after it.
    const parse = (): Root => fromMarkdown(text.replace(/^\ufeff/, " "), SYNTAX);
    return { offset: end - text.length, text, tree: earlier[at]?.text === text ? earlier[at].tree : parse() };
  });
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
