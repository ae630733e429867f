import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Actor } from "@/lib/db/client";
import { MESSAGE_WEIGHTS } from "@/lib/memory/recall/message-score";
import { CANDIDATES } from "@/lib/memory/recall/messages";
import { recall } from "@/lib/memory/recall/recall";
import { settings } from "@/lib/settings";
import { fitRanking, leavingOneOut, type Ranking, recallAt, scaledTo } from "./ranking-fit";

const FILE = "lib/memory/recall/message-score.weights.json";
const TERMS = Object.keys(MESSAGE_WEIGHTS);
/** What a question's best message scores on average, which keeps messages on the scale of memories. */
const BEST_SCORE = 0.6;
/** The public sets have a handful of questions about what the assistant said, which is too few to fit to. */
const SET_BY_HAND: Record<string, number> = { reply: 0.15 };

/** Every candidate of a search, with its terms. Neither depends on the weights that are being fitted. */
export async function candidatesFor(actor: Actor, query: string, evidence: string[]): Promise<Ranking["candidates"]> {
  const hits = await recall(actor, { query, limit: CANDIDATES, types: ["message"] });
  return hits
    .sort((a, b) => +a.at - +b.at)
    .map(({ parts, externalId = "" }) => ({
      terms: TERMS.map((term) => parts[term] ?? 0),
      relevant: evidence.includes(externalId),
    }));
}

/** Fits one set of weights to all questions, prints how it does on those that it has not seen, and writes it into lib. */
export function fitMessageWeights(rankings: Ranking[], top: number): void {
  const all = fitRanking(rankings, new Array(TERMS.length).fill(0));
  const finished = (some: Ranking[]): number[] =>
    scaledTo(BEST_SCORE, some, fitRanking(some, all)).map(
      (weight, term) => SET_BY_HAND[TERMS[term] as string] ?? Math.round(weight * 1000) / 1000,
    );
  const weights = finished(rankings);
  const without = leavingOneOut(rankings, finished);
  const sets = Map.groupBy(rankings, ({ set }) => set);
  const rows = [...sets].map(([set, own]) => {
    const score = (weightsFor: (ranking: Ranking) => number[], first = top): number =>
      Math.round((1000 * own.reduce((sum, each) => sum + recallAt(first, each, weightsFor(each)), 0)) / own.length) /
      10;
    const unseen = sets.size > 1 ? finished(rankings.filter((each) => each.set !== set)) : undefined;
    const row = {
      questions: own.length,
      "fitted to all": score(() => weights),
      "its conversation left out": score(({ conversation }) => without.get(conversation) as number[]),
      ...(unseen && { "its set left out": score(() => unseen) }),
      "among the candidates": score(() => weights, CANDIDATES),
    };
    return [set, row];
  });
  console.log(`Message recall@${top}`);
  console.table(Object.fromEntries(rows));
  const json = JSON.stringify(Object.fromEntries(TERMS.map((term, index) => [term, weights[index]])), null, 2);
  writeFileSync(join(settings().FOOTNOTE_PACKAGE_DIR, FILE), `${json}\n`);
  console.log(`Wrote ${FILE}`);
}
