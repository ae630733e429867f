import type { Drafted } from "../flow";
import { type Cell, MOST_COLUMNS, type Row } from "../table";
import { bounded, childrenOf, type Element } from "../xml";

/** A row that is repeated says nothing new, so it is read once. */
export function rowOf(row: Element, header: boolean, read: (cell: Element) => Drafted[]): Row {
  const cells: Cell[] = [];
  // A cell that takes up several columns is followed by a covered one for each of the others.
  let covered = 0;
  for (const cell of childrenOf(row).filter(({ name }) => name.endsWith("table-cell"))) {
    const isCovered = cell.name === "covered-table-cell";
    const blocks = isCovered ? [] : read(cell);
    const rows = Number(cell.attributes["number-rows-spanned"] ?? 1);
    const columns = bounded(cell.attributes["number-columns-spanned"], 1, MOST_COLUMNS);
    const times = bounded(cell.attributes["number-columns-repeated"], 1, MOST_COLUMNS - cells.length);
    for (let time = isCovered ? covered : 0; time < times; time++) cells.push({ blocks, rows, columns });
    covered = isCovered ? Math.max(0, covered - times) : columns - 1;
  }
  return { cells, header };
}

export const rowsIn = (group: Element, read: (cell: Element) => Drafted[]): Row[] =>
  childrenOf(group).flatMap((each, _, all) => {
    if (each.name !== "table-row") return rowsIn(each, read);
    const isMarked = group.attributes["use-first-row-styles"] === "true" && each === all.find(isRow);
    return rowOf(each, isMarked || group.name === "table-header-rows", read);
  });

const isRow = ({ name }: Element): boolean => name === "table-row";
