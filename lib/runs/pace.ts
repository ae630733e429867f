import { asServer } from "@/lib/db/client";
import { singleton } from "@/lib/singleton";
import { liveRuns } from "./store";

/** How often a process's runs write to the database. Past twenty, they share a fixed number of writes a second. */

export const TICK_MS = 200;
const MS_PER_RUN = 10;
/** Well within a lease. */
const LONGEST_PAUSE_MS = 3_000;

const watch = (): { at: number } => singleton("stop watch", () => ({ at: 0 }));

/** A run learns of a stop when it writes, so while writes are rare one statement reads the flags of all. */
async function noticeStops(): Promise<void> {
  const state = watch();
  if (performance.now() - state.at < TICK_MS) return;
  state.at = Number.POSITIVE_INFINITY;
  const stopped = await asServer(
    (tx) => tx<{ id: string }[]>`
    select id from runs where id = any(${[...liveRuns().keys()]}::uuid[]) and (stop_requested or status <> 'running')`,
  ).catch(() => []);
  state.at = performance.now();
  for (const { id } of stopped) void liveRuns().get(id)?.stop();
}

/** Whether a run that last wrote at this time should write again now. Call it every tick. */
export function isTimeToStore(lastStoredAt: number): boolean {
  const pause = Math.min(LONGEST_PAUSE_MS, liveRuns().size * MS_PER_RUN);
  if (pause <= TICK_MS) return true;
  void noticeStops();
  return performance.now() - lastStoredAt >= pause;
}
