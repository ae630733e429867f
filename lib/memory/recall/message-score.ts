import { mentionsIn } from "@/lib/memory/periods";
import { termsOf } from "@/lib/memory/words";
import fitted from "./message-score.weights.json";
import type { MessageEntry } from "./message-shelf";
import { type BasicTerms, leansOnOthers, termsFor, type Wants, type WordScores } from "./rank-messages";

/** The terms that are worked out only for the candidates. */
type CloserTerm =
  | "relativeSimilarity"
  | "wordPairs"
  | "nearbyWords"
  | "nearbyMatch"
  | "answers"
  | "bestInThread"
  | "subject"
  | "fresh"
  | "novel"
  | "names"
  | "opening";
export type MessageTerms = BasicTerms & Record<CloserTerm, number>;

/**
 * A message's score is the sum of its terms, each from 0 to 1, times these. `docs/memory.md` says what each is, and
 * `npm run eval -- memory <folder> --fit` fits them.
 */
export const MESSAGE_WEIGHTS: MessageTerms = fitted;
/** Added to the best few, where the reranker is turned on. */
export const RERANKER_WEIGHT = 0.15;

/** Where even the best message is less similar than this, none counts as a full match. */
const LEAST_BEST_SIMILARITY = 0.4;
const SIMILARITY_IN_MATCH = 0.7;
/** In messages, to either side. */
const REACH = { words: 3, match: 5 };
/** Times, pairs of words and names are looked for this far into a text. */
const READ_CHARACTERS = 600;
const ENOUGH_NAMES = 3;
/** Beyond this, a message is simply not near its thread's start. */
const DEEPEST = 30;

function within(reach: number, entry: MessageEntry): MessageEntry[] {
  const found: MessageEntry[] = [];
  for (const side of ["previous", "next"] as const)
    for (let other = entry[side], steps = 0; other && steps < reach; other = other[side], steps++) found.push(other);
  return found;
}

function depthOf(entry: MessageEntry): number {
  let depth = 0;
  for (let other = entry.previous; other && depth < DEEPEST; other = other.previous) depth++;
  return depth;
}

function pairsIn(text: string): Set<string> {
  const terms = termsOf(text);
  return new Set(terms.slice(1).map((term, index) => `${terms[index]} ${term}`));
}

/** Words with a capital inside a sentence. */
const namesIn = (text: string): string[] => text.match(/(?<=[\p{Ll},] )\p{Lu}\p{Ll}+/gu) ?? [];

export interface Search {
  /** The question's topic, without the speakers that it names. */
  words: string;
  wants: Wants;
  scores: WordScores;
  /** Everyone who speaks in the messages that are searched. */
  speakers: Set<string>;
  similarityOf(entry: MessageEntry): number;
}

/** Returns what works out all terms of a candidate. `scored` are the messages with which it is compared. */
export function candidateTermsFor(
  scored: Set<MessageEntry>,
  { words, wants, scores, speakers, similarityOf }: Search,
): (entry: MessageEntry, text: string, timeZone?: string) => MessageTerms {
  const basicTermsOf = termsFor(scored, wants, scores, similarityOf);
  const best = Math.max(LEAST_BEST_SIMILARITY, ...[...scored].map(similarityOf));
  const relative = (entry: MessageEntry): number => Math.min(1, similarityOf(entry) / best);
  const matchOf = (entry: MessageEntry): number =>
    SIMILARITY_IN_MATCH * relative(entry) + (1 - SIMILARITY_IN_MATCH) * (scores.unborrowed[entry.position] ?? 0);
  const bestByThread = new Map<string, number>();
  for (const entry of scored)
    bestByThread.set(entry.threadId, Math.max(bestByThread.get(entry.threadId) ?? 0, matchOf(entry)));
  const asked = pairsIn(words);
  const addressed = new Set([...speakers].flatMap((speaker) => speaker.toLowerCase().split(" ")));

  return (entry, text, timeZone) => {
    const { previous } = entry;
    const start = text.slice(0, READ_CHARACTERS);
    const mentions = wants.periods.length && entry.dated ? mentionsIn(start, new Date(entry.at), timeZone) : [];
    const held = scores.held[entry.position] ?? 0;
    const holdsSeveral = (held & (held - 1)) !== 0;
    const heldNearby = within(REACH.words, entry).reduce(
      (all, { position }) => all | (scores.held[position] ?? 0),
      held,
    );
    const isAnswer = previous?.hasQuestion && (previous.byUser !== entry.byUser || previous.speaker !== entry.speaker);
    const names = entry.byUser ? namesIn(start).filter((name) => !addressed.has(name.toLowerCase())) : [];
    return {
      ...basicTermsOf(entry, mentions),
      relativeSimilarity: relative(entry),
      wordPairs: holdsSeveral && asked.size ? asked.intersection(pairsIn(start)).size / asked.size : 0,
      nearbyWords: scores.shareOf(heldNearby),
      nearbyMatch: Math.max(0, ...within(REACH.match, entry).map(matchOf)) * leansOnOthers(entry),
      answers: isAnswer ? matchOf(previous) * leansOnOthers(entry) : 0,
      bestInThread: matchOf(entry) / (bestByThread.get(entry.threadId) || 1),
      subject: Number(wants.speakers.length > 1 && entry.speaker === wants.speakers[0]),
      fresh: entry.fresh,
      novel: entry.novel,
      names: Math.min(1, names.length / ENOUGH_NAMES),
      opening: 1 / (1 + depthOf(entry)),
    };
  };
}
