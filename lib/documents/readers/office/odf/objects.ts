import { posix } from "node:path";
import type { Package } from "@/lib/documents/readers/package";
import { oneLine } from "@/lib/text";
import type { Drafted } from "../flow";
import { tableOf, tableOfTexts } from "../table";
import { child, childrenOf, descendants, type Element, readXml, textIn } from "../xml";
import { rowsIn } from "./table";

/** Charts, formulas and spreadsheets, which are documents of their own inside the package. */

const proseOf = (element: Element | undefined): string => oneLine(childrenOf(element, "p").map(textIn).join(" "));

const cellText = (cell: Element): Drafted[] => (proseOf(cell) ? [{ kind: "paragraph", text: proseOf(cell) }] : []);

function chartOf(chart: Element): Drafted[] {
  const title = [child(chart, "title"), child(chart, "subtitle")].map(proseOf).filter(Boolean).join(". ");
  const axes = descendants(chart, "axis").flatMap((axis) => proseOf(child(axis, "title")) || []);
  const lines = descendants(chart, "table-row").map((row) =>
    childrenOf(row).map((cell) =>
      cell.attributes.value === "NaN" ? "" : oneLine(descendants(cell, "p").map(textIn).join(" ")),
    ),
  );
  const text = `Chart${title && `: ${title}`}${axes.length ? ` (axes: ${axes.join("; ")})` : ""}`;
  return [{ kind: "paragraph", text }, ...tableOfTexts(lines)];
}

const JOINS: Record<string, string[]> = {
  mfrac: ["/"],
  msup: ["^"],
  msub: ["_"],
  msubsup: ["_", "^"],
  munderover: ["_", "^"],
};

/** MathML on one line. */
export function formulaText(element: Element): string {
  if (element.name.startsWith("annotation")) return "";
  const parts = childrenOf(element).map(formulaText);
  const grouped = (text = ""): string => (/^([\d.]+|.)$/u.test(text) ? text : `(${text})`);
  const signs = JOINS[element.name];
  if (signs) return parts.map((part, at) => (signs[at - 1] ?? "") + grouped(part)).join("");
  if (element.name === "msqrt") return `√${grouped(parts.join(""))}`;
  if (element.name === "mroot") return `^${grouped(parts[1])}√${grouped(parts[0])}`;
  if (element.name === "mtable" || element.name === "mtr") return parts.join(element.name === "mtr" ? ", " : "; ");
  return parts.length ? parts.join("") : textIn(element).trim();
}

/** By the address that a frame gives: a chart's or a spreadsheet's blocks, or a formula's text. */
export type Objects = (address: string | undefined) => Drafted[] | string;

export async function objectsOf(zip: Package): Promise<Objects> {
  const found = new Map<string, Drafted[] | string>();
  for (const entry of zip.names.filter((name) => name.endsWith("/content.xml"))) {
    const root = await readXml(zip, entry);
    const chart = child(root, "body", "chart", "chart");
    if (chart) found.set(entry, chartOf(chart));
    else if (root.name === "math") found.set(entry, formulaText(root));
    else
      found.set(
        entry,
        childrenOf(child(root, "body", "spreadsheet"), "table").flatMap((table) => tableOf(rowsIn(table, cellText))),
      );
  }
  return (address = "") => found.get(posix.join(address, "content.xml")) ?? [];
}
