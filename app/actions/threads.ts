"use server";

import { sendMessage } from "@/lib/chat/turns";
import { deleteThread, restoreThread } from "@/lib/lifecycle/erasure";
import { createThread, type ThreadName, updateThread } from "@/lib/threads/threads";
import { asPerson, type Result } from "./result";

/** Makes a thread and, given a first message, starts answering it. The thread's page then follows the run. */
export async function createThreadAction(text?: string, memoryPaused = false): Promise<Result<ThreadName>> {
  return asPerson(async (actor) => {
    const thread = await createThread(actor, { memoryPaused });
    try {
      if (text !== undefined) await sendMessage(actor, thread.id, { text });
    } catch (error) {
      await deleteThread(actor, thread.id);
      throw error;
    }
    return thread;
  });
}

export async function updateThreadAction(
  id: string,
  changes: { title?: string; alwaysSearch?: false; memoryPaused?: boolean },
): Promise<Result<ThreadName>> {
  return asPerson((actor) => updateThread(actor, id, changes));
}

export async function deleteThreadAction(id: string, memories: "keep" | "forget"): Promise<Result<void>> {
  return asPerson((actor) => deleteThread(actor, id, { memories, undo: true }));
}

export async function restoreThreadAction(id: string): Promise<Result<void>> {
  return asPerson((actor) => restoreThread(actor, id));
}
