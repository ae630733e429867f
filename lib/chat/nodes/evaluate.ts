import { thresholds, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import { searchForTurn } from "../document-search";
import type { Node } from "../state";

/** Judges whether the passages hold the answer. */
export const evaluate: Node = async ({ plan, evidence }, turn) => {
  // A request for a summary resembles no passage, and the document answers it all the same.
  if (plan.intent === "overview") return { verdict: "strong" };
  const texts = new Map((await searchForTurn(turn)).map(({ id, text }) => [id, text]));
  const graded = await regrade(
    turn.actor,
    turn.query,
    evidence.map((item) => ({ ...item, text: texts.get(item.id) ?? "" })),
    turn.live.signal,
  );
  return {
    evidence: graded.map(({ type, id, score }) => ({ type, id, score })),
    verdict: verdictOf(graded, thresholds()),
  };
};
