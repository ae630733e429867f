import type { ModelMessage } from "ai";
import { asActor } from "@/lib/db/client";
import type { Reply } from "@/lib/models/read-reply";
import { clip } from "@/lib/text";
import { whatIsLacking } from "@/lib/tools/registry";
import type { Tool } from "@/lib/tools/tool";
import { withoutLocalOnly } from "@/lib/turn/evidence/local-only";
import { withoutOtherBranches } from "@/lib/turn/evidence/other-branches";
import { type Evidence, isOthers, keyOf, readEvidence, readSources, type Source } from "@/lib/turn/evidence/sources";
import type { Sight } from "@/lib/turn/figures/look";
import type { Candidate } from "@/lib/turn/pack/pack";
import type { Exchange } from "@/lib/turn/tools/exchanges";
import type { Toolbox } from "@/lib/turn/tools/toolbox";
import type { TextCheck } from "@/lib/turn/verify/text-check";
import type { Route } from "../answer";
import type { State, Step, TurnContext } from "../state";

/** An answer as it goes round between `pack`, `generate` and the tools. */
export interface Generation {
  /** What the answer may be given. */
  candidates: Candidate[];
  /** What it has been given, in the order of the numbers. */
  sources: Source[];
  /** The model has called a tool, so the numbers of the sources stand. */
  begun: boolean;
  withTools: boolean;
  /** This run's calls to the turn's own tools. The answer itself holds the others. */
  exchanges: Exchange[];
  /** Those that the model has found or called. */
  toolsInUse: Tool[];
  /** The share of the budget that a prompt may take, and how often one has been refused as too long. */
  scale: number;
  refusals: number;
  sight?: Sight;
  /** It has been following the latest reply. */
  check?: TextCheck;
  prompt?: {
    instructions: string;
    messages: ModelMessage[];
    toolbox: Toolbox;
    outputTokens: number;
    mayBeEmpty: boolean;
    /** What the person is told, if the provider takes this prompt. */
    notices: string[];
  };
  /** Undefined if the provider refused the prompt as too long. */
  reply?: Reply;
}

export const generationOf = (candidates: Candidate[]): Generation => ({
  candidates,
  sources: [],
  begun: false,
  withTools: false,
  exchanges: [],
  toolsInUse: [],
  scale: 1,
  refusals: 0,
});

/** How many rounds of calls the answer has had, in this run and those before it. */
export const roundsOf = ({ exchanges }: Generation, { live }: TurnContext): number =>
  Math.max(-1, ...[...exchanges, ...live.calls].map(({ step }) => step)) + 1;

function routeOf({ plan, search, evidence }: State): Route {
  const has = (type: Evidence["type"]): boolean => evidence.some((item) => item.type === type);
  if (search === "done" || (has("web") && plan.path === "direct")) return has("document") ? "hybrid" : "web";
  return plan.path === "retrieve" || has("document") || has("query") ? "documents" : "direct";
}

async function readCandidates(state: State, turn: TurnContext): Promise<Candidate[]> {
  const { evidence, recalled, background, library } = state;
  const { actor, threadId, question } = turn;
  const heedsWishes = library.model && !background.memoryPaused && !question.offRecord;
  const wishes = (heedsWishes ? background.wishIds : []).map((id): Evidence => ({ type: "memory", id, score: 1 }));
  const wanted = [...evidence, ...recalled, ...wishes];
  if (!wanted.length) return [];
  const priorities = new Map(wanted.toReversed().map((item) => [keyOf(item), item.priority]));
  const sources = await asActor(actor, async (tx) =>
    readEvidence(
      tx,
      threadId,
      await withoutLocalOnly(tx, state, turn, await withoutOtherBranches(tx, threadId, question.id, wanted)),
    ),
  );
  return sources.map((source) => ({ ...source, priority: priorities.get(keyOf(source)) }));
}

/** Reads the evidence and records how the answer is coming about. With `begun`, it goes on with an answer that waited for an approval. */
export const openAnswer =
  ({ begun }: { begun: boolean }): Step =>
  async (state, turn) => {
    const { actor, live, question } = turn;
    const { model } = state.library;
    const { answerId } = live.run;
    const candidates = begun
      ? ((await asActor(actor, (tx) => readSources(tx, [answerId]))).get(answerId) ?? [])
      : await readCandidates(state, turn);
    const route = routeOf(state);
    live.describe({
      route,
      ...(route !== "direct" && {
        verdict: state.verdict ?? undefined,
        query: state.query.slice(0, 1_000).toWellFormed(),
      }),
      provider: model?.server.name ?? "none",
      model: model?.id,
      ...(candidates.some(isOthers) && { exposed: true }),
    });
    const lacking = !state.evidence.length && whatIsLacking(clip(question.text, 600));
    if (lacking) live.notice(lacking);
    const withTools = model?.profile.tools ?? false;
    const generation = { ...generationOf(candidates), sources: begun ? candidates : [], begun, withTools };
    return { generation, answered: false };
  };
