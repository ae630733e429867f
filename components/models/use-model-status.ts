import { useResource } from "@/components/ui/use-resource";
import type { ModelChoice } from "@/lib/models/chat-model";
import type { ModelStatus } from "@/lib/models/status";

export interface WatchedStatus {
  status: ModelStatus | undefined;
  refresh(): Promise<void>;
}

function interval(status: ModelStatus | undefined): number {
  if (!status || status.local.some(({ state }) => state === "loading")) return 1_000;
  return status.error ? 5_000 : 30_000;
}

/** What would answer now, given a thread's choice or none. */
export function useModelStatus(choice: ModelChoice | null): WatchedStatus {
  const query = choice && new URLSearchParams(Object.entries(choice).map(([name, value]) => [name, String(value)]));
  const url = `/api/v1/models${query ? `?${query}` : ""}`;
  const [status, refresh] = useResource<ModelStatus | undefined>(url, undefined, interval);
  return { status, refresh };
}
