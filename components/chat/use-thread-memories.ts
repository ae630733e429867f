import { useEffect, useRef } from "react";
import { useResource } from "@/components/ui/use-resource";
import type { Remembered, ThreadMemories } from "@/lib/memory/thread-memories";
import type { ThreadView } from "@/lib/runs/views";

/** What has been remembered from a thread, watched for as long as a message is still being read. */
export function useThreadMemories({ id, runId, messages }: ThreadView): [Remembered[], refresh: () => Promise<void>] {
  const [{ remembered }, refresh] = useResource<Omit<ThreadMemories, "onlyHere">>(
    `/api/v1/threads/${id}/memories`,
    { remembered: [], pending: false },
    // A local model reads nothing for memories while it answers, and each look would slow it.
    ({ pending }) => (pending ? (runId ? 20_000 : 700) : undefined),
  );
  // Extraction is queued when a run ends.
  const lastId = runId ? undefined : messages.at(-1)?.id;
  const readFor = useRef(lastId);
  useEffect(() => {
    if (lastId && lastId !== readFor.current) void refresh();
    readFor.current = lastId;
  }, [lastId, refresh]);
  return [remembered, refresh];
}
