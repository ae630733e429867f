import { createHash } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { CookieOptions } from "@supabase/ssr";
import { parseCookie, stringifySetCookie } from "cookie";
import { LRUCache } from "lru-cache";
import { singleton } from "@/lib/singleton";
import { authClient, isOutage } from "./client";

/** Reads the session out of a request's cookies before Next sees it, and refreshes it when that is due. */

/** How Next is told. A request cannot bring this header itself: it is always overwritten. */
export const TOKEN_HEADER = "x-footnote-token";
/** Stands for the token while Auth cannot be reached, which is no reason to sign anyone out. */
export const AUTH_DOWN = "unavailable";

interface Reading {
  token: string;
  cookies: { name: string; value: string; options: CookieOptions }[];
  headers: Record<string, string>;
}

const SESSION_COOKIE = /^sb-[\w-]+-auth-token(\.\d+)?$/;
/** Requests that left the browser before the new cookies arrived still bring the old ones. */
const REMEMBER_MS = 30_000;
const PATIENCE_MS = 6_000;

async function read(given: { name: string; value: string }[], secure: boolean): Promise<Reading> {
  const changes: Omit<Reading, "token"> = { cookies: [], headers: {} };
  const setAll = (cookies: Reading["cookies"], headers: Reading["headers"]): void => {
    changes.cookies.push(...cookies);
    Object.assign(changes.headers, headers);
  };
  const { data, error } = await authClient({ getAll: () => given, setAll }, secure).getSession();
  if (data.session) return { ...changes, token: String(data.session.access_token) };
  // The cookies are not cleared, since another server may just have refreshed them.
  return { cookies: [], headers: {}, token: error && (isOutage(error) || error.status === 429) ? AUTH_DOWN : "" };
}

/** A refresh token works once, so requests with the same cookies share one refresh. */
function readOnce(given: { name: string; value: string }[], secure: boolean): Promise<Reading> {
  const shared = singleton("refreshes", () => new LRUCache<string, Promise<Reading>>({ max: 10_000 }));
  const key = createHash("sha256").update(JSON.stringify(given)).digest("base64");
  const known = shared.get(key);
  if (known) return known;
  const reading = read(given, secure).catch((): Reading => ({ token: "", cookies: [], headers: {} }));
  shared.set(key, reading);
  void reading.then(({ cookies }) =>
    cookies.length ? setTimeout(() => shared.delete(key), REMEMBER_MS).unref() : shared.delete(key),
  );
  return reading;
}

export async function readSession(request: IncomingMessage, response: ServerResponse): Promise<void> {
  request.headers[TOKEN_HEADER] = "";
  const jar = parseCookie(request.headers.cookie ?? "");
  const given = Object.entries(jar).flatMap(([name, value = ""]) => (SESSION_COOKIE.test(name) ? { name, value } : []));
  // What may be cached for everyone must never carry someone's cookies.
  if (!given.length || /^\/(_next\/|pdfjs\/|icon\.svg)/.test(request.url ?? "")) return;

  const secure = String(request.headers["x-forwarded-proto"]).startsWith("https");
  const reading = await Promise.race([readOnce(given, secure), sleep(PATIENCE_MS, undefined, { ref: false })]);
  request.headers[TOKEN_HEADER] = reading?.token ?? AUTH_DOWN;
  if (!reading?.cookies.length) return;
  for (const { name, value, options } of reading.cookies)
    response.appendHeader("set-cookie", stringifySetCookie({ ...options, name, value }));
  for (const [name, value] of Object.entries(reading.headers)) response.setHeader(name, value);
  // Other programs' cookies pass as they came, since their names may be ones that the library refuses to write.
  const others = (request.headers.cookie ?? "")
    .split(/; */)
    .filter((pair) => !reading.cookies.some(({ name }) => pair.startsWith(`${name}=`)));
  request.headers.cookie = [
    ...others,
    ...reading.cookies.flatMap(({ name, value }) => (value ? `${name}=${value}` : [])),
  ].join("; ");
}
