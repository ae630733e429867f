import { isCurrency } from "./money";

/** A leading apostrophe is marked too, so that a program can always take one off. */
const SPECIAL_START = /^[\t\r\n']|^[\s\p{C}]*[-=+@#－＝＋＠]/u;
/** A spreadsheet that expects another separator ignores the quotes, and starts a cell after any of these. */
const BEFORE_INNER_FORMULA = /(?<=[;\t\r\n])(?=[ "]*[-=+@－＝＋＠])/g;
const TRUTH_VALUE = /^\s*(true|false|wahr|falsch|vrai|faux|verdadero|verdadeiro|vero|falso|waar|onwaar)\s*$/i;
const LANGUAGES = ["en", "de", "es", "fr", "it", "nl", "pt"];

let calendarWords: string[] | undefined;

function namesOfMonthsAndDays(language: string): string[] {
  const dates = Array.from({ length: 12 }, (_, month) => new Date(2001, month, 15));
  return [{ month: "long" } as const, { weekday: "long" } as const].flatMap((part) => {
    const { format } = new Intl.DateTimeFormat(language, part);
    return dates.map((date) => format(date).toLowerCase());
  });
}

/** As in 1e5, 3 pm, 5 EUR and Sept 2. */
function canBePartOfValue(word: string): boolean {
  if (word.length <= 2 || isCurrency(word.toUpperCase())) return true;
  calendarWords ??= LANGUAGES.flatMap(namesOfMonthsAndDays);
  return calendarWords.some((name) => name.startsWith(word));
}

function looksLikeValue(text: string): boolean {
  if (!/\p{Nd}/u.test(text)) return TRUTH_VALUE.test(text);
  return (text.toLowerCase().match(/\p{L}+/gu) ?? []).every(canBePartOfValue);
}

/** Marks with an apostrophe whatever a spreadsheet would run, or turn into a number or a date. Quotes prevent neither. */
export function keepAsText(text: string): string {
  const marked = text.replace(BEFORE_INNER_FORMULA, "'");
  return SPECIAL_START.test(text) || looksLikeValue(text) ? `'${marked}` : marked;
}
