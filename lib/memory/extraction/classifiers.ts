import { cosineSimilarity } from "ai";
import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { queryVectorBy } from "@/lib/models/embedder";
import {
  type Features,
  type PairedWeights,
  pairedLogitsOf,
  sigmoid,
  softmax,
  wordFeatures,
} from "@/lib/search/linear-model";
import { clip, sentencesOf } from "@/lib/text";
import facts from "./facts.weights.json";
import revisions from "./revisions.weights.json";
import stances from "./stances.weights.json";

/** Three local classifiers, which a small chat model's output is checked against. `bench/data/README.md` defines their labels. */

export const STANCES = ["tells", "corrects", "changes", "fiction"] as const;
export type Stance = Record<(typeof STANCES)[number], number>;

/** From this probability, a message is read as a correction. */
export const CORRECTS = 0.5;
const ONLY_TELLS = { message: 0.7, sentence: 0.5 };

/** The languages of their training data. */
const TAUGHT = ["en", "de", "es", "fr", "pt", "it", "nl", "pl", "ru"];
export const isTaught = (message: string): boolean => TAUGHT.includes(languageOf(message));
/** In any other, a message may revise a memory, and the chat model decides. */
const UNKNOWN: Stance = { tells: 0.5, corrects: 0.25, changes: 0.25, fiction: 0 };

const LONGEST_READ = 600;

const logitsFor = async (weights: PairedWeights, actor: Actor, text: string): Promise<number[]> =>
  pairedLogitsOf(weights, wordFeatures(text), await queryVectorBy(weights.vector.model, actor, text));

/** How a message stands to what was said before, and to the truth. The probabilities add up to 1. */
export async function stanceOf(actor: Actor, message: string): Promise<Stance> {
  if (!isTaught(message)) return UNKNOWN;
  const shares = softmax(await logitsFor(stances, actor, clip(message, LONGEST_READ)));
  return Object.fromEntries(STANCES.map((name, at) => [name, shares[at] ?? 0])) as Stance;
}

/** Whether a message shows no sign of revising anything. Its sentences are read too, since a long question can drown a short change. */
export async function onlyTells(actor: Actor, message: string): Promise<boolean> {
  if ((await stanceOf(actor, message)).tells < ONLY_TELLS.message) return false;
  const stances = await Promise.all(sentencesOf(clip(message, LONGEST_READ)).map((each) => stanceOf(actor, each)));
  return stances.every(({ tells }) => tells >= ONLY_TELLS.sentence);
}

/** How likely a sentence is to be worth keeping, and not a need, a mood or a remark on the task. */
export async function chanceOfLasting(actor: Actor, sentence: string, message: string): Promise<number> {
  if (!TAUGHT.includes(languageOf(sentence, languageOf(message)))) return 1;
  return sigmoid((await logitsFor(facts, actor, sentence))[0] ?? 0);
}

/** The note counts too, since a person has one employer and many hobbies. */
export const revisionWords = (message: string, note: string, year?: number): Features => [
  ...wordFeatures(message, year),
  ...wordFeatures(note, year).map(([name, value]): Features[number] => [`note: ${name}`, value]),
];

export const revisionVector = (message: number[], note: number[]): number[] => [
  ...message,
  ...note,
  cosineSimilarity(message, note),
];

/** How likely a message is to correct a memory, or to show that it no longer holds. Undefined in a language that was not taught. */
export async function chanceOfRevising(actor: Actor, message: string, note: string): Promise<number | undefined> {
  if (!isTaught(message)) return undefined;
  const text = clip(message, LONGEST_READ);
  const [said, stored] = await Promise.all(
    [text, note].map((each) => queryVectorBy(revisions.vector.model, actor, each)),
  );
  const vector = said && stored && revisionVector(said, stored);
  return sigmoid(pairedLogitsOf(revisions, revisionWords(text, note), vector)[0] ?? 0);
}
