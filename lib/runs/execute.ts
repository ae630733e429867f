import { Command, type LangGraphRunnableConfig } from "@langchain/langgraph";
import { checkpointer } from "@/lib/db/checkpoints";
import { asActor } from "@/lib/db/client";
import { toErrorBody } from "@/lib/errors";
import type { Thread } from "@/lib/threads/threads";
import { isAllowed } from "@/lib/tools/permissions";
import { findTool } from "@/lib/tools/registry";
import { searchProvider } from "@/lib/tools/web-search/search";
import {
  type Correction,
  type Decision,
  freshState,
  type State,
  type TurnContext,
  type UserMessage,
} from "@/lib/turn/state";
import { callsOfOtherVersions } from "@/lib/turn/tools/calls";
import { webQuery } from "@/lib/turn/understand/queries";
import type { ApprovalRequest } from "./approvals";
import type { Ending, LiveRun } from "./live-run";

/** A mode's compiled graph. */
export interface TurnGraph {
  invoke(
    input: Partial<State> | Command<Decision, never, never>,
    config: LangGraphRunnableConfig & { durability: "exit" },
  ): Promise<State>;
}

/** More than the longest turn takes, with all its rounds of tools and refused prompts. */
const MOST_STEPS = 300;

export interface Resumption {
  approvalId: string;
  checkpointId: string;
  decision: Decision;
  /** Of a search. */
  query?: string;
  /** Of a fetch. */
  addresses?: string[];
}

const PRIVATE_WORDS = "this query has words from your documents or memories that you did not type";

async function requestOf({ approval, query, search, pages }: State, turn: TurnContext): Promise<ApprovalRequest> {
  if (pages?.toFetch.length) {
    const { toFetch: addresses } = pages;
    const hosts = new Set(addresses.map((address) => new URL(address).host));
    return { kind: "web", query: webQuery(addresses.join(" ")), provider: [...hosts].join(", "), addresses };
  }
  const { actor, live, question } = turn;
  const call = live.calls.find(({ id }) => id === approval?.callId);
  const caution = search === "permitted" ? PRIVATE_WORDS : undefined;
  if (!call)
    return { kind: "web", query: webQuery(turn.typedQuery ?? query), provider: searchProvider().name, caution };
  const [allowed, earlier] = await asActor(
    actor,
    async (tx) => [await isAllowed(tx, call), await callsOfOtherVersions(tx, question.id)] as const,
  );
  const input = JSON.parse(call.input);
  return {
    kind: "tool",
    tool: call.name,
    input,
    messageId: live.run.answerId,
    callId: call.id,
    caution: allowed ? call.caution : undefined,
    record: await (await findTool(call.name))?.recordFor?.(input, actor),
    earlier: earlier.length ? earlier.map(({ title, input }) => ({ title, input })) : undefined,
  };
}

/** Takes a question through the graph, or takes it on from an approval. Never throws. */
export async function execute(
  graph: TurnGraph,
  live: LiveRun,
  thread: Thread,
  question: UserMessage,
  { resumption, correction, typedQuery }: { resumption?: Resumption; correction?: Correction; typedQuery?: string },
): Promise<Ending> {
  const { actor, signal } = live;
  const { threadId } = live.run;
  const turn: TurnContext = {
    actor,
    threadId,
    question,
    choice: thread.model,
    sentTo: thread.sentTo,
    temporary: thread.temporary,
    spaceId: thread.spaceId,
    spaceIds: thread.globalMemory ? undefined : [thread.spaceId],
    live,
    approvedQuery: resumption?.query,
    approvedAddresses: resumption?.addresses,
    typedQuery,
    correction,
  };
  try {
    const result = await graph.invoke(
      resumption ? new Command<Decision, never, never>({ resume: resumption.decision }) : freshState(),
      {
        configurable: { thread_id: threadId, checkpoint_id: resumption?.checkpointId, turn },
        // One checkpoint, when the graph ends or waits, and none on the way to the first token.
        durability: "exit",
        recursionLimit: MOST_STEPS,
        signal,
      },
    );
    if (!("__interrupt__" in result)) return { status: "done" };

    // The approval is stored after its checkpoint, so one that can be seen can always be resumed.
    const saved = await checkpointer().getTuple({ configurable: { thread_id: threadId } });
    if (!saved) throw new Error("The graph stopped for an approval and left no checkpoint.");
    const request = await requestOf(result, turn);
    return {
      status: "awaiting_approval",
      approval: { threadId, questionId: question.id, checkpointId: saved.checkpoint.id, request },
    };
  } catch (error) {
    if (signal.reason === "interrupted")
      return { status: "interrupted", error: "Footnote was shut down before this answer was finished." };
    if (signal.aborted) return { status: "stopped" };
    const { code, message } = toErrorBody(error);
    live.describe({ errorCode: code });
    return { status: "failed", error: message };
  }
}
