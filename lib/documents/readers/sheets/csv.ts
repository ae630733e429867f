import { CsvError, type Options, parse } from "csv-parse/sync";
import { decodeText } from "@/lib/documents/readers/decode";
import { type Reader, refusal } from "@/lib/documents/readers/reader";
import { emptyRow, type Row, SheetBudget, setCell, shown } from "./sheet";
import { workbookOf } from "./sheet-parts";

/** Of two that fit equally well, the earlier is the less likely to be part of the cells' text. */
const DELIMITERS = ["\t", ";", ",", "|"];
const SAMPLE = { characters: 200_000, rows: 200 };
/** Excel's way to name the delimiter. */
const DECLARED = /^"?sep=(.)"?[,;\t]*(?:\r\n|\r|\n)/i;
/** Around a table that was copied from a chat. */
const FENCE = /^```\w*$/;
/** As lenient as Excel. */
const LENIENT: Options = { relax_quotes: true, relax_column_count: true, record_delimiter: ["\r\n", "\n", "\r"] };

/** How many of the first rows a delimiter cuts into the same number of cells. */
function agreeingRows(text: string, delimiter: string): number {
  const options = { ...LENIENT, delimiter, to: SAMPLE.rows, skip_records_with_error: true };
  // Quotes that are left in a cell were not next to the true delimiter.
  const cut = parse(text.slice(0, SAMPLE.characters), options).filter(
    (cells) => cells.length > 1 && !cells.some((cell) => /"[,;\t|]"/.test(cell)),
  );
  return Math.max(0, ...[...Map.groupBy(cut, ({ length }) => length).values()].map(({ length }) => length));
}

function delimiterOf(text: string): string {
  const fits = DELIMITERS.map((delimiter) => agreeingRows(text, delimiter));
  const best = Math.max(...fits);
  return (best && DELIMITERS[fits.indexOf(best)]) || ",";
}

/** Exports write ="007" to keep Excel from dropping the zeros. */
const unguarded = (cell: string): string => (cell.startsWith('="') && cell.endsWith('"') ? cell.slice(2, -1) : cell);

export const readCsv: Reader = async (bytes) => {
  const whole = decodeText(bytes);
  const declared = DECLARED.exec(whole);
  const text = whole.slice(declared?.[0].length);
  const delimiter = declared?.[1] ?? delimiterOf(text);
  const budget = new SheetBudget();
  const rows: Row[] = [];
  let number = 0;
  const add = (cells: string[]): undefined => {
    const row = emptyRow(++number);
    for (const [column, cell] of cells.entries()) setCell(row, column, shown(unguarded(cell)));
    if (!row.cells.length || (cells.length === 1 && FENCE.test(cells[0] ?? ""))) return;
    budget.spendOn(row);
    rows.push(row);
  };
  try {
    parse(text, { ...LENIENT, delimiter, ltrim: delimiter !== "\t", on_record: add });
  } catch (error) {
    if (!(error instanceof CsvError) || error.code !== "CSV_QUOTE_NOT_CLOSED") throw error;
    throw refusal(`Row ${number + 1} of this file opens a quotation mark that is never closed. Close or remove it.`);
  }
  return workbookOf([{ rows, merges: [], comments: [], suggestsDecimalComma: delimiter === ";" }], budget);
};
