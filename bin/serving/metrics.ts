import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Registry } from "prom-client";
import { settings } from "@/lib/settings";
import { metrics } from "@/lib/telemetry/metrics";
import { refuse } from "./replies";

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

/** The token is a setting and no API key, so that the metrics can be read while the database cannot. */
export async function serveMetrics(
  request: IncomingMessage,
  response: ServerResponse,
  more?: () => Promise<Registry>,
): Promise<void> {
  const token = settings().FOOTNOTE_METRICS_TOKEN;
  if (!token) return refuse(response, "not_found", "Metrics are off. To turn them on, set FOOTNOTE_METRICS_TOKEN.");
  const [, given = ""] = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? "") ?? [];
  if (!timingSafeEqual(digest(given), digest(token)))
    return refuse(response, "unauthorized", "Send FOOTNOTE_METRICS_TOKEN as a bearer token.", {
      "www-authenticate": "Bearer",
    });
  const all = Registry.merge([metrics().registry, ...(more ? [await more()] : [])]);
  response.writeHead(200, { "content-type": all.contentType, "cache-control": "no-store" }).end(await all.metrics());
}
