import type { ToolCall } from "@/lib/chat/tools/calls";
import { carryOutCalls } from "@/lib/chat/tools/carry-out";
import { calculateUnaided, explainNoTools } from "@/lib/chat/tools/unaided";
import { asActor } from "@/lib/db/client";
import { answeringModel } from "@/lib/models/choose";
import { clip } from "@/lib/text";
import { whatIsLacking } from "@/lib/tools/registry";
import { backgroundOf } from "../background";
import { withoutOtherBranches } from "../branches";
import { noteDestination } from "../destination";
import { type Evidence, isOthers, readEvidence, type Source } from "../evidence";
import { forgetOnRequest, rememberOnRequest } from "../memory-requests";
import { answerWithModel } from "../model-answer";
import { answerWithQuotes } from "../quotes";
import type { Node, State, TurnContext } from "../state";
import type { Route } from "../views";

function routeOf({ plan, search, evidence }: State): Route {
  const has = (type: Evidence["type"]): boolean => evidence.some((item) => item.type === type);
  if (search === "done" || has("web")) return has("document") ? "hybrid" : "web";
  return plan.path === "retrieve" || has("document") ? "documents" : "direct";
}

async function load({ actor, threadId, question }: TurnContext, evidence: Evidence[]): Promise<Source[]> {
  if (!evidence.length) return [];
  return asActor(actor, async (tx) =>
    readEvidence(tx, threadId, await withoutOtherBranches(tx, threadId, question.id, evidence)),
  );
}

async function compose(state: State, turn: TurnContext): Promise<ToolCall | undefined> {
  const { live, question } = turn;
  const [model, { wishIds, memoryPaused }] = await Promise.all([
    answeringModel(turn.choice),
    backgroundOf(state, turn),
  ]);
  const heedsWishes = model && !memoryPaused && !question.offRecord;
  const wishes = (heedsWishes ? wishIds : []).map((id): Evidence => ({ type: "memory", id, score: 1 }));
  const sources = await load(turn, [...state.evidence, ...state.recalled, ...wishes]);
  live.describe({
    provider: model?.server.name ?? "none",
    model: model?.id,
    exposed: sources.some(isOthers) || undefined,
  });
  const lacking = !state.evidence.length && whatIsLacking(clip(question.text, 600));
  if (lacking) live.notice(lacking);
  if (!model?.profile.tools && (await calculateUnaided(state, turn))) return undefined;
  if (model)
    return answerWithModel(state, turn, model, sources).finally(() => live.text && noteDestination(turn, model));

  await explainNoTools(state, turn);
  if (!live.calls.length) await answerWithQuotes(state, turn, sources);
  return undefined;
}

export const answer: Node = async (state, turn) => {
  const route = routeOf(state);
  turn.live.describe(
    route === "direct"
      ? { route }
      : { route, verdict: state.verdict ?? undefined, query: turn.query.slice(0, 1_000).toWellFormed() },
  );
  if (state.plan.intent === "remember" || state.plan.intent === "forget") {
    await (state.plan.intent === "forget" ? forgetOnRequest(turn) : rememberOnRequest(turn));
    return { answered: true };
  }

  const waiting = (await carryOutCalls(state, turn)) ?? (await compose(state, turn));
  return { answered: !waiting, acted: turn.live.calls.length > 0, approval: waiting ? { callId: waiting.id } : null };
};
