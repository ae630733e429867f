import { END, type LangGraphRunnableConfig, START, StateGraph } from "@langchain/langgraph";
import { checkpointer } from "@/lib/db/checkpoints";
import { libraryPool } from "@/lib/db/client";
import { metrics } from "@/lib/telemetry/metrics";
import { measured } from "@/lib/telemetry/spans";
import { answer } from "./nodes/answer";
import { approve } from "./nodes/approve";
import { approveTool } from "./nodes/approve-tool";
import { evaluate } from "./nodes/evaluate";
import { gate } from "./nodes/gate";
import { loadContext } from "./nodes/load-context";
import { refine } from "./nodes/refine";
import { retrieve } from "./nodes/retrieve";
import { searchWeb } from "./nodes/search-web";
import { ChatState, type Node, type State } from "./state";

const node = (work: Node) => (state: State, config: LangGraphRunnableConfig) => {
  const step = String(config.metadata?.langgraph_node);
  const ended = (seconds: number, result?: object): { outcome: string } => {
    metrics().steps.observe({ step }, seconds);
    // A step also throws to wait for an approval, or when it is stopped. The run's span says which.
    return { outcome: result ? "done" : "left" };
  };
  return measured({ name: `step ${step}`, ended }, async () => work(state, config.configurable?.turn));
};

const wantsSearch = ({ plan, verdict }: State): boolean =>
  plan.offer === "always" || (plan.offer === "unless-strong" && verdict !== "strong");

/** With a standing permission the search comes first, and there is one answer. Without one, the answer comes first. */
const searchOrAnswer = (state: State) => (state.search === "permitted" && wantsSearch(state) ? "approve" : "answer");

const afterGate = (state: State) =>
  ({ retrieve: "retrieve", web: "approve", direct: searchOrAnswer(state) })[state.plan.path];
/** A search is offered under an answer that no tool went into. */
const offersSearch = (state: State): boolean =>
  !state.acted && (wantsSearch(state) || state.plan.offer === "unless-tool");
const afterAnswer = (state: State) =>
  state.approval ? "approveTool" : state.search === "unasked" && offersSearch(state) ? "approve" : END;
const afterApproval = ({ search, answered }: State) =>
  search === "approved" ? "searchWeb" : answered ? END : "answer";

const build = () =>
  new StateGraph(ChatState)
    .addNode("loadContext", node(loadContext))
    .addNode("gate", node(gate))
    .addNode("retrieve", node(retrieve))
    .addNode("evaluate", node(evaluate))
    .addNode("refine", node(refine))
    .addNode("approve", node(approve))
    .addNode("approveTool", node(approveTool))
    .addNode("searchWeb", node(searchWeb))
    .addNode("answer", node(answer))
    .addEdge(START, "loadContext")
    .addEdge("loadContext", "gate")
    .addConditionalEdges("gate", afterGate, ["retrieve", "approve", "answer"])
    .addEdge("retrieve", "evaluate")
    .addEdge("evaluate", "refine")
    .addConditionalEdges("refine", searchOrAnswer, ["approve", "answer"])
    .addConditionalEdges("answer", afterAnswer, ["approve", "approveTool", END])
    .addEdge("approveTool", "answer")
    .addConditionalEdges("approve", afterApproval, ["searchWeb", "answer", END])
    .addEdge("searchWeb", "answer")
    .compile({ checkpointer: checkpointer() });

/** By the pool that its checkpointer uses. */
const compiled = new WeakMap<object, ReturnType<typeof build>>();

export function graph(): ReturnType<typeof build> {
  const built = compiled.get(libraryPool()) ?? build();
  compiled.set(libraryPool(), built);
  return built;
}
