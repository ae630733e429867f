import type { Bm25Index } from "@/lib/search/bm25";

/** How much a message tells that had not been said. Both are from 0 to 1. */
export interface Novelty {
  /** The share of its words that the two messages before it lack, with rare words counting for more. */
  fresh: number;
  /** The share of its words that no earlier message has. */
  novel: number;
}

interface Entry extends Novelty {
  position: number;
  at: number;
  previous?: Entry;
}

/** More new messages than this are an import, which may be older than those already measured. */
const MOST_ADDED = 50;
/** Imagined extra words, so that one new word does not make a message all news. */
const PRIOR_WORDS = 5;

/** How many of an index's messages have been measured. */
const measured = new WeakMap<Bm25Index, number>();

/** Sets the novelty of the messages that have been added, from the index alone. */
export function measureNovelty(index: Bm25Index, entries: (Entry | undefined)[]): void {
  const done = measured.get(index) ?? 0;
  const from = entries.length - done > MOST_ADDED ? 0 : done;
  measured.set(index, entries.length);
  const sums = entries.slice(from).map(() => ({ words: 0, firsts: 0, rarity: 0, unshared: 0 }));
  // By position: the postings of the last word that the message was seen to have.
  const holds = new Array<number[] | undefined>(entries.length);
  for (const list of index.postings.values()) {
    if ((list.at(-2) as number) < from) continue;
    let earliest = Infinity;
    for (let at = 0; at < list.length; at += 2) {
      holds[list[at] as number] = list;
      earliest = Math.min(earliest, entries[list[at] as number]?.at ?? Infinity);
    }
    const rarity = Math.log((entries.length + 1) / (list.length / 2 + 0.5));
    const has = (entry?: Entry): boolean => entry !== undefined && holds[entry.position] === list;
    for (let at = list.length - 2; at >= 0 && (list[at] as number) >= from; at -= 2) {
      const entry = entries[list[at] as number];
      const sum = sums[(list[at] as number) - from];
      if (!entry || !sum) continue;
      sum.words++;
      sum.rarity += rarity;
      if (entry.at === earliest) sum.firsts++;
      if (!has(entry.previous) && !has(entry.previous?.previous)) sum.unshared += rarity;
    }
  }
  for (const [at, { words, firsts, rarity, unshared }] of sums.entries()) {
    const entry = entries[from + at];
    if (!entry) continue;
    entry.fresh = unshared / (rarity + 1);
    entry.novel = firsts / (words + PRIOR_WORDS);
  }
}
