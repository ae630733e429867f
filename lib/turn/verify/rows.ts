import { oneLine, unwrapped } from "@/lib/text";

export interface Cell {
  start: number;
  end: number;
  text: string;
  header: string;
}

/** A piece of a source: some prose, or a row of one of its tables. */
export interface Excerpt {
  start: number;
  end: number;
  text: string;
  row?: {
    cells: Cell[];
    /** The short lines above its table. */
    caption: string;
    /** Where its table starts, which its other rows share. */
    table: number;
  };
}

const LONGEST = { caption: 150, row: 2_000 };

const isRow = (line: string): boolean => line.length <= LONGEST.row && /\S(\t| \| )|^\s*[|\t].*\S/.test(line);
/** A year or an ordinal can head a column. Any other number is data. */
const NAMING_NUMBER = /\b(?:(?:1[5-9]|20)\d\d(?:[-–/]\d\d)?|\d+(?:st|nd|rd|th))\b/g;
const holdsData = ({ text }: Cell): boolean => /^[^\p{L}]*\d/u.test(text.replace(NAMING_NUMBER, ""));

/** A currency sign or a percent sign that stands alone is no column. */
function cellsOf(line: string, offset: number): Cell[] {
  return [...line.matchAll(/[^\t|\s](?:[^\t|]*[^\t|\s])?/g)]
    .filter(([text]) => !/^[\p{Sc}%)]$/u.test(text))
    .map(({ 0: text, index }) => ({ start: offset + index, end: offset + index + text.length, text, header: "" }));
}

/** A heading over the row labels is often missing, so columns count from the right. A row with gaps has no sure columns. */
function underHeaders(cells: Cell[], headers: Cell[][]): Cell[] {
  const fitting = headers.filter(({ length }) => length === cells.length || length === cells.length - 1);
  return cells.map((cell, at) => ({
    ...cell,
    header: oneLine(fitting.map((header) => header[at + header.length - cells.length]?.text ?? "").join(" ")),
  }));
}

/** Each row of a source's tables, and what `readProse` makes of its other lines. The chat page needs only the rows. */
export function rowsAndProse(
  source: string,
  readProse: (line: string, offset: number) => Excerpt[] = () => [],
): Excerpt[] {
  const lines = unwrapped(source).split("\n");
  const excerpts: Excerpt[] = [];
  let table: { start: number; caption: string; headers: Cell[][]; hasRows: boolean } | undefined;
  let [offset, above]: [number, string[]] = [0, []];
  for (const line of lines) {
    const start = offset;
    offset += line.length + 1;
    if (!/[\p{L}\d]/u.test(line)) continue;
    if (!isRow(line)) {
      excerpts.push(...readProse(line, start));
      above = line.length > LONGEST.caption ? [] : [...above.slice(-1), line];
      // A table may hold short lines, such as "Current assets:". A sentence ends it.
      if (!above.length || /\.\s*$/.test(line)) table = undefined;
      continue;
    }
    const cells = cellsOf(line, start);
    const hasData = cells.filter(holdsData).length * 2 >= Math.max(1, cells.length - 1);
    const hasYears = /\b(19|20)\d\d\b/.test(line);
    if (!table || (table.hasRows && !hasData && above.length))
      table = { start, caption: oneLine(above.join(" ")), headers: [], hasRows: false };
    above = [];
    const isHeader = !table.hasRows && !hasData && (!table.headers.length || (hasYears && table.headers.length < 3));
    const row = { cells: underHeaders(cells, table.headers), caption: table.caption, table: table.start };
    if (isHeader) table.headers.push(cells);
    else table.hasRows = true;
    const [from = start, to = start] = [cells[0]?.start, cells.at(-1)?.end];
    excerpts.push({ start: from, end: to, text: source.slice(from, to), row: isHeader ? undefined : row });
  }
  return excerpts;
}
