/** Numbers that are kept as text, as all are in a CSV file. */

export type DecimalMark = "." | ",";

const CODES = Intl.supportedValuesOf("currency").join("|");
const CURRENCY = `(?:[A-Z]{0,2}\\p{Sc}|${CODES}|円|元|kr\\.?|zł|Kč|Ft|Fr\\.|Rs\\.?)`;
const FULL_WIDTH = /[！-～]/g;
const MINUS = "[-−–]";
const AMOUNT = new RegExp(
  `^(\\()?(?:(${MINUS})|\\+)?\\s?(?:${CURRENCY}\\s?)?(?:(\\()|(${MINUS}))?\\s?([\\d.,](?:[\\d.,'’\\s]*[\\d])?(?:[eE][-+]?\\d+)?)\\s?(?:(%)|${CURRENCY})?(?:(\\))|(${MINUS}))?$`,
  "u",
);

/** Digits come in threes, or in India's twos and a three. */
const digits = (group: string, mark: string): RegExp =>
  new RegExp(
    `^(?:0|[1-9]\\d*|[1-9]\\d{0,2}(?:[${group}'’\\s]\\d{3})+|[1-9]\\d?(?:${group}\\d\\d)+${group}\\d{3})?(?:${mark}\\d+)?(?:[eE][-+]?\\d+)?$`,
  );
const DIGITS = { ".": digits(",", "\\."), ",": digits("\\.", ",") };
const GROUPING = { ".": /[,'’\s]/g, ",": /[.'’\s]/g };

/** "$1,234.50", "(12)", "12 %" and "1.234,50-" are numbers. A code such as 007 is none. */
export function readNumber(text: string, mark: DecimalMark): number | undefined {
  const found = AMOUNT.exec(text.replace(FULL_WIDTH, (sign) => sign.normalize("NFKC")));
  if (!found) return undefined;
  const [, opens, minus, opensLate, minusLate, figure = "", percent, closes, minusLast] = found;
  if (!DIGITS[mark].test(figure) || Boolean(opens ?? opensLate) !== Boolean(closes)) return undefined;
  const size = Number(figure.replace(GROUPING[mark], "").replace(",", "."));
  if (!Number.isFinite(size)) return undefined;
  const signed = size && (closes ?? minus ?? minusLate ?? minusLast) ? -size : size;
  return percent ? Number((signed / 100).toPrecision(15)) : signed;
}
