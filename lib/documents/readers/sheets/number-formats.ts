import { dateFromSerial, format, getFormatDateInfo, getFormatFromId, isValidFormat, tokenize } from "numfmt";
import { child, childrenOf, type Element } from "@/lib/documents/readers/office/xml";
import { shown, type Value } from "./sheet";
import { isoDate } from "./written-dates";

/** Excel keeps dates, times, shares and money as plain numbers, each with a format that says how it is shown. */

export type Formatter = (number: number) => [text: string, value: Value | undefined];

/** Excel shows these two in the way of whoever opens the file. No one misreads ISO's. */
const LOCAL_DATES: Record<string, string> = { 14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm" };
/** Those that East Asian versions of Excel use without declaring them. */
const isAsianDate = (id: number): boolean => (id >= 27 && id <= 31) || id === 36 || (id >= 50 && id <= 58);
const DAYS_FROM_1900_TO_1904 = 1_462;

/** A long whole number is an order's or a phone's, and is searched for by all its digits. */
const general = (number: number): string => (Number.isSafeInteger(number) ? String(number) : format("General", number));

function formatterOf(pattern: string, isFrom1904: boolean): Formatter {
  if (/^(general|@|)$/i.test(pattern) || !isValidFormat(pattern)) return (number) => [general(number), number];
  const show = (number: number): string =>
    shown(format(pattern, number, { throws: false })).replace(/ {2,}/g, " ") || general(number);
  const { type } = getFormatDateInfo(pattern);
  if (tokenize(pattern).some((token) => token.type === "DURATION")) return (number) => [show(number), undefined];
  if (type === "none") return (number) => [show(number), number];
  if (type === "time") return (number) => [show(number), format("hh:mm:ss", number)];
  return (number) => {
    const serial = number + (isFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
    return [show(serial), isoDate(dateFromSerial(serial))];
  };
}

/** By a cell's index of style. */
export function readFormatters(
  styles: Element | undefined,
  isFrom1904: boolean,
): (style: string | undefined) => Formatter {
  const declared = new Map(
    childrenOf(child(styles, "numFmts")).map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  const ids = childrenOf(child(styles, "cellXfs")).map(({ attributes }) => attributes.numFmtId);
  const made = new Map<string, Formatter>();
  return (style = "0") => {
    const id = ids[Number(style)] ?? "0";
    const formatter =
      made.get(id) ??
      formatterOf(
        declared.get(id) ?? LOCAL_DATES[isAsianDate(Number(id)) ? 14 : id] ?? getFormatFromId(Number(id)) ?? "",
        isFrom1904,
      );
    made.set(id, formatter);
    return formatter;
  };
}
