import { isIP } from "node:net";
import { isLoopback, type Settings } from "@/lib/settings";

export interface RequestOrigin {
  host?: string;
  origin?: string;
}

/**
 * Why a request must be refused, if it must. Profiles have no passwords, so this is what keeps other websites out:
 * `Host` stops a name that was pointed at this machine (DNS rebinding), and `Origin` stops a page that posts here.
 */
export function refusalOf(
  { host, origin }: RequestOrigin,
  settings: Pick<Settings, "FOOTNOTE_ALLOWED_HOSTS" | "FOOTNOTE_ALLOW_NETWORK" | "SUPABASE_URL">,
): string | undefined {
  const url = host && !/[@/\\]/.test(host) ? URL.parse(`http://${host}`) : null;
  const isListed = (address: URL): boolean =>
    [address.hostname, address.host].some((name) => settings.FOOTNOTE_ALLOWED_HOSTS.includes(name));
  // A bare address cannot be rebound, so once the network is allowed it needs no listing.
  const isAddress = (name: string): boolean =>
    Boolean(settings.FOOTNOTE_ALLOW_NETWORK || settings.SUPABASE_URL) && isIP(name.replace(/^\[|\]$/g, "")) > 0;
  if (!url || !(isLoopback(url.hostname) || isListed(url) || isAddress(url.hostname))) {
    return "Footnote does not answer to this host name. To use it, add it to FOOTNOTE_ALLOWED_HOSTS.";
  }
  if (origin !== undefined && URL.parse(origin)?.host !== url.host) return "Requests from other sites are refused.";
  return undefined;
}

/** A webhook's delivery proves itself by its signature, so a tunnel can bring it under a name that opens nothing else. */
export function isDelivery({
  method,
  url = "",
  headers,
}: {
  method?: string;
  url?: string;
  headers: RequestOrigin;
}): boolean {
  return method === "POST" && /^\/api\/webhooks\/[\da-f-]{36}$/.test(url) && headers.origin === undefined;
}
