import { setImmediate } from "node:timers/promises";
import { tokenise } from "./tokenise";

const K1 = 1.2;
const B = 0.75;
/** A pasted essay is searched by its first terms, so that its cost stays bounded. */
const MAX_QUERY_TERMS = 200;
/** Imagined extra texts. Without them, a collection of two or three would make every term that it has look common. */
const PRIOR_TEXTS = 20;

export interface LexicalHit {
  id: string;
  score: number;
  /** The share of the query that the text contains, from 0 to 1, with rare terms counting for more. */
  coverage: number;
}

export class Bm25Index {
  readonly ids: string[] = [];
  readonly lengths: number[] = [];
  totalLength = 0;
  /** For each term: a text's position, the term's count in it, the next text's position, and so on. */
  readonly postings = new Map<string, number[]>();

  add(id: string, text: string): this {
    const terms = tokenise(text);
    const position = this.ids.push(id) - 1;
    this.lengths.push(terms.length);
    this.totalLength += terms.length;
    for (const term of terms) {
      const list = this.postings.get(term);
      if (!list) this.postings.set(term, [position, 1]);
      else if (list.at(-2) === position) list.push((list.pop() ?? 0) + 1);
      else list.push(position, 1);
    }
    return this;
  }

  /** Pauses now and then, so that a long document does not hold up other people's streams. */
  async addAll(texts: readonly { id: string; text: string }[]): Promise<this> {
    for (const [index, { id, text }] of texts.entries()) {
      this.add(id, text);
      if (index % 100 === 99) await setImmediate();
    }
    return this;
  }
}

/** Searches several indexes as one collection. Returns every text that shares a term with the query, best first. */
export function searchLexically(indexes: Bm25Index[], query: string): LexicalHit[] {
  const sum = (value: (index: Bm25Index) => number): number =>
    indexes.reduce((total, index) => total + value(index), 0);
  const texts = sum((index) => index.ids.length);
  const averageLength = sum((index) => index.totalLength) / texts;
  const hits = new Map<string, LexicalHit>();
  let queryWeight = 0;

  for (const term of [...new Set(tokenise(query))].slice(0, MAX_QUERY_TERMS)) {
    const holders = sum((index) => (index.postings.get(term)?.length ?? 0) / 2);
    const rarity = Math.log(1 + (texts - holders + 0.5) / (holders + 0.5));
    const weight = Math.log(1 + (texts + PRIOR_TEXTS) / (holders + 1));
    queryWeight += weight;
    for (const { postings, ids, lengths } of indexes) {
      const list = postings.get(term) ?? [];
      for (let at = 0; at < list.length; at += 2) {
        const position = list[at] as number;
        const count = list[at + 1] as number;
        const id = ids[position] as string;
        const hit = hits.get(id) ?? { id, score: 0, coverage: 0 };
        hit.score +=
          (rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * (lengths[position] as number)) / averageLength));
        hit.coverage += weight;
        hits.set(id, hit);
      }
    }
  }
  return [...hits.values()]
    .map((hit) => ({ ...hit, coverage: hit.coverage / queryWeight }))
    .sort((a, b) => b.score - a.score);
}
