import type { LexicalHit } from "./bm25";

/** What is known about how well a text matches a query. */
export interface Match {
  id: string;
  /** BM25, as a share of the best BM25 score for this query. */
  lexical: number;
  coverage: number;
  /** Undefined while the text, or the query, has no vector. */
  similarity: number | undefined;
  /** The blend that orders results. It compares texts within one search, and means nothing across searches. */
  fused: number;
}

const LEXICAL_WEIGHT = 0.35;

/** Joins the best `depth` lexical hits with the texts whose similarity is known, best first. */
export function fuse(lexicalHits: LexicalHit[], similarities: Map<string, number>, depth: number): Match[] {
  const hits = new Map(lexicalHits.map((hit) => [hit.id, hit]));
  const best = lexicalHits[0]?.score ?? 1;
  const ids = new Set([...lexicalHits.slice(0, depth).map((hit) => hit.id), ...similarities.keys()]);
  return [...ids]
    .map((id) => {
      const { score = 0, coverage = 0 } = hits.get(id) ?? {};
      const similarity = similarities.get(id);
      // Coverage stands in for a missing vector, so that a half-indexed document is not ranked by what happens to be done.
      const fused = (LEXICAL_WEIGHT * score) / best + (1 - LEXICAL_WEIGHT) * (similarity ?? 0.6 * coverage);
      return { id, lexical: score / best, coverage, similarity, fused };
    })
    .sort((a, b) => b.fused - a.fused);
}
