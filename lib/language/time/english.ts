import { casual, type ParsedResult } from "chrono-node";
import { add, startOfDay } from "date-fns";
import { type Grain, isPlausible, type Mention, overlap, SEASONS, season, weekend, whole } from "./calendar";

const MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec";
/** The parser is slow on long texts, so it sees only those that may hold a time. */
const MAY_HOLD_TIME = new RegExp(
  `\\b(?:yesterday|today|tonight|tomorrow|ago|last|next|past|this (?:week|month|year|morning|after|evening)|${MONTH}|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\\d{4})`,
  "i",
);
const DATED =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|(?:last|next|this) (?:week|month|year|summer|spring|autumn|fall|winter|night|morning)\w*|\w+day|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d)\b/i;
export const RELATIVE = /\b(yesterday|today|tonight|tomorrow|ago|last|next|past|this)\b/i;
/** Words that the parser takes for times, and people mostly do not mean as such. */
const NO_TIME =
  /^(?:(?:for|within|after|in) (?:\d|an? |\w+ (?:day|week|month|year))|(?:on )?(?:now|sat|sun|mar|wed|jan)$)/i;

const SEASON_OR_YEAR =
  /\b(?:(?<which>last|this|in(?: the)?|during(?: the)?) (?<season>spring|summer|autumn|fall|winter)(?: (?:of )?(?<of>\d{4}))?|(?<=\b(?:in|during|since|before|after|of|until) )(?<year>(?:19|20)\d\d)(?![-/.]\d))\b/gi;

function seasonOrYear({ 0: text, index, groups = {} }: RegExpExecArray, now: Date): Mention {
  const { which = "", season: name, of, year } = groups;
  const found = { index, text, relative: /last|this/i.test(which) };
  if (!name) return { ...found, ...whole("years", new Date(Number(year), 0)) };
  const month = SEASONS[name.toLowerCase().replace("fall", "autumn") as keyof typeof SEASONS];
  const chosen = of ? Number(of) : /last/i.test(which) ? "over" : "begun";
  return { ...found, ...season(month, chosen, now), yearly: !of && !found.relative };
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
    Object.assign(period, weekend(first));
  } else if (/\b(?:past|last \S+(?: \S+)?) (?:\S+ )?(?:day|week|month|year)s?$/i.test(text)) {
    Object.assign(period, { from: startOfDay(first).getTime(), to: whole("days", now).to });
  }
  return { ...period, index, text, grain, relative, yearly };
}

/** The times that a text names in English, in order, as meant by someone speaking at `now`. */
export function englishMentions(text: string, now: Date): Mention[] {
  if (!MAY_HOLD_TIME.test(text)) return [];
  // The parser knows "March to May" as a range, and not "between March and May". Spaces keep the positions.
  const parsed = casual
    .parse(text.replace(/(\bbetween (?:\S+ ){1,3})and /gi, "$1 to "), now)
    .flatMap((result) => fromParser(result, text.slice(0, result.index), now) ?? []);
  const others = [...text.matchAll(SEASON_OR_YEAR)]
    .map((match) => seasonOrYear(match, now))
    .filter((mention) => !parsed.some((other) => overlap(mention, other)));
  return [...parsed, ...others].filter((mention) => isPlausible(mention, now)).sort((a, b) => a.index - b.index);
}

export const isDatedInEnglish = (text: string): boolean => DATED.test(text);
