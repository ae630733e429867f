import { DAY_MS } from "@/lib/memory/periods";
import { settings } from "@/lib/settings";

export type MemoryTerms = Record<"similarity" | "recency" | "importance", number>;

const HALF_LIFE_MS = 30 * DAY_MS;

/** 1 now, and half as much every thirty days. */
export function recencyOf(at: Date, now: Date): number {
  return 0.5 ** (Math.max(0, now.getTime() - at.getTime()) / HALF_LIFE_MS);
}

export function memoryWeights(): MemoryTerms {
  const { MEMORY_SIMILARITY_WEIGHT, MEMORY_RECENCY_WEIGHT, MEMORY_IMPORTANCE_WEIGHT } = settings();
  return { similarity: MEMORY_SIMILARITY_WEIGHT, recency: MEMORY_RECENCY_WEIGHT, importance: MEMORY_IMPORTANCE_WEIGHT };
}

export function rankMemory({ similarity, recency, importance }: MemoryTerms, weights: MemoryTerms): number {
  return weights.similarity * similarity + weights.recency * recency + weights.importance * importance;
}
