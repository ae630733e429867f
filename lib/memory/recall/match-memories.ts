import type { LexicalHit } from "@/lib/search/bm25";
import type { MemoryEntry } from "./memory-shelf";
import type { Walk } from "./walk";

/** How well a memory matches a question. `similarity` is made of the other three, each from 0 to 1. */
export interface Match {
  similarity: number;
  vector: number;
  words: number;
  graph: number;
}

export interface Signs {
  question: string;
  vectors: Map<string, number>;
  words: LexicalHit[];
  graph: Walk;
}

const ASKS_OF_SELF = /^\W*(?:what|where|who|when|which|how)\b.*\b(?:(?:do|did|am|was|have) i|my)\b/i;
const ASKS_OF_ONE = /^\W*(?:what|where|who|when|which|how|does|is)\b(?!.*\b(?:i|me|we|us)\b)/i;
/** A hit this far below the best is a different subject, whatever the floor says. */
const SHARE_OF_BEST = 0.5;

/** Fuses vector search, words and the graph for one question, and keeps what is above the floor. */
export function matchMemories(entries: Map<string, MemoryEntry>, signs: Signs, floor: number): Map<string, Match> {
  const { question, vectors, graph } = signs;
  const coverage = new Map(signs.words.map(({ id, coverage }) => [id, coverage]));
  const matches = [
    ...new Set([...vectors.keys(), ...coverage.keys(), ...graph.reached.keys(), ...graph.beyond]),
  ].flatMap((id) => {
    const entry = entries.get(id);
    const [vector, words = 0] = [vectors.get(id), coverage.get(id)];
    const path = graph.reached.has(id)
      ? 0.8 * (graph.reached.get(id) ?? 0)
      : graph.beyond.has(id)
        ? 0.4 + 0.4 * (vector ?? 0)
        : 0;
    // An exact word, such as a name or a code, counts even where the vectors miss it, or are not there yet.
    const direct = vector === undefined ? words * 0.8 : Math.max(vector, 0.5 * vector + 0.4 * words);
    return entry ? [{ entry, similarity: Math.max(direct, path), vector: vector ?? 0, words, graph: path }] : [];
  });

  // "Where do I work?" and "Where does Ana work?" have nearly the same vector, and different answers.
  const isSubject = graph.named.size
    ? ASKS_OF_ONE.test(question) &&
      ((match: (typeof matches)[number]) => match.graph > 0 || (!graph.reached.size && graph.named.has(match.entry.id)))
    : ASKS_OF_SELF.test(question) && ((match: (typeof matches)[number]) => match.entry.ofSelf);
  const bestOf = (some: Match[]): number => some.reduce((best, { similarity }) => Math.max(best, similarity), 0);
  if (isSubject) {
    const onSubject = bestOf(matches.filter(isSubject));
    for (const match of matches) if (!isSubject(match) && onSubject >= match.similarity * 0.8) match.similarity /= 2;
  }
  const least = floor && Math.max(floor, Math.min(0.7, bestOf(matches)) * SHARE_OF_BEST);
  return new Map(
    matches.filter(({ similarity }) => similarity >= least).map(({ entry, ...match }) => [entry.id, match]),
  );
}
