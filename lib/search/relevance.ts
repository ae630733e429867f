import { multilingualModel } from "@/lib/models/embedder";
import { sigmoid } from "./linear-model";

/** The evaluator's calibration: what each model's numbers say of whether a text is about a query. `docs/documents.md` and `docs/languages.md` have the method. */

/** Which embedder compared the two and, for the multilingual one, whether they can be expected to share words. */
export type Pairing = "english" | "sameLanguage" | "acrossLanguages";

export function pairingOf(asked: string, written: string, model: string | undefined): Pairing {
  if (model === undefined || model !== multilingualModel()) return "english";
  return asked === written ? "sameLanguage" : "acrossLanguages";
}

/** What is known of how well a text matches a query. Each number is from 0 to 1, but for the logit. */
export interface RelevanceFeatures {
  pairing: Pairing;
  coverage: number;
  phrases: number;
  /** Undefined while the text, or the query, has no vector. */
  similarity: number | undefined;
  /** The cross-encoder's, if it has read the text. */
  logit?: number;
  /** It is the multilingual cross-encoder's. */
  multilingualLogit?: boolean;
}

type Weights = Partial<Record<"bias" | "similarity" | "coverage" | "phrases" | "logit", number>>;

const WORDS_ALONE: Weights = { bias: -3.2, coverage: 8.5, phrases: 5 };

/** `Xenova/all-MiniLM-L6-v2`, with `Xenova/ms-marco-MiniLM-L-6-v2`. A model that a setting names is given these too. */
const ENGLISH: Record<"embedder" | "reranker", Weights> = {
  embedder: { bias: -5.5, similarity: 9.6, coverage: 5.3, phrases: 5.6 },
  reranker: { bias: 2.3, similarity: 2.1, coverage: 2, logit: 0.59 },
};

/** `granite-embedding-97m-multilingual-r2`, with `mmarco-mMiniLMv2-L12-H384-v1`. */
const MULTILINGUAL: Record<Exclude<Pairing, "english">, typeof ENGLISH> = {
  sameLanguage: {
    embedder: { bias: -8.62, similarity: 13.56, coverage: 9.64, phrases: 7.72 },
    reranker: { bias: 0.08, similarity: 3.27, coverage: 4.16, logit: 0.98 },
  },
  acrossLanguages: {
    embedder: { bias: -6.56, similarity: 18.17, coverage: 10.46 },
    reranker: { bias: -0.85, similarity: 8.03, coverage: 3.09, logit: 1 },
  },
};
/** Those were fitted with both errors counting alike, and to pass over the right document is the worse one. */
const LENIENCE = { embedder: 1.25, reranker: 1 };

function oddsBy({ bias = 0, ...weights }: Weights, features: RelevanceFeatures): number {
  const values = { ...features, similarity: features.similarity ?? features.coverage };
  return Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (values[name as "logit"] ?? 0), bias);
}

/** How likely a text is to be about the query, from 0 to 1. */
export function relevance(features: RelevanceFeatures): number {
  const { similarity, pairing, logit, multilingualLogit } = features;
  const isEnglish = pairing === "english";
  const { embedder, reranker } = isEnglish ? ENGLISH : MULTILINGUAL[pairing];
  if (logit !== undefined && multilingualLogit)
    return sigmoid(oddsBy(isEnglish ? MULTILINGUAL.sameLanguage.reranker : reranker, features) + LENIENCE.reranker);
  const odds =
    similarity === undefined
      ? oddsBy(WORDS_ALONE, features)
      : oddsBy(embedder, features) + (isEnglish ? 0 : LENIENCE.embedder);
  // The English cross-encoder alone is sharper on prose, and the average still holds on tables.
  return sigmoid(logit === undefined ? odds : (odds + oddsBy(ENGLISH.reranker, features)) / 2);
}
