/** An XFA form keeps its content as XML, and its one real page only says so. pdf.js lays it out as a tree of HTML. */
import type { PDFPageProxy } from "pdfjs-dist/legacy/build/pdf.mjs";
import type { Block } from "@/lib/documents/blocks";
import { oneLine } from "@/lib/text";

interface XfaNode {
  name?: string;
  value?: string;
  attributes?: {
    class?: string[];
    style?: { display?: string; visibility?: string };
    type?: string;
    value?: string;
    textContent?: string;
    checked?: unknown;
    selected?: unknown;
    "aria-label"?: string;
  };
  children?: (XfaNode | null)[];
}

const CONTROLS = ["input", "textarea", "select"];

const has = (node: XfaNode, name: string): boolean => node.attributes?.class?.includes(name) ?? false;
const childrenOf = (node: XfaNode): XfaNode[] =>
  (node.children ?? []).filter((child): child is XfaNode => {
    const style = child?.attributes?.style;
    return !!child && style?.display !== "none" && style?.visibility !== "hidden";
  });

function wordsOf(node: XfaNode): string {
  if (CONTROLS.includes(node.name ?? "")) return "";
  const text = (node.attributes?.textContent ?? node.value ?? "") + childrenOf(node).map(wordsOf).join("");
  return ["p", "div", "br", "li"].includes(node.name ?? "") ? `${text} ` : text;
}

const controlIn = (node: XfaNode): XfaNode | undefined =>
  CONTROLS.includes(node.name ?? "") ? node : childrenOf(node).map(controlIn).find(Boolean);

/** A field's caption and what was filled in. In a table, the column's header does for a caption. */
function fieldText(field: XfaNode, inRow: boolean): string {
  const control = controlIn(field) ?? {};
  const { type, checked, value, textContent, "aria-label": label } = control.attributes ?? {};
  const caption = oneLine(wordsOf(field)) || (inRow ? "" : oneLine(label ?? ""));
  if (type === "checkbox" || type === "radio") return `${checked ? "☑" : "☐"} ${caption}`.trim();
  const chosen = childrenOf(control).filter(({ attributes }) => attributes?.selected);
  const filled = control.name === "select" ? chosen.map(wordsOf).join(", ") : (value ?? textContent ?? control.value);
  const shown = type === "password" ? "" : oneLine(String(filled ?? ""));
  return caption && shown ? `${caption.replace(/\s*:$/, "")}: ${shown}` : caption || shown;
}

function blocksIn(node: XfaNode, inRow = false): Block[] {
  if (has(node, "xfaField")) return [{ kind: "paragraph", text: fieldText(node, inRow) }];
  if (has(node, "xfaDraw")) return [{ kind: "paragraph", text: oneLine(wordsOf(node)) }];
  const blocks = childrenOf(node).flatMap((child) => blocksIn(child, inRow || has(node, "xfaRow")));
  return has(node, "xfaRow") ? [{ kind: "row", text: blocks.map(({ text }) => text).join("\t") }] : blocks;
}

export async function xfaBlocks(page: PDFPageProxy): Promise<Block[]> {
  return blocksIn(((await page.getXfa()) ?? {}) as XfaNode).filter(({ text }) => text.trim());
}

export const UNREAD_FORM: Block = {
  kind: "note",
  text: "[This PDF holds an XFA form that could not be read. Open it in Adobe Reader and print it to a new PDF.]",
};
