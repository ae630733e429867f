import { clip } from "@/lib/text";
import type { PlacedBlock } from "./blocks";

/** Following a document's tables in order, to tell which header a row stands under. A table may run on into the next part. */

const LONGEST_HEADER = 300;
/** A reader's header is surely one, and a wide sheet's later columns need their names too. */
const LONGEST_MARKED_HEADER = 1_200;

export const cellsOf = (line: string): number => line.split(/\t| \| /).length;
/** A year or a date can head a column. Any other number is data. */
const holdsData = (line: string): boolean => /(?:\t| \| )[^\p{L}\t]*\d/u.test(line.replace(/\b(19|20)\d\d\b/g, ""));

/** For a page, where a table is known only by its lines. */
export class HeadersOfLines {
  private table: { header: string; cells: number; complete: boolean } | undefined;
  private linesSinceRow = 0;

  turnPage(lines: string[], beginsWithHeading: boolean): void {
    const firstRow = lines.slice(0, 4).find((line) => cellsOf(line) > 1);
    const continues =
      firstRow && this.table && this.linesSinceRow <= 2 && cellsOf(firstRow) === this.table.cells && !beginsWithHeading;
    if (!continues || this.table?.header.includes(firstRow)) this.table = undefined;
    else this.linesSinceRow = 0;
  }

  headerFor(line: string): string {
    const cells = cellsOf(line);
    if (cells === 1) {
      // A table may hold a few short lines, such as "Current assets:". A paragraph ends it.
      if (++this.linesSinceRow > 4 || line.length > 150) this.table = undefined;
      return this.table?.complete && this.linesSinceRow === 1 ? this.table.header : "";
    }
    const { table } = this;
    const restarts = table?.complete && this.linesSinceRow > 0 && cells !== table.cells && !holdsData(line);
    this.linesSinceRow = 0;
    if (!table || restarts) {
      this.table = { header: clip(line, LONGEST_HEADER), cells, complete: holdsData(line) };
      return "";
    }
    table.cells = cells;
    table.complete ||=
      holdsData(line) || !/\b(19|20)\d\d\b/.test(line) || table.header.length + line.length > LONGEST_HEADER;
    if (!table.complete) table.header += `\n${line}`;
    return table.complete ? table.header : "";
  }
}

/** For blocks, whose reader has said which are rows and which are headers. */
export class HeadersOfBlocks {
  private header = "";
  private last: "header" | "row" | undefined;

  endTable(): void {
    [this.header, this.last] = ["", undefined];
  }

  headerFor({ kind, header, opens, place }: PlacedBlock, line: string): string {
    if (kind !== "row" || opens) this.endTable();
    if (kind !== "row") return "";
    // Few writers mark a table's header. In a sheet, the reader has already looked for one.
    const isHeader = header ?? (!this.last && !place?.cell && !holdsData(line));
    if (isHeader) this.header = clip(this.last === "header" ? `${this.header}\n${line}` : line, LONGEST_MARKED_HEADER);
    this.last = isHeader ? "header" : "row";
    return isHeader ? "" : this.header;
  }
}
