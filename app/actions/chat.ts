"use server";

import type { Actor } from "@/app/identity";
import { PAGE_SIZES } from "@/lib/limits";
import { decideApproval, retryAnswer, sendMessage } from "@/lib/modes/turns";
import { switchBranch } from "@/lib/runs/branches";
import type { RunEvent } from "@/lib/runs/events";
import { followRun } from "@/lib/runs/follow";
import { stopRun } from "@/lib/runs/stop";
import { type ThreadView, viewThread } from "@/lib/runs/views";
import { asPerson, type Result } from "./result";

/** A page of a thread as it stands, with the first events of its run if one is in progress. */
export interface Following {
  thread: ThreadView;
  stream?: ReadableStream<RunEvent>;
}

/** A page cannot close an action's stream, so this one soon ends, and the page goes on through the HTTP API. */
const STREAM_MS = 3_000;

/** Returns as soon as the run has begun, since an action that has not returned blocks all the others. */
function following(
  threadId: string,
  begin: (actor: Actor) => Promise<unknown>,
  around?: string,
): Promise<Result<Following>> {
  return asPerson(async (actor) => {
    await begin(actor);
    const thread = await viewThread(actor, threadId, { limit: PAGE_SIZES.messages, around });
    return { thread, stream: thread.runId ? followRun(actor, thread.runId, 0, STREAM_MS) : undefined };
  });
}

export async function sendAction(
  threadId: string,
  message: { text: string; edits?: string; seen?: string; check?: boolean; idempotencyKey?: string },
): Promise<Result<Following>> {
  return following(threadId, (actor) => sendMessage(actor, threadId, message));
}

export async function decideAction(
  threadId: string,
  approvalId: string,
  decision: string,
  query?: string,
): Promise<Result<Following>> {
  return following(threadId, (actor) => decideApproval(actor, approvalId, { decision, query }));
}

export async function retryAction(
  threadId: string,
  messageId: string,
  how?: { rewrite?: number; query?: string },
): Promise<Result<Following>> {
  return following(threadId, (actor) => retryAnswer(actor, threadId, { ...how, messageId }));
}

export async function stopAction(threadId: string): Promise<Result<Following>> {
  return following(threadId, (actor) => stopRun(actor, threadId));
}

/** `left` is the end of the branch that was current, if this has changed it. */
export async function goToMessageAction(
  threadId: string,
  messageId: string,
): Promise<Result<Following & { left?: string }>> {
  let left: string | undefined;
  const go = async (actor: Actor): Promise<void> => {
    left = await switchBranch(actor, threadId, { messageId });
  };
  const result = await following(threadId, go, messageId);
  return result.error ? result : { value: { ...result.value, left } };
}
