import { posix } from "node:path";
import { unescape as decodePath } from "node:querystring";
import type { Element, ParentNode } from "domhandler";
import { parseDocument } from "htmlparser2";
import type { Block } from "@/lib/documents/blocks";
import { oneLine } from "@/lib/text";
import { decodeMarkup } from "./html/encoding";
import { blocksOfTree } from "./html/html-blocks";
import { findAll, parseHtml, textOf } from "./html/tree";
import { removeUnseen } from "./html/unseen";
import { openPackage, type Package } from "./package";
import { fileOf, type Part, type Reader, refusal } from "./reader";
import { inParts } from "./running-text";

const PROTECTED = "This e-book is protected by DRM, so only its seller’s app can read it. Upload a copy without DRM.";

/** Whatever their namespace's prefix. */
const named = (root: ParentNode, name: string): Element[] =>
  findAll(root, (element) => element.name === name || element.name.endsWith(`:${name}`));

const xmlOf = async (zip: Package, path: string): Promise<ParentNode> =>
  parseDocument(decodeMarkup(await zip.bytes(path)), { xmlMode: true });

/** The entry that a link in the entry `from` leads to. */
const pathOf = (href: string | undefined, from: string): string =>
  posix.join(posix.dirname(from), decodePath(href?.split("#")[0] ?? ""));

/** Many books without DRM encrypt their fonts, so what counts is whether a chapter is listed. */
async function encryptedIn(zip: Package): Promise<string[]> {
  if (!zip.has("META-INF/encryption.xml")) return [];
  return named(await xmlOf(zip, "META-INF/encryption.xml"), "CipherReference").map(({ attribs }) =>
    pathOf(attribs.URI, ""),
  );
}

/** Each chapter's title in the table of contents, by its entry. */
async function titlesIn(zip: Package, items: Element[], packagePath: string): Promise<Map<string, string>> {
  const contents =
    items.find(({ attribs }) => attribs.properties?.split(" ").includes("nav")) ??
    items.find(({ attribs }) => attribs["media-type"] === "application/x-dtbncx+xml");
  const path = pathOf(contents?.attribs.href, packagePath);
  if (!contents || !zip.has(path)) return new Map();
  const root = await xmlOf(zip, path);
  const list = named(root, "nav").find(({ attribs }) => attribs["epub:type"]?.includes("toc")) ?? root;
  const entries = [
    ...named(list, "a").map((link) => [link.attribs.href, textOf(link)]),
    ...named(list, "navPoint").map((point) => [
      named(point, "content")[0]?.attribs.src,
      textOf(named(point, "text")[0]),
    ]),
  ];
  return new Map(entries.reverse().map(([href, title = ""]) => [pathOf(href, path), oneLine(title)]));
}

/** The chapters in reading order, after the book's title and authors. */
export const readEpub: Reader = async (bytes) => {
  const zip = await openPackage(bytes);
  const packagePath = named(await xmlOf(zip, "META-INF/container.xml"), "rootfile")[0]?.attribs["full-path"] ?? "";
  const book = await xmlOf(zip, packagePath);
  const items = named(book, "item");
  const itemsById = new Map(items.map(({ attribs }) => [attribs.id, attribs]));
  const spine = named(book, "itemref")
    .map(({ attribs }) => itemsById.get(attribs.idref))
    .filter((item) => item !== undefined);
  const paths = new Set(
    spine
      .filter((item) => !/^image\/(?!svg)/.test(item["media-type"] ?? ""))
      .map(({ href }) => pathOf(href, packagePath)),
  );
  if ((await encryptedIn(zip)).some((path) => paths.has(path))) throw refusal(PROTECTED);
  const titles = await titlesIn(zip, items, packagePath);

  const parts: Part[] = [];
  for (const path of paths) {
    if (!zip.has(path))
      throw refusal(`This e-book is damaged: its chapter “${posix.basename(path)}” is missing. Download it again.`);
    const root = parseHtml(decodeMarkup(await zip.bytes(path)), true);
    removeUnseen(root);
    const blocks = blocksOfTree(root);
    const title = titles.get(path);
    // Without a heading of its own, a chapter would be cited under the last heading of the one before it.
    if (title && blocks.length && !blocks.slice(0, 3).some(({ kind }) => kind === "heading"))
      blocks.splice(0, Number(blocks[0]?.text === title), { kind: "heading", level: 1, text: title });
    for (const [at, part] of inParts(blocks, title ?? parts.at(-1)?.label).entries())
      parts.push(title && !at ? { ...part, label: title } : part);
  }
  const facts = Object.entries({ Title: "title", Author: "creator" }).flatMap(([label, name]): Block[] => {
    const value = named(book, name)
      .map((element) => oneLine(textOf(element)))
      .filter(Boolean)
      .join(", ");
    return value ? [{ kind: "field", text: `${label}: ${value}` }] : [];
  });
  parts[0]?.blocks.unshift(...facts);
  return fileOf(parts);
};
