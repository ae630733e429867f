import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { FootnoteError } from "@/lib/errors";
import { type HostEntry, hostOf, type IpAddress, listsAddress, listsName } from "@/lib/host-list";

/** Decides where a fetch may connect. It opens no socket, and resolves names only through the function that it is given. */

export interface FetchPolicy {
  /** May be reached though they are private. */
  listed: HostEntry[];
  /** Nothing else may be reached, and no other name is resolved. */
  onlyListed: boolean;
}

/** All the IP addresses of a name. */
export type Resolver = (name: string) => Promise<string[]>;

const GLOBAL_IPV6 = ipaddr.IPv6.parseCIDR("2000::/3");
const NAT64 = ipaddr.IPv6.parseCIDR("64:ff9b::/96");
/** Azure gives each of its machines a private service at this public-looking address. */
const AZURE_PLATFORM = "168.63.129.16";

const PRIVATE =
  "It is a private address. Footnote fetches one only if the setting FOOTNOTE_FETCH_HOSTS lists its host or range.";
const UNLISTED =
  "This Footnote fetches only from the hosts that the setting FOOTNOTE_FETCH_HOSTS lists. FOOTNOTE_FETCH_FROM=anywhere opens it to the public web.";

/** A mapped or NAT64 address leads to the IPv4 address in its last four bytes. */
function destinationOf(text: string): IpAddress {
  const address = ipaddr.parse(text);
  const wraps = address instanceof ipaddr.IPv6 && (address.isIPv4MappedAddress() || address.match(NAT64));
  return wraps ? ipaddr.fromByteArray(address.toByteArray().slice(-4)) : address;
}

const isPublic = (address: IpAddress): boolean =>
  address.range() === "unicast" &&
  (address instanceof ipaddr.IPv6 ? address.match(GLOBAL_IPV6) : address.toString() !== AZURE_PLATFORM);

const portOf = ({ port, protocol }: URL): number => Number(port) || (protocol === "https:" ? 443 : 80);

function mayReach(text: string, url: URL, { listed, onlyListed }: FetchPolicy): boolean {
  if (!isIP(text)) return false;
  const address = destinationOf(text);
  return listsAddress(listed, address, portOf(url)) || (!onlyListed && isPublic(address));
}

/** Why an address will not be fetched, as far as that shows without resolving its name. */
export function refusalOf(url: URL, policy: FetchPolicy): string | undefined {
  if (url.protocol !== "http:" && url.protocol !== "https:") return "Only http and https addresses are fetched.";
  if (url.username || url.password) return "It holds a user name or a password, and Footnote sends neither.";
  const host = hostOf(url);
  if (isIP(host)) {
    if (mayReach(host, url, policy)) return undefined;
    return isPublic(destinationOf(host)) ? UNLISTED : PRIVATE;
  }
  if (listsName(policy.listed, host, portOf(url))) return undefined;
  const isOwnMachine = host === "localhost" || host.endsWith(".localhost");
  if (isOwnMachine && (policy.onlyListed || !mayReach("127.0.0.1", url, policy))) return PRIVATE;
  return policy.onlyListed ? UNLISTED : undefined;
}

/** The IP addresses that a request to `url` may connect to. It throws unless all of the name's addresses may be reached. */
export async function checkAddress(url: URL, policy: FetchPolicy, resolve: Resolver): Promise<string[]> {
  const refusal = refusalOf(url, policy);
  if (refusal) throw new FootnoteError("forbidden", refusal);
  const host = hostOf(url);
  if (isIP(host)) return [host];
  const addresses = await resolve(url.hostname).catch(() => []);
  if (!addresses.length)
    throw new FootnoteError(
      "provider_failed",
      `No server named ${host} was found. Check the address, and the network.`,
    );
  if (listsName(policy.listed, host, portOf(url)) || addresses.every((address) => mayReach(address, url, policy)))
    return addresses;
  throw new FootnoteError("forbidden", PRIVATE);
}
