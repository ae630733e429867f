/** A calendar day in the server's time zone, as YYYY-MM-DD. */
export function today(offset = 0): string {
  const now = new Date();
  return new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() + offset)).toISOString().slice(0, 10);
}

/** Undefined for a day that does not exist, and for any form in which day and month could be confused. */
export function parseDay(written: string): string | undefined {
  if (/^today$/i.test(written)) return today();
  if (/^yesterday$/i.test(written)) return today(-1);
  if (!/^(19|2\d)\d\d-\d\d-\d\d$/.test(written)) return undefined;
  // Date turns 30 February into a day in March.
  return new Date(written).toJSON()?.startsWith(written) ? written : undefined;
}
