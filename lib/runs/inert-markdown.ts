import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { isCostly, piecesOf, rangeOf } from "@/lib/language/markdown";
import { applyEdits, type Edit } from "@/lib/turn/evidence/citations";

/** Text as it goes into a Markdown file, where it must not load anything, run anything, or reach beyond its own message. */

/** A person's text, line for line as it was typed. */
export function asText(text: string): string {
  return text
    .replace(/[\\`*_[\]<>|~$]|&(?=#?\w+;)|(?<=^[ \t]{0,200})[#+=-]/gm, "\\$&")
    .replace(/^([ \t]{0,200}\d{1,9})([.)])/gm, "$1\\$2")
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "    ").replaceAll(" ", "\u00a0"))
    .replace(/\r\n?/g, "\n")
    .replace(/(?<=[^\n])\n(?=[^\n])/g, "  \n");
}

/** Ends between a mark and what follows it, where a cut parts no entity, line break or list marker. */
const STRETCH = /.{1,2000}.*?(?:(?<=[^\s\w&#])(?=\S)|$)/gs;

export function* textPieces(text: string): Generator<string> {
  for (const [stretch] of text.matchAll(STRETCH)) yield asText(stretch);
}

/** Without one of these, a piece has nothing to disarm, and is not parsed. */
const MAY_BE_ACTIVE = /<|!\[|\]\((?!https?:\/\/)|\]:|```|~~~|(?:^|[\s>])#{1,2}(?:\s|$)|^[ \t>]*(?:=+|-+)[ \t]*$/m;
const escaped = (markdown: string): string => markdown.replace(/[\\<[\]`]/g, "\\$&");

/** A definition would turn another message's citations into links, and a large heading would pass for a speaker's. */
function* editsIn(node: Nodes, markdown: string): Generator<Edit> {
  const [start, end] = rangeOf(node);
  const runsCode = node.type === "link" && !/^(https?:\/\/|mailto:)/i.test(node.url);
  if (runsCode || ["html", "image", "imageReference", "definition"].includes(node.type))
    return yield { start, end, text: escaped(markdown.slice(start, end)) };
  if (node.type === "heading" && node.depth < 3) {
    const underline = markdown.slice(start, end).search(/[=-]+[ \t]*$/);
    const at = markdown[start] === "#" ? start : start + underline;
    yield { start: at, end: at, text: at === start ? "#".repeat(3 - node.depth) : "\\" };
  }
  if ("children" in node) for (const child of node.children) yield* editsIn(child, markdown);
}

/** What is escaped can lay bare more, as HTML does the Markdown inside it. */
const MOST_PASSES = 3;

function disarmed(markdown: string, passesLeft = MOST_PASSES): string {
  if (!MAY_BE_ACTIVE.test(markdown)) return markdown;
  if (!passesLeft || isCostly(markdown)) return asText(markdown);
  const tree = fromMarkdown(`${markdown}\n\nend`);
  const last = tree.children.at(-1);
  // A piece that is cut off inside a code block would swallow the rest of the file.
  const fence = last?.type === "code" && /^ *(`{3,}|~{3,})/.exec(markdown.slice(rangeOf(last)[0]))?.[1];
  if (fence) return disarmed(`${markdown.trimEnd()}\n${fence}\n\n`, passesLeft - 1);
  const edits = [...editsIn(tree, markdown)].map((edit) => ({ ...edit, end: Math.min(edit.end, markdown.length) }));
  return edits.length ? disarmed(applyEdits(markdown, edits), passesLeft - 1) : markdown;
}

/** Code of any length, in a fence that nothing in it can close. */
function fenced(code: string): string {
  const [, language = "", body = ""] = /^[`~]+[ \t]*([\w+#-]*)[^\n]*\n?(.*)$/s.exec(code) ?? [];
  const lines = body.trimEnd().split("\n");
  if (/^ {0,3}(?:`{3,}|~{3,})$/.test(lines.at(-1) ?? "")) lines.pop();
  const longest = (lines.join("\n").match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${lines.join("\n")}\n${fence}\n\n`;
}

/** An answer, piece by piece, with its formatting. A viewer would load its pictures and run its HTML, which the page does not. */
export function* inertPieces(markdown: string): Generator<string> {
  for (const { text, isFenced } of piecesOf(markdown)) {
    if (isFenced) yield fenced(text);
    else if (MAY_BE_ACTIVE.test(text) && isCostly(text)) yield* textPieces(text);
    else yield disarmed(text);
  }
}
