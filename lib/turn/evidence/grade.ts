import { thresholds, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import type { Step } from "../state";

/** How many of the best passages the verdict goes by. */
export const GRADED = 8;

/** Judges how well the best passages match, and records their scores for "How this was answered". */
export const grade: Step = async ({ found = [], query, library }, turn) => {
  const graded = await regrade(turn, query, found.slice(0, GRADED), turn.live.signal);
  const names = new Map(library.documents.map(({ id, name }) => [id, name]));
  const considered = graded.flatMap(({ id, documentId, page, score }) =>
    documentId && page ? { id, name: names.get(documentId) ?? "", page, score } : [],
  );
  turn.live.describe({ considered });
  return { found: [...graded, ...found.slice(GRADED)], verdict: verdictOf(graded, thresholds()) };
};
