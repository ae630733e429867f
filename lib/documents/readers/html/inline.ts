import { type ChildNode, type Element, isTag, isText } from "domhandler";
import { oneLine } from "@/lib/text";
import type { Style } from "./marked-text";
import { BLOCK_TAGS, findOne, rolesOf, textOf } from "./tree";

/** What the elements within a line mean as text. */

const TAG_STYLES = new Map<string, Style[0]>([
  ...["b", "strong", "dt", "summary"].map((name) => [name, "bold"] as const),
  ...["i", "em", "cite", "var", "dfn", "caption", "figcaption"].map((name) => [name, "italic"] as const),
  ...["code", "kbd", "samp", "tt"].map((name) => [name, "code"] as const),
]);
const LONGEST_ADDRESS = 2_000;

function addressOf(href: string | undefined, base: string | undefined): string | undefined {
  if (!href || href.startsWith("#") || !URL.canParse(href, base)) return undefined;
  const address = new URL(href, base).href;
  return /^(https?|mailto):/.test(address) && address.length <= LONGEST_ADDRESS ? address : undefined;
}

export function styleOf({ name, attribs }: Element, base: string | undefined): Style | undefined {
  const address = name === "a" && addressOf(attribs.href, base);
  if (address) return ["link", address];
  // Google Docs wraps a whole text in a <b> that is not bold.
  if (/font-weight\s*:\s*(normal|400)/.test(attribs.style ?? "") && name === "b") return undefined;
  const style = TAG_STYLES.get(name);
  if (style || name !== "span") return style && [style];
  if (/font-weight\s*:\s*(bold|[6-9]00)/.test(attribs.style ?? "")) return ["bold"];
  return /font-style\s*:\s*italic/.test(attribs.style ?? "") ? ["italic"] : undefined;
}

const grouped = (text: string): string => (/^([-−+]?[\d.]+|[\p{L}+−*-]|\(.*\))$/u.test(text) ? text : `(${text})`);
const lowered = (text: string): string =>
  /^\d+$/.test(text) ? text.replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉".charAt(Number(digit))) : `_${grouped(text)}`;

/** The text with its lines and spaces as they are. */
export function verbatim(node: ChildNode): string {
  if (!isTag(node)) return isText(node) ? node.data : "";
  if (node.name === "br") return "\n";
  const text = node.children.map((child) => (isTag(child) && standIn(child)) || verbatim(child)).join("");
  return BLOCK_TAGS.has(node.name) && !text.endsWith("\n") ? `${text}\n` : text;
}

function formula(node: ChildNode): string {
  if (!isTag(node)) return isText(node) ? node.data.trim() : "";
  const parts = node.children.filter((child) => isTag(child) || textOf(child).trim()).map(formula);
  const [first = "", second = "", third = ""] = parts;
  switch (node.name.replace(/^\w+:/, "")) {
    case "msup":
    case "mover":
      return `${first}^${grouped(second)}`;
    case "msub":
    case "munder":
      return `${first}_${grouped(second)}`;
    case "msubsup":
    case "munderover":
      return `${first}_${grouped(second)}^${grouped(third)} `;
    case "mfrac":
      return `${grouped(first)}/${grouped(second)}`;
    case "msqrt":
      return `√${grouped(parts.join(""))}`;
    case "mroot":
      return `${grouped(first)}^(1/${second})`;
    case "mtable":
    case "mtr":
      return `[${parts.join(", ")}]`;
    case "semantics":
      return first;
    default:
      return parts.join("");
  }
}

const isLink = ({ name, attribs }: Element): boolean => name === "a" && "href" in attribs;
/** A bare "[2]" that a model copies into its answer would be taken for a citation. */
const noteMark = (text: string): string => text.replace(/^[[(]?(\d+|\p{L}|[ivx]+)[\])]?$/u, "[footnote $1]");

function raised(element: Element, text: string): string {
  const { parent } = element;
  if (findOne(element, isLink) || (parent && isTag(parent) && isLink(parent) && oneLine(textOf(parent)) === text))
    return noteMark(text);
  // The ending of an ordinal, or a sign that is raised only for its looks.
  return /^(st|nd|rd|th|e|er|re|ème|[ºª°®™©$€£*†‡,]+|TM|\[.*\])$/.test(text) ? text : `^${grouped(text)}`;
}

/** What a form's field has been filled in with. A box with no words after it only works a menu. */
function entryIn({ attribs, next }: Element): string {
  const { type = "text", value = "" } = attribs;
  if (/^(checkbox|radio)$/.test(type))
    return "checked" in attribs ? "[x] " : textOf(next ?? undefined).trim() ? "[ ] " : "";
  return /^(text|number|date|time|email|tel|url)$/.test(type) && value ? ` ${value} ` : "";
}

/** The text that stands for an element as a whole, if its children are not simply read. */
export function standIn(element: Element): string | undefined {
  const { name, attribs } = element;
  if (name === "img") {
    const alt = oneLine(attribs.alt ?? "");
    if (!/[\p{L}\d]/u.test(alt)) return alt;
    return /^\S+\.(png|jpe?g|gif|svg|webp)$/i.test(alt) ? "" : ` [Picture: ${alt}] `;
  }
  if (name === "input") return entryIn(element);
  if (name === "math" || name.endsWith(":math")) {
    const tex = findOne(element, (inner) => inner.attribs.encoding === "application/x-tex");
    return textOf(tex) || attribs.alttext || formula(element);
  }
  const isNoteLink = name === "a" && /noteref|footnote-ref/.test(rolesOf(element));
  if (name !== "sup" && name !== "sub" && !isNoteLink) return undefined;
  const text = oneLine(verbatim(element));
  // Some set a whole sentence small with these.
  if (!text || text.length > 24) return undefined;
  const [before, after] = [/^\s/, /\s$/].map((edge) => (edge.test(textOf(element)) ? " " : ""));
  return `${before}${isNoteLink ? noteMark(text) : name === "sub" ? lowered(text) : raised(element, text)}${after}`;
}
