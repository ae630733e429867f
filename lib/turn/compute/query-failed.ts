import { isSheet } from "@/lib/documents/tables/engine";
import { LIMITS } from "@/lib/limits";
import { thresholds } from "@/lib/search/evaluator";
import { toEvidence } from "@/lib/turn/evidence/select";
import { allTexts, totalTokens } from "@/lib/turn/evidence/texts";
import { roomForSources } from "@/lib/turn/pack/room";
import type { Step } from "../state";
import { UNCOMPUTED } from "./some-rows";

/** SQLite's own words are left out: they may quote the sheet, and an answer outlives its document. */
const FAILED = `The query failed, or passed its limit of ${LIMITS.querySeconds} seconds.`;

/**
 * A query was needed, and none worked. Whatever it is told, a small model adds up the few rows that it is given, so it is
 * given all or none. With none, and nothing from another document, Footnote itself replies.
 */
export const queryFailed: Step = async (state, turn) => {
  const { library, found = [] } = state;
  const { live } = turn;
  const fits = totalTokens(allTexts(state).flatMap(({ entries }) => entries)) <= roomForSources(state, turn);
  const sheets = library.documents.filter(isSheet).map(({ id }) => id);
  const others = found.filter(
    ({ documentId = "", score }) => !sheets.includes(documentId) && score >= thresholds().weak,
  );
  if (library.model && (fits || others.length)) {
    live.notice(`${FAILED} ${UNCOMPUTED}`);
    return { plan: { path: "retrieve", offer: "never" }, evidence: fits ? [] : toEvidence(others, others) };
  }
  live.describe({ route: "documents" });
  await live.recordSources([]);
  live.write(
    `I could not compute this from the sheet, and a few of its rows would mislead. ${FAILED} Try naming the columns and values as the sheet has them.`,
  );
  return { answered: true };
};
