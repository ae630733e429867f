import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { queryInBackground } from "@/lib/db/client";
import { closeQueue, finishJobs, workJobs } from "@/lib/db/jobs";
import { logError } from "@/lib/errors";
import { HANDLERS } from "@/lib/lifecycle/handlers";
import { sweep } from "@/lib/lifecycle/sweep";
import { finishCallLog } from "@/lib/models/call-log";
import { runLocalModelsInBackground } from "@/lib/models/local/local-model";
import { stopWithParent, tellParent } from "@/lib/programs";
import { settings } from "@/lib/settings";
import { serveMetrics } from "./serving/metrics";
import { startTelemetry } from "./serving/telemetry";

const SWEEP_INTERVAL_MS = 60_000;

queryInBackground();
const sendLastSpans = await startTelemetry("worker");
stopWithParent(() => closeQueue().then(finishCallLog).finally(sendLastSpans), finishJobs);
const { FOOTNOTE_HOST, FOOTNOTE_WORKER_METRICS_PORT } = settings();
if (FOOTNOTE_WORKER_METRICS_PORT)
  await once(createServer(serveMetrics).listen(FOOTNOTE_WORKER_METRICS_PORT, FOOTNOTE_HOST), "listening");

runLocalModelsInBackground();
await workJobs(HANDLERS);

for (let first = true; ; first = false) {
  await sweep().catch((error) => logError("sweep", error));
  if (first) tellParent("ready");
  await sleep(SWEEP_INTERVAL_MS);
}
