import { CANDIDATES, scoreLocally, searchForTurn, shortlist } from "../document-search";
import type { Node } from "../state";

/** Finds the candidate passages. The gate has usually searched for the same query already. */
export const retrieve: Node = async ({ plan }, turn) => {
  const passages = shortlist(
    scoreLocally(await searchForTurn(turn)),
    plan.intent === "doubt" ? CANDIDATES.wide : CANDIDATES.usual,
  );
  return { evidence: passages.map(({ id, score }) => ({ type: "document", id, score })) };
};
