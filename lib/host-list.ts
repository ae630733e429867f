import ipaddr from "ipaddr.js";

/** A list of hosts in a setting: names, addresses and ranges. */

export type IpAddress = ipaddr.IPv4 | ipaddr.IPv6;

/** A name that starts with "*." stands for all the names under it. Without a port, an entry holds for every port. */
export type HostEntry = ({ name: string } | { range: [IpAddress, number] }) & { port?: number };

const NAME = /^(\*\.)?[\w-]+(\.[\w-]+)*$/;

/** Without the brackets of an IPv6 address, or the dot that may end a name. The URL has put odd notations of IPv4 in the usual one. */
export const hostOf = ({ hostname }: URL): string => hostname.replace(/^\[|\]$|\.$/g, "");

const single = (address: IpAddress): [IpAddress, number] => [address, address.kind() === "ipv4" ? 32 : 128];

/** Undefined for anything but `wiki.lan`, `*.corp.example`, `10.0.0.5`, one of those with a port, or `10.0.0.0/8`. */
export function parseHostEntry(text: string): HostEntry | undefined {
  if (ipaddr.IPv4.isValidCIDRFourPartDecimal(text) || ipaddr.IPv6.isValidCIDR(text))
    return { range: ipaddr.parseCIDR(text) };
  if (ipaddr.IPv6.isValid(text)) return { range: single(ipaddr.parse(text)) };
  const url = /[/\\@?#]/.test(text) ? null : URL.parse(`http://${text}`);
  if (!url) return undefined;
  const [host, port] = [hostOf(url), Number(/:(\d+)$/.exec(text)?.[1]) || undefined];
  if (ipaddr.isValid(host)) return { range: single(ipaddr.parse(host)), port };
  return NAME.test(host) ? { name: host, port } : undefined;
}

const onPort = (entries: HostEntry[], port: number): HostEntry[] =>
  entries.filter((entry) => (entry.port ?? port) === port);

export const listsName = (entries: HostEntry[], name: string, port: number): boolean =>
  onPort(entries, port).some(
    (entry) =>
      "name" in entry && (entry.name.startsWith("*.") ? name.endsWith(entry.name.slice(1)) : name === entry.name),
  );

export const listsAddress = (entries: HostEntry[], address: IpAddress, port: number): boolean =>
  onPort(entries, port).some(
    (entry) => "range" in entry && entry.range[0].kind() === address.kind() && address.match(entry.range),
  );
