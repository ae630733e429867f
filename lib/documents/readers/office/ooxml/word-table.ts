import type { Drafted } from "../flow";
import { type Cell, MOST_COLUMNS, type Row, tableOf } from "../table";
import { bounded, child, descendants, type Element, isOn, settingOf } from "../xml";
import type { Styles } from "./word-styles";

/** In the bits of a table's `tblLook`. */
const FIRST_ROW = 0x20;

/** Nothing for a row that was deleted or hidden. */
export function wordRow(row: Element, read: (cell: Element) => Drafted[]): Row[] {
  const properties = child(row, "trPr");
  if (child(properties, "del") || isOn(child(properties, "hidden"))) return [];
  const cells = descendants(row, "tc").map((cell): Cell => {
    const merge = child(cell, "tcPr", "vMerge");
    return {
      blocks: read(cell),
      columns: bounded(settingOf(cell, "tcPr", "gridSpan"), 1, MOST_COLUMNS),
      continues: merge && merge.attributes.val !== "restart",
    };
  });
  const skipped = bounded(settingOf(properties, "gridBefore"), 0, MOST_COLUMNS);
  if (skipped) cells.unshift({ blocks: [], columns: skipped });
  return [{ cells, header: isOn(child(properties, "tblHeader")) }];
}

export function wordTable(table: Element, rows: Row[], styles: Styles): Drafted[] {
  const { firstRow, val = "0" } = child(table, "tblPr", "tblLook")?.attributes ?? {};
  const showsFirstRow = firstRow ? ["1", "true", "on"].includes(firstRow) : Number.parseInt(val, 16) & FIRST_ROW;
  if (rows[0] && showsFirstRow && styles(settingOf(table, "tblPr", "tblStyle")).marksFirstRow) rows[0].header = true;
  return tableOf(rows);
}
