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

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ENGLISH_SCALES = { hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 };
const ABBREVIATED_SCALES = { k: 1e3, m: 1e6, mm: 1e6, mn: 1e6, b: 1e9, bn: 1e9 };

/** Thousands may be set off by spaces or apostrophes too. Digits that end a word, as in Q3, are part of it, unless they are a year. */
const DIGITS =
  /(?<![\d\p{sc=Latin}]|\d[.,])(?:\d{1,3}(?:[ \u00a0\u202f'’]\d{3})+(?!\d)|\d+)(?:[.,]\d+)*|(?<=\p{sc=Latin})(?:19|20)\d\d(?!\d)/u;
const WORDS = new RegExp(
  `\\b(?:(${TENS.join("|")})(?:[- ](${UNITS.slice(1, 10).join("|")}))?|(${[...UNITS, ...ORDINALS].join("|")}))\\b`,
);
const NUMBER = new RegExp(`${DIGITS.source}|${WORDS.source}`, "giu");

interface Notation {
  decimal: string;
  scales: [word: string, scale: number][];
}

const notations = new Map<string, Notation>();

function notationOf(language: string): Notation {
  const known = notations.get(language);
  if (known) return known;
  const part = (value: number, type: string, options?: Intl.NumberFormatOptions): string | undefined =>
    new Intl.NumberFormat(language, options).formatToParts(value).find((each) => each.type === type)?.value;
  const own = [1e3, 1e4, 1e6, 1e8, 1e9].flatMap((scale) =>
    (["long", "short"] as const).flatMap((compactDisplay) =>
      [1, 2, 5].flatMap((times): Notation["scales"] => {
        const options = { notation: "compact", compactDisplay } as const;
        const word = part(times * scale, "compact", options);
        return word && part(times * scale, "integer", options) === String(times) ? [[word.toLowerCase(), scale]] : [];
      }),
    ),
  );
  const scales = [...(language === "en" ? [] : own), ...Object.entries({ ...ENGLISH_SCALES, ...ABBREVIATED_SCALES })];
  const notation = { decimal: part(1.5, "decimal") ?? ".", scales: scales.sort(([a], [b]) => b.length - a.length) };
  notations.set(language, notation);
  return notation;
}

/** Only one mark before three digits, as in 46.298, needs the language to say what it is. A date or a clause's number has several values. */
function readDigits(written: string, decimal: string): { value: number; places: number }[] {
  const [head = "", ...groups] = written.replace(/[^\d.,]/g, "").split(/(?=[.,])/);
  const last = groups.at(-1) ?? "";
  const marks = new Set(groups.map((group) => group[0]));
  const isFraction =
    groups.length === 1
      ? last.length !== 4 || head === "0" || head.length > 3 || last[0] === decimal
      : marks.size === 2;
  const thousands = isFraction ? groups.slice(0, -1) : groups;
  // India groups by twos before the last three.
  if (thousands.some((group, at) => group.length !== 4 && (group.length !== 3 || at === thousands.length - 1)))
    return written.split(/\D/).map((digits) => ({ value: Number(digits), places: 0 }));
  const fraction = isFraction ? last.slice(1) : "";
  return [{ value: Number(`${head}${thousands.join("").replace(/\D/g, "")}.${fraction}0`), places: fraction.length }];
}

/** The numbers in a text, read as its language writes them. Numbers in words are read in English only. */
export function figuresIn(text: string, language: string): Figure[] {
  const { decimal, scales } = notationOf(language);
  return [...text.matchAll(NUMBER)].flatMap(({ 0: written, 1: tens, 2: units = "zero", 3: word, index: start }) => {
    const isSpelled = Boolean(tens || word);
    if (isSpelled && language !== "en") return [];
    const after = text.slice(start + written.length, start + written.length + 20).toLowerCase();
    const gap = /^[ \u00a0-]/.test(after) ? 1 : 0;
    // "$5m" is millions, and "5 m" and "5mm" are lengths.
    const isMoney = /\p{Sc} ?$/u.test(text.slice(Math.max(0, start - 2), start));
    const [name = "", scale = 1] =
      scales.find(
        ([name]) =>
          after.startsWith(name, gap) &&
          !/^[\p{sc=Latin}\p{sc=Cyrillic}]/u.test(after.slice(gap + name.length)) &&
          (isMoney || !/^(m|mm|b)$/.test(name)),
      ) ?? [];
    const end = start + written.length + (name ? gap + name.length : 0);
    const spelled = tens
      ? 20 + 10 * TENS.indexOf(tens.toLowerCase()) + UNITS.indexOf(units.toLowerCase())
      : Math.max(...[UNITS, ORDINALS].map((words) => words.indexOf(word?.toLowerCase() ?? "")));
    const isYear = !isMoney && !name && /^(1[5-9]|20)\d\d$/.test(written);
    const isPercent = /^\)?\s?(%|per ?cent)/.test(after);
    const kind = isPercent ? "percent" : isYear ? "year" : isSpelled && !name ? "word" : "amount";
    return (isSpelled ? [{ value: spelled, places: 0 }] : readDigits(written, decimal)).map(
      ({ value, places }): Figure => ({ start, end, value, scale, slack: 0.5 / 10 ** places, kind }),
    );
  });
}

/** The scale that a text gives its tables, as in "(in millions)" or "£ thousand", if it gives just one. */
export function unitIn(text: string): number | undefined {
  const named = text.toLowerCase().matchAll(/(?:\bin |\p{Sc} ?|\()(thousand|million|billion)s?\b/gu);
  const [word, other] = new Set([...named].map(([, name]) => name));
  return other ? undefined : Object.entries(ENGLISH_SCALES).find(([name]) => name === word)?.[1];
}
