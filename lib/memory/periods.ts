import { add } from "date-fns";
import { DAY_MS, type Period } from "@/lib/language/time/calendar";
import { mentionsIn } from "@/lib/language/time/mentions";
import { inZone } from "@/lib/time-zones";

export { DAY_MS, type Period } from "@/lib/language/time/calendar";
export { isDated, mentionsIn } from "@/lib/language/time/mentions";

/** The periods that a question is about, and its other words. */
export function periodsAsked(question: string, now: Date, timeZone?: string): { periods: Period[]; rest: string } {
  const periods: Period[] = [];
  let rest = question;
  for (const { from, to, yearly, index, text, ...mention } of mentionsIn(question, now, timeZone).reverse()) {
    const lead = /(?:\b(before|until|since|after|in|on|during|over|between|from) (?:the )?)?$/i.exec(
      question.slice(0, index),
    );
    const side = mention.side ?? lead?.[1]?.toLowerCase();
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
