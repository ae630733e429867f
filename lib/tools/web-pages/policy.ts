import { parseHostEntry } from "@/lib/host-list";
import { settings, variable } from "@/lib/settings";
import type { FetchPolicy } from "./guard";

/** Node has been told to send requests through a proxy. A fetch cannot use one, which would resolve the name again, unchecked. */
const isProxied = (): boolean =>
  (variable("NODE_USE_ENV_PROXY") === "1" || Boolean(variable("NODE_OPTIONS")?.includes("--use-env-proxy"))) &&
  ["HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"].some(variable);

/** A fetch goes around a proxy only where the operator has said that it may. */
export function fetchPolicy(): FetchPolicy {
  const { FOOTNOTE_FETCH_HOSTS: hosts, FOOTNOTE_FETCH_FROM: from = isProxied() ? "listed" : "anywhere" } = settings();
  return { listed: hosts.flatMap((host) => parseHostEntry(host) ?? []), onlyListed: from === "listed" };
}

/** How many of its results' pages a search reads. */
export function pagesPerSearch(): number {
  const { listed, onlyListed } = fetchPolicy();
  return onlyListed && !listed.length ? 0 : settings().FOOTNOTE_SEARCH_PAGES;
}
