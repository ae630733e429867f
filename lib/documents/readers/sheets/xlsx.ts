import { cellNamed } from "@/lib/documents/cells";
import { mainEntry, relationsOf } from "@/lib/documents/readers/office/ooxml/relations";
import { child, childrenOf, type Element, readXml, readXmlIfThere, textIn } from "@/lib/documents/readers/office/xml";
import { openPackage, type Package } from "@/lib/documents/readers/package";
import type { Reader } from "@/lib/documents/readers/reader";
import { type Formatter, readFormatters } from "./number-formats";
import { emptyRow, type Merge, type Row, type Sheet, SheetBudget, setCell, shown, type Value } from "./sheet";
import { workbookOf } from "./sheet-parts";
import { readComments } from "./xlsx-comments";
import { readSharedStrings, stringOf, unescaped } from "./xlsx-strings";

interface Workbook {
  zip: Package;
  strings: string[];
  formatterFor(style: string | undefined): Formatter;
  budget: SheetBudget;
}

function readCell(cell: Element, { strings, formatterFor }: Workbook): [text: string, value?: Value] {
  const { t: type, s: style } = cell.attributes;
  if (type === "inlineStr") return [stringOf(child(cell, "is"))];
  const stored = textIn(child(cell, "v"));
  if (!stored) {
    // Some programs save a formula without its result. An empty cell would hide that there is one.
    const formula = type === "str" && child(cell, "v") ? undefined : child(cell, "f");
    return [formula ? `=${shown(textIn(formula)) || "…"}` : ""];
  }
  if (type === "s") return [strings[Number(stored)] ?? ""];
  if (type === "b") return [/^(1|true)$/i.test(stored) ? "TRUE" : "FALSE"];
  if (type === "d") return [stored.replace(/T00:00:00(\.0+)?Z?$/, "")];
  const number = type === "str" || type === "e" ? Number.NaN : Number(stored);
  return Number.isFinite(number) ? formatterFor(style)(number) : [unescaped(stored)];
}

function mergeOf({ attributes }: Element): Merge[] {
  const [from, to] = (attributes.ref ?? "").split(":").map(cellNamed);
  if (!from || !to) return [];
  return [{ row: from[0], column: from[1] - 1, rows: to[0] - from[0] + 1, columns: to[1] - from[1] + 1 }];
}

/** A row or a cell that does not say where it is follows the one before. */
async function readCells(workbook: Workbook, entry: string): Promise<Pick<Sheet, "rows" | "merges">> {
  const rows: Row[] = [];
  let [row, column] = [emptyRow(1), 0];
  const root = await readXml(workbook.zip, entry, (element, ancestors) => {
    if (element.name === "c" && ancestors.at(-1)?.name === "row") {
      column = cellNamed(element.attributes.r ?? "")?.[1] ?? column + 1;
      if (element.children.length) setCell(row, column - 1, ...readCell(element, workbook));
      return true;
    }
    if (element.name !== "row" || ancestors.at(-1)?.name !== "sheetData") return false;
    row.number = Math.max(0, Math.trunc(Number(element.attributes.r))) || row.number;
    if (row.cells.length) {
      workbook.budget.spendOn(row);
      rows.push(row);
    }
    [row, column] = [emptyRow(row.number + 1), 0];
    return true;
  });
  return {
    rows: rows.sort((a, b) => a.number - b.number),
    merges: childrenOf(child(root, "mergeCells")).flatMap(mergeOf),
  };
}

/** Counting the ends of values is ten times as quick as reading them, so a workbook far past the limit is refused at once. */
async function refuseIfHuge(zip: Package, entries: string[]): Promise<void> {
  const budget = new SheetBudget();
  for (const entry of entries)
    for await (const piece of await zip.stream(entry))
      budget.spend(piece.toString("latin1").match(/<\/(?:v|is)>/g)?.length ?? 0, 0);
}

export const readXlsx: Reader = async (bytes) => {
  const zip = await openPackage(bytes);
  const main = await mainEntry(zip);
  const [root, relations] = [await readXml(zip, main), await relationsOf(zip, main)];
  const listed = childrenOf(child(root, "sheets")).flatMap(({ attributes: { id, name = "", state = "visible" } }) => {
    const entry = relations.target(id);
    return entry ? { entry, name: unescaped(name), hidden: state !== "visible" } : [];
  });
  await refuseIfHuge(
    zip,
    listed.map(({ entry }) => entry),
  );
  const isFrom1904 = /^(1|true)$/.test(child(root, "workbookPr")?.attributes.date1904 ?? "");
  const workbook: Workbook = {
    zip,
    strings: await readSharedStrings(zip, relations.ofType("sharedStrings")[0]),
    formatterFor: readFormatters(await readXmlIfThere(zip, relations.ofType("styles")[0]), isFrom1904),
    budget: new SheetBudget(),
  };
  const persons = await readXmlIfThere(zip, relations.ofType("person")[0]);
  const sheets: Sheet[] = [];
  for (const { entry, ...sheet } of listed)
    sheets.push({ ...sheet, ...(await readCells(workbook, entry)), comments: await readComments(zip, entry, persons) });
  return workbookOf(sheets, workbook.budget);
};
