import { TZDate, tzOffset } from "@date-fns/tz";

/** A time zone is an IANA name, such as "Europe/Berlin", or for an imported message an offset, such as "+09:00". */

/** By which a client says where its person is. */
export const TIME_ZONE_HEADER = "x-time-zone";

/** The IANA name that was given, in its proper case, or undefined if there is no such zone. */
export function parseTimeZone(given: unknown): string | undefined {
  if (typeof given !== "string" || !/^[a-z][\w+/-]{1,63}$/i.test(given)) return undefined;
  try {
    const { timeZone } = new Intl.DateTimeFormat("en", { timeZone: given }).resolvedOptions();
    // Intl answers "Asia/Kolkata" with its former name.
    return timeZone.toLowerCase() === given.toLowerCase() ? timeZone : given;
  } catch {
    return undefined;
  }
}

/** Of this browser or process, if it knows. */
export const localTimeZone = (): string | undefined =>
  parseTimeZone(new Intl.DateTimeFormat().resolvedOptions().timeZone);

const twoDigits = (value: number): string => String(Math.trunc(value)).padStart(2, "0");

/** The zone of something that was said: its own offset from UTC, in minutes, or else the person's zone. */
export function zoneOfOffset(minutes: number | null | undefined, otherwise?: string): string | undefined {
  if (typeof minutes !== "number") return otherwise;
  return `${minutes < 0 ? "-" : "+"}${twoDigits(Math.abs(minutes) / 60)}:${twoDigits(Math.abs(minutes) % 60)}`;
}

/** A moment whose calendar is that of a zone. Here and below, no zone means the process's own. */
export const inZone = (at: Date | number, timeZone?: string): Date =>
  timeZone ? new TZDate(+at, timeZone) : new Date(at);

/** A local date that shows what a clock in the zone did at that moment, for code that knows no zones. */
export function wallClock(at: Date, timeZone?: string): Date {
  if (!timeZone) return at;
  const there = new TZDate(+at, timeZone);
  const [year, month, day] = [there.getFullYear(), there.getMonth(), there.getDate()];
  return new Date(year, month, day, there.getHours(), there.getMinutes(), there.getSeconds(), there.getMilliseconds());
}

/** The moment at which the day of a `wallClock` time begins in the zone. */
export function dayBegins(wallTime: number, timeZone?: string): number {
  if (!timeZone) return wallTime;
  const day = new Date(wallTime);
  return +new TZDate(day.getFullYear(), day.getMonth(), day.getDate(), timeZone);
}

/** ISO 8601 with the zone's offset, so that it begins with the day as it was there. */
export function isoIn(at: Date, timeZone?: string): string {
  const minutes = Math.round(timeZone ? tzOffset(timeZone, at) : -at.getTimezoneOffset());
  return new Date(+at + minutes * 60_000).toISOString().replace("Z", zoneOfOffset(minutes) ?? "Z");
}

/** "Monday, 2 March 2026". */
export const today = (timeZone?: string | null): string =>
  new Date().toLocaleDateString("en-GB", { dateStyle: "full", timeZone: timeZone ?? undefined });
