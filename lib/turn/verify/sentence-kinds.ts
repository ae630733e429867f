import { logitsOf, sigmoid, wordFeatures } from "@/lib/search/linear-model";
import advice from "./advice.weights.json";
import declining from "./declines.weights.json";

/** Sentences that state no fact. Both models know English only. */

const SURE = { declines: 0.8, advises: 0.45, advisesWithParticulars: 0.85 };

const OPENING_WORDS = 9;

/** Whether a sentence of an answer says that the sources do not hold something. A long account of what they lack would drown its opening. */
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
