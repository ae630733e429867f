import { setTimeout as sleep } from "node:timers/promises";
import { closeQueue, workJobs } from "@/lib/db/jobs";
import { logError } from "@/lib/errors";
import { HANDLERS } from "@/lib/lifecycle/handlers";
import { sweep } from "@/lib/lifecycle/sweep";
import { runLocalModelsInBackground } from "@/lib/models/local/local-model";
import { stopWithParent, tellParent } from "@/lib/programs";

const SWEEP_INTERVAL_MS = 60_000;

stopWithParent(closeQueue);
runLocalModelsInBackground();
await workJobs(HANDLERS);

for (let first = true; ; first = false) {
  await sweep().catch((error) => logError("sweep", error));
  if (first) tellParent("ready");
  await sleep(SWEEP_INTERVAL_MS);
}
