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

interface Row {
  cells: Cell[];
  /** Where in the source each of its columns ends, empty ones too. */
  edges: number[];
}

function rowOf(line: string, offset: number): Row {
  const edges = [...line.matchAll(/\t|$/g)].map(({ index }) => offset + index);
  return { cells: cellsOf(line, offset), edges };
}

const columnOf = ({ start }: Cell, { edges }: Row): number => edges.findIndex((edge) => start < edge);

/** Where empty cells keep their places, columns go by place. Otherwise they count from the right, since a heading over the row labels is often missing. */
function headingOver(cell: Cell, row: Row, header: Row): string {
  if (row.edges.length > 1 && row.edges.length === header.edges.length && row.cells.length < row.edges.length)
    return header.cells.find((each) => columnOf(each, header) === columnOf(cell, row))?.text ?? "";
  const fewer = row.cells.length - header.cells.length;
  return fewer === 0 || fewer === 1 ? (header.cells[row.cells.indexOf(cell) - fewer]?.text ?? "") : "";
}

const underHeaders = (row: Row, headers: Row[]): Cell[] =>
  row.cells.map((cell) => ({
    ...cell,
    header: oneLine(headers.map((header) => headingOver(cell, row, header)).join(" ")),
  }));

/** Each row of a source's tables, and what `readProse` makes of its other lines. The chat page needs only the rows. */
export function rowsAndProse(
  source: string,
  readProse: (line: string, offset: number) => Excerpt[] = () => [],
): Excerpt[] {
  const lines = unwrapped(source).split("\n");
  const excerpts: Excerpt[] = [];
  let table: { start: number; caption: string; headers: Row[]; hasRows: boolean } | undefined;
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
    const read = rowOf(line, start);
    const { cells } = read;
    const hasData = cells.filter(holdsData).length * 2 >= Math.max(1, cells.length - 1);
    const hasYears = /\b(19|20)\d\d\b/.test(line);
    if (!table || (table.hasRows && !hasData && above.length))
      table = { start, caption: oneLine(above.join(" ")), headers: [], hasRows: false };
    above = [];
    const isHeader = !table.hasRows && !hasData && (!table.headers.length || (hasYears && table.headers.length < 3));
    const row = { cells: underHeaders(read, table.headers), caption: table.caption, table: table.start };
    if (isHeader) table.headers.push(read);
    else table.hasRows = true;
    const [from = start, to = start] = [cells[0]?.start, cells.at(-1)?.end];
    excerpts.push({ start: from, end: to, text: source.slice(from, to), row: isHeader ? undefined : row });
  }
  return excerpts;
}
