/** Microseconds since 1970: Postgres's own precision, which a `Date` lacks. */
export type Micros = number;

/** The clocks that stamp a question and its answer can be this far apart. */
const SKEW: Micros = 5_000_000;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(?:(:\d\d)(?:[.,](\d+))?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?$/i;

const held = (time: number): Micros | undefined => (Number.isSafeInteger(time) ? time : undefined);

/** A time with no offset is in UTC, so that it means the same on every server. */
export function fromIso(text: string): Micros | undefined {
  const [, day, minute = "00:00", second = ":00", fraction = "", zone = "Z"] = ISO.exec(text.trim()) ?? [];
  // Date.parse would take 30 February for a day in March.
  if (!day || new Date(day).getUTCDate() !== Number(day.slice(-2))) return undefined;
  const offset = /z/i.test(zone) ? "Z" : `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}`;
  return held(Date.parse(`${day}T${minute}${second}${offset}`) * 1000 + Number(fraction.padEnd(6, "0").slice(0, 6)));
}

/** In minutes. A time in UTC says nothing of where its speaker was. */
export function offsetOf(text: string): number | undefined {
  const [, sign, hours, minutes = 0] = /^([+-])(\d\d):?(\d\d)?$/.exec(ISO.exec(text.trim())?.[5] ?? "") ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) : undefined;
}

/** A time in an export: ISO 8601, or Unix seconds, which a few messages have in milliseconds. */
export function timeOf(value: unknown): Micros | undefined {
  const unix = typeof value === "number" || typeof value === "string" ? Number(value) : 0;
  if (Number.isNaN(unix)) return fromIso(String(value));
  return unix > 0 ? held(Math.round(unix * (unix > 1e11 ? 1e3 : 1e6))) : undefined;
}

export function toIso(time: Micros): string {
  const milliseconds = Math.floor(time / 1000);
  return new Date(milliseconds).toISOString().replace("Z", `${String(time - milliseconds * 1000).padStart(3, "0")}Z`);
}

/**
 * When a message is stored as said, given the one before it. Messages are read in order of time, so one with no time,
 * or the same, comes a microsecond later. One that is plainly older keeps its date, which its memories depend on.
 */
export function following(previous: Micros | undefined, own: Micros | undefined): Micros | undefined {
  if (previous === undefined) return own;
  return own !== undefined && (own > previous || own < previous - SKEW) ? own : previous + 1;
}
