import { countPendingJobs } from "@/lib/db/jobs";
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

export async function health(): Promise<Health> {
  const busy = liveRuns().size > 0 || openRequests().count > 1 || undefined;
  return { status: "ok", busy, pendingJobs: await countPendingJobs(), modelsLoading: modelsLoading() };
}
