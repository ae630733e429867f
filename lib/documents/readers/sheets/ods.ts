import { LAST_COLUMN } from "@/lib/documents/cells";
import { bounded, child, childrenOf, type Element, readXml, textIn } from "@/lib/documents/readers/office/xml";
import { openPackage } from "@/lib/documents/readers/package";
import type { Reader } from "@/lib/documents/readers/reader";
import { emptyRow, type Sheet, SheetBudget, setCell, shown, type Value } from "./sheet";
import { workbookOf } from "./sheet-parts";

/** A cell holds its text as it is shown. Like cells and rows are written once, with a count that may run to the sheet's end. */

const LAST_ROW = 2 ** 24;
const SPACES = new Set(["s", "tab", "line-break"]);

const wordsOf = (node: Element | string): string =>
  typeof node === "string" ? node : SPACES.has(node.name) ? " " : node.children.map(wordsOf).join("");
const paragraphsOf = (element: Element): string => shown(childrenOf(element, "p").map(wordsOf).join(" "));

function valueIn({ attributes }: Element): Value | undefined {
  const { "value-type": type, value, "date-value": date, "time-value": time } = attributes;
  if (type === "date") return date?.slice(0, 19).replace(/T00:00:00$/, "");
  if (type === "time")
    return /^PT([01]\d|2[0-3])H(\d\d)M(\d\d)/
      .exec(time ?? "")
      ?.slice(1)
      .join(":");
  const isNumber = type === "float" || type === "percentage" || type === "currency";
  return isNumber && value && Number.isFinite(Number(value)) ? Number(value) : undefined;
}

/** Adds a row as often as it is repeated, and returns how often that is. */
function addRow(sheet: Sheet, element: Element, number: number, budget: SheetBudget): number {
  const row = emptyRow(number);
  let column = 0;
  for (const cell of childrenOf(element)) {
    const { attributes } = cell;
    const end = Math.min(LAST_COLUMN, column + bounded(attributes["number-columns-repeated"], 1, LAST_COLUMN));
    if (cell.name === "table-cell") {
      const value = valueIn(cell);
      const text =
        paragraphsOf(cell) ||
        shown(String(value ?? attributes["string-value"] ?? attributes["boolean-value"]?.toUpperCase() ?? ""));
      for (let at = column; text && at < end; at++) setCell(row, at, text, value);
      const rows = bounded(attributes["number-rows-spanned"], 1, LAST_ROW);
      const columns = bounded(attributes["number-columns-spanned"], 1, LAST_COLUMN);
      if (rows > 1 || columns > 1) sheet.merges.push({ row: number, column, rows, columns });
      const note = child(cell, "annotation");
      if (note)
        sheet.comments.push({
          row: number,
          column,
          author: shown(textIn(child(note, "creator"))),
          text: paragraphsOf(note),
        });
    }
    column = end;
  }
  const times = bounded(element.attributes["number-rows-repeated"], 1, LAST_ROW);
  for (let time = 0; row.cells.length && time < times; time++) {
    budget.spendOn(row);
    sheet.rows.push(time ? { ...row, number: number + time, cells: [...row.cells], values: [...row.values] } : row);
  }
  return times;
}

export const readOds: Reader = async (bytes) => {
  const budget = new SheetBudget();
  const hiddenStyles = new Set<string | undefined>();
  const sheets: Sheet[] = [];
  let sheet: Sheet = { rows: [], merges: [], comments: [] };
  let number = 1;
  await readXml(await openPackage(bytes), "content.xml", (element, ancestors) => {
    const { name, attributes } = element;
    if (name === "style" && child(element, "table-properties")?.attributes.display === "false")
      hiddenStyles.add(attributes.name);
    if (name !== "table" && name !== "table-row") return false;
    // A drawing or a link to another file may hold a table of its own.
    const tables = [...ancestors, element].filter((each) => each.name === "table");
    if (tables.length > 1 || ancestors[3]?.name === "dde-links") return true;
    if (name === "table-row") number += addRow(sheet, element, number, budget);
    else {
      sheets.push({ ...sheet, name: attributes.name, hidden: hiddenStyles.has(attributes["style-name"]) });
      [sheet, number] = [{ rows: [], merges: [], comments: [] }, 1];
    }
    return true;
  });
  return workbookOf(sheets, budget);
};
