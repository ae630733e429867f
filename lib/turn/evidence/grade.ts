import { PART_NOUNS } from "@/lib/documents/views";
import { thresholds, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import type { Step } from "../state";

/** How many of the best passages the verdict goes by. */
export const GRADED = 8;

/** Judges how well the best passages match, and records their scores for "How this was answered". */
export const grade: Step = async ({ found = [], query, library }, turn) => {
  const graded = await regrade(turn, query, found.slice(0, GRADED), turn.live.signal);
  const considered = graded.flatMap(({ id, documentId, page, score }) => {
    const document = library.documents.find((each) => each.id === documentId);
    if (!document || !page) return [];
    const view = document.view ?? "pages";
    return { id, name: document.name, page, score, ...(view !== "pages" && { part: PART_NOUNS[view] }) };
  });
  turn.live.describe({ considered });
  return { found: [...graded, ...found.slice(GRADED)], verdict: verdictOf(graded, thresholds()) };
};
