import type { Actor } from "@/lib/db/client";
import { embeddingModel, embedQuery } from "@/lib/models/embedder";
import {
  type LinearWeights,
  logitsOf,
  sigmoid,
  softmax,
  vectorFeatures,
  wordFeatures,
} from "@/lib/search/linear-model";
import trained from "./classifier.weights.json";

/** The local classifier. It reads one short text, with no context. `bench/data/README.md` defines its labels. */

export const KINDS = [
  ...["chat", "statement", "personal", "activity", "action", "calculate", "search", "rework", "doubt", "write"],
  ...["question", "document", "summarise", "list", "compare", "text"],
] as const;
export const TRAITS = ["fresh", "followUp", "whole", "allDocuments", "general", "past"] as const;

export type Kind = (typeof KINDS)[number];

/** Probabilities. Those of the kinds add up to 1, and each trait has its own. */
export interface Classification {
  kinds: Record<Kind, number>;
  traits: Record<(typeof TRAITS)[number], number>;
}

export interface ClassifierWeights {
  words: LinearWeights;
  /** Fits the vectors of one embedding model only. */
  vector: LinearWeights & { model: string };
}

/** The two models err on different messages, so their logits are added. */
const SHARE = { words: 0.55, vector: 0.6 };

export function classifyWith(weights: ClassifierWeights, text: string, vector?: number[]): Classification {
  const byWords = logitsOf(weights.words, wordFeatures(text));
  const logits = vector
    ? logitsOf(weights.vector, vectorFeatures(vector)).map(
        (logit, at) => SHARE.vector * logit + SHARE.words * (byWords[at] ?? 0),
      )
    : byWords;
  const named = <Name extends string>(names: readonly Name[], values: number[]): Record<Name, number> =>
    Object.fromEntries(names.map((name, at) => [name, values[at]])) as Record<Name, number>;
  return {
    kinds: named(KINDS, softmax(logits.slice(0, KINDS.length))),
    traits: named(TRAITS, logits.slice(KINDS.length).map(sigmoid)),
  };
}

export const classifyByWords = (text: string): Classification => classifyWith(trained, text);

/** By words and meaning. With another embedder than the default, or none, it goes by words alone. */
export async function classify(actor: Actor, text: string): Promise<Classification> {
  const embedded = embeddingModel() === trained.vector.model ? await embedQuery(actor, text) : undefined;
  return classifyWith(trained, text, embedded?.vectors[0]);
}

export function likeliest({ kinds }: Classification, among: readonly Kind[] = KINDS): Kind {
  return among.reduce((best, kind) => (kinds[kind] > kinds[best] ? kind : best));
}
