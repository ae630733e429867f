import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { logError } from "@/lib/errors";
import { openRequests } from "@/lib/lifecycle/health";
import { log } from "@/lib/log";
import { settings } from "@/lib/settings";
import { causedBy } from "@/lib/telemetry/context";
import { metrics } from "@/lib/telemetry/metrics";
import { measured } from "@/lib/telemetry/spans";
import { refuse } from "./replies";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

/** A proxy's or a caller's own id is kept if it is hexadecimal, and so can hold no words. */
const REQUEST_ID = /^[\da-f-]{16,64}$/i;
const TRACEPARENT = /^00-[\da-f]{32}-[\da-f]{16}-[\da-f]{2}$/;
/** They come all the time, and say nothing unless they fail. */
const UNLOGGED = ["/api/health", "/metrics", "/_next"];

/** A path can hold anyone's words, so logs and metrics have its route's pattern, from Next's build. */
function readRoutes(): [RegExp, string][] {
  const own: [RegExp, string][] = [
    [/^\/_next\//, "/_next"],
    [/^\/metrics$/, "/metrics"],
  ];
  try {
    const { staticRoutes, dynamicRoutes }: Record<"staticRoutes" | "dynamicRoutes", { regex: string; page: string }[]> =
      JSON.parse(readFileSync(join(settings().FOOTNOTE_PACKAGE_DIR, ".next", "routes-manifest.json"), "utf8"));
    return own.concat([...staticRoutes, ...dynamicRoutes].map(({ regex, page }) => [new RegExp(regex), page]));
  } catch {
    return own; // in development there is no build
  }
}

/** Gives each request an id, and counts, times, logs and traces it. */
export function observed(handle: Handler): Handler {
  const routes = readRoutes();
  return (request, response) => {
    const { method = "", url = "", headers } = request;
    const [path = ""] = url.split("?");
    const route = routes.find(([pattern]) => pattern.test(path))?.[1] ?? "other";
    const requestId = String(headers["x-request-id"]).match(REQUEST_ID)?.[0] ?? randomUUID();
    const traceparent = String(headers.traceparent).match(TRACEPARENT)?.[0];
    response.setHeader("x-request-id", requestId);

    const ended = (seconds: number) => {
      openRequests().count--;
      // 499, as in nginx, is a client that left before any reply.
      const status = response.headersSent ? response.statusCode : 499;
      metrics().requests.observe({ method, route, status }, seconds);
      if (status >= 400 || !UNLOGGED.includes(route))
        log("info", "request", { method, route, status, ms: Math.round(seconds * 1_000) });
      const outcome = status >= 500 ? "failed" : "done";
      return { outcome, "http.request.method": method, "http.route": route, "http.response.status_code": status };
    };
    const work = async (): Promise<void> => {
      openRequests().count++;
      const closed = new Promise((resolve) => response.once("close", resolve));
      (async () => handle(request, response))().catch((error: unknown) => {
        logError("serving a request", error);
        if (response.headersSent) response.destroy();
        else refuse(response, "internal", "Something went wrong. Try again; the server's log has the details.");
      });
      await closed;
    };
    return causedBy({ requestId, traceparent }, () =>
      measured({ name: `${method} ${route}`, kind: "request", ended }, work),
    );
  };
}
