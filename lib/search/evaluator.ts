import { cosineSimilarity } from "ai";
import type { Actor } from "@/lib/db/client";
import { embed, embedQuery, similarityOf } from "@/lib/models/embedder";
import { settings } from "@/lib/settings";
import { Bm25Index, searchLexically } from "./bm25";
import { sharedPhrases } from "./tokenise";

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

/** What is known of how well a text matches a query. Each is from 0 to 1, but for the logit. */
export interface RelevanceFeatures {
  coverage: number;
  phrases: number;
  /** Undefined while the text, or the query, has no vector. */
  similarity: number | undefined;
  /** The cross-encoder's, if it has read the text. */
  logit?: number;
}

/** How likely a text is to be about the query, from 0 to 1. `docs/documents.md` says how the weights were fitted. */
export function relevance({ similarity, coverage, phrases, logit }: RelevanceFeatures): number {
  const odds =
    similarity === undefined
      ? -3.2 + 8.5 * coverage + 5 * phrases
      : -5.5 + 9.6 * similarity + 5.3 * coverage + 5.6 * phrases;
  // The cross-encoder alone is sharper on English prose, and the average still holds on tables and other languages.
  const blended =
    logit === undefined ? odds : (odds + 2.3 + 2.1 * (similarity ?? coverage) + 2 * coverage + 0.59 * logit) / 2;
  return 1 / (1 + Math.exp(-blended));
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
  const index = await new Bm25Index().addAll(texts.map((text, position) => ({ id: String(position), text })));
  const coverages = new Map(searchLexically([index], query).map(({ id, coverage }) => [Number(id), coverage]));
  const asked = await embedQuery(actor, query);
  const found = asked && (await embed(actor, texts, "text"));
  return texts.map((text, position) => {
    const [a, b] = [asked?.vectors[0], found?.vectors[position]];
    const similarity = a && b && found ? similarityOf(cosineSimilarity(a, b), found) : undefined;
    return relevance({ similarity, coverage: coverages.get(position) ?? 0, phrases: sharedPhrases(query, text) });
  });
}
