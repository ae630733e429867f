import { asActor } from "@/lib/db/client";
import { readThread } from "@/lib/threads/threads";
import { findWindow } from "@/lib/threads/window";
import { maySearchUnasked } from "../approvals";
import { readBackground } from "../background";
import { recallFor } from "../recalled";
import type { Node } from "../state";

/** Loads the profile, the recent conversation and what is remembered, side by side. */
export const loadContext: Node = async (_state, turn) => {
  const { actor, threadId, question } = turn;
  const loading = asActor(actor, async (tx) => {
    const alwaysSearch = maySearchUnasked(await readThread(tx, threadId));
    const window = await findWindow(tx, question.parentId);
    turn.background = await readBackground(tx, threadId, window);
    return { window, alwaysSearch, paused: turn.background.memoryPaused };
  });
  const [{ window, alwaysSearch, paused }, recalled] = await Promise.all([loading, recallFor(turn)]);
  return { window, recalled: paused ? [] : recalled, search: alwaysSearch ? "permitted" : "unasked" };
};
