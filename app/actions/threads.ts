"use server";

import { deleteThread, restoreThread } from "@/lib/lifecycle/erasure";
import { sendMessage } from "@/lib/modes/turns";
import {
  createThread,
  getThread,
  type Thread,
  type ThreadChanges,
  type ThreadName,
  updateThread,
} from "@/lib/threads/threads";
import { asPerson, type Result } from "./result";

export type ThreadOptions = Partial<Pick<Thread, "memoryPaused" | "temporary" | "model" | "spaceId" | "globalMemory">>;

/** Makes a thread and, given a first message, starts answering it. The thread's page then follows the run. */
export async function createThreadAction(
  text?: string,
  options: ThreadOptions = {},
  idempotencyKey?: string,
): Promise<Result<ThreadName>> {
  return asPerson(async (actor) => {
    const thread = await createThread(actor, { ...options, idempotencyKey });
    try {
      if (text !== undefined) await sendMessage(actor, thread.id, { text, idempotencyKey });
    } catch (error) {
      // It may be the thread that an earlier try has made, and written in.
      if (!(await getThread(actor, thread.id)).headId) await deleteThread(actor, thread.id);
      throw error;
    }
    return thread;
  });
}

export async function updateThreadAction(id: string, changes: ThreadChanges): Promise<Result<ThreadName>> {
  return asPerson((actor) => updateThread(actor, id, changes));
}

export async function deleteThreadAction(id: string, memories: "keep" | "forget"): Promise<Result<void>> {
  return asPerson((actor) => deleteThread(actor, id, { memories, undo: true }));
}

export async function restoreThreadAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => restoreThread(actor, id));
}
