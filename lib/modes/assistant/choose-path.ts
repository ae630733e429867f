import { settings } from "@/lib/settings";
import { foldedPassages, lastSources } from "@/lib/turn/evidence/earlier";
import { copiesIn } from "@/lib/turn/evidence/typed-pages";
import type { State, Step, TurnContext } from "@/lib/turn/state";
import { askedFor, mayBeForTool } from "@/lib/turn/tools/wanted";
import { planTurn, type Situation } from "./plan";

/** From this likelihood that a message is about the team's tools, their events answer it with no search offered. */
const ABOUT_EVENTS = 0.2;

function situationOf(state: State, { question }: TurnContext): Situation {
  const { understanding, verdict, library, recalled, tools, opinion, background, request, pages } = state;
  const hasEvents = recalled.some(({ type }) => type === "event");
  const aboutEvents = hasEvents && request.classification.kinds.activity >= ABOUT_EVENTS;
  const possible = library.model?.profile.tools && mayBeForTool(tools);
  return {
    ...understanding,
    verdict,
    onlyPasted: !library.documents.length,
    hasUnreadable: library.unreadable.length > 0,
    isReading: library.unreadable.some(({ status }) => status === "reading"),
    hasMemories: recalled.length > 0,
    hasEvents,
    hasOwnPaste: library.pastes.some(({ id }) => id === question.id),
    page: pages?.areAsked ? (copiesIn(library, pages).length ? "read" : "unread") : undefined,
    hasModel: library.model !== undefined,
    tool: askedFor(tools) || aboutEvents ? "asked" : possible ? "possible" : undefined,
    gate: opinion
      ? { route: opinion.route, confident: opinion.confidence >= settings().CRAG_GATE_CONFIDENCE }
      : undefined,
    lastRoute: background.conversation.messages.findLast(({ role }) => role === "assistant")?.details.route,
  };
}

export const choosePath: Step = async (state, turn) => {
  const { task, followsUp } = state.understanding;
  const situation = situationOf(state, turn);
  const plan = planTurn(situation);
  const reuses = plan.path === "direct" && (task === "rework" || task === "doubt" || (task === "write" && followsUp));
  const [evidence, folded] = await Promise.all([
    reuses ? lastSources(state, turn) : [],
    task === "chat" ? [] : foldedPassages(state, turn),
  ]);
  // What was meant for a tool is not sent to the web unasked, whatever the thread allows.
  const search = plan.offer === "unless-tool" ? "unasked" : state.search;
  return { plan, evidence, recalled: [...state.recalled, ...folded], search };
};
