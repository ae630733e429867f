import { type Profile, readProfile } from "@/lib/access/profiles";
import { asActor, type Transaction } from "@/lib/db/client";
import { type Document, readAttached } from "@/lib/documents/documents";
import { standingWishes } from "@/lib/memory/recall/memories";
import { readThread, type Thread } from "@/lib/threads/threads";
import { type Conversation, readConversation, type Window } from "@/lib/threads/window";
import type { State, TurnContext } from "./state";
import type { AnswerDetails } from "./views";

/** Who is asking, what has been said, and what is attached. */
export interface Background {
  profile: Profile;
  conversation: Conversation<AnswerDetails>;
  documents: Document[];
  /** For this thread, or for the whole profile. */
  memoryPaused: boolean;
  /** Personal memories that bear on every answer. What is shared is never an instruction. */
  wishIds: string[];
}

export async function readBackground(tx: Transaction, thread: Thread, window: Window): Promise<Background> {
  const profile = await readProfile(tx);
  return {
    profile,
    memoryPaused: profile.memoryPaused || thread.memoryPaused,
    wishIds: thread.globalMemory || thread.spaceId === profile.id ? await standingWishes(tx) : [],
    conversation: await readConversation(tx, window),
    documents: await readAttached(tx, thread.id),
  };
}

/** Read once a run. A run that resumes after an approval reads it again, from the checkpoint's ids. */
export async function backgroundOf({ window }: State, turn: TurnContext): Promise<Background> {
  turn.background ??= await asActor(turn.actor, async (tx) =>
    readBackground(tx, await readThread(tx, turn.threadId), window),
  );
  return turn.background;
}
