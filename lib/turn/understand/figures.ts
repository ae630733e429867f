import { requestFeatures } from "@/lib/memory/requests";
import { type LinearWeights, pairedLogitsOf, sigmoid } from "@/lib/search/linear-model";
import trained from "./figures.weights.json";

/** One model of words for all languages, and one of meaning for each embedder. */
export type FigureWeights = Record<"words" | "english" | "multilingual", LinearWeights>;

/** How likely a message is to be about what a chart, a figure or a picture shows. `bench/classifier/figures.ts` fits it. */
export function chanceOfFigure(
  text: string,
  group: "english" | "multilingual",
  vector?: number[],
  weights: FigureWeights = trained,
): number {
  const paired = { words: weights.words, vector: weights[group] };
  return sigmoid(pairedLogitsOf(paired, requestFeatures(text), vector)[0] ?? 0);
}

/** From the first, a model that sees is shown the page, which costs only tokens. From the second, it is said if nothing could see it. */
export const LIKELY_FIGURE = { toShow: 0.2, toSay: 0.5 };
