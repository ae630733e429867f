import { FootnoteError, isFootnoteError, systemCodeOf } from "@/lib/errors";

/** Why a fetch failed, in words that follow "… was not read." Nothing that the server wrote is repeated. */

export const fetchFailed = (message: string): FootnoteError => new FootnoteError("provider_failed", message);

export const SAVE_IT = "Save it from your browser, and attach the file.";

export function failureOfStatus(status: number): FootnoteError {
  if (status === 404 || status === 410) return fetchFailed(`There is no such page (${status}). Check the address.`);
  if (status === 401 || status === 402) return fetchFailed(`It is behind a login (${status}). ${SAVE_IT}`);
  if (status === 403 || status === 451)
    return fetchFailed(`The site refused (${status}): it may need a login, or turn programs away. ${SAVE_IT}`);
  if (status === 429) return fetchFailed("The site has had too many requests (429). Try again later.");
  return fetchFailed(
    status >= 500 ? `The site has a fault (${status}). Try again later.` : `The site gave no page (${status}).`,
  );
}

export function failureOfConnection(error: unknown): FootnoteError {
  if (isFootnoteError(error)) return error;
  const cause = error instanceof Error && error.cause ? error.cause : error;
  const code = systemCodeOf(cause);
  if (/CERT|SIGNATURE|SSL|TLS/.test(code))
    return fetchFailed(`No secure connection could be made, or the site’s certificate is not trusted (${code}).`);
  if (/^(Z_|ERR__ERROR|ZSTD_)/.test(code)) return fetchFailed("What the site sent is damaged. Try again later.");
  if (/^(ECONNRESET|UND_ERR_SOCKET|UND_ERR_RES_CONTENT_LENGTH_MISMATCH)$/.test(code))
    return fetchFailed("The connection broke before all of it had come. Try again.");
  return fetchFailed("Its server could not be reached. Check the address, and the network.");
}
