/** The page that someone asked for before they signed in. */

/** Set in front of Next, which tells a layout nothing of the address. */
export const PATH_HEADER = "x-footnote-path";
/** Carries it across an emailed link. */
export const RETURN_COOKIE = "footnote-return";

/** Only ever a page of this server, so that no link can lead from the sign-in page to another site. */
export function returnPath(given: unknown): string {
  const base = "http://footnote.invalid";
  const url = typeof given === "string" && given.startsWith("/") ? URL.parse(given, base) : null;
  if (url?.origin !== base || /^\/(\/|api\/|auth\/|sign-in)/.test(url.pathname)) return "/";
  url.searchParams.delete("_rsc");
  return url.pathname + url.search + url.hash;
}
