import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import next from "next";
import { contentPolicy } from "@/lib/access/content-policy";
import { isDelivery, refusalOf } from "@/lib/access/request-guard";
import { PATH_HEADER } from "@/lib/access/return-path";
import { openQueue } from "@/lib/db/jobs";
import { loadStoredSettings } from "@/lib/db/stored-settings";
import { logError } from "@/lib/errors";
import { readGauges } from "@/lib/lifecycle/gauges";
import { openRequests } from "@/lib/lifecycle/health";
import { finishCallLog } from "@/lib/models/call-log";
import { modelStatus } from "@/lib/models/status";
import { stopWithParent, tellParent } from "@/lib/programs";
import { admitNoMoreRuns } from "@/lib/runs/capacity";
import { liveRuns } from "@/lib/runs/store";
import { hasAccounts, settings } from "@/lib/settings";
import { closeServers, servers } from "@/lib/tools/mcp/servers";
import { admit } from "./serving/admission";
import { serveMetrics } from "./serving/metrics";
import { refuse } from "./serving/replies";
import { observed } from "./serving/requests";
import { startTelemetry } from "./serving/telemetry";

const { PORT, FOOTNOTE_HOST, FOOTNOTE_PACKAGE_DIR } = settings();
const dev = process.argv.includes("--dev");

let started = false;
// Next serves on after a request's uncaught exception. One during the start must end the process.
const sendLastSpans = await startTelemetry("web", () => started);
const server = createServer({ requestTimeout: 30 * 60_000 }); // a 100 MB upload on a slow line
// Longer than proxies keep an idle connection, so that none is closed just as they use it.
server.keepAliveTimeout = 125_000;

async function whenIdle(limitMs = Number.POSITIVE_INFINITY): Promise<void> {
  const since = Date.now();
  while ((liveRuns().size || openRequests().count) && Date.now() - since < limitMs) await sleep(25);
}

stopWithParent(
  // Partial answers are stored, and marked as interrupted, before the process goes.
  async () => {
    admitNoMoreRuns();
    server.close();
    await Promise.all([...liveRuns().values()].map((live) => live.stop("interrupted")));
    await whenIdle(300);
    await Promise.all([closeServers(), finishCallLog(), sendLastSpans()]);
  },
  async () => {
    admitNoMoreRuns();
    server.close();
    await whenIdle();
  },
);

const app = next({
  dev,
  dir: FOOTNOTE_PACKAGE_DIR,
  hostname: FOOTNOTE_HOST,
  port: PORT,
  httpServer: server,
  webpack: true,
  quiet: !dev,
});
await Promise.all([app.prepare(), openQueue("send"), loadStoredSettings().then(servers)]);
// Picks up what was changed in Settings on another web process. While the database is away, the last values stand.
setInterval(() => loadStoredSettings().catch(() => {}), 2_000);
const handle = app.getRequestHandler();
const accounts = hasAccounts() ? await import("@/lib/access/accounts/cookies") : undefined;

// The guard stands in front of Next, so it covers pages, actions, routes and files alike. A proxy.ts would cut uploads short.
async function guarded(request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (!server.listening) response.setHeader("connection", "close");
  // Next fails on this method, which the Fetch standard forbids.
  if (request.method === "TRACE")
    return void response.writeHead(405, { allow: "GET, HEAD, POST, PUT, PATCH, DELETE" }).end();
  // A scraper comes by whatever name it has for this machine, and proves itself by its token.
  if (request.url?.split("?")[0] === "/metrics") return serveMetrics(request, response, readGauges);
  const refusal = isDelivery(request) ? undefined : refusalOf(request.headers, settings());
  // Next reads the nonce for its own scripts from the request.
  request.headers["content-security-policy"] = contentPolicy({ dev });
  response.setHeader("content-security-policy", request.headers["content-security-policy"]);
  request.headers[PATH_HEADER] = request.url;
  if (refusal) return refuse(response, "forbidden", refusal);
  if (!admit(request, response)) return;
  await accounts?.readSession(request, response).catch((error) => logError("reading a session", error));
  await handle(request, response);
}
server.on("request", observed(guarded));

// Sets the local models loading. A provider that is slow to answer does not hold up the start.
await Promise.race([modelStatus(), sleep(500)]);
await once(server.listen({ port: PORT, host: FOOTNOTE_HOST, backlog: 4_096 }), "listening");
started = true;
tellParent("ready");
