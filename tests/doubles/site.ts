import type { ServerResponse } from "node:http";
import { loopback } from "./loopback";

type Route = (response: ServerResponse) => unknown;

export const serving =
  (type: string, body: string | Uint8Array, headers: Record<string, string> = {}): Route =>
  (response) =>
    response.writeHead(200, { "content-type": type, ...headers }).end(body);

export const redirecting =
  (location: string, headers: Record<string, string> = {}): Route =>
  (response) =>
    response.writeHead(302, { location, ...headers }).end();

/** An article between a site's menus. */
export const article = (title: string, paragraphs: string[]): Route =>
  serving(
    "text/html; charset=utf-8",
    `<!doctype html><html><head><title>${title}</title><script src="/app.js"></script></head><body>
    <nav><a href="/">Home</a> <a href="/subscribe">Subscribe now</a></nav>
    <main><article><h1>${title}</h1>${paragraphs.map((text) => `<p>${text}</p>`).join("")}</article></main>
    <footer>All rights reserved</footer></body></html>`,
  );

/** A web site on a loopback port. `settings` let Footnote fetch from it, and from nowhere else. */
export async function siteDouble(routes: Record<string, Route> = {}) {
  const server = await loopback(({ path }: { path: string }, response: ServerResponse) =>
    routes[path] ? routes[path](response) : response.writeHead(404).end("Not found"),
  );
  return {
    ...server,
    routes,
    paths: (): string[] => server.requests.map(({ path }: { path: string }) => path),
    settings: { FOOTNOTE_FETCH_FROM: "listed", FOOTNOTE_FETCH_HOSTS: `127.0.0.1:${server.port}` },
  };
}
