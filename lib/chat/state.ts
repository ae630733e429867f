import { Annotation } from "@langchain/langgraph";
import type { Actor } from "@/lib/db/client";
import type { Document } from "@/lib/documents/documents";
import type { RetrievedPassage } from "@/lib/documents/retrieve";
import type { ModelChoice } from "@/lib/models/chat-model";
import type { Verdict } from "@/lib/search/evaluator";
import type { Message } from "@/lib/threads/messages";
import type { Destination } from "@/lib/threads/thread-model";
import type { Window } from "@/lib/threads/window";
import type { Match } from "@/lib/tools/relevance";
import type { Background } from "./background";
import type { Evidence } from "./evidence";
import type { Plan } from "./plan";
import type { LiveRun } from "./runs/live-run";

export type Decision = "approved" | "declined";

export type Question = Pick<Message, "id" | "parentId" | "text" | "createdAt" | "offRecord" | "forgotten">;

/** The graph's working state, which is what a checkpoint holds: ids and decisions, and never anyone's text. */
export const ChatState = Annotation.Root({
  window: Annotation<Window>,
  /** Memories and earlier messages. */
  recalled: Annotation<Evidence[]>,
  plan: Annotation<Plan>,
  /** Passages and web results. */
  evidence: Annotation<Evidence[]>,
  verdict: Annotation<Verdict | null>,
  search: Annotation<"unasked" | "permitted" | "approved" | "declined" | "done">,
  answered: Annotation<boolean>,
  /** Whether the answer called a tool. */
  acted: Annotation<boolean>,
  /** The call that the answer waits at, and then the person's word on it. */
  approval: Annotation<{ callId: string; decision?: Decision } | null>,
});

export type State = typeof ChatState.State;

/** A thread's checkpoint carries over from turn to turn, so each turn starts by overwriting all of it. */
export function freshState(): State {
  return {
    window: { summaryId: null, messageIds: [] },
    recalled: [],
    plan: { intent: "open", path: "direct", offer: "never" },
    evidence: [],
    verdict: null,
    search: "unasked",
    answered: false,
    acted: false,
    approval: null,
  };
}

/** What the nodes of one run share beside the state. It may hold text, and is never stored. */
export interface TurnContext {
  actor: Actor;
  threadId: string;
  question: Question;
  /** The thread's model, as it was when the run began. */
  choice: ModelChoice | null;
  sentTo: Destination | null;
  temporary: boolean;
  /** The space that the thread writes to, and those that it reads. Undefined is all of the person's. */
  spaceId: string;
  spaceIds: string[] | undefined;
  live: LiveRun;
  /** The question in a form that stands alone, for searching. */
  query: string;
  background?: Background;
  /** What stands for a passage in the prompt, by its id, after a whole document has been read in parts. */
  notes?: Map<string, string>;
  documents?: Promise<Document[]>;
  searches: Map<string, Promise<RetrievedPassage[]>>;
  tools?: Promise<Match[]>;
}

export type Node = (state: State, turn: TurnContext) => Promise<Partial<State>>;
