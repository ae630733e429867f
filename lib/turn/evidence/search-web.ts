import { asActor } from "@/lib/db/client";
import { keep, scoreTexts, thresholds, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import { searchWeb as search, searchProvider } from "@/lib/tools/web-search/search";
import { webQuery } from "@/lib/turn/understand/queries";
import type { Step } from "../state";
import { withPagesRead } from "./result-pages";
import { storeWebResults } from "./sources";

/** Searches, reads the best results' pages, grades what it found as passages are graded, and adds it to the passages that were worth keeping. */
export const searchWeb: Step = async ({ evidence, query: asked }, turn) => {
  const { actor, threadId, live } = turn;
  const query = webQuery(asked);
  live.describe({ route: "web", query });
  live.step(`Searching the web with ${searchProvider().name}`);
  const results = await search(actor, query, live.signal);
  if (!results.length) live.describe({ foundNothing: true });

  const texts = results.map(({ title, text }) => `${title}. ${text}`);
  const scores = await scoreTexts(actor, query, texts);
  const snippets = results.map((result, index) => ({ ...result, score: scores[index] ?? 0 }));
  const graded = await regrade(turn, query, await withPagesRead(snippets, query, turn), live.signal);
  // The person chose to search, so even poor results are shown for what they are.
  const worthReading = verdictOf(graded, thresholds()) === "weak" ? graded.slice(0, 3) : keep(graded, thresholds());

  const passages = keep(
    evidence.filter(({ type }) => type !== "web").toSorted((a, b) => (a.priority ?? 0) - (b.priority ?? 0)),
    thresholds(),
  );
  const found = await asActor(actor, (tx) => storeWebResults(tx, threadId, worthReading));
  return {
    search: "done",
    coverage: undefined,
    evidence: [
      ...passages.slice(0, 4).map((passage, priority) => ({ ...passage, priority })),
      ...found.map((result, priority) => ({ ...result, priority })),
    ],
    verdict: verdictOf([...passages, ...graded], thresholds()),
  };
};
