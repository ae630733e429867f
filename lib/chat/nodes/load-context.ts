import { asActor } from "@/lib/db/client";
import { mostImportantMemories, recall } from "@/lib/memory/recall";
import { readThread } from "@/lib/threads/threads";
import { findWindow } from "@/lib/threads/window";
import { maySearchUnasked } from "../approvals";
import { readBackground } from "../background";
import type { Evidence } from "../evidence";
import { ABOUT_THE_PAST, ALL_ABOUT_PERSON } from "../phrasings";
import { readSignals } from "../signals";
import type { Node, TurnContext } from "../state";

const MEMORIES = 5;
const MESSAGES = 3;
const MESSAGE_FLOOR = 0.4;

async function recallFor({ actor, threadId, question }: TurnContext): Promise<Evidence[]> {
  const query = question.text;
  const { intent, isQuestion } = readSignals(query, false);
  if (intent === "small-talk" || intent === "remember" || intent === "arithmetic") return [];
  if (ALL_ABOUT_PERSON.test(query.slice(-100))) {
    return (await mostImportantMemories(actor, 12)).map(({ id, importance }) => ({
      type: "memory",
      id,
      score: importance,
    }));
  }

  const memories = await recall(actor, { query, limit: MEMORIES, types: ["memory"] });
  // An old message may state what a memory has since corrected, so messages are a last resort, or what was asked for.
  const wantsMessages = intent === "personal" && isQuestion && (!memories.length || ABOUT_THE_PAST.test(query));
  const messages = wantsMessages ? await recall(actor, { query, limit: 20, types: ["message"] }) : [];
  const told = messages.filter(
    (hit) =>
      hit.role === "user" &&
      hit.threadId !== threadId &&
      hit.parts.similarity >= MESSAGE_FLOOR &&
      !readSignals(hit.text, false).isQuestion,
  );
  return [...memories, ...told.slice(0, MESSAGES)].map(({ type, id, score }) => ({ type, id, score }));
}

/** Loads the profile, the recent conversation and what is remembered, side by side. */
export const loadContext: Node = async (_state, turn) => {
  const { actor, threadId, question } = turn;
  const loading = asActor(actor, async (tx) => {
    const alwaysSearch = maySearchUnasked(await readThread(tx, threadId));
    const window = await findWindow(tx, question.parentId);
    turn.background = await readBackground(tx, threadId, window);
    return { window, alwaysSearch };
  });
  const [{ window, alwaysSearch }, recalled] = await Promise.all([loading, recallFor(turn)]);
  return { window, recalled, search: alwaysSearch ? "permitted" : "unasked" };
};
