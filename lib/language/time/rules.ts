import { add, addDays, isExists, startOfDay } from "date-fns";
import { type Grain, SEASONS, season, type Time, weekend, whole } from "./calendar";
import type { Grammar, Unit } from "./grammar";
import type { Vocabulary, Words } from "./vocabulary";

/**
 * - `relative`: "last week", which no other language has by chance.
 * - `word`: "yesterday" or "Monday".
 * - `date`: it has a month's name and a number.
 * - `month`: a name that may be Marco's, or a planet's.
 * - `digits`: "03/04/2026", which any language has. `year` may be any number, too.
 */
export type Kind = "relative" | "word" | "date" | "month" | "digits" | "year";

type Slots = Record<string, string | undefined>;

/** One way of naming a time. */
export interface Rule {
  kind: Kind;
  pattern: string;
  /** It names one day, week, month or year by its distance from now, so a date can take its place. */
  datable?: boolean;
  read(slots: Slots, now: Date): Time | undefined;
}

const YEAR = "(?<year>(?:19|20)\\d\\d)";
/** The small words inside a date, as in "3 de abril del año pasado". */
const OF = "(?:,? (?:de la |del? |d[oa] |de l'|von )?)";

function shifted(unit: Unit, shift: number, now: Date): Time {
  if (unit === "weekends") return weekend(add(now, { weeks: shift }));
  if (!(unit in SEASONS)) return whole(unit as Grain, add(now, { [unit]: shift }));
  return season(
    SEASONS[unit as keyof typeof SEASONS],
    shift < 0 ? "over" : "begun",
    add(now, { years: Math.max(0, shift) }),
  );
}

/** With no year, people are asking about what has already happened. */
function onCalendar(year: number | undefined, month: number, day: number | undefined, now: Date): Time | undefined {
  // 29 February may be eight years back.
  const years = year ? [year] : Array.from({ length: 9 }, (_, back) => now.getFullYear() - back);
  const found = years.find(
    (each) => isExists(each, month, day ?? 1) && (year || new Date(each, month, day ?? 1) <= now),
  );
  return found ? { ...whole(day ? "days" : "months", new Date(found, month, day ?? 1)), yearly: !year } : undefined;
}

function relativeRules(grammar: Grammar, { numbers, units, shifts, ago, pattern }: Vocabulary): Rule[] {
  const counted = (
    templates: string[] = [],
    read: (grain: Grain, count: number, now: Date) => Time,
    datable = true,
  ): Rule[] =>
    templates.map((template) => ({
      kind: "relative",
      datable,
      pattern: pattern(template)
        .replace("{n}", `(?<n>\\d{1,3}|${numbers.pattern})${grammar.unspaced ? " ?" : ""}`)
        .replace("{unit}", `(?<unit>${units.pattern})`),
      read({ n, unit = "" }, now) {
        // Arabic says "two days" in one word.
        const count = Number(n) || (numbers.valueOf(n ?? unit) ?? 1);
        const grain = units.valueOf(unit);
        return grain && read(grain, count, now);
      },
    }));
  return [
    ...[...shifts].map(
      ([unit, words]): Rule => ({
        kind: unit === "days" ? "word" : "relative",
        datable: unit !== "weekends" && !(unit in SEASONS),
        pattern: `(?<shift>${words.pattern})`,
        read: ({ shift = "" }, now) => shifted(unit, words.valueOf(shift) ?? 0, now),
      }),
    ),
    ...counted(grammar.ago, (grain, count, now) => shifted(grain, -count, now)),
    ...counted(grammar.ahead, (grain, count, now) =>
      whole(grain === "weeks" ? "days" : grain, add(now, { [grain]: count })),
    ),
    ...counted(
      grammar.lately,
      (grain, count, now) => ({ from: +startOfDay(add(now, { [grain]: -count })), to: whole("days", now).to, grain }),
      false,
    ),
    {
      kind: "relative",
      pattern: `(?<ago>${ago.pattern})`,
      read: ({ ago: words = "" }, now) => shifted(ago.valueOf(words) ?? "days", -Number(/\d+/.exec(words)), now),
    },
  ];
}

function weekdayRules(grammar: Grammar, { weekdays, shifts, pattern }: Vocabulary): Rule[] {
  const weekday = `(?<weekday>${weekdays.pattern})`;
  const weeks = shifts.get("weeks") as Words<number>;
  const inWeek = ({ weekday = "" }: Slots, shift: number, now: Date): Date =>
    addDays(whole("weeks", now).from, 7 * shift + (weekdays.valueOf(weekday) ?? 0));
  const nearest = (slots: Slots, now: Date, shifts: number[], fits: (day: number, today: number) => boolean): Time =>
    whole("days", shifts.map((shift) => inWeek(slots, shift, now)).find((day) => fits(+day, +startOfDay(now))) ?? now);
  // "上周三" is the Wednesday of last week, where "last Wednesday" is the latest one.
  const reads: Rule["read"][] = grammar.unspaced
    ? [-1, 0, 1].map((shift) => (slots, now) => whole("days", inWeek(slots, shift, now)))
    : [
        (slots, now) => nearest(slots, now, [0, -1], (day, today) => day < today),
        (slots, now) => whole("days", inWeek(slots, 0, now)),
        (slots, now) => nearest(slots, now, [0, 1], (day, today) => day > today),
      ];
  const week = `(?<week>${weeks.pattern})`;
  return [
    {
      kind: "word",
      pattern: weekday,
      read: (slots, now) => nearest(slots, now, [0, -1], (day, today) => day <= today),
    },
    ...[grammar.last, grammar.this, grammar.next].flatMap((template, at) =>
      (template?.split(/(?<=\{unit\}.*)\|(?![^(]*\))/) ?? []).map(
        (one): Rule => ({
          kind: "relative",
          // People disagree about which Monday is the next.
          datable: at === 0 || grammar.unspaced,
          pattern: pattern(one).replace("{unit}", weekday),
          read: reads[at] as Rule["read"],
        }),
      ),
    ),
    ...(grammar.unspaced
      ? [`${week}[の的]?${weekday}`]
      : [`${week},? (?:am |в )?${weekday}`, `${weekday}${OF}${week}`]
    ).map(
      (both): Rule => ({
        kind: "relative",
        datable: true,
        pattern: both,
        read: (slots, now) => whole("days", inWeek(slots, weeks.valueOf(slots.week ?? "") ?? 0, now)),
      }),
    ),
  ];
}

function calendarRules({ unspaced }: Grammar, { numbers, months, shifts }: Vocabulary): Rule[] {
  const years = shifts.get("years") as Words<number>;
  const value = (words: string): number => numbers.valueOf(words) ?? Number(words);
  const read: Rule["read"] = ({ year, shift, name, month = "", day }, now) =>
    onCalendar(
      shift ? now.getFullYear() + (years.valueOf(shift) ?? 0) : Number(year) || undefined,
      name ? (months.valueOf(name) ?? 0) : value(month) - 1,
      day ? value(day) : undefined,
      now,
    );
  const shift = `(?<shift>${years.pattern})`;
  const name = `(?<name>${months.pattern})`;
  const number = `\\d\\d?|${numbers.pattern}`;
  const day = `(?<day>\\d\\d?)(?:\\.|er|º|-?го)? (?:de )?`;
  const monthAndDay = unspaced ? `(?<month>${number}) ?月(?: ?(?<day>${number}) ?[日号號])?` : `(?:${day})?${name}`;
  const rules = (kind: Kind, ...patterns: string[]): Rule[] => patterns.map((pattern) => ({ kind, pattern, read }));
  const withShift = unspaced
    ? [`${shift}[の的]?${monthAndDay}`]
    : [`${monthAndDay}${OF}${shift}`, `${shift} (?:im |en |em |в )?${monthAndDay}`];
  return [
    ...rules("relative", ...withShift).map((rule) => ({ ...rule, datable: true })),
    ...(unspaced
      ? rules("date", `(?:${YEAR} ?年 ?)?${monthAndDay}`)
      : [
          ...rules("date", `${day}${name}`, `${monthAndDay}${OF}${YEAR}`, `${YEAR} (?:yilinin )?${name}`),
          ...rules("month", name),
        ]),
    ...rules(
      "digits",
      `(?<![./-])(?<day>\\d\\d?)(?<mark>[./-])(?<month>\\d\\d?)\\k<mark>${YEAR}`,
      `(?<![./-])${YEAR}(?<mark>[./-])(?<month>\\d\\d?)\\k<mark>(?<day>\\d\\d?)(?!\\d)`,
    ),
    {
      kind: unspaced ? "date" : "year",
      pattern: unspaced ? `${YEAR} ?年` : `${YEAR}(?![-/.,]\\d)`,
      read: ({ year }) => whole("years", new Date(Number(year), 0)),
    },
  ];
}

export const rulesOf = (grammar: Grammar, vocabulary: Vocabulary): Rule[] =>
  [relativeRules, weekdayRules, calendarRules].flatMap((rules) => rules(grammar, vocabulary));
