import { cellAt, endOf, type Row, type Value } from "./sheet";
import { type DateOrder, readDate } from "./written-dates";
import { type DecimalMark, readNumber } from "./written-numbers";

/** One cell cannot say whether 1.234 is a thousand, or 03/04 is in March. Its column can, and failing that its table. */

type Style = DecimalMark | DateOrder;

const READ: Record<Style, (text: string) => Value | undefined> = {
  ".": (text) => readNumber(text, "."),
  ",": (text) => readNumber(text, ","),
  "day first": (text) => readDate(text, "day first"),
  "month first": (text) => readDate(text, "month first"),
};
const RIVALS: [Style, Style][] = [
  [".", ","],
  ["day first", "month first"],
];
/** How tables say that there is no value. */
export const MISSING = /^([-–—?.]+|n\/?a|n\.a\.|nan|null|none|tb[cd]|#[\w/]+[!?]?)$/i;
/** A column of figures may hold a few remarks. */
const MOST_REMARKS = 1 / 3;

export const isFigure = (text: string): boolean =>
  /\p{Nd}/u.test(text) && Object.values(READ).some((read) => read(text) !== undefined);

interface Reading {
  column: number;
  rows: Row[];
  /** The one style that its cells allow, or both. */
  styles: Style[];
  /** The first cell that the two styles read differently. */
  doubtful?: string;
}

function readingOf(column: number, body: Row[]): Reading | undefined {
  const filled = body.filter((row) => cellAt(row, column) && !MISSING.test(cellAt(row, column)));
  const rows = filled.filter((row) => row.values[column - row.first] === undefined);
  const texts = rows.map((row) => cellAt(row, column));
  if (!texts.length || texts.some((text) => /^0\d+$/.test(text))) return undefined;
  for (const [one, other] of RIVALS) {
    let [remarks, onlyOne, onlyOther] = [0, 0, 0];
    let doubtful: string | undefined;
    for (const text of texts) {
      const [a, b] = [READ[one](text), READ[other](text)];
      if (a === undefined && b === undefined) remarks++;
      else if (b === undefined) onlyOne++;
      else if (a === undefined) onlyOther++;
      else if (a !== b) doubtful ??= text;
      if (remarks > filled.length * MOST_REMARKS) break;
    }
    if (remarks > filled.length * MOST_REMARKS || remarks === texts.length) continue;
    const styles = onlyOne && !onlyOther ? [one] : onlyOther && !onlyOne ? [other] : [one, other];
    return { column, rows, styles, doubtful };
  }
  return undefined;
}

export interface Guess {
  column: number;
  text: string;
  value: Value | undefined;
}

/**
 * Gives values to the cells of a table that are numbers or dates written as text. A date that nothing decides stays
 * text. It returns the numbers that were guessed at.
 */
export function readColumns(body: Row[], suggestsDecimalComma = false): Guess[] {
  const columns = new Set<number>();
  for (const row of body) for (let at = row.first; at < endOf(row); at++) if (cellAt(row, at)) columns.add(at);
  const readings = [...columns].flatMap((column) => readingOf(column, body) ?? []);
  const proven = new Set(readings.flatMap(({ styles }) => (styles.length === 1 ? styles : [])));
  const guesses: Guess[] = [];
  for (const { column, rows, styles, doubtful } of readings) {
    const borne = styles.filter((style) => proven.has(style));
    let chosen = borne.length === 1 ? borne[0] : undefined;
    if (!chosen && styles.includes(".")) {
      chosen = suggestsDecimalComma && doubtful?.includes(",") ? "," : ".";
      if (doubtful && (suggestsDecimalComma || borne.length))
        guesses.push({ column, text: doubtful, value: READ[chosen](doubtful) });
    }
    for (const row of rows) {
      const text = cellAt(row, column);
      row.values[column - row.first] = (chosen && READ[chosen](text)) ?? onlyValue(text, styles);
    }
  }
  return guesses;
}

/** What a cell is in whichever style can read it, unless the styles disagree. */
function onlyValue(text: string, styles: Style[]): Value | undefined {
  const [value, other = value] = styles.flatMap((style) => READ[style](text) ?? []);
  return value === other ? value : undefined;
}
