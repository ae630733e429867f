import type { Block } from "@/lib/documents/blocks";
import { fileOf, type Reader, refusal } from "@/lib/documents/readers/reader";
import { inParts } from "@/lib/documents/readers/running-text";
import { oneLine } from "@/lib/text";
import { decodeMarkup } from "./encoding";
import { blocksOfTree } from "./html-blocks";
import { withLinkNotes } from "./link-notes";
import { surroundingsOf } from "./main-text";
import { findOne, parseHtml, textOf } from "./tree";
import { removeUnseen } from "./unseen";

const NEEDS_SCRIPTS =
  "This web page has no text until its scripts have run, and Footnote runs none. Print it to a PDF in your browser, and upload that.";

/** A web page's main text. Its first part is named after the page's title. */
export const readHtml: Reader = async (bytes, { name, address }) => {
  const html = decodeMarkup(bytes);
  const root = parseHtml(html, /\.xhtml$/i.test(name) || /<(title|script)\b[^<>]*\/>/.test(html.slice(0, 4_000)));
  const title = oneLine(
    textOf(findOne(root, (element) => element.name === "title" && !element.namespace?.endsWith("svg"))),
  );
  const href = findOne(root, (element) => element.name === "base" && "href" in element.attribs)?.attribs.href;
  // A saved page may still say where it is from.
  const origin =
    address ??
    findOne(root, ({ attribs }) => attribs.rel === "canonical" && URL.canParse(attribs.href ?? ""))?.attribs.href;
  const base = href && URL.canParse(href, origin) ? new URL(href, origin).href : origin;
  const hasScripts = Boolean(findOne(root, (element) => element.name === "script"));
  removeUnseen(root);
  const blocks = blocksOfTree(root, base, surroundingsOf(root));
  // A page that is nothing but a menu is read whole.
  const shown = blocks.length ? blocks : blocksOfTree(root, base);
  if (!shown.length && hasScripts) throw refusal(NEEDS_SCRIPTS);

  const hasOwnTitle = shown.some(({ kind, level, text }) => kind === "heading" && (level === 1 || text === title));
  const heading: Block[] = title && shown.length && !hasOwnTitle ? [{ kind: "heading", level: 1, text: title }] : [];
  const parts = inParts(withLinkNotes([...heading, ...shown], base), title || undefined);
  if (title && parts[0]) parts[0].label = title;
  return fileOf(parts);
};
