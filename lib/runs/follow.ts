import { setTimeout as sleep } from "node:timers/promises";
import { createUIMessageStream } from "ai";
import { z } from "zod";
import { type Actor, asActor } from "@/lib/db/client";
import { notFound, toErrorBody } from "@/lib/errors";
import { parseId } from "@/lib/input";
import { paced } from "@/lib/pacing";
import { readThread } from "@/lib/threads/threads";
import type { RunEvent } from "./events";
import { liveRuns, readEvents, readRun, settleAbandoned } from "./store";
import { type Turn, viewTurn } from "./views";

const POLL_MS = 150;

/** A run's events from a number on, until it ends: from memory if it runs here, and otherwise from the database. */
async function* eventsOf(
  actor: Actor,
  runId: string,
  from: number,
  until = Number.POSITIVE_INFINITY,
): AsyncGenerator<RunEvent | "pause"> {
  let next = from;
  const live = liveRuns().get(runId);
  if (live?.actor.profileId === actor.profileId) {
    for (;;) {
      const event = live.events[next];
      if (event) {
        next++;
        yield event;
      } else if (!liveRuns().has(runId)) return;
      else if (Date.now() > until) return yield "pause";
      else await Promise.race([live.next(), sleep(POLL_MS)]);
    }
  }

  for (;;) {
    const { running, events } = await asActor(actor, async (tx) => {
      const run = await readRun(tx, runId);
      if (!run) throw notFound("run");
      if (run.status === "running" && run.expired)
        await settleAbandoned(tx, actor, (await readThread(tx, run.threadId, { lock: true })).id);
      return { running: run.status === "running", events: await readEvents(tx, runId, next) };
    });
    next += events.length;
    yield* events;
    if (!running) return;
    if (Date.now() > until) return yield "pause";
    await sleep(POLL_MS);
  }
}

/**
 * Follows a run as a UI message stream. Leaving the stream does not end the run. Given a time limit, the stream
 * ends after it with no "finish" event, and the follower asks again from where it has got to.
 */
export function followRun(
  actor: Actor,
  runId: string,
  from = 0,
  limitMs = Number.POSITIVE_INFINITY,
): ReadableStream<RunEvent> {
  const id = parseId(runId, "run");
  return createUIMessageStream({
    generateId: () => id,
    onError: (error) => toErrorBody(error).message,
    async execute({ writer }) {
      for await (const event of paced(eventsOf(actor, id, from, Date.now() + limitMs))) {
        if (event === "pause") return;
        writer.write(event);
      }
      const turn = await viewTurn(actor, id);
      writer.write({ type: "data-turn", id: "turn", data: turn });
      if (turn.error) writer.write({ type: "error", errorText: turn.error });
      writer.write({ type: "finish" });
    },
  }) as ReadableStream<RunEvent>;
}

/** Waits for a run to end. */
export async function awaitTurn(actor: Actor, runId: string): Promise<Turn> {
  for await (const _ of eventsOf(actor, runId, 0));
  return viewTurn(actor, runId);
}

/** Throws unless the run is the actor's. A stream could only say so after its status had been sent. */
export async function assertRun(actor: Actor, runId: string): Promise<void> {
  if (!(await asActor(actor, (tx) => readRun(tx, parseId(runId, "run"))))) throw notFound("run");
}

export const eventRange = z.object({
  from: z.coerce.number().int().min(0).max(1e9).default(0),
  seconds: z.coerce.number().min(0).max(3_600).default(3_600),
});
