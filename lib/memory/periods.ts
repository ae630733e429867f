import { casual, type ParsedResult } from "chrono-node/en";
import { add, format, startOfDay, startOfISOWeek, startOfMonth, startOfYear } from "date-fns";
import { dayBegins, inZone, wallClock } from "@/lib/time-zones";

/** Reads English words for times. Days begin and end in the given time zone, or else the server's. */

export interface Period {
  /** In milliseconds since 1970. Either end may be infinite, and `to` is outside the period. */
  from: number;
  to: number;
  /** "In March" names no year. The period is the latest March, and earlier ones count too. */
  yearly?: boolean;
  timeZone?: string;
}

export interface Mention extends Period {
  index: number;
  text: string;
  grain: Grain;
  /** Its meaning depends on when it was said. */
  relative: boolean;
}

type Grain = "days" | "weeks" | "months" | "years";

export const DAY_MS = 24 * 60 * 60 * 1000;
const START_OF = { days: startOfDay, weeks: startOfISOWeek, months: startOfMonth, years: startOfYear };
const MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
/** The parser is slow on long texts, so it sees only those that may hold a time. */
const MAY_HOLD_TIME = new RegExp(
  `\\b(?:yesterday|today|tonight|tomorrow|ago|last|next|past|this (?:week|month|year|morning|after|evening)|${MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\\d{4})`,
  "i",
);
const DATED =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|(?:last|next|this) (?:week|month|year|summer|spring|autumn|fall|winter|night|morning)\w*|\w+day|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d)\b/i;
const RELATIVE = /\b(yesterday|today|tonight|tomorrow|ago|last|next|past|this)\b/i;
/** Words that the parser takes for times, and people mostly do not mean as such. */
const NO_TIME =
  /^(?:(?:for|within|after|in) (?:\d|an? |\w+ (?:day|week|month|year))|(?:on )?(?:now|sat|sun|mar|wed|jan)$)/i;

/** Seasons are the northern ones. The number is the month in which each begins. */
const SEASONS: Record<string, number> = { spring: 2, summer: 5, autumn: 8, fall: 8, winter: 11 };
const SEASON_OR_YEAR =
  /\b(?:(?<which>last|this|in(?: the)?|during(?: the)?) (?<season>spring|summer|autumn|fall|winter)(?: (?:of )?(?<of>\d{4}))?|(?<=\b(?:in|during|since|before|after|of|until) )(?<year>(?:19|20)\d\d)(?![-/.]\d))\b/gi;

function whole(grain: Grain, date: Date): Period {
  const start = START_OF[grain](date);
  return { from: start.getTime(), to: add(start, { [grain]: 1 }).getTime() };
}

function seasonOrYear({ 0: text, index, groups = {} }: RegExpExecArray, now: Date): Mention {
  const { which = "", season, of, year } = groups;
  const found = { index, text, relative: /last|this/i.test(which) };
  if (!season) return { ...found, ...whole("years", new Date(Number(year), 0)), grain: "years" };
  const month = SEASONS[season.toLowerCase()] ?? 0;
  const begins = (inYear: number, later = 0): number => new Date(inYear, month + later).getTime();
  let chosen = Number(of ?? now.getFullYear());
  while (!of && begins(chosen, /last/i.test(which) ? 3 : 0) > now.getTime()) chosen--;
  return { ...found, from: begins(chosen), to: begins(chosen, 3), grain: "months", yearly: !of && !found.relative };
}

function fromParser({ text, index, start, end }: ParsedResult, whereFound: string, now: Date): Mention | undefined {
  const named = ["day", "weekday", "month", "year"] as const;
  const verb = /^may$/i.test(text) && !/\b(in|since|before|after|until|of|during|last) $/i.test(whereFound);
  if (verb || NO_TIME.test(text) || !(named.some((part) => start.isCertain(part)) || RELATIVE.test(text)))
    return undefined;

  const relative = RELATIVE.test(text) || (start.isCertain("weekday") && !start.isCertain("day"));
  const unit = /\b(week|month|year)s?\b/i.exec(text)?.[1]?.toLowerCase();
  const day = start.isCertain("day") || start.isCertain("weekday") || !start.isCertain("month");
  const grain = (unit ? `${unit}s` : day ? "days" : "months") as Grain;
  const yearly = !relative && !start.isCertain("year");
  const ahead = start.date() > now && start.date().toDateString() !== now.toDateString();
  // With nothing to say otherwise, people are asking about what has already happened.
  const back = !ahead ? {} : yearly ? { years: -1 } : relative && !RELATIVE.test(text) ? { weeks: -1 } : {};
  const first = unit && /^this /i.test(text) ? now : add(start.date(), back);
  const period = { from: whole(grain, first).from, to: whole(grain, end ? add(end.date(), back) : first).to };
  if (/weekend/i.test(text)) {
    const { to } = whole("weeks", first);
    Object.assign(period, { from: add(to, { days: -2 }).getTime(), to });
  } else if (/\b(?:past|last \S+(?: \S+)?) (?:\S+ )?(?:day|week|month|year)s?$/i.test(text)) {
    Object.assign(period, { from: startOfDay(first).getTime(), to: whole("days", now).to });
  }
  return { ...period, index, text, grain, relative, yearly };
}

/** The times that a text names, in order, as meant by someone speaking at `now`. */
function wallMentions(text: string, now: Date): Mention[] {
  if (!MAY_HOLD_TIME.test(text)) return [];
  // The parser knows "March to May" as a range, and not "between March and May". Spaces keep the positions.
  const parsed = casual
    .parse(text.replace(/(\bbetween (?:\S+ ){1,3})and /gi, "$1 to "), now)
    .flatMap((result) => fromParser(result, text.slice(0, result.index), now) ?? []);
  const apart = ({ index, text: { length } }: Mention): boolean =>
    parsed.every((other) => index >= other.index + other.text.length || index + length <= other.index);
  const others = [...text.matchAll(SEASON_OR_YEAR)].map((match) => seasonOrYear(match, now)).filter(apart);
  // "9,000 years ago" is no time in anyone's life, and none that the database can hold.
  const plausible = ({ from }: Mention): boolean => Math.abs(from - +now) < 200 * 365 * DAY_MS;
  return [...parsed, ...others].filter(plausible).sort((a, b) => a.index - b.index);
}

export function mentionsIn(text: string, now: Date, timeZone?: string): Mention[] {
  return wallMentions(text, wallClock(now, timeZone)).map((mention) => ({
    ...mention,
    from: dayBegins(mention.from, timeZone),
    to: dayBegins(mention.to, timeZone),
    timeZone,
  }));
}

/** A quick guess at whether a text says when something happened. */
export const isDated = (text: string): boolean => DATED.test(text);

/** The periods that a question is about, and its other words. */
export function periodsAsked(question: string, now: Date, timeZone?: string): { periods: Period[]; rest: string } {
  const periods: Period[] = [];
  let rest = question;
  for (const { from, to, yearly, index, text } of mentionsIn(question, now, timeZone).reverse()) {
    const lead = /(?:\b(before|until|since|after|in|on|during|over|between|from) (?:the )?)?$/i.exec(
      question.slice(0, index),
    );
    const side = lead?.[1]?.toLowerCase();
    if (side === "before" || side === "until") periods.push({ from: -Infinity, to: side === "until" ? to : from });
    else if (side === "since" || side === "after") periods.push({ from: side === "since" ? from : to, to: Infinity });
    else periods.push({ from, to, yearly, timeZone });
    rest = rest.slice(0, lead?.index) + rest.slice(index + text.length);
  }
  return { periods, rest };
}

/** How far two periods lie apart, in days: 0 if they overlap. */
function daysBetween(a: Period, b: Period): number {
  return a.from < b.to && b.from < a.to ? 0 : Math.max(a.from - b.to, b.from - a.to) / DAY_MS + 1;
}

const OTHER_YEAR = 0.7;
/** A search asks this of every message, and calendars are slow. */
const shifts = new WeakMap<Period, Record<number, Period>>();

function inOtherYear(period: Period, years: number): Period {
  const known = shifts.get(period) ?? {};
  shifts.set(period, known);
  known[years] ??= {
    from: add(inZone(period.from, period.timeZone), { years }).getTime(),
    to: add(inZone(period.to, period.timeZone), { years }).getTime(),
  };
  return known[years];
}

/** 1 for a time inside one of the periods, falling away within days outside them. */
export function nearness(time: Period, periods: Period[]): number {
  let best = 0;
  for (const period of periods) {
    const years = period.yearly ? Math.round((time.from - (period.from + period.to) / 2) / (365.25 * DAY_MS)) : 0;
    const shifted = years ? inOtherYear(period, years) : period;
    best = Math.max(best, (years ? OTHER_YEAR : 1) / (1 + daysBetween(time, shifted)));
  }
  return best;
}

export const instant = (at: number): Period => ({ from: at, to: at + 1 });

const WORDING = { days: "'on' d MMMM y", weeks: "'in the week of' d MMMM y", months: "'in' MMMM y", years: "'in' y" };

/** A title has capitals where a sentence has none, and "the last Friday of every month" is a habit. */
function isNoDate(text: string, index: number, words: string): boolean {
  const titled = /^\p{Lu}/u.test(RELATIVE.exec(words)?.[0] ?? "") && /[\p{L},] $/u.test(text.slice(0, index));
  return titled || /^ (?:of|in) (?:every|each|the)\b/i.test(text.slice(index + words.length));
}

/** "In two weeks" is a date, though in a question it is as likely a length of time. */
const AHEAD =
  /\bin (?:an?|one|two|three|four|five|six|seven|eight|nine|ten|\d{1,3}) (?:day|week|month)s?(?:['’]? time)?(?=\W*$)/i;
const TO_COME = /\b(?:is|are|am|will|due|starts?|ends?|expires?)\b|['’](?:m|s|ll)\b/i;
const CLOCK = / ?\b(?:at )?(?:\d{1,2}(?:[:.]\d\d)? ?[ap]m\b|\d{1,2}:\d\d|(?<=at )\d{1,2}\b|noon|midnight) ?/i;

function withDateAhead(text: string, now: Date): string {
  const found = AHEAD.exec(text);
  const date = found && TO_COME.test(text) && casual.parseDate(found[0], now);
  return date ? text.replace(AHEAD, format(date, /month/i.test(found[0]) ? WORDING.months : WORDING.days)) : text;
}

/**
 * Puts dates in place of "yesterday" and its like, so that a statement stays true after the day on which it was made.
 */
export function withDates(text: string, saidAt: Date, timeZone?: string): { text: string; happenedAt?: Date } {
  const now = wallClock(saidAt, timeZone);
  // Spans such as "the past three weeks" have no one date, and "Friday" alone is as likely a habit.
  const mentions = wallMentions(text, now).filter(
    ({ text: words, index, from, to, grain }) =>
      RELATIVE.test(words) &&
      !isNoDate(text, index, words) &&
      (to <= whole(grain, new Date(from)).to || /weekend/i.test(words)),
  );
  let dated = text;
  for (const { index, text: words, from, grain } of mentions.toReversed()) {
    const day = format(from, /weekend/i.test(words) ? "'on the weekend of' d MMMM y" : WORDING[grain]);
    const clock =
      CLOCK.exec(words)?.[0]
        .trim()
        .replace(/^(?:at )?/i, " at ") ?? "";
    const before = dated.slice(0, index);
    const after = dated.slice(index + words.length);
    if (/^['’]s\b/.test(after) || /\b(the|my|our) $/i.test(before)) continue;
    const date = /\b(since|from|until|of|by|before|after|for) $/i.test(before) ? day.slice(3) : day;
    dated = before + date + clock + after;
  }
  const past = mentions.find(({ to }) => to <= +now);
  return {
    text: withDateAhead(
      dated.replace(/^[oi](?=n )/, (letter) => (dated === text ? letter : letter.toUpperCase())),
      now,
    ),
    happenedAt: past && new Date(dayBegins(past.from, timeZone)),
  };
}
