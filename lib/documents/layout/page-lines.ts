import { withListings } from "./code";
import { untangleColumns } from "./columns";
import { withoutLineNumbers } from "./line-numbers";
import type { Line, Piece, TextRun } from "./lines";
import { rowsOf, toPiece } from "./pieces";
import type { Rules } from "./rules";
import { type LastTable, withAlignedTables } from "./tables/aligned";
import { ruledTables } from "./tables/ruled";
import { withTightCells } from "./tables/tight";

/**
 * From the runs that a page draws to the lines that a person sees. They stay in the order in which they were drawn,
 * which is nearly always the order in which they are read. A ruled table stands where its first word was drawn.
 */
export function linesOf(runs: TextRun[], rules: Rules, lastTable: LastTable): Line[] {
  const pieces = withoutLineNumbers(runs.map(toPiece).filter(({ text, struck }) => struck || text.trim()));
  const tables = ruledTables(pieces, rules);
  const unruled = (stretch: Piece[]): Line[] =>
    withListings(withTightCells(untangleColumns(rowsOf(stretch))), (rows) => withAlignedTables(rows, rules, lastTable));

  const parts: Line[][] = [];
  const placed = new Set<Line[]>();
  let stretch: Piece[] = [];
  for (const piece of pieces) {
    const table = tables.get(piece);
    if (!table) stretch.push(piece);
    else if (!placed.has(table)) {
      parts.push(unruled(stretch), table);
      placed.add(table);
      stretch = [];
    }
  }
  return [...parts.flat(), ...unruled(stretch)];
}
