const DAY_MS = 86_400_000;
/** Spelled out, since a page's first use of Intl costs it tens of milliseconds. */
const MONTHS = "January February March April May June July August September October November December".split(" ");

/** The number of the local day. `offset` is as `Date.getTimezoneOffset` gives it. */
export const dayOf = (time: number, offset: number): number => Math.floor((time - offset * 60_000) / DAY_MS);

/** The heading under which a thread is listed. */
export function groupOf(
  { pinned, updatedAt }: { pinned: boolean; updatedAt: Date | string },
  today: number,
  offset: number,
): string {
  if (pinned) return "Pinned";
  const day = dayOf(new Date(updatedAt).getTime(), offset);
  const age = today - day;
  if (age <= 1) return age === 1 ? "Yesterday" : "Today";
  if (age <= 30) return `Previous ${age <= 7 ? 7 : 30} days`;
  const date = new Date(day * DAY_MS);
  return `${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}
