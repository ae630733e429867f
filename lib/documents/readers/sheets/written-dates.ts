import { dateFromSerial, parseDate } from "numfmt";

/** Dates that are kept as text, as all are in a CSV file. */

export type DateOrder = "day first" | "month first";

const TIME = "(?:,?[T ]\\s*(\\d{1,2}):(\\d\\d)(?::(\\d\\d)(?:[.,]\\d+)?)?\\s*([AP]M)?\\s*(Z|UTC|[-+]\\d\\d:?\\d\\d)?)?";
const IN_DIGITS = new RegExp(`^(\\d{4}|\\d{1,2})([-/.]) ?(\\d{1,2})\\2 ?(\\d{4}|\\d{1,2})${TIME}$`, "i");
/** A day, a month's name and a year. */
const IN_WORDS = /^(?:[a-z]+,? )?(?:\d{1,2}[- ][a-z]{3,9}\.?,?[- ]|[a-z]{3,9}\.? \d{1,2},? )\d\d(?:\d\d)?\b/i;

const two = (value: number): string => String(value).padStart(2, "0");

/** Midnight is left out. A day that no calendar has gives nothing. */
export function isoDate([year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0]: number[]):
  | string
  | undefined {
  const days = new Date(Date.UTC(year, month, 0)).getUTCDate();
  if (month < 1 || month > 12 || day < 1 || day > days || hour > 23 || minute > 59 || second > 59) return undefined;
  const date = `${String(year).padStart(4, "0")}-${two(month)}-${two(day)}`;
  return hour || minute || second ? `${date}T${two(hour)}:${two(minute)}:${two(second)}` : date;
}

/** A time is the one on the writer's clock. */
export function readDate(text: string, order: DateOrder): string | undefined {
  const found = IN_DIGITS.exec(text);
  if (!found) {
    const serial = IN_WORDS.test(text) ? parseDate(text, { mode: 1 })?.value : undefined;
    return serial === undefined ? undefined : isoDate(dateFromSerial(serial));
  }
  const [, first = "", separator, middle = "", last = "", hour = "0", minute = "0", second = "0", half] = found;
  const isDayFirst = order === "day first" || separator === ".";
  const [year, month, day] =
    first.length === 4 ? [first, middle, last] : isDayFirst ? [last, middle, first] : [last, first, middle];
  // 1.2.3 and 1.2.10 are versions.
  if (year.length < 2 || (year.length === 2 && separator === "." && text.length < 8)) return undefined;
  // Excel's rule for a year of two digits.
  const century = year.length === 4 ? 0 : Number(year) < 30 ? 2000 : 1900;
  const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "PM" ? 12 : 0) : Number(hour);
  return isoDate([century + Number(year), Number(month), Number(day), hours, Number(minute), Number(second)]);
}
