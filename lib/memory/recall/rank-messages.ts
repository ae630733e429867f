import { instant, nearness, type Period } from "@/lib/memory/periods";
import { scoreTerm } from "@/lib/search/bm25";
import type { MessageEntry } from "./message-shelf";
import type { Shelf } from "./shelves";

/** These only choose the candidates, which `message-score.ts` then scores. They are not fitted. */
const ROUGH_WEIGHTS = {
  similarity: 0.3,
  lexical: 0.12,
  neighbours: 0.13,
  threadSimilarity: 0.09,
  threadLexical: 0.07,
  time: 0.19,
  speaker: 0.11,
  own: 0.06,
  reply: 0.2,
  firstPerson: 0.03,
  dated: 0.07,
  length: 0.04,
  question: -0.02,
};
export type BasicTerms = Record<keyof typeof ROUGH_WEIGHTS, number>;

export function weightedSum<Term extends string>(weights: Record<Term, number>, terms: Record<Term, number>): number {
  let score = 0;
  for (const name in weights) score += weights[name] * terms[name];
  return score;
}

export const roughScore = (terms: BasicTerms): number => weightedSum(ROUGH_WEIGHTS, terms);

/** "Yes, last Friday" means little without the messages around it. A long message stands alone. */
export const leansOnOthers = ({ length }: MessageEntry): number => Math.min(1, 20 / Math.max(1, length));

export const neighboursOf = ({ previous, next }: MessageEntry): MessageEntry[] =>
  [previous, next, previous?.previous, next?.next].filter((entry) => entry !== undefined);

export interface WordScores {
  /** BM25 as a share of the best, by position. */
  lexical: Float32Array;
  /** The share of the query that a message has itself, by position. */
  coverage: Float32Array;
  /** As `lexical`, with no words borrowed. */
  unborrowed: Float32Array;
  /** Which of the query's first words a message has itself, a bit for each, by position. */
  held: Int32Array;
  /** The share of those words that some bits stand for. */
  shareOf(held: number): number;
}

const BITS = 32;

function asShareOfBest(scores: Float32Array): Float32Array {
  let top = 0;
  for (const score of scores) if (score > top) top = score;
  for (let at = 0; top && at < scores.length; at++) (scores[at] as number) /= top;
  return scores;
}

/** BM25 in which a message that lacks a word may borrow it, for less, from those around it. */
export function scoreWords({ index, entries }: Shelf<MessageEntry>, query: string): WordScores {
  const zeros = (): Float32Array => new Float32Array(entries.length);
  const [lexical, unborrowed, coverage, best] = [zeros(), zeros(), zeros(), zeros()];
  const held = new Int32Array(entries.length);
  const weights: number[] = [];
  let queryWeight = 0;
  for (const term of index.queryTerms(query)) {
    const [touched, holders]: [number[], number[]] = [[], []];
    const offer = (position: number, score: number): void => {
      if (!best[position]) touched.push(position);
      best[position] = Math.max(best[position] as number, score);
    };
    const lend = (to: MessageEntry | undefined, score: number): void =>
      to && offer(to.position, score * leansOnOthers(to));
    const weight = scoreTerm([index], term, (score, position) => {
      const holder = entries[position];
      if (!holder) return;
      holders.push(position);
      (unborrowed[position] as number) += score;
      offer(position, score);
      lend(holder.next, score * 0.8);
      lend(holder.previous, score * 0.6);
      lend(holder.next?.next, score * 0.6);
      lend(holder.previous?.previous, score * 0.4);
    });
    queryWeight += weight;
    for (const position of holders) (coverage[position] as number) += weight;
    if (weights.length < BITS) {
      for (const position of holders) (held[position] as number) |= 1 << weights.length;
      weights.push(weight);
    }
    for (const position of touched) {
      (lexical[position] as number) += best[position] as number;
      best[position] = 0;
    }
  }
  const weightOf = (bits: number): number =>
    weights.reduce((sum, weight, bit) => sum + weight * ((bits >> bit) & 1), 0);
  return {
    lexical: asShareOfBest(lexical),
    unborrowed: asShareOfBest(unborrowed),
    coverage: coverage.map((sum) => sum / (queryWeight || 1)),
    held,
    shareOf: (bits) => weightOf(bits) / (weightOf(~0) || 1),
  };
}

/** What a question wants, besides its topic. */
export interface Wants {
  periods: Period[];
  /** In the order in which it names them. */
  speakers: string[];
  /** It asks what the assistant said. */
  fromAssistant: boolean;
  /** It asks when something was. */
  aDate: boolean;
}

const speakerTerm = ({ speaker }: MessageEntry, { speakers }: Wants): number =>
  speaker && speakers.includes(speaker) ? 1 / speakers.length : 0;

/** The part of a message's score that is cheap enough to work out for all of them. */
export function glanceAt(entry: MessageEntry, wants: Wants, { lexical }: WordScores): number {
  return (
    ROUGH_WEIGHTS.lexical * (lexical[entry.position] ?? 0) +
    ROUGH_WEIGHTS.speaker * speakerTerm(entry, wants) +
    ROUGH_WEIGHTS.own * Number(entry.byUser !== wants.fromAssistant) +
    ROUGH_WEIGHTS.time * (wants.periods.length && nearness(instant(entry.at), wants.periods))
  );
}

/** Returns what works out the basic terms of any message for one question. */
export function termsFor(
  entries: Iterable<MessageEntry>,
  wants: Wants,
  { lexical }: WordScores,
  similarityOf: (entry: MessageEntry) => number,
): (entry: MessageEntry, mentions?: Period[]) => BasicTerms {
  const threads = new Map<string, { similarity: number; lexical: number }>();
  for (const entry of entries) {
    const best = threads.get(entry.threadId) ?? { similarity: 0, lexical: 0 };
    best.similarity = Math.max(best.similarity, similarityOf(entry));
    best.lexical = Math.max(best.lexical, lexical[entry.position] ?? 0);
    threads.set(entry.threadId, best);
  }
  return (entry, mentions = []) => {
    const similarity = similarityOf(entry);
    const thread = threads.get(entry.threadId);
    const around = Math.max(similarity, ...neighboursOf(entry).map(similarityOf));
    const times = wants.periods.length ? [instant(entry.at), ...mentions] : [];
    return {
      similarity,
      lexical: lexical[entry.position] ?? 0,
      neighbours: (around - similarity) * leansOnOthers(entry),
      threadSimilarity: thread?.similarity ?? 0,
      threadLexical: thread?.lexical ?? 0,
      time: Math.max(0, ...times.map((time) => nearness(time, wants.periods))),
      speaker: speakerTerm(entry, wants),
      own: Number(entry.byUser && !wants.fromAssistant),
      reply: Number(!entry.byUser && wants.fromAssistant),
      firstPerson: Number(entry.byUser && entry.firstPerson),
      dated: Number(wants.aDate && entry.dated),
      length: Math.log1p(Math.min(entry.length, 40)) / Math.log1p(40),
      question: entry.asks ? leansOnOthers(entry) : 0,
    };
  };
}
