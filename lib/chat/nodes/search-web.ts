import { asActor } from "@/lib/db/client";
import { keep, scoreTexts, thresholds, verdictOf } from "@/lib/search/evaluator";
import { regrade } from "@/lib/search/model-grader";
import { searchWeb as search, searchProvider } from "@/lib/tools/web-search/search";
import { storeWebResults } from "../evidence";
import { webQuery } from "../signals";
import type { Node } from "../state";

/** Searches, grades the results as passages are graded, and adds them to the passages that were worth keeping. */
export const searchWeb: Node = async ({ evidence }, turn) => {
  const { actor, threadId, live } = turn;
  const query = webQuery(turn.query);
  live.describe({ route: "web", query });
  live.step(`Searching the web with ${searchProvider().name}`);
  const results = await search(actor, query, live.signal);

  const texts = results.map(({ title, text }) => `${title}. ${text}`);
  const scores = await scoreTexts(actor, query, texts);
  const graded = await regrade(
    turn,
    query,
    results.map((result, index) => ({ ...result, score: scores[index] ?? 0 })),
    live.signal,
  );
  // The person chose to search, so even poor results are shown for what they are.
  const worthReading = verdictOf(graded, thresholds()) === "weak" ? graded.slice(0, 3) : keep(graded, thresholds());

  const passages = keep(
    evidence.filter(({ type }) => type === "document"),
    thresholds(),
  );
  const found = await asActor(actor, (tx) => storeWebResults(tx, threadId, worthReading));
  return {
    search: "done",
    evidence: [...passages.slice(0, 4), ...found],
    verdict: verdictOf([...passages, ...graded], thresholds()),
  };
};
