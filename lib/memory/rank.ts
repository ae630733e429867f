import type { Settings } from "@/lib/settings";

export type Weights = Pick<Settings, "MEMORY_SIMILARITY_WEIGHT" | "MEMORY_RECENCY_WEIGHT" | "MEMORY_IMPORTANCE_WEIGHT">;

export interface MemoryTerms {
  similarity: number;
  recency: number;
  importance: number;
}

const HALF_LIFE_MS = 30 * 24 * 60 * 60 * 1000;

/** 1 now, and half as much every thirty days. */
export function recencyOf(at: Date, now: Date): number {
  return 0.5 ** (Math.max(0, now.getTime() - at.getTime()) / HALF_LIFE_MS);
}

export function rankMemory({ similarity, recency, importance }: MemoryTerms, weights: Weights): number {
  return (
    weights.MEMORY_SIMILARITY_WEIGHT * similarity +
    weights.MEMORY_RECENCY_WEIGHT * recency +
    weights.MEMORY_IMPORTANCE_WEIGHT * importance
  );
}
