import { setTimeout as sleep } from "node:timers/promises";
import { type Actor, asActor } from "@/lib/db/client";
import { readThread } from "@/lib/threads/threads";
import { closeRun, findRunning, liveRuns, readRun, requestStop } from "./store";

/** How long another process gets to store its partial answer, before its run is ended for it. */
const STOP_GRACE_MS = 450;

/** Ends the thread's run, in whichever process it is, and returns once its partial answer is stored. */
export async function stopRun(actor: Actor, threadId: string): Promise<void> {
  const run = await asActor(actor, async (tx) => {
    const running = await findRunning(tx, (await readThread(tx, threadId)).id);
    if (running) await requestStop(tx, running.id);
    return running;
  });
  if (!run) return;
  const live = liveRuns().get(run.id);
  if (live) return live.stop();

  if (!run.expired) await sleep(STOP_GRACE_MS);
  await asActor(actor, async (tx) => {
    await readThread(tx, threadId, { lock: true });
    if ((await readRun(tx, run.id))?.status === "running") await closeRun(tx, actor, run, "stopped");
  });
}
