import { asActor } from "@/lib/db/client";
import type { ChatModel } from "@/lib/models/chat-model";
import { destinationOf, storeDestination } from "@/lib/threads/thread-model";
import type { TurnContext } from "./state";

/** Records that the thread's text goes to this model's server, so that it stays there. */
export async function noteDestination(turn: TurnContext, model: ChatModel): Promise<void> {
  const now = destinationOf(model);
  const { provider, id, server, local } = turn.sentTo ?? {};
  if (provider === now.provider && id === now.id && server === now.server && local === now.local) return;
  await asActor(turn.actor, (tx) => storeDestination(tx, turn.threadId, now));
}
