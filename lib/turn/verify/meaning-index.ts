import type { Vectorise } from "@/lib/models/meaning";
import { clip } from "@/lib/text";
import { asProse } from "./excerpts";
import type { IndexedExcerpt, SourceIndex } from "./source-index";

/** Finding a claim's excerpts by meaning, since a translation shares no words with its source. */

export interface Neighbours {
  /** The closest first, each with its cosine. */
  closest: { excerpt: IndexedExcerpt; similarity: number }[];
  /** Whether all were looked at that could bear the claim out. */
  isComplete: boolean;
}

const MOST = { excerpts: 300, closest: 8, characters: 700 };
/** Added to a cosine. */
const BONUS = { cited: 0.02, bestByWords: 0.02 };

const cosineOf = (a: number[], b: number[]): number => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);

/** The vectors of sentences and of excerpts, each made when it is first needed. */
export class MeaningIndex {
  private readonly vectors = new Map<string, number[]>();

  constructor(private readonly vectorise: Vectorise) {}

  async vectorsOf(texts: string[]): Promise<number[][] | undefined> {
    const lacking = [...new Set(texts)].filter((text) => !this.vectors.has(text));
    const made = lacking.length ? await this.vectorise(lacking.map((text) => clip(text, MOST.characters))) : [];
    if (!made) return undefined;
    for (const [at, text] of lacking.entries()) this.vectors.set(text, made[at] ?? []);
    return texts.map((text) => this.vectors.get(text) ?? []);
  }

  /** Of long sources it looks at the excerpts that are `ranked` by words and figures, then at the cited ones, then at the first. */
  async neighboursOf(
    { text, language, cited }: { text: string; language: string; cited: number[] },
    ranked: IndexedExcerpt[],
    index: SourceIndex,
  ): Promise<Neighbours | undefined> {
    const isCited = ({ source }: IndexedExcerpt): boolean => cited.includes(source);
    const all = [...new Set([...ranked, ...index.excerpts.filter(isCited), ...index.excerpts])];
    const candidates = all.slice(0, MOST.excerpts);
    const [claim, ...vectors] = (await this.vectorsOf([text, ...candidates.map((each) => asProse(each))])) ?? [];
    if (!claim) return undefined;
    const scored = candidates.map((excerpt, at) => {
      const similarity = cosineOf(claim, vectors[at] ?? []);
      const isBest = excerpt === ranked[0] && excerpt.language === language;
      return {
        excerpt,
        similarity,
        score: similarity + (isCited(excerpt) ? BONUS.cited : 0) + (isBest ? BONUS.bestByWords : 0),
      };
    });
    return {
      closest: scored.sort((a, b) => b.score - a.score).slice(0, MOST.closest),
      // Words would have found an excerpt in the claim's own language.
      isComplete: all.slice(MOST.excerpts).every((excerpt) => excerpt.language === language),
    };
  }
}
