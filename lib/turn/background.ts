import { type Profile, readProfile } from "@/lib/access/profiles";
import type { Transaction } from "@/lib/db/client";
import { type Document, readAttached } from "@/lib/documents/documents";
import { standingWishes } from "@/lib/memory/recall/memories";
import type { Thread } from "@/lib/threads/threads";
import { type Conversation, readConversation, type Window } from "@/lib/threads/window";
import type { AnswerDetails } from "./answer";
import { type PastedMessage, readFoldedPastes } from "./evidence/pastes";

/** Who is asking, what has been said, and what is attached. */
export interface Background {
  profile: Profile;
  conversation: Conversation<AnswerDetails>;
  /** The person's longer messages that are before the window, of which the summary keeps little. */
  folded: PastedMessage[];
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
    folded: await readFoldedPastes(tx, thread.id, window),
    documents: await readAttached(tx, thread.id),
  };
}
