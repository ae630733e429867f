import { once } from "node:events";
import { createServer } from "node:http";
import next from "next";
import { contentPolicy } from "@/lib/access/content-policy";
import { isDelivery, refusalOf } from "@/lib/access/request-guard";
import { liveRuns } from "@/lib/chat/runs/store";
import { openQueue } from "@/lib/db/jobs";
import { loadStoredSettings } from "@/lib/db/stored-settings";
import { logError } from "@/lib/errors";
import { openRequests } from "@/lib/lifecycle/health";
import { modelStatus } from "@/lib/models/status";
import { stopWithParent, tellParent } from "@/lib/programs";
import { hasAccounts, settings } from "@/lib/settings";
import { closeServers, servers } from "@/lib/tools/mcp/servers";

const { PORT, FOOTNOTE_HOST, FOOTNOTE_PACKAGE_DIR } = settings();
const dev = process.argv.includes("--dev");

// Partial answers are stored, and marked as interrupted, before the process goes.
stopWithParent(async () => {
  await Promise.all([...liveRuns().values()].map((live) => live.stop("interrupted")));
  await closeServers();
});

const server = createServer({ requestTimeout: 30 * 60_000 }); // a 100 MB upload on a slow line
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
server.on("request", async (request, response) => {
  // Next fails on this method, which the Fetch standard forbids.
  if (request.method === "TRACE")
    return void response.writeHead(405, { allow: "GET, HEAD, POST, PUT, PATCH, DELETE" }).end();
  openRequests().count++;
  response.on("close", () => openRequests().count--);
  const message = isDelivery(request) ? undefined : refusalOf(request.headers, settings());
  // Next reads the nonce for its own scripts from the request.
  request.headers["content-security-policy"] = contentPolicy({ dev });
  response.setHeader("content-security-policy", request.headers["content-security-policy"]);
  if (!message) {
    await accounts?.readSession(request, response).catch((error) => logError("reading a session", error));
    return void handle(request, response);
  }
  response
    .writeHead(403, { "content-type": "application/json" })
    .end(JSON.stringify({ error: { code: "forbidden", message } }));
});

// Sets the local models loading. A provider that is slow to answer does not hold up the start.
await Promise.race([modelStatus(), new Promise((resolve) => setTimeout(resolve, 500))]);
await once(server.listen(PORT, FOOTNOTE_HOST), "listening");
tellParent("ready");
