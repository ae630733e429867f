import { thresholds, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import { searchableDocuments, searchForTurn } from "../document-search";
import type { Node } from "../state";

/** Judges whether the passages hold the answer, and records their scores for "How this was answered". */
export const evaluate: Node = async ({ plan, evidence }, turn) => {
  // A request for a summary or a page resembles no passage, and the document answers it all the same.
  if (plan.intent === "overview" || plan.intent === "listing") return {};
  const found = await searchForTurn(turn);
  const passages = evidence.flatMap(({ id, score }) =>
    found.filter((passage) => passage.id === id).map((passage) => ({ ...passage, score })),
  );
  const graded = await regrade(turn, turn.query, passages, turn.live.signal);

  const names = new Map((await searchableDocuments(turn)).map(({ id, name }) => [id, name]));
  turn.live.describe({
    considered: graded.map(({ id, documentId, page, score }) => ({
      id,
      name: names.get(documentId) ?? "",
      page,
      score,
    })),
  });
  return {
    evidence: graded.map(({ id, score }) => ({ type: "document", id, score })),
    verdict: verdictOf(graded, thresholds()),
  };
};
