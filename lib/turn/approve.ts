import { interrupt } from "@langchain/langgraph";
import { asActor } from "@/lib/db/client";
import { readThread } from "@/lib/threads/threads";
import { readBackground } from "./background";
import { openLibrary } from "./evidence/library";
import { holdsPrivateWords } from "./evidence/private-words";
import type { Decision, State, Step, TurnContext } from "./state";
import { wantedTools } from "./tools/wanted";
import { readRequest } from "./understand/request";

/** The steps that wait for the person. What is to be approved is kept in the approval's row, since a checkpoint holds no text. */

/** Reads again, by the checkpoint's ids, what the run before the approval had in memory. */
async function restore({ window, understanding }: State, turn: TurnContext): Promise<Partial<State>> {
  const { actor, threadId, question } = turn;
  const [background, request] = await Promise.all([
    asActor(actor, async (tx) => readBackground(tx, await readThread(tx, threadId), window)),
    readRequest(actor, question.text),
  ]);
  const [library, tools] = await Promise.all([
    openLibrary(turn, background, request, understanding, { wait: false }),
    wantedTools(turn, background, understanding),
  ]);
  return { background, request, library, tools, query: turn.approvedQuery ?? question.text };
}

export const approveSearch: Step = async (state, turn) => {
  // "Always" is for the person's own words. A run that goes on from here has a query that they have seen.
  const isCovered = state.search === "permitted" && turn.approvedQuery === undefined;
  if (isCovered && turn.typedQuery) return { search: "approved", query: turn.typedQuery };
  if (isCovered && !(await holdsPrivateWords(state, turn))) return { search: "approved" };
  const search = interrupt<{ kind: "web" }, Decision>({ kind: "web" });
  return search === "declined" && state.answered ? { search } : { search, ...(await restore(state, turn)) };
};

/** No standing permission covers a fetch. */
export const approveFetch: Step = async () => ({ fetching: interrupt<{ kind: "web" }, Decision>({ kind: "web" }) });

export const approveTool: Step = async (state, turn) => {
  const decision = interrupt<{ kind: "tool" }, Decision>({ kind: "tool" });
  return { approval: state.approval && { ...state.approval, decision }, ...(await restore(state, turn)) };
};
