import { describe, expect, it, vi } from "vitest";
import { parseHostEntry } from "@/lib/host-list";
import { parseSettings } from "@/lib/settings";
import { checkAddress, type FetchPolicy } from "@/lib/tools/web-pages/guard";

/** The guard is a pure function here: its resolver is a table, and nothing opens a socket. */

const NAMES: Record<string, string[]> = {
  "public.example": ["93.184.215.14", "2606:2800:21f:cb07:6820:80da:af6b:8b2c"],
  "behind-nat64.example": ["64:ff9b::5db8:d70e"],
  "wiki.lan": ["192.168.1.20"],
  "docs.corp.example": ["10.1.2.3"],
  "notcorp.example": ["10.1.2.3"],
  "mixed.example": ["93.184.215.14", "10.0.0.1"],
  "mixed-six.example": ["93.184.215.14", "::1"],
  "mapped.example": ["::ffff:127.0.0.1"],
  "zoned.example": ["fe80::1%eth0"],
  "garbled.example": ["not an address"],
  localhost: ["127.0.0.1", "::1"],
};
const standIn = () => vi.fn(async (name: string) => NAMES[name] ?? Promise.reject(new Error("ENOTFOUND")));
const policy = (hosts: string[] = [], onlyListed = false): FetchPolicy => ({
  listed: hosts.flatMap((host) => parseHostEntry(host) ?? []),
  onlyListed,
});
const check = (address: string, given = policy(), resolve = standIn()) =>
  checkAddress(new URL(address), given, resolve);
const PRIVATE = /private address.*FOOTNOTE_FETCH_HOSTS/;

describe("by default", () => {
  it.each(
    `127.0.0.1 127.255.0.9 127.1 2130706433 0x7f000001 0177.0.0.1 0x7f.1 127.0.0.1. ①②⑦.0.0.1 %31%32%37.0.0.1 0 0.0.0.0
    10.0.0.1 172.16.0.1 172.31.255.255 192.168.0.1 169.254.169.254 100.64.0.1 100.100.100.200 168.63.129.16 192.0.0.192
    198.18.0.1 192.0.2.1 224.0.0.1 240.0.0.1 255.255.255.255 [::] [::1] [0:0:0:0:0:0:0:1] [fe80::1] [fc00::1] [fd00:ec2::254]
    [fec0::1] [ff02::1] [::ffff:127.0.0.1] [::ffff:a9fe:a9fe] [::127.0.0.1] [::ffff:0:10.0.0.1] [64:ff9b::10.0.0.1]
    [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [2001:db8::1] localhost LOCALHOST. app.localhost`.split(/\s+/),
  )("refuses %s without resolving anything", async (host) => {
    const resolve = standIn();
    await expect(check(`http://${host}/`, policy(), resolve)).rejects.toThrow(PRIVATE);
    expect(resolve).not.toHaveBeenCalled();
  });

  it.each(["wiki.lan", "mixed.example", "mixed-six.example", "mapped.example", "zoned.example", "garbled.example"])(
    "refuses %s for one of the addresses that it resolves to",
    (host) => expect(check(`https://${host}/`)).rejects.toThrow(PRIVATE),
  );

  it.each([
    ["public.example", NAMES["public.example"]],
    ["behind-nat64.example", NAMES["behind-nat64.example"]],
    ["172.32.0.1", ["172.32.0.1"]],
    ["100.128.0.1", ["100.128.0.1"]],
    ["1572394766", ["93.184.215.14"]],
    ["[2606:4700::1111]", ["2606:4700::1111"]],
  ])("admits %s, and gives the addresses to connect to", async (host, addresses) => {
    expect(await check(`https://${host}/page`)).toEqual(addresses);
  });

  it.each([
    ["file:///notes.txt", /Only http and https/],
    ["ftp://public.example/", /Only http and https/],
    ["data:text/plain,hello", /Only http and https/],
    ["https://ada:secret@public.example/", /user name or a password/],
    ["https://public.example@10.0.0.1/", /user name or a password/],
    ["https://missing.example/", /No server named missing.example/],
  ])("refuses %s", (address, message) => expect(check(address)).rejects.toThrow(message));
});

describe("the list", () => {
  it.each([
    ["wiki.lan", "http://wiki.lan:8080/", "http://192.168.1.20/"],
    ["wiki.lan:443", "https://wiki.lan/", "http://wiki.lan/"],
    ["wiki.lan:80", "http://wiki.lan/", "http://wiki.lan:81/"],
    ["*.corp.example", "https://docs.corp.example/", "https://notcorp.example/"],
    ["192.168.1.0/24", "http://wiki.lan/", "http://192.168.2.1/"],
    ["10.0.0.0/8", "http://mixed.example/", "http://mixed-six.example/"],
    ["127.0.0.1:8080", "http://127.1:8080/", "http://127.0.0.1:3000/"],
    ["localhost:8080", "http://localhost:8080/", "http://localhost:3000/"],
    ["[::1]:8080", "http://[::1]:8080/", "http://[::1]/"],
    ["fd00::/8", "http://[fd12::1]/", "http://10.0.0.1/"],
  ])("with %s admits %s and not %s", async (entry, admitted, refused) => {
    expect(await check(admitted, policy([entry]))).not.toEqual([]);
    await expect(check(refused, policy([entry]))).rejects.toThrow(PRIVATE);
  });

  it("is all that is resolved or reached, if the settings say so", async () => {
    const [only, resolve] = [policy(["wiki.lan", "10.0.0.0/8"], true), standIn()];
    for (const host of ["public.example", "docs.corp.example", "93.184.215.14"])
      await expect(check(`https://${host}/`, only, resolve)).rejects.toThrow(/only from the hosts/);
    expect(resolve).not.toHaveBeenCalled();
    expect(await check("http://wiki.lan/", only)).toEqual(["192.168.1.20"]);
    expect(await check("http://10.0.0.7/", only)).toEqual(["10.0.0.7"]);
  });

  it.each(["http://wiki.lan", "wiki.lan/docs", "10.0.0.0/33", "10/8", "*", "wiki.lan:99999", "ada@wiki.lan"])(
    "cannot hold %s",
    (entry) => expect(() => parseSettings({ FOOTNOTE_FETCH_HOSTS: entry })).toThrow(/^FOOTNOTE_FETCH_HOSTS must list/),
  );
});
