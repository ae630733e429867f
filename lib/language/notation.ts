import { fold } from "./words";

/** How a language writes numbers. Its words are folded. */
export interface Notation {
  /** Empty where its countries disagree. */
  decimal: string;
  /** The longest first. */
  scales: [word: string, scale: number][];
  /** The ways to say "per cent", before a number and after it. */
  percent: { before: string[]; after: string[] };
}

export const ENGLISH_SCALES = { hundred: 100, thousand: 1e3, million: 1e6, billion: 1e9, trillion: 1e12 };
const ABBREVIATED_SCALES = { k: 1e3, m: 1e6, mm: 1e6, mn: 1e6, b: 1e9, bn: 1e9 };
const SCALES = [1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e12];
/** Enough to bring out each plural form. */
const COUNTS = [1, 2, 5];
/** Other standards of a language, whose words it also has. */
const VARIETIES: Record<string, string[]> = { zh: ["zh-Hant"], pt: ["pt-PT"] };

/** What is common in print, and `Intl` never writes. */
const HAN_SCALES = { 千: 1e3, 百万: 1e6, 百萬: 1e6, 千万: 1e7, 千萬: 1e7, 千亿: 1e11, 千億: 1e11 };
const UNLISTED: Record<string, { scales?: Record<string, number>; before?: string[]; after?: string[] }> = {
  ar: { scales: { تريليون: 1e12 }, after: ["في المئة", "في المائة", "بالمئة"] },
  de: { scales: { tsd: 1e3 } },
  fr: { scales: { mds: 1e9 } },
  hi: { after: ["फ़ीसदी"] },
  ja: { scales: HAN_SCALES },
  zh: { scales: HAN_SCALES, before: ["百分之"] },
};

function scalesOf(locale: string): Notation["scales"] {
  return (["long", "short"] as const).flatMap((compactDisplay) => {
    const format = new Intl.NumberFormat(locale, { notation: "compact", compactDisplay, numberingSystem: "latn" });
    return SCALES.flatMap((scale) =>
      COUNTS.flatMap((count): Notation["scales"] => {
        const parts = format.formatToParts(count * scale);
        const [word, digits] = ["compact", "integer"].map((type) => parts.find((each) => each.type === type)?.value);
        return word && digits === String(count) ? [[word.replace(/\.$/, ""), scale]] : [];
      }),
    );
  });
}

function percentOf(language: string): Notation["percent"] {
  const written = (["long", "narrow"] as const).flatMap((unitDisplay) =>
    COUNTS.map((count) =>
      count.toLocaleString(language, { style: "unit", unit: "percent", unitDisplay, numberingSystem: "latn" }),
    ),
  );
  const side = (at: number, more: string[] = []): string[] =>
    [...new Set([...written.map((each) => each.split(/\d/)[at] ?? ""), ...more])]
      .map((words) => fold(words).trim())
      .filter(Boolean);
  const { before, after = [] } = UNLISTED[language] ?? {};
  return { before: side(0, before), after: side(1, ["%", "٪", "percent", "per cent", ...after]) };
}

const decimalOf = (locale: string): string => (0.5).toLocaleString(locale, { numberingSystem: "latn" }).charAt(1);

const notations = new Map<string, Notation>();

export function notationOf(language: string): Notation {
  const known = notations.get(language);
  if (known) return known;
  const locale = language || "en";
  const own = locale === "en" ? [] : [locale, ...(VARIETIES[locale] ?? [])].flatMap(scalesOf);
  const others = Object.entries({ ...UNLISTED[locale]?.scales, ...ENGLISH_SCALES, ...ABBREVIATED_SCALES });
  const notation = {
    // Spain writes 1.500 where Mexico writes 1,500.
    decimal: locale === "es" ? "" : decimalOf(locale),
    scales: [...own, ...others]
      .map(([word, scale]): [string, number] => [fold(word), scale])
      .sort(([a], [b]) => b.length - a.length),
    percent: percentOf(locale),
  };
  notations.set(language, notation);
  return notation;
}
