import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { fold } from "@/lib/language/words";
import { queryVectorBy } from "@/lib/models/embedder";
import {
  type Features,
  type PairedWeights,
  pairedLogitsOf,
  sigmoid,
  softmax,
  wordFeatures,
} from "@/lib/search/linear-model";
import english from "./classifier.weights.json";
import { chanceOfFigure } from "./figures";
import multilingual from "./multilingual.weights.json";

/** The local classifier. It reads one short text, with no context. `bench/data/README.md` defines its labels. */

export const KINDS = [
  ...["chat", "statement", "personal", "activity", "action", "calculate", "search", "rework", "doubt", "write"],
  ...["question", "document", "summarise", "list", "compare", "text", "forget"],
] as const;
export const TRAITS = ["fresh", "followUp", "whole", "allDocuments", "general", "past"] as const;

export type Kind = (typeof KINDS)[number];

/** Probabilities. Those of the kinds add up to 1, and each trait has its own. */
export interface Classification {
  kinds: Record<Kind, number>;
  traits: Record<(typeof TRAITS)[number], number>;
}

export type MessageWeights = Record<"english" | "multilingual", PairedWeights>;

export const SHIPPED: MessageWeights = { english, multilingual };

export const messageFeatures = (text: string, thisYear?: number): Features =>
  wordFeatures(fold(text.slice(0, 1_000)), thisYear);

/** A few words of another language may pass for English. They did in training too. */
export const groupOf = (text: string): keyof MessageWeights => (languageOf(text) === "en" ? "english" : "multilingual");

export function classifyWith(weights: PairedWeights, text: string, vector?: number[]): Classification {
  const logits = pairedLogitsOf(weights, messageFeatures(text), vector);
  const named = <Name extends string>(names: readonly Name[], values: number[]): Record<Name, number> =>
    Object.fromEntries(names.map((name, at) => [name, values[at]])) as Record<Name, number>;
  return {
    kinds: named(KINDS, softmax(logits.slice(0, KINDS.length))),
    traits: named(TRAITS, logits.slice(KINDS.length).map(sigmoid)),
  };
}

export const classifyByWords = (text: string): Classification => classifyWith(SHIPPED[groupOf(text)], text);

/** By words and meaning. With another embedder than the default, or none, it goes by words alone. */
export async function classify(actor: Actor, text: string): Promise<Classification & { figure: number }> {
  const group = groupOf(text);
  const vector = await queryVectorBy(SHIPPED[group].vector.model, actor, text);
  return { ...classifyWith(SHIPPED[group], text, vector), figure: chanceOfFigure(text, group, vector) };
}

export function likeliest({ kinds }: Classification, among: readonly Kind[] = KINDS): Kind {
  return among.reduce((best, kind) => (kinds[kind] > kinds[best] ? kind : best));
}
