import { END, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import { checkpointer } from "@/lib/db/checkpoints";
import { libraryPool } from "@/lib/db/client";
import type { TurnGraph } from "@/lib/runs/execute";
import { metrics } from "@/lib/telemetry/metrics";
import { measured } from "@/lib/telemetry/spans";
import { approveFetch, approveSearch, approveTool } from "@/lib/turn/approve";
import { runQuery, writeQuery } from "@/lib/turn/compute/compute";
import { mayCompute, openTables } from "@/lib/turn/compute/open-tables";
import { queryFailed } from "@/lib/turn/compute/query-failed";
import { stateResult } from "@/lib/turn/compute/state-result";
import { retrieve } from "@/lib/turn/evidence/find";
import { grade } from "@/lib/turn/evidence/grade";
import { readsThrough, readThrough } from "@/lib/turn/evidence/read-through";
import { searchWeb } from "@/lib/turn/evidence/search-web";
import { select } from "@/lib/turn/evidence/select";
import { fetchPages, needsUnreadPage, sayUnread } from "@/lib/turn/evidence/typed-pages";
import { look, mayLook } from "@/lib/turn/figures/look";
import { generate } from "@/lib/turn/generate/generate";
import { openAnswer } from "@/lib/turn/generate/generation";
import { quote } from "@/lib/turn/generate/quotes";
import { packPrompt } from "@/lib/turn/pack/pack-prompt";
import { type State, type Step, type TurnContext, TurnState } from "@/lib/turn/state";
import { carryOutCalls } from "@/lib/turn/tools/carry-out";
import { takeCalls } from "@/lib/turn/tools/take-calls";
import { askedFor } from "@/lib/turn/tools/wanted";
import { calculate } from "@/lib/turn/tools/without-tools";
import { consultGate } from "@/lib/turn/understand/gate";
import { understand } from "@/lib/turn/understand/understand";
import { openDraft } from "@/lib/turn/verify/draft";
import { rewrite } from "@/lib/turn/verify/rewrite";
import { verify } from "@/lib/turn/verify/verify";
import { choosePath } from "./choose-path";
import { forgetOnRequest } from "./forget-requests";
import { loadContext } from "./load-context";
import { remember } from "./memory-requests";
import { memoryTools } from "./memory-tools";
import { guidance, instructions } from "./prompts";

const node = (work: Step) => (state: State, config: LangGraphRunnableConfig) => {
  const step = String(config.metadata?.langgraph_node);
  const ended = (seconds: number, result?: object): { outcome: string } => {
    metrics().steps.observe({ step }, seconds);
    // A step also throws to wait for an approval, or when it is stopped. The run's span says which.
    return { outcome: result ? "done" : "left" };
  };
  return measured({ name: `step ${step}`, ended }, async () => work(state, config.configurable?.turn));
};

const wantsSearch = ({ plan, verdict, lacking }: State): boolean =>
  plan.offer === "always" || (plan.offer === "unless-strong" && (verdict !== "strong" || lacking));

function afterContext({ understanding: { task }, pages }: State, config: LangGraphRunnableConfig) {
  const turn: TurnContext = config.configurable?.turn;
  if (turn.correction) return "rewrite";
  if (turn.question.details.check) return "openDraft";
  if (task === "remember" || task === "forget") return task;
  return pages?.toFetch.length ? "approveFetch" : "understand";
}

/** Either way the turn starts over, with whatever documents the thread then has. */
const afterFetchApproval = ({ fetching }: State) => (fetching === "approved" ? "fetchPages" : "loadContext");

const afterUnderstanding = ({ found, queries }: State) =>
  !found ? "choosePath" : queries.length ? "retrieve" : "grade";

/** A question that the documents do not plainly match is reworded once, by the gate, and searched for again. */
const afterGrading = ({ verdict, opinion, understanding: { task, ownText, pointed }, tools }: State) =>
  verdict !== "strong" && opinion === undefined && task === "question" && !ownText && !pointed && !askedFor(tools)
    ? "gate"
    : "choosePath";

const afterGate = ({ queries }: State) => (queries.length ? "retrieve" : "choosePath");

/** With a standing permission the search comes first, and there is one answer. Without one, the answer comes first. */
const searchOrAnswer = (state: State) =>
  state.plan.path === "web" || (state.search === "permitted" && wantsSearch(state)) ? "approve" : "openAnswer";

/** Passages are chosen before a search too, for the answer to fall back on if it is declined. */
function toEvidence(state: State) {
  if (state.plan.path === "direct" || !state.found) return searchOrAnswer(state);
  return readsThrough(state) ? "readThrough" : "select";
}

const afterChoosing = (state: State) =>
  needsUnreadPage(state) ? "sayUnread" : mayCompute(state) ? "openTables" : toEvidence(state);
const afterOpeningTables = (state: State) => (state.computing ? "writeQuery" : toEvidence(state));
const afterWritingQuery = (state: State) =>
  state.computing?.sql ? "runQuery" : state.computing?.request.failed ? "queryFailed" : toEvidence(state);
const afterQuery = ({ computing }: State) =>
  computing?.done ? "openAnswer" : computing?.retries ? "writeQuery" : "queryFailed";
const afterFailedQuery = ({ answered, evidence }: State) =>
  answered ? END : evidence.length ? "openAnswer" : "select";
const EVIDENCE_STEPS = ["select", "readThrough", "approve", "openAnswer"] as const;

/** A search is offered under an answer that no tool went into. */
const afterAnswer = (state: State) =>
  state.search === "unasked" && !state.acted && (wantsSearch(state) || state.plan.offer === "unless-tool")
    ? "approve"
    : END;

const afterApproval = ({ search, answered }: State) =>
  search === "approved" ? "searchWeb" : answered ? END : "openAnswer";
const afterOpening = ({ generation }: State) => (generation.withTools ? "pack" : "calculate");
const lookFirst = (state: State) => (mayLook(state) ? "look" : afterOpening(state));
const afterCalculating = ({ answered, library, computing }: State) =>
  answered ? END : library.model ? "pack" : computing?.done ? "stateResult" : "quote";

function afterGenerating({ generation: { reply } }: State) {
  if (!reply) return "pack";
  if (reply.toolsRefused) return "calculate";
  return reply.calls.length ? "takeCalls" : "verify";
}

const afterCalls = ({ approval, generation }: State) =>
  approval ? "approveTool" : generation ? "pack" : "reopenAnswer";

const build = () =>
  new StateGraph(TurnState)
    .addNode("loadContext", node(loadContext))
    .addNode("remember", node(remember))
    .addNode("forget", node(forgetOnRequest))
    .addNode("approveFetch", node(approveFetch))
    .addNode("fetchPages", node(fetchPages))
    .addNode("sayUnread", node(sayUnread))
    .addNode("understand", node(understand))
    .addNode("retrieve", node(retrieve))
    .addNode("grade", node(grade))
    .addNode("gate", node(consultGate))
    .addNode("choosePath", node(choosePath))
    .addNode("openTables", node(openTables))
    .addNode("writeQuery", node(writeQuery))
    .addNode("runQuery", node(runQuery))
    .addNode("queryFailed", node(queryFailed))
    .addNode("stateResult", node(stateResult))
    .addNode("select", node(select))
    .addNode("readThrough", node(readThrough))
    .addNode("approve", node(approveSearch))
    .addNode("searchWeb", node(searchWeb))
    .addNode("openAnswer", node(openAnswer({ begun: false })))
    .addNode("reopenAnswer", node(openAnswer({ begun: true })))
    .addNode("look", node(look))
    .addNode("calculate", node(calculate))
    .addNode("quote", node(quote))
    .addNode("pack", node(packPrompt({ instructions, guidance, tools: memoryTools })))
    .addNode("generate", node(generate))
    .addNode("takeCalls", node(takeCalls))
    .addNode("runTools", node(carryOutCalls))
    .addNode("approveTool", node(approveTool))
    .addNode("verify", node(verify))
    .addNode("openDraft", node(openDraft))
    .addNode("rewrite", node(rewrite))
    .addEdge(START, "loadContext")
    .addConditionalEdges("loadContext", afterContext, [
      "rewrite",
      "openDraft",
      "remember",
      "forget",
      "approveFetch",
      "understand",
    ])
    .addConditionalEdges("approveFetch", afterFetchApproval, ["fetchPages", "loadContext"])
    .addEdge("fetchPages", "loadContext")
    .addEdge("sayUnread", END)
    .addEdge("rewrite", "verify")
    .addEdge("openDraft", "verify")
    .addEdge("remember", END)
    .addEdge("forget", END)
    .addConditionalEdges("understand", afterUnderstanding, ["retrieve", "grade", "choosePath"])
    .addEdge("retrieve", "grade")
    .addConditionalEdges("grade", afterGrading, ["gate", "choosePath"])
    .addConditionalEdges("gate", afterGate, ["retrieve", "choosePath"])
    .addConditionalEdges("choosePath", afterChoosing, ["sayUnread", "openTables", ...EVIDENCE_STEPS])
    .addConditionalEdges("openTables", afterOpeningTables, ["writeQuery", ...EVIDENCE_STEPS])
    .addConditionalEdges("writeQuery", afterWritingQuery, ["runQuery", "queryFailed", ...EVIDENCE_STEPS])
    .addConditionalEdges("runQuery", afterQuery, ["writeQuery", "queryFailed", "openAnswer"])
    .addConditionalEdges("queryFailed", afterFailedQuery, ["openAnswer", "select", END])
    .addConditionalEdges("select", searchOrAnswer, ["approve", "openAnswer"])
    .addEdge("readThrough", "openAnswer")
    .addConditionalEdges("approve", afterApproval, ["searchWeb", "openAnswer", END])
    .addEdge("searchWeb", "openAnswer")
    .addConditionalEdges("openAnswer", lookFirst, ["look", "pack", "calculate"])
    .addConditionalEdges("look", afterOpening, ["pack", "calculate"])
    .addConditionalEdges("reopenAnswer", lookFirst, ["look", "pack", "calculate"])
    .addConditionalEdges("calculate", afterCalculating, ["pack", "quote", "stateResult", END])
    .addEdge("stateResult", END)
    .addConditionalEdges("quote", afterAnswer, ["approve", END])
    .addEdge("pack", "generate")
    .addConditionalEdges("generate", afterGenerating, ["pack", "calculate", "takeCalls", "verify"])
    .addEdge("takeCalls", "runTools")
    .addConditionalEdges("runTools", afterCalls, ["approveTool", "pack", "reopenAnswer"])
    .addEdge("approveTool", "runTools")
    .addConditionalEdges("verify", afterAnswer, ["approve", END])
    .compile({ checkpointer: checkpointer() });

/** By the pool that its checkpointer uses. */
const compiled = new WeakMap<object, TurnGraph>();

export function assistantGraph(): TurnGraph {
  const built = compiled.get(libraryPool()) ?? build();
  compiled.set(libraryPool(), built);
  return built;
}
