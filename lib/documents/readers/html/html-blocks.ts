import { type ChildNode, type Element, isTag, isText, type ParentNode } from "domhandler";
import type { Block } from "@/lib/documents/blocks";
import { codeBlocks } from "@/lib/documents/readers/text/code";
import { blocksOfText } from "@/lib/documents/readers/text/plain-text";
import { standIn, styleOf, verbatim } from "./inline";
import { listMarkers } from "./list-markers";
import { joinMarked, type Style, TextCollector } from "./marked-text";
import { blocksOfTable } from "./tables";
import { BLOCK_TAGS, isHeading, parseHtml, rolesOf } from "./tree";
import { removeUnseen } from "./unseen";

/** What an element takes over from those around it. */
interface Context {
  kind: Block["kind"];
  level?: number;
  styles: Style[];
  /** How many lists it is in, and the markers of the innermost. */
  depth: number;
  nextMarker?: (item: Element) => string;
  keepsLines?: boolean;
}

const LIST_OF_NOTES = /(^|\s)(doc-)?(footnotes|endnotes|rearnotes)(\s|$)/;
const NOTE = /(^|\s)(doc-)?(footnote|endnote|rearnote)(\s|$)/;
/** Elements that a page sets apart by their looks, with no space between them in its source. */
const SET_APART = new Set(["button", "label", "text", "option"]);

class BlockWriter {
  private blocks: Block[] = [];
  private readonly line = new TextCollector();
  /** Goes before the next block: an item's number, or the word that says what a note is. */
  private prefix = "";

  constructor(
    private readonly address: string | undefined,
    private readonly leftOut: Set<ParentNode>,
  ) {}

  read(parent: ParentNode, context: Context): Block[] {
    this.writeChildren(parent, context);
    this.endBlock(context);
    return this.blocks;
  }

  private endBlock({ kind, level }: Context): void {
    const words = this.line.take();
    if (!/[^\s\u200C\u200D]/.test(words.text)) return;
    const { text, marks } = this.prefix ? joinMarked([{ text: this.prefix }, words], " ") : words;
    this.prefix = "";
    this.blocks.push({
      kind,
      text: kind === "heading" ? text.replaceAll("\n", " ") : text,
      ...(level ? { level } : {}),
      ...(marks ? { marks } : {}),
    });
  }

  private addBlocks(blocks: Block[], { kind, depth }: Context): void {
    if (this.prefix && blocks.length) this.blocks.push({ kind: "item", level: depth || 1, text: this.prefix });
    if (blocks.length) this.prefix = "";
    for (const block of blocks)
      this.blocks.push(kind === "quote" && block.kind === "paragraph" ? { ...block, kind } : block);
  }

  private writeChildren(parent: ParentNode, context: Context): void {
    if (!this.leftOut.has(parent)) for (const child of parent.children) this.write(child, context);
  }

  private write(node: ChildNode, outer: Context): void {
    if (isText(node)) {
      for (const [at, text] of (outer.keepsLines ? node.data.split("\n") : [node.data]).entries()) {
        if (at && !this.line.breakLine()) this.endBlock(outer);
        this.line.add(text, outer.styles);
      }
    }
    if (!isTag(node)) return;
    const style = styleOf(node, this.address);
    let context = style ? { ...outer, styles: [...outer.styles.filter(([name]) => name !== style[0]), style] } : outer;
    if (/white-space\s*:\s*pre/.test(node.attribs.style ?? "")) context = { ...context, keepsLines: true };
    const text = standIn(node);
    if (text !== undefined) this.line.add(text, context.styles);
    else if (node.name === "br") this.line.breakLine() || outer.kind === "heading" || this.endBlock(outer);
    else if (BLOCK_TAGS.has(node.name)) {
      this.endBlock(outer);
      this.writeBlock(node, context);
    } else {
      const [before, after] = node.name === "q" ? ["“", "”"] : SET_APART.has(node.name) ? [" ", " "] : ["", ""];
      if (before) this.line.add(before, context.styles);
      this.writeChildren(node, context);
      if (after) this.line.add(after, context.styles);
    }
  }

  private writeBlock(element: Element, outer: Context): void {
    if (this.leftOut.has(element)) return;
    if (element.name === "pre") {
      const text = verbatim(element);
      // Thunderbird quotes a plain message so.
      const isCode = !rolesOf(element).includes("moz-quote-pre");
      this.addBlocks(isCode ? codeBlocks(text) : blocksOfText(text), outer);
      return;
    }
    if (element.name === "table") {
      const read = (cell: Element): Block[] =>
        new BlockWriter(this.address, this.leftOut).read(cell, { kind: "paragraph", styles: outer.styles, depth: 0 });
      // Besides a caption, XHTML may have anything beside a table's rows.
      for (const child of element.children)
        if (!isTag(child) || !/^t(head|body|foot|r)$/.test(child.name)) this.write(child, outer);
      this.endBlock(outer);
      this.addBlocks(blocksOfTable(element, read), outer);
      return;
    }
    const { prefix } = this;
    const first = this.blocks.length;
    const context = this.enter(element, outer);
    this.writeChildren(element, context);
    this.endBlock(context);
    // An empty item gives its number to no other.
    if (this.blocks.length === first) this.prefix = prefix;
    if (element.name === "dd") this.joinToTerm(element, first);
  }

  private enter(element: Element, outer: Context): Context {
    const { name, attribs } = element;
    const roles = rolesOf(element);
    const context: Context = LIST_OF_NOTES.test(roles) ? { ...outer, kind: "note", level: undefined } : outer;
    if (isHeading(element)) return { ...context, kind: "heading", level: Number(name[1]) };
    if (attribs.role === "heading")
      return { ...context, kind: "heading", level: Math.abs(Number.parseInt(attribs["aria-level"] ?? "", 10)) || 2 };
    if (name === "blockquote") return { ...context, kind: "quote", level: undefined };
    if (/^(ol|ul|menu)$/.test(name)) return { ...context, depth: context.depth + 1, nextMarker: listMarkers(element) };
    const marker = name === "li" ? (context.nextMarker?.(element) ?? "•") : "";
    if (NOTE.test(roles) || (name === "li" && context.kind === "note" && context.depth <= 1)) {
      this.prefix = /\d/.test(marker) ? `Footnote ${marker.slice(0, -1)}:` : "Footnote:";
      return { ...context, kind: "note", level: undefined };
    }
    if (name !== "li") return context;
    this.prefix = [this.prefix === "•" ? "" : this.prefix, marker].filter(Boolean).join(" ");
    return { ...context, kind: "item", level: context.depth || 1 };
  }

  /** A term and the beginning of its definition are one line. */
  private joinToTerm(definition: Element, first: number): void {
    let before = definition.prev;
    while (before && !isTag(before)) before = before.prev;
    const [term, meaning] = [this.blocks[first - 1], this.blocks[first]];
    if (before?.name !== "dt" || !term || term.kind !== meaning?.kind || term.kind === "row") return;
    this.blocks.splice(first - 1, 2, { ...term, ...joinMarked([term, meaning], term.text.endsWith(":") ? " " : ": ") });
  }
}

/** Of a tree from which the unseen has been removed. */
export const blocksOfTree = (root: ParentNode, address?: string, leftOut = new Set<ParentNode>()): Block[] =>
  new BlockWriter(address, leftOut).read(root, { kind: "paragraph", styles: [], depth: 0 });

/** All that a page or a piece of HTML shows. Relative links are resolved against `address`, and are plain words without one. */
export function blocksOfHtml(html: string, address?: string): Block[] {
  const root = parseHtml(html);
  removeUnseen(root);
  return blocksOfTree(root, address);
}
