import { asActor } from "@/lib/db/client";
import { isAllowed } from "@/lib/tools/permissions";
import { findTool } from "@/lib/tools/registry";
import { runTool } from "@/lib/tools/run";
import type { Step, TurnContext } from "../state";
import type { ToolCall } from "./calls";
import { checkDuplicateCall } from "./caution";

const DENIED = "The person denied this call, so it was not run. Do not ask for it again.";
const GONE = "It was not run: the tool has been switched off, has changed, or its server is not available.";

async function run({ actor, live }: TurnContext, call: ToolCall): Promise<void> {
  live.step(`Using ${call.title}`);
  const tool = await findTool(call.name);
  if (tool?.identity !== call.identity) return live.record({ ...call, status: "failed", text: GONE });

  live.signal.throwIfAborted();
  live.record({ ...call, status: "running" });
  try {
    // After a crash, a call that is still stored as waiting has not run.
    if (!call.free) await live.store();
    live.signal.throwIfAborted();
  } catch (error) {
    live.record(call);
    throw error;
  }
  const result = await runTool(tool, JSON.parse(call.input), {
    actor,
    answerId: live.run.answerId,
    signal: live.signal,
  });
  live.record({ ...call, ...result, foreign: tool.foreign });
  if (!call.free) await live.store().catch(() => {}); // the next tick tries again
}

/** Runs the answer's waiting calls in order, as far as they may be run. Stops at one that needs the person's approval. */
export const carryOutCalls: Step = async ({ approval }, turn) => {
  for (const waiting of turn.live.calls.filter(({ status }) => status === "waiting")) {
    const call = checkDuplicateCall(waiting, turn.live.calls);
    if (call !== waiting) turn.live.record(call);
    if (call.status !== "waiting") continue;
    const decision = approval?.callId === call.id ? approval.decision : undefined;
    if (decision === "declined") turn.live.record({ ...call, status: "denied", text: DENIED });
    else if (decision || call.free || (!call.caution && (await asActor(turn.actor, (tx) => isAllowed(tx, call)))))
      await run(turn, call);
    else return { acted: true, approval: { callId: call.id } };
  }
  return { acted: turn.live.calls.length > 0, approval: null };
};
