import { type Grain, SEASONS } from "./calendar";
import type { Grammar, Unit } from "./grammar";
import { accentsOptional, fold, folded, literal } from "./spelling";

/** Words with their values. */
export class Words<Value> {
  readonly pattern: string;
  private readonly entries: [string, Value][];
  private tests?: [RegExp, Value][];

  constructor(entries: [string, Value][]) {
    this.entries = [...new Map(entries.toReversed())].toReversed();
    const patterns = this.entries.map(([pattern]) => pattern).sort((a, b) => b.length - a.length);
    this.pattern = `(?:${patterns.join("|") || "(?!)"})`;
  }

  /** Of words that `pattern` has matched, out of their context. */
  valueOf(words: string): Value | undefined {
    this.tests ??= this.entries.map(([pattern, value]) => [
      new RegExp(`^(?:${pattern.replace(/\(\?<=[^)]*\)/g, "")})$`),
      value,
    ]);
    return this.tests.find(([test]) => test.test(words))?.[1];
  }
}

/** A language's words for times, from CLDR and its grammar, as patterns for folded text. */
export interface Vocabulary {
  numbers: Words<number>;
  units: Words<Grain>;
  /** "Yesterday" and "last week", by their distance from now. */
  shifts: Map<Unit, Words<number>>;
  months: Words<number>;
  /** From Monday, which is 0. */
  weekdays: Words<number>;
  /** CLDR's "{n} days ago". */
  ago: Words<Grain>;
  /** For a template of the grammar. */
  pattern(source: string): string;
}

const GRAINS: Grain[] = ["days", "weeks", "months", "years"];
const UNITS = [...GRAINS, "weekends", ...Object.keys(SEASONS)] as Unit[];
const upTo = (count: number): number[] => Array.from({ length: count }, (_, at) => at);

export function vocabularyOf(grammar: Grammar): Vocabulary {
  const locales = [grammar.language, ...(grammar.locales ?? [])];
  const pattern = (source: string): string => accentsOptional(folded(source));
  const cldr = (words: string): string => literal(grammar.unspaced ? words.replace(/\s/g, "") : words);
  const table = (given: Record<string, number> = {}): [string, number][] => Object.entries(given);
  const words = <Value>(entries: [string, Value][], spell = pattern): Words<Value> =>
    new Words(entries.map(([source, value]) => [spell(source), value]));

  const relative = locales.map((locale) => new Intl.RelativeTimeFormat(`${locale}-u-nu-latn`, { numeric: "auto" }));
  // In rising order, so that of Hindi's "कल", yesterday and tomorrow, the past is meant.
  const named = (grain: Grain): [string, number][] =>
    relative.flatMap((format) =>
      (grain === "days" ? [-2, -1, 0, 1, 2] : [-1, 0, 1])
        .map((shift): [string, number] => [cldr(format.format(shift, grain)), shift])
        .filter(([phrase]) => !/\d/.test(phrase)),
    );
  const shiftsOf = (unit: Unit): Words<number> => {
    if (unit === "days")
      return words([...named(unit), ...table(grammar.days)], (day) => (day.length < 5 ? folded : pattern)(day));
    const forms = grammar.units?.[unit];
    const inflected = [grammar.last, grammar.this, grammar.next].flatMap((template, at): [string, number][] =>
      template && forms ? [[template.replaceAll("{unit}", `(?:${forms})`), at - 1]] : [],
    );
    return words([...(GRAINS.includes(unit as Grain) ? named(unit as Grain) : []), ...inflected]);
  };

  const names = (part: "month" | "weekday", dates: Date[], forms = (name: string) => name): Words<number> => {
    // Some languages have one form for a name by itself, and another in a date.
    const formats = locales.flatMap((locale) =>
      [undefined, "numeric" as const].map(
        (day) => new Intl.DateTimeFormat(locale, { [part]: "long", day, calendar: "gregory" }),
      ),
    );
    return words(
      dates.flatMap((date, value) =>
        formats.flatMap((format): [string, number][] => {
          const name = format.formatToParts(date).find(({ type }) => type === part)?.value ?? "";
          return /^\d*$/.test(name) ? [] : [[forms(literal(fold(name))), value]];
        }),
      ),
    );
  };

  const spelled = upTo(100).flatMap((at) =>
    (grammar.spell?.(at + 1) ?? []).map((word): [string, number] => [literal(word), at + 1]),
  );
  // These numbers reach each plural form.
  const ago = GRAINS.flatMap((grain) =>
    relative.flatMap((format) =>
      [2, 3, 5, 11, 21, 22].map((count): [string, Grain] => [cldr(format.format(-count, grain)), grain]),
    ),
  ).filter(([phrase]) => /\d/.test(phrase));
  return {
    numbers: words([...spelled, ...table(grammar.numbers)]),
    units: words(
      GRAINS.flatMap((grain): [string, Grain][] => (grammar.units?.[grain] ? [[grammar.units[grain], grain]] : [])),
    ),
    shifts: new Map(UNITS.map((unit) => [unit, shiftsOf(unit)])),
    months: names(
      "month",
      upTo(12).map((month) => new Date(2024, month)),
      grammar.monthForms,
    ),
    weekdays: names(
      "weekday",
      upTo(7).map((day) => new Date(2024, 0, 1 + day)),
      grammar.weekdayForms,
    ),
    ago: words(ago.map(([phrase, grain]) => [phrase.replace(/\d+/, "\\d{1,3}"), grain])),
    pattern,
  };
}
