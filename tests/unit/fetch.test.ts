import dns from "node:dns";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterAll, afterEach, expect, it, vi } from "vitest";
import { parseHostEntry } from "@/lib/host-list";
import { type FetchOptions, fetchAddress } from "@/lib/tools/web-pages/fetch";
import { fetchPolicy, pagesPerSearch } from "@/lib/tools/web-pages/policy";
import { redirecting, serving, siteDouble } from "../doubles/site";

/** Every address here leads to one of these two servers. The second stands for a private one that is not listed. */
const [site, unlisted] = await Promise.all([siteDouble({ "/page": serving("text/plain", "Hello") }), siteDouble()]);
afterAll(() => Promise.all([site.close(), unlisted.close()]));
afterEach(() => {
  site.requests.length = 0;
  vi.unstubAllEnvs();
  globalThis[Symbol.for("footnote.runtime")]?.delete("settings");
});

const get = (address: string, options: Partial<FetchOptions> = {}) =>
  fetchAddress(
    new URL(address, site.url).href,
    {
      policy: { listed: [parseHostEntry(`127.0.0.1:${site.port}`)], onlyListed: false },
      resolve: async () => ["127.0.0.1"],
      ...{ bytes: 2 ** 20, seconds: 60, signal: new AbortController().signal, ...options },
    },
    async ({ content, address }) => ({ address, text: String(await buffer(content)) }),
  );

it("follows redirects, and sends back no cookie and no referrer", async () => {
  site.routes["/old"] = redirecting("/page", { "set-cookie": "session=1" });
  expect(await get("/old")).toEqual({ address: `${site.url}/page`, text: "Hello" });
  expect(site.paths()).toEqual(["/old", "/page"]);
  for (const name of ["cookie", "referer", "authorization"]) expect(site.requests[1].headers[name]).toBeUndefined();
});

it("connects to the address that was checked, and resolves a name once", async () => {
  const resolve = vi.fn(async () => ["127.0.0.1"]);
  const lookUp = vi.spyOn(dns, "lookup");
  expect((await get(`http://site.localhost:${site.port}/page`, { resolve })).text).toBe("Hello");
  expect(resolve).toHaveBeenCalledTimes(1);
  expect(lookUp).not.toHaveBeenCalled();
  expect(site.requests[0].headers.host).toBe(`site.localhost:${site.port}`);
});

it.each([
  [`${unlisted.url}/`, /leads on to 127.0.0.1:\d+\. It is a private address/],
  [`http://0x7f.1:${unlisted.port}/`, /private address/],
  [`http://inside.test:${unlisted.port}/`, /leads on to inside.test:\d+\. It is a private address/],
  [`http://ada:secret@127.0.0.1:${site.port}/page`, /user name or a password/],
  ["data:text/plain,hello", /Only http and https/],
])("does not follow a redirect to %s", async (location, message) => {
  site.routes["/away"] = redirecting(location);
  await expect(get("/away")).rejects.toThrow(message);
  expect([site.paths(), unlisted.paths()]).toEqual([["/away"], []]);
});

it("gives up on a circle of redirects", async () => {
  site.routes["/circle"] = redirecting("/circle");
  await expect(get("/circle")).rejects.toThrow(/redirects more than 8 times/);
  expect(site.requests).toHaveLength(9);
});

it.each([
  [404, /no such page \(404\)/],
  [401, /behind a login/],
  [403, /may need a login/],
  [503, /has a fault \(503\)/],
  [302, /gave no page \(302\)/],
])("explains a status of %i", async (status, message) => {
  site.routes["/status"] = (response) => response.writeHead(status).end("Words of the server's own");
  await expect(get("/status")).rejects.toThrow(message);
});

it.each([
  ["gzip", gzipSync],
  ["br", brotliCompressSync],
])("counts the size after %s is undone", async (encoding, compress) => {
  const packed = (size: number) => serving("text/plain", compress("a".repeat(size)), { "content-encoding": encoding });
  Object.assign(site.routes, { "/fits": packed(2 ** 20), "/over": packed(2 ** 20 + 1) });
  expect((await get("/fits")).text).toHaveLength(2 ** 20);
  await expect(get("/over")).rejects.toThrow("It is larger than 1 MB, which is the limit.");
});

it("refuses a declared size at once, and hangs up", async () => {
  site.routes["/huge"] = (response) => response.writeHead(200, { "content-length": 2 ** 30 }).write("a");
  await expect(get("/huge")).rejects.toThrow(/larger than 1 MB/);
  await expect.poll(() => site.requests[0].hungUp).toBe(true);
});

it("does not pass off part of a file as all of it", async () => {
  site.routes["/cut"] = (response) =>
    response.writeHead(200, { "content-length": 100 }).write("a", () => response.destroy());
  await expect(get("/cut")).rejects.toThrow(/connection broke/);
});

it("has one deadline for the name, the reply and the content", async () => {
  Object.assign(site.routes, { "/silent": () => {}, "/endless": (response) => response.writeHead(200).write("a") });
  const never = () => new Promise<string[]>(() => {});
  for (const address of ["/silent", "/endless", `http://site.localhost:${site.port}/page`])
    await expect(get(address, { seconds: 0.1, resolve: never })).rejects.toThrow(/did not arrive within/);
});

it("says that TLS failed", () =>
  expect(get(`https://127.0.0.1:${site.port}/page`)).rejects.toThrow(/No secure connection/));

it.each([
  [{}, false, 3],
  [{ HTTPS_PROXY: unlisted.url }, false, 3],
  [{ HTTPS_PROXY: unlisted.url, NODE_USE_ENV_PROXY: "1" }, true, 0],
  [{ HTTPS_PROXY: unlisted.url, NODE_USE_ENV_PROXY: "1", FOOTNOTE_FETCH_FROM: "anywhere" }, false, 3],
])("goes around a proxy that Node uses only if it is told to: %j", (variables, onlyListed, pages) => {
  const unset = {
    NODE_USE_ENV_PROXY: "",
    FOOTNOTE_FETCH_FROM: "",
    FOOTNOTE_FETCH_HOSTS: "",
    FOOTNOTE_SEARCH_PAGES: "",
  };
  for (const [name, value] of Object.entries({ ...unset, ...variables })) vi.stubEnv(name, value);
  expect([fetchPolicy().onlyListed, pagesPerSearch()]).toEqual([onlyListed, pages]);
});
