import { countPendingJobs } from "@/lib/db/jobs";
import { modelsLoading } from "@/lib/models/status";

export interface Health {
  status: "ok";
  pendingJobs: number;
  modelsLoading: boolean;
}

export async function health(): Promise<Health> {
  return { status: "ok", pendingJobs: await countPendingJobs(), modelsLoading: modelsLoading() };
}
