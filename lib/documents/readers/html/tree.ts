import { type ChildNode, Element, isTag, isText, type ParentNode, Text } from "domhandler";
import { DomUtils, parseDocument } from "htmlparser2";
import { parse } from "parse5";
import { adapter } from "parse5-htmlparser2-tree-adapter";
import { withinLimits } from "./size";

/** Old pages leave thousands of tags open. What lies deeper than this is laid flat, so that a tree can be walked by recursion. */
const DEEPEST = 200;

export const BLOCK_TAGS = new Set(
  `address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4
  h5 h6 header hgroup hr html legend li main menu nav noscript ol p pre section summary table tbody td tfoot th thead tr ul`.split(
    /\s+/,
  ),
);

/** Each descendant that holds no block becomes a child, in order. */
function layFlat(parent: Element): void {
  const flat: ChildNode[] = [];
  const waiting = parent.children.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    if (!isTag(node) || node.children.every(isText)) flat.push(node);
    else if (!("hidden" in node.attribs) && node.name !== "del") {
      if (BLOCK_TAGS.has(node.name)) flat.push(new Text(" "));
      for (const child of node.children.toReversed()) waiting.push(child);
    }
  }
  for (const node of flat) node.parent = parent;
  parent.children = flat;
}

function limitDepth(parent: ParentNode, depth: number): ParentNode {
  for (const child of parent.children)
    if (isTag(child)) depth < DEEPEST ? limitDepth(child, depth + 1) : layFlat(child);
  return parent;
}

/** The adapter's own elements have three tables of attributes each, which doubles a page's memory. */
const treeAdapter: typeof adapter = {
  ...adapter,
  createElement(name, namespace, attributes) {
    const element = new Element(name, Object.fromEntries(attributes.map(({ name, value }) => [name, value])), []);
    element.namespace = namespace;
    return element;
  },
  adoptAttributes(element, attributes) {
    for (const { name, value } of attributes) element.attribs[name] ??= value;
  },
};

/** As a browser with scripts turned off would parse it. In XHTML any tag may close itself, as in `<title/>`, which a browser's parser does not allow. */
export function parseHtml(source: string, isXhtml = false): ParentNode {
  const html = withinLimits(source);
  const root = isXhtml
    ? parseDocument(html.replace(/\r\n?/g, "\n"), { recognizeSelfClosing: true, recognizeCDATA: true })
    : parse(html, { treeAdapter, scriptingEnabled: false });
  return limitDepth(root, 0);
}

export const findAll = (root: ParentNode, test: (element: Element) => boolean): Element[] =>
  DomUtils.findAll(test, root.children);

export const findOne = (root: ParentNode, test: (element: Element) => boolean): Element | undefined =>
  DomUtils.findOne(test, root.children) ?? undefined;

export const childrenNamed = (parent: ParentNode, ...names: string[]): Element[] =>
  parent.children.filter((child): child is Element => isTag(child) && names.includes(child.name));

export const textOf = (node: ChildNode | undefined): string => (node ? DomUtils.textContent(node) : "");

/** What an element says that it is: its classes, its role and its type in an e-book. */
export const rolesOf = ({ attribs }: Element): string =>
  `${attribs.class ?? ""} ${attribs.role ?? ""} ${attribs["epub:type"] ?? ""}`;

export const isHeading = ({ name }: Element): boolean => /^h[1-6]$/.test(name);
