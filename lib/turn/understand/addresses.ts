import { linkifyit } from "linkify-it";
import type { Nodes } from "mdast";
import { blocksOf, rangeOf } from "@/lib/language/markdown";
import type { Span } from "@/lib/turn/evidence/sources";

/** The web addresses that are written in a message, by syntax alone. */

export interface WrittenAddress {
  /** As it would be fetched. */
  address: string;
  span: Span;
}

/** A message with more than this is a log or a list, and none of them is asked about. */
const MOST = 30;
const LONGEST = 4_000;
const links = linkifyit({ fuzzyLink: false, fuzzyEmail: false, urlAuth: true });
/** What stands before an address that is a value in code: `href=`, `fetch("` or `"url": "`. */
const AS_VALUE = /(=|=\s*["'`]|\w\(["'`]|["']:\s*["'])$/;

/** Code, quotations and HTML. People also put a lone address between backticks, only to set it apart. */
function* quotedIn(node: Nodes, offset: number): Generator<Span> {
  const isCode = node.type === "code" || (node.type === "inlineCode" && !/^https?:\S+$/i.test(node.value));
  const [start, end] = rangeOf(node);
  if (isCode || node.type === "blockquote" || node.type === "html") yield [offset + start, offset + end];
  else if ("children" in node) for (const child of node.children) yield* quotedIn(child, offset);
}

function allIn(message: string): WrittenAddress[] {
  const found: WrittenAddress[] = [];
  for (const { index } of message.matchAll(/https?:\/\//gi)) {
    if (index < (found.at(-1)?.span[1] ?? 0)) continue;
    const [ahead = ""] = message.slice(index, index + LONGEST).split(/[`\s]|\*\*|,(?=https?:)/, 1);
    const raw = ahead.length < LONGEST ? (links.matchAtStart(ahead)?.raw ?? "") : "";
    const url = URL.parse(raw);
    if (!url) continue;
    url.hash = "";
    if (found.push({ address: url.href, span: [index, index + raw.length] }) > MOST) return [];
  }
  return found;
}

/** Those in the person's running text. */
export function addressesIn(message: string): WrittenAddress[] {
  const all = allIn(message);
  if (!all.length) return [];
  // Spaces that were copied along with the first line do not make it code.
  const indent = message.length - message.trimStart().length;
  const quoted = [...blocksOf(message.slice(indent))].flatMap(({ offset, text, tree }): Span[] =>
    // A long block of code is not parsed, and so has no nodes.
    tree.children.length ? [...quotedIn(tree, indent + offset)] : [[indent + offset, indent + offset + text.length]],
  );
  return all.filter(
    ({ span: [at] }) =>
      !quoted.some(([start, end]) => at >= start && at < end) && !AS_VALUE.test(message.slice(Math.max(0, at - 8), at)),
  );
}
