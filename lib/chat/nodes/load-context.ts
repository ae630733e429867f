import { asActor } from "@/lib/db/client";
import { modelFor } from "@/lib/models/choose";
import { readThread } from "@/lib/threads/threads";
import { findWindow } from "@/lib/threads/window";
import { maySearchUnasked } from "../approvals";
import { readBackground } from "../background";
import { noteDestination } from "../destination";
import { searchForTurn } from "../document-search";
import { needsEvidence } from "../plan";
import { recallFor } from "../recalled";
import { readMessage } from "../signals";
import type { Node } from "../state";

/** Loads the profile, the recent conversation and what is remembered, side by side, and sets the search of documents going. */
export const loadContext: Node = async (_state, turn) => {
  const { actor, threadId, question } = turn;
  // First, so that the embedder has its work while the database does the rest.
  const recalling = recallFor(turn);
  const loading = asActor(actor, async (tx) => {
    const thread = await readThread(tx, threadId);
    const window = await findWindow(tx, question.parentId);
    return { thread, window, background: await readBackground(tx, thread, window) };
  }).then((loaded) => {
    const { signals, query } = readMessage(question.text, loaded.background.conversation.messages);
    Object.assign(turn, { background: loaded.background, query });
    if (needsEvidence(signals.intent)) searchForTurn(turn).catch(() => {}); // the gate waits for it, and sees a failure
    return loaded;
  });
  // A provider's failure is reported by the step that needs it. One that looks hopeless does not tie the thread to itself.
  const noting = modelFor("chat", turn.choice).then(
    (model) => (model && !model.warning ? noteDestination(turn, model) : undefined),
    () => {},
  );
  const [{ thread, window, background }, recalled] = await Promise.all([loading, recalling, noting]);
  return {
    window,
    recalled: background.memoryPaused ? [] : recalled,
    search: maySearchUnasked(thread) ? "permitted" : "unasked",
  };
};
