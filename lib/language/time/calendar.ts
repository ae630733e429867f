import { add, startOfDay, startOfISOWeek, startOfMonth, startOfYear } from "date-fns";

/** The readers in this folder count on the local calendar. `mentions.ts` moves what they find into a time zone. */

export interface Period {
  /** In milliseconds since 1970. Either end may be infinite, and `to` is outside the period. */
  from: number;
  to: number;
  /** "In March" names no year. The period is the latest March, and earlier ones count too. */
  yearly?: boolean;
  /** In which its days begin, if not the server's. */
  timeZone?: string;
}

export type Grain = "days" | "weeks" | "months" | "years";
export type Side = "before" | "until" | "since" | "after";

export interface Time extends Period {
  grain: Grain;
}

export interface Stretch {
  index: number;
  text: string;
}

export interface Mention extends Time, Stretch {
  /** Its meaning depends on when it was said. */
  relative: boolean;
  /** Of "since March", where the text includes the word for it. */
  side?: Side;
}

export const DAY_MS = 24 * 60 * 60 * 1000;
/** Seasons are the northern ones. The number is the month in which each begins. */
export const SEASONS = { spring: 2, summer: 5, autumn: 8, winter: 11 };
const START_OF = { days: startOfDay, weeks: startOfISOWeek, months: startOfMonth, years: startOfYear };

export function whole(grain: Grain, date: Date): Time {
  const start = START_OF[grain](date);
  return { from: start.getTime(), to: add(start, { [grain]: 1 }).getTime(), grain };
}

/** The season that begins in `month`: of a given year, or else the latest that has begun, or that is over. */
export function season(month: number, which: number | "begun" | "over", now: Date): Time {
  const begins = (inYear: number, later = 0): number => new Date(inYear, month + later).getTime();
  let year = typeof which === "number" ? which : now.getFullYear();
  while (typeof which !== "number" && begins(year, which === "over" ? 3 : 0) > +now) year--;
  return { from: begins(year), to: begins(year, 3), grain: "months" };
}

export function weekend(date: Date): Time {
  const { to } = whole("weeks", date);
  return { from: add(to, { days: -2 }).getTime(), to, grain: "days" };
}

/** "9,000 years ago" is no time in anyone's life, and none that the database can hold. */
export const isPlausible = ({ from }: Period, now: Date): boolean => Math.abs(from - +now) < 200 * 365 * DAY_MS;

export const endOf = ({ index, text }: Stretch): number => index + text.length;
export const overlap = (a: Stretch, b: Stretch): boolean => a.index < endOf(b) && b.index < endOf(a);

/** Of stretches that overlap, the longest, or else the first that was given. In the text's order. */
export function longest<Found extends Stretch>(all: Found[]): Found[] {
  const taken = new Set<number>();
  const kept = all
    .toSorted((a, b) => b.text.length - a.text.length)
    .filter(({ index, text }) => {
      const places = Array.from({ length: text.length }, (_, at) => index + at);
      if (places.some((place) => taken.has(place))) return false;
      for (const place of places) taken.add(place);
      return true;
    });
  return kept.sort((a, b) => a.index - b.index);
}
