import { logitsOf, sigmoid, wordFeatures } from "@/lib/search/linear-model";
import trained from "./declines.weights.json";

const SURE = 0.8;

/** Whether a sentence of an answer says that the sources do not hold something. It knows English only. */
export const declines = (sentence: string): boolean =>
  sigmoid(logitsOf(trained, wordFeatures(sentence))[0] ?? 0) >= SURE;
