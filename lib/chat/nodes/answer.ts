import { asActor } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { rememberAsAsked } from "@/lib/memory/extract";
import { answeringModel } from "@/lib/models/choose";
import { type Evidence, readEvidence, type Source } from "../evidence";
import { answerWithModel } from "../model-answer";
import { answerWithQuotes, plain } from "../quotes";
import type { Node, State, TurnContext } from "../state";
import type { Route } from "../views";

function routeOf({ plan, search, evidence }: State): Route {
  const has = (type: Evidence["type"]): boolean => evidence.some((item) => item.type === type);
  if (search === "done" || has("web")) return has("document") ? "hybrid" : "web";
  return plan.path === "retrieve" || has("document") ? "documents" : "direct";
}

function load({ actor, threadId }: TurnContext, evidence: Evidence[]): Promise<Source[]> {
  return evidence.length ? asActor(actor, (tx) => readEvidence(tx, threadId, evidence)) : Promise.resolve([]);
}

/** Saves first and confirms after, in Footnote's own words, so that the confirmation is always true. */
async function remember(turn: TurnContext): Promise<void> {
  const kept = await rememberAsAsked(turn.actor, turn.question);
  const sources = await load(
    turn,
    kept.flatMap(({ id }) => (id ? [{ type: "memory", id, score: 1 } as const] : [])),
  );
  if (kept.length && !sources.length)
    throw new FootnoteError(
      "conflict",
      "You had me forget this. To have it remembered again, send it as a new message.",
    );
  if (!sources.length) {
    throw new FootnoteError(
      "too_large",
      `A memory can have at most ${LIMITS.memoryCharacters.toLocaleString("en")} characters. Shorten it, or split it up.`,
    );
  }
  await turn.live.give(sources);
  turn.live.write(
    `I’ll remember that: ${sources.map(({ text }, index) => `“${plain(text)}” [${index + 1}]`).join(" ")}`,
  );
}

export const answer: Node = async (state, turn) => {
  const route = routeOf(state);
  turn.live.describe(
    route === "direct"
      ? { route }
      : { route, verdict: state.verdict ?? undefined, query: turn.query.slice(0, 1_000).toWellFormed() },
  );
  if (state.plan.intent === "remember") {
    await remember(turn);
    return { answered: true };
  }

  const [model, sources] = await Promise.all([answeringModel(), load(turn, [...state.evidence, ...state.recalled])]);
  turn.live.describe({ provider: model?.provider ?? "none", model: model?.id });
  await (model ? answerWithModel(state, turn, model, sources) : answerWithQuotes(state, turn, sources));
  return { answered: true };
};
