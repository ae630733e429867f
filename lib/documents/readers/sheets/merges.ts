import type { Table } from "./find-tables";
import { cellAt, endOf, type Merge, type Row, type Sheet, type SheetBudget, setCell } from "./sheet";

/** A merged cell's text is in its first cell. Where it also speaks for others, they are given it, so that each row stands alone. */

/** Repeats a name or a date down the rows that it spans. A number is not repeated, since it would be counted twice. */
export function fillDown({ rows, merges }: Sheet, budget: SheetBudget): void {
  const tall = merges.filter((merge) => merge.rows > 1);
  const indexOf = new Map(tall.length ? rows.map((row, at) => [row.number, at]) : []);
  for (const { row: number, column, rows: height } of tall) {
    const at = indexOf.get(number) ?? -1;
    const top = rows[at];
    const [text, value] = top ? [cellAt(top, column), top.values[column - top.first]] : [];
    if (!text || (typeof value === "number" && !/^(19|20)\d\d$/.test(text))) continue;
    for (const row of rows.slice(at + 1, at + height)) {
      if (row.number >= number + height) break;
      const before = row.cells.length;
      if (!cellAt(row, column)) setCell(row, column, text, value);
      budget.spend(Math.max(1, row.cells.length - before), text.length);
    }
  }
}

/** Under "2025" merged across two columns, "Units" and "Value" become "2025 Units" and "2025 Value". */
export function nameGroups({ titles, header }: Table, wideByRow: Map<number, Merge[]>): void {
  if (!header) return;
  const isGroup = (row: Row, { column, columns }: Merge): boolean =>
    cellAt(row, column) !== "" &&
    column >= header.first &&
    (column > header.first || row.cells.length > 1) &&
    columns < header.cells.length;
  for (const [above, row] of titles.toReversed().entries()) {
    if (row.number !== header.number - 1 - above) break;
    for (const merge of wideByRow.get(row.number)?.filter((each) => isGroup(row, each)) ?? []) {
      const group = cellAt(row, merge.column);
      for (let column = merge.column; column < Math.min(merge.column + merge.columns, endOf(header)); column++) {
        const own = cellAt(header, column);
        if (own && own !== group) setCell(header, column, `${group} ${own}`);
      }
    }
  }
}
