import { ENGLISH_SCALES, type Notation, notationOf } from "./notation";
import { spelledNumbersIn } from "./number-words";
import { fold } from "./words";

/** A number as a text has it. Its sign is not read: accounts write a loss in brackets, and prose in a verb. */
export interface Figure {
  /** Where it stands, with its word of scale. */
  start: number;
  end: number;
  /** Of "1.2 billion": 1.2, and 1e9. */
  value: number;
  scale: number;
  /** Half of its last digit: how far rounding may have moved it. */
  slack: number;
  /** What its table says that bare figures count, such as millions. */
  unit?: number;
  kind: "amount" | "percent" | "year" | "word";
}

/** Thousands may be set off by spaces or apostrophes too. Digits that end a word, as in Q3, are part of it, unless they are a year. */
const DIGITS =
  /(?<![\d\p{sc=Latin}]|\d[.,٫])(?:\d{1,3}(?:[ \u00a0\u2009\u202f'’٬]\d{3})+(?!\d)|\d+)(?:[.,٫]\d+)*|(?<=\p{sc=Latin})(?:19|20)\d\d(?!\d)/gu;
/** A wide comma between narrow digits is a sentence's. */
const OTHER_DIGITS = /[٠-٩۰-۹०-९০-৯๐-๙０-９]|(?<=[０-９])[，．](?=[０-９])/g;
/** How much is read on each side of a number, for its scale and its percent sign. */
const NEAR = 20;
/** A word of scale as long as this may have an ending, as in "milyonu" and "миллионам". */
const INFLECTED = 5;

/** Only one mark before three digits, as in 46.298, needs the language to say what it is. A date or a clause's number has several values. */
function readDigits(written: string, decimal: string): { value: number; places: number }[] {
  const [head = "", ...groups] = written
    .replace("٫", ".")
    .replace(/[^\d.,]/g, "")
    .split(/(?=[.,])/);
  const last = groups.at(-1) ?? "";
  const marks = new Set(groups.map((group) => group[0]));
  const isFraction =
    groups.length === 1
      ? last.length !== 4 || head === "0" || head.length > 3 || last[0] === decimal || written.includes("٫")
      : marks.size === 2;
  const thousands = isFraction ? groups.slice(0, -1) : groups;
  // India groups by twos before the last three.
  if (thousands.some((group, at) => group.length !== 4 && (group.length !== 3 || at === thousands.length - 1)))
    return written.split(/\D/).map((digits) => ({ value: Number(digits), places: 0 }));
  const fraction = isFraction ? last.slice(1) : "";
  return [{ value: Number(`${head}${thousands.join("").replace(/\D/g, "")}.${fraction}0`), places: fraction.length }];
}

/** The word of scale that some text begins with, and how much of the text it takes. */
function scaleAt(after: string, isMoney: boolean, language: string): { scale: number; length: number } | undefined {
  const gap = /^[ \u00a0\u202f-]/.test(after) ? 1 : 0;
  const rest = after.slice(gap);
  const folded = language === "en" ? rest.toLowerCase() : fold(rest);
  const [name, scale] =
    notationOf(language).scales.find(([name]) => {
      if (!folded.startsWith(name)) return false;
      const next = folded.slice(name.length);
      // "$5m" and "5 M€" are millions, and "5 m" and "5mm" are lengths.
      if (/^(m|mm|b)$/.test(name) && !isMoney && (language === "en" || !/^ ?\p{Sc}/u.test(next))) return false;
      return !/^[\p{sc=Latin}\p{sc=Cyrillic}]/u.test(next) || (language !== "en" && name.length >= INFLECTED);
    }) ?? [];
  if (!name || !scale) return undefined;
  let length = name.length;
  while (length < rest.length && fold(rest.slice(0, length)).length < name.length) length++;
  const ending = /^[\p{M}\p{sc=Latin}\p{sc=Cyrillic}]*/u.exec(rest.slice(length))?.[0] ?? "";
  return { scale, length: gap + length + ending.length };
}

function isPercentage(before: string, after: string, { percent }: Notation): boolean {
  const following = fold(after).replace(/^\)?\s?/, "");
  return (
    percent.after.some((words) => following.startsWith(words)) ||
    percent.before.some((words) => fold(before).replace(/ $/, "").endsWith(words))
  );
}

/** One figure for a number that is written in parts, as 1億2000万 and "2 लाख 50 हज़ार" are. */
function joinParts(figures: Figure[], text: string): Figure[] {
  const joined: Figure[] = [];
  for (const figure of figures) {
    const last = joined.at(-1);
    const gap = last && text.slice(last.end, figure.start);
    const isPart = gap === "" || (gap === " " && (figure.scale > 1 || figure.kind === "amount"));
    // The last part has the smallest scale, and the joined figure keeps that one.
    if (last && isPart && last.scale > 1 && last.slack === 0.5 && figure.value * figure.scale < last.scale) {
      const value = (last.value * last.scale) / figure.scale + figure.value;
      joined[joined.length - 1] = { ...figure, start: last.start, value, kind: "amount" };
    } else joined.push(figure);
  }
  return joined;
}

/** The text at its own length, with the digits 0 to 9. */
export const withPlainDigits = (text: string): string => text.replace(OTHER_DIGITS, fold);

/** The numbers in a text, read as its language writes them. */
export function figuresIn(original: string, language: string): Figure[] {
  const notation = notationOf(language);
  const text = withPlainDigits(original);
  const numbers: { start: number; end: number; value?: number }[] = [
    ...[...text.matchAll(DIGITS)].map(({ 0: digits, index }) => ({ start: index, end: index + digits.length })),
    ...spelledNumbersIn(text, language),
  ].sort((a, b) => a.start - b.start);
  const figures = numbers.flatMap(({ start, end, value: spelled }) => {
    const written = text.slice(start, end);
    const [before, after] = [text.slice(Math.max(0, start - NEAR), start), text.slice(end, end + NEAR)];
    const isMoney = /\p{Sc} ?$/u.test(before);
    const { scale = 1, length = 0 } = scaleAt(after, isMoney, language) ?? {};
    const isSpelled = spelled !== undefined;
    const isYear = !isMoney && !length && /^(1[5-9]|20)\d\d$/.test(written);
    const isPercent = isPercentage(before, after, notation);
    const kind = isPercent ? "percent" : isYear ? "year" : isSpelled && !length ? "word" : "amount";
    return (isSpelled ? [{ value: spelled, places: 0 }] : readDigits(written, notation.decimal)).map(
      ({ value, places }): Figure => ({ start, end: end + length, value, scale, slack: 0.5 / 10 ** places, kind }),
    );
  });
  return language === "en" ? figures : joinParts(figures, text);
}

/** Outside English: a word of scale with no number before it, in brackets or in a table's heading. */
function unitsNamedIn(text: string, language: string): number[] {
  const headings =
    text.match(/(?<=[(（])[^()（）\d\n]{1,30}(?=[)）])|^[^\d\n.。]{1,40}(?:\.[^\d\n]{1,8})?(?=\t|$)/gmu) ?? [];
  return headings.flatMap((heading) =>
    [...heading.matchAll(/(?<![\p{L}\p{M}])\p{L}/gu)].flatMap(({ index }) => {
      const { scale, length = 0 } = scaleAt(heading.slice(index), false, language) ?? {};
      return scale && (length > 2 || /\p{sc=Han}/u.test(heading.charAt(index))) ? scale : [];
    }),
  );
}

/** The scale that a text gives its tables, as in "(in millions)", "£ thousand" or "单位：万元", if it gives just one. */
export function unitIn(text: string, language: string): number | undefined {
  const named = text.toLowerCase().matchAll(/(?:\bin |\p{Sc} ?|\()(thousand|million|billion)s?\b/gu);
  const [unit, other] = new Set(
    language === "en"
      ? [...named].map(([, word]) => Object.entries(ENGLISH_SCALES).find(([name]) => name === word)?.[1])
      : unitsNamedIn(text, language),
  );
  return other ? undefined : unit;
}
