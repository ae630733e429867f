import { addDays, format } from "date-fns";
import { inZone } from "@/lib/time-zones";

/** A calendar day in the person's time zone, as YYYY-MM-DD. */
export function today(timeZone: string | undefined, offset = 0): string {
  return format(addDays(inZone(Date.now(), timeZone), offset), "yyyy-MM-dd");
}

/** Undefined for a day that does not exist, and for any form in which day and month could be confused. */
export function parseDay(written: string, timeZone: string | undefined): string | undefined {
  if (/^today$/i.test(written)) return today(timeZone);
  if (/^yesterday$/i.test(written)) return today(timeZone, -1);
  if (!/^(19|2\d)\d\d-\d\d-\d\d$/.test(written)) return undefined;
  // Date turns 30 February into a day in March.
  return new Date(written).toJSON()?.startsWith(written) ? written : undefined;
}
