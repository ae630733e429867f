import { Annotation, UntrackedValueChannel } from "@langchain/langgraph";
import type { Actor } from "@/lib/db/client";
import type { SearchQuery } from "@/lib/documents/retrieve";
import type { ModelChoice } from "@/lib/models/chat-model";
import type { Verdict } from "@/lib/search/evaluator";
import type { Message } from "@/lib/threads/messages";
import type { Destination } from "@/lib/threads/thread-model";
import type { Window } from "@/lib/threads/window";
import type { Match } from "@/lib/tools/relevance";
import type { AnswerWriter, QuestionDetails } from "./answer";
import type { Background } from "./background";
import type { Computing } from "./compute/compute";
import type { Coverage } from "./evidence/coverage";
import type { Found } from "./evidence/find";
import type { Library } from "./evidence/library";
import type { Evidence } from "./evidence/sources";
import type { TypedPages } from "./evidence/typed-pages";
import type { Generation } from "./generate/generation";
import type { GateOpinion } from "./understand/gate";
import type { Request } from "./understand/request";
import { PLAIN_QUESTION, type Understanding } from "./understand/understanding";

export type Decision = "approved" | "declined";

export type UserMessage = Pick<
  Message<QuestionDetails>,
  "id" | "parentId" | "text" | "createdAt" | "offRecord" | "forgotten" | "details"
>;

/** A contradicted sentence of an earlier answer, by where it starts. */
export interface Correction {
  answerId: string;
  start: number;
}

/** Where the answer is to come from. */
export interface Plan {
  path: "direct" | "retrieve" | "web";
  /** Whether a search is offered under the answer. `unless-strong` leaves that to the evidence, and `unless-tool` to the model. */
  offer: "never" | "unless-strong" | "unless-tool" | "always";
}

/** A value that no checkpoint holds, so it may have people's text. A run that goes on from an approval starts without it. */
const untracked = <Value>(initial?: () => Value): UntrackedValueChannel<Value> =>
  new UntrackedValueChannel<Value>({ initialValueFactory: initial });

/** The names of the checkpointed values, and of the steps that wait for an approval, are part of the stored format. */
export const TurnState = Annotation.Root({
  window: Annotation<Window>,
  understanding: Annotation<Understanding>({ reducer: (_, next) => next, default: () => PLAIN_QUESTION }),
  /** Memories, events and earlier messages. */
  recalled: Annotation<Evidence[]>,
  plan: Annotation<Plan>,
  /** Passages, web results and a query's result. */
  evidence: Annotation<Evidence[]>,
  verdict: Annotation<Verdict | null>,
  search: Annotation<"unasked" | "permitted" | "approved" | "declined" | "done">,
  /** Of the web addresses in the message. */
  fetching: Annotation<"unasked" | Decision | "done">,
  answered: Annotation<boolean>,
  /** Whether the answer called a tool. */
  acted: Annotation<boolean>,
  /** The call that the answer waits at, and then the person's word on it. */
  approval: Annotation<{ callId: string; decision?: Decision } | null>,

  background: untracked<Background>(),
  library: untracked<Library>(),
  request: untracked<Request>(),
  pages: untracked<TypedPages | undefined>(),
  /** The tools that bear on the message, best first. */
  tools: untracked<Match[]>(() => []),
  /** Null if the gate was asked and had none. */
  opinion: untracked<GateOpinion | null | undefined>(),
  /** The message in a form that stands alone, as it is shown and sent to the web. */
  query: untracked<string>(),
  queries: untracked<SearchQuery[]>(() => []),
  /** What `queries` found. Undefined until they have been searched for. */
  found: untracked<Found[] | undefined>(),
  /** The names in a question that none of the documents has. */
  absent: untracked<string[]>(() => []),
  coverage: untracked<Coverage | undefined>(),
  /** Undefined unless a sheet's tables have been opened. */
  computing: untracked<Computing | undefined>(),
  generation: untracked<Generation>(),
  /** The answer says that the sources lack something. */
  lacking: untracked<boolean>(() => false),
});

export type State = typeof TurnState.State;

/** A thread's checkpoint carries over from turn to turn, so each turn starts by overwriting all of it. */
export function freshState(): Partial<State> {
  return {
    window: { summaryId: null, messageIds: [] },
    understanding: PLAIN_QUESTION,
    recalled: [],
    plan: { path: "direct", offer: "never" },
    evidence: [],
    verdict: null,
    search: "unasked",
    fetching: "unasked",
    answered: false,
    acted: false,
    approval: null,
  };
}

/** What is fixed for the length of a run. */
export type TurnContext = Readonly<{
  actor: Actor;
  threadId: string;
  question: UserMessage;
  /** The thread's model, as it was when the run began. */
  choice: ModelChoice | null;
  sentTo: Destination | null;
  temporary: boolean;
  /** The space that the thread writes to, and those that it reads. Undefined is all of the person's. */
  spaceId: string;
  spaceIds: string[] | undefined;
  live: AnswerWriter;
  /** In a run that goes on from an approval: the query as the person left it. */
  approvedQuery?: string;
  /** In a run that goes on from an approval to fetch: the addresses that it showed. */
  approvedAddresses?: string[];
  /** In a run that answers again: what the person wants searched for this time. */
  typedQuery?: string;
  /** In a run that rewrites one sentence. */
  correction?: Correction;
}>;

export type Step = (state: State, turn: TurnContext) => Promise<Partial<State>>;
