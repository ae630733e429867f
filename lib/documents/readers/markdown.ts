import MarkdownIt from "markdown-it";
// @ts-expect-error It has no types for this version of markdown-it.
import footnotes from "markdown-it-footnote";
import type { Block } from "@/lib/documents/blocks";
import { decodeText } from "./decode";
import { blocksOfHtml } from "./html/html-blocks";
import { withLinkNotes } from "./html/link-notes";
import { withinLimits } from "./html/size";
import { BLOCK_TAGS } from "./html/tree";
import { fileOf, type Reader } from "./reader";
import { inParts } from "./running-text";
import { expandTabs, withPlainLines } from "./text/lines";

const FRONT_MATTER = /^(---|\+\+\+) *\n([\w"'-]+ *[:=][\s\S]*?)\n(?:\1|\.\.\.) *(?:\n|$)/;
const INLINE_TAGS =
  "a abbr b br cite code del em font i img input ins kbd mark picture q s samp small source span strike strong sub sup tt u var video";
const KNOWN_TAGS = new Set([...BLOCK_TAGS, ...INLINE_TAGS.split(" ")]);

const markdown = new MarkdownIt({ html: true, linkify: true }).use(footnotes);
// `List<String>` and `<your name>` are words, though a browser would hide them as tags.
markdown.renderer.rules.html_inline = (tokens, at) => {
  const html = tokens[at]?.content ?? "";
  const name = /^<\/?([\w-]+)/.exec(html)?.[1]?.toLowerCase();
  // One of these that is left open would take the rest of the file with it.
  const isLeftOpen =
    /^<(s|del|strike|video|dialog|noscript|nav|table|sup|sub)[\s>]/i.test(html) &&
    !tokens.some(({ content }) => content.toLowerCase() === `</${name}>`);
  return !name || (KNOWN_TAGS.has(name) && !isLeftOpen) ? html : markdown.utils.escapeHtml(html);
};
markdown.renderer.rules.footnote_caption = (tokens, at) => `[${Number(tokens[at]?.meta?.id) + 1}]`;

/** One field for each key, with the lines that belong to it. */
const fieldsOf = (frontMatter: string): Block[] =>
  expandTabs(frontMatter)
    .split(/\n(?=[^\s-])/)
    .map((text): Block => ({ kind: "field", text: text.trim() }))
    .filter(({ text }) => text);

/** A footnote to which nothing refers would be dropped, so its definition is read as the text that it is. */
function keepUnusedFootnotes(text: string): string {
  const used = new Set(Array.from(text.matchAll(/(?<!^)\[\^([^\]\s]{1,100})\]/gm), ([, name]) => name));
  return text.replace(/^\[\^([^\]\s]{1,100})\]:/gm, (whole, name: string) =>
    used.has(name) ? whole : `\n[^${name}] `,
  );
}

export const readMarkdown: Reader = async (bytes, { address }) => {
  const text = withPlainLines(withinLimits(decodeText(bytes)));
  const [head = "", , frontMatter = ""] = FRONT_MATTER.exec(text) ?? [];
  const blocks = blocksOfHtml(markdown.render(keepUnusedFootnotes(text.slice(head.length))), address);
  return fileOf(inParts(withLinkNotes([...fieldsOf(frontMatter), ...blocks], address)));
};
