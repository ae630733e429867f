import { setTimeout as sleep } from "node:timers/promises";
import { countPendingJobs } from "@/lib/db/jobs";
import { unavailable } from "@/lib/errors";
import { modelsLoading } from "@/lib/models/status";
import { liveRuns } from "@/lib/runs/store";
import { singleton } from "@/lib/singleton";

export interface Health {
  status: "ok";
  pendingJobs: number;
  modelsLoading: boolean;
  /** This process is writing an answer, or serving another request. */
  busy?: true;
}

/** Kept by the web server. */
export const openRequests = (): { count: number } => singleton("open requests", () => ({ count: 0 }));

const PATIENCE_MS = 3_000;

/** Checks share one query, so that they do not take every connection while the database is silent. */
async function askDatabase(): Promise<number> {
  const probe = singleton("health probe", (): { asking?: Promise<number> } => ({}));
  probe.asking ??= countPendingJobs().finally(() => {
    probe.asking = undefined;
  });
  const pending = await Promise.race([probe.asking, sleep(PATIENCE_MS, undefined, { ref: false })]);
  if (pending === undefined) throw unavailable(`The database has not answered for ${PATIENCE_MS / 1_000} seconds.`);
  return pending;
}

export async function health(): Promise<Health> {
  const busy = liveRuns().size > 0 || openRequests().count > 1 || undefined;
  return { status: "ok", busy, pendingJobs: await askDatabase(), modelsLoading: modelsLoading() };
}
