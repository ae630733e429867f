"use server";

import type { Actor } from "@/app/identity";
import type { RunEvent } from "@/lib/chat/runs/events";
import { followRun } from "@/lib/chat/runs/follow";
import { decideApproval, retryAnswer, sendMessage, stopRun } from "@/lib/chat/turns";
import { type ThreadView, viewThread } from "@/lib/chat/views";
import { asPerson, type Result } from "./result";

/** A thread as it stands, with the events of its run if one is in progress. */
export interface Following {
  thread: ThreadView;
  stream: ReadableStream<RunEvent> | null;
}

/** A page cannot close an action's stream, and a browser has six connections, so no stream stays open for long. */
const STREAM_MS = 3_000;

/** Returns as soon as the run has begun, since an action that has not returned blocks all the others. */
function following(threadId: string, begin?: (actor: Actor) => Promise<unknown>): Promise<Result<Following>> {
  return asPerson(async (actor) => {
    await begin?.(actor);
    const thread = await viewThread(actor, threadId);
    return { thread, stream: thread.runId ? followRun(actor, thread.runId, 0, STREAM_MS) : null };
  });
}

export async function sendAction(threadId: string, text: string): Promise<Result<Following>> {
  return following(threadId, (actor) => sendMessage(actor, threadId, { text }));
}

export async function decideAction(
  threadId: string,
  approvalId: string,
  decision: string,
  query?: string,
): Promise<Result<Following>> {
  return following(threadId, (actor) => decideApproval(actor, approvalId, { decision, query }));
}

export async function retryAction(threadId: string): Promise<Result<Following>> {
  return following(threadId, (actor) => retryAnswer(actor, threadId));
}

export async function stopAction(threadId: string): Promise<Result<Following>> {
  return following(threadId, (actor) => stopRun(actor, threadId));
}

export async function continueAction(runId: string, from: number): Promise<Result<ReadableStream<RunEvent>>> {
  return asPerson(async (actor) => followRun(actor, runId, Math.max(0, Math.trunc(from) || 0), STREAM_MS));
}

export async function followAction(threadId: string): Promise<Result<Following>> {
  return following(threadId);
}
