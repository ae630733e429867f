import type { Actor } from "@/lib/db/client";
import { languageOf, mainLanguage } from "@/lib/language/detect";
import { settings } from "@/lib/settings";
import { Bm25Index, searchLexically } from "./bm25";
import { pairingOf, relevance } from "./relevance";
import { similaritiesTo } from "./similarities";
import { sharedPhrases, tokenise } from "./tokenise";

export type Verdict = "strong" | "partial" | "weak";

export interface Thresholds {
  strong: number;
  weak: number;
  keep: number;
}

export function thresholds(): Thresholds {
  const { CRAG_STRONG_SCORE: strong, CRAG_WEAK_SCORE: weak, CRAG_KEEP_SCORE: keep } = settings();
  return { strong, weak, keep };
}

export function verdictOf(scored: { score: number }[], limits: Thresholds): Verdict {
  const best = Math.max(...scored.map(({ score }) => score));
  return best >= limits.strong ? "strong" : best < limits.weak ? "weak" : "partial";
}

/** The evidence worth showing a model, in its given order. Unless the verdict is weak, the best of it is always kept. */
export function keep<Item extends { score: number }>(scored: Item[], limits: Thresholds): Item[] {
  if (verdictOf(scored, limits) === "weak") return [];
  const best = scored.toSorted((a, b) => b.score - a.score).slice(0, 3);
  return scored.filter((item) => item.score >= limits.keep || (best.includes(item) && item.score >= limits.weak));
}

/** Scores texts that are in no index, such as web results and single sentences. */
export async function scoreTexts(actor: Actor, query: string, texts: string[]): Promise<number[]> {
  if (!texts.length) return [];
  const language = mainLanguage(texts);
  const index = await new Bm25Index(tokenise, language).addAll(texts.map((text, at) => ({ id: String(at), text })));
  const coverages = new Map(searchLexically([index], query).map(({ id, coverage }) => [Number(id), coverage]));
  const near = await similaritiesTo(actor, query, texts, language);
  const pairing = pairingOf(languageOf(query), language, near?.model);
  return texts.map((text, position) =>
    relevance({
      pairing,
      similarity: near?.similarities[position],
      coverage: coverages.get(position) ?? 0,
      phrases: sharedPhrases(query, text, language),
    }),
  );
}
