import { logitsOf, sigmoid, vectorFeatures, wordFeatures } from "@/lib/search/linear-model";
import advice from "./advice.weights.json";
import declining from "./declines.weights.json";
import kinds from "./kinds.weights.json";
import type { MeaningIndex } from "./meaning-index";

/** Sentences that state no fact. English ones are told by their words, and others by their vectors. */

const SURE = { declines: 0.8, advises: 0.45, advisesWithParticulars: 0.85 };

const SURE_BY_VECTOR = { declines: 0.5, advises: 0.5, advisesWithFigures: 0.7 };

const OPENING_WORDS = 9;

/** Whether an English sentence says that the sources do not hold something. A long account of what they lack would drown its opening. */
export const declines = (sentence: string): boolean =>
  [sentence, sentence.split(" ", OPENING_WORDS).join(" ")].some(
    (words) => sigmoid(logitsOf(declining, wordFeatures(words))[0] ?? 0) >= SURE.declines,
  );

/** A figure, or a name inside the sentence. */
const PARTICULAR = /\d|\p{L},? \p{Lu}\p{Ll}/u;

/** Whether it is the writer's own advice, an offer, a courtesy or a signpost. Particulars are worth checking, so they need more certainty. */
export const advises = (sentence: string): boolean =>
  sigmoid(logitsOf(advice, wordFeatures(sentence))[0] ?? 0) >=
  (PARTICULAR.test(sentence) ? SURE.advisesWithParticulars : SURE.advises);

export type SentenceKind = "claim" | "advice" | "declines";

/** Outside English, any sentence is a claim until there is a model to say otherwise. */
export async function kindOf(sentence: string, language: string, meanings: MeaningIndex): Promise<SentenceKind> {
  if (language === "en") return declines(sentence) ? "declines" : advises(sentence) ? "advice" : "claim";
  const [vector] = (await meanings.vectorsOf([sentence])) ?? [];
  const [advising = 0, lacking = 0] = vector ? logitsOf(kinds, vectorFeatures(vector)).map(sigmoid) : [];
  if (lacking >= SURE_BY_VECTOR.declines) return "declines";
  return advising >= SURE_BY_VECTOR[/\p{Nd}/u.test(sentence) ? "advisesWithFigures" : "advises"] ? "advice" : "claim";
}
