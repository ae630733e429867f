import { setImmediate } from "node:timers/promises";
import { languageOf } from "@/lib/language/detect";
import { foldedWords } from "@/lib/language/words";
import { uniqueBy } from "@/lib/lists";
import { tokenise } from "./tokenise";

const K1 = 1.2;
const B = 0.75;
/** A pasted essay is searched by its first terms, so that its cost stays bounded. */
const MAX_QUERY_TERMS = 200;
const MAX_QUERY_CHARACTERS = 4_000;
/** Imagined extra texts. Without them, a collection of two or three would make every term that it has look common. */
const PRIOR_TEXTS = 20;

export interface LexicalHit {
  id: string;
  score: number;
  /** The share of the query that the text contains, from 0 to 1, with rare terms counting for more. */
  coverage: number;
}

/** The stems that one word of a query has in the languages that are searched. */
export type QueryTerm = string[];

export class Bm25Index {
  readonly ids: string[] = [];
  readonly lengths: number[] = [];
  totalLength = 0;
  /** For each term: a text's position, the term's count in it, the next text's position, and so on. */
  readonly postings = new Map<string, number[]>();

  /** Those of its texts. */
  readonly languages = new Set<string>();

  /** Without a `language`, each text's own is detected. */
  constructor(
    private readonly termsOf: (text: string, language: string) => string[] = tokenise,
    private readonly language?: string,
  ) {}

  /** Each word of a query as it would be indexed in each of some languages. */
  queryTerms(query: string, languages: Set<string> = this.languages): QueryTerm[] {
    const [asked, [first = asked, second]] = [languageOf(query), languages];
    const terms =
      first === asked && !second
        ? this.termsOf(query, asked).map((term) => [term])
        : foldedWords(query.slice(0, MAX_QUERY_CHARACTERS)).flatMap((word) => this.termsOfWord(word, asked, languages));
    return uniqueBy(terms, String).slice(0, MAX_QUERY_TERMS);
  }

  private termsOfWord(word: string, asked: string, languages: Set<string>): QueryTerm[] {
    const own = this.termsOf(word, asked);
    const forms = [...languages].map((language) => this.termsOf(word, language));
    // "1.200" in a German question is the 1,200 of an English text.
    if (/^\d/.test(word)) forms.push(own);
    return own.map((_, at) => [...new Set(forms.flatMap((form) => form[at] ?? []))]).filter((stems) => stems.length);
  }

  add(id: string, text: string): this {
    const language = this.language ?? languageOf(text);
    const terms = this.termsOf(text, language);
    this.languages.add(language);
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

function postingsOf({ postings }: Bm25Index, stems: QueryTerm): number[] {
  const [first = [], ...others] = stems.map((stem) => postings.get(stem)).filter((list) => list !== undefined);
  if (!others.length) return first;
  const counts = new Map<number, number>();
  for (const list of [first, ...others])
    for (let at = 0; at < list.length; at += 2)
      counts.set(list[at] as number, (counts.get(list[at] as number) ?? 0) + (list[at + 1] as number));
  return [...counts].flat();
}

/** Calls `visit` with one term's BM25 score for each text that has it. Returns the term's weight in `coverage`. */
export function scoreTerm(
  indexes: Bm25Index[],
  term: QueryTerm,
  visit: (score: number, position: number, index: Bm25Index) => void,
): number {
  const sum = (value: (index: Bm25Index) => number): number =>
    indexes.reduce((total, index) => total + value(index), 0);
  const texts = sum((index) => index.ids.length);
  const averageLength = sum((index) => index.totalLength) / texts;
  const lists = new Map(indexes.map((index) => [index, postingsOf(index, term)]));
  const holders = sum((index) => (lists.get(index)?.length ?? 0) / 2);
  const rarity = Math.log(1 + (texts - holders + 0.5) / (holders + 0.5));
  for (const [index, list] of lists) {
    for (let at = 0; at < list.length; at += 2) {
      const position = list[at] as number;
      const count = list[at + 1] as number;
      const length = index.lengths[position] as number;
      visit((rarity * count * (K1 + 1)) / (count + K1 * (1 - B + (B * length) / averageLength)), position, index);
    }
  }
  return Math.log(1 + (texts + PRIOR_TEXTS) / (holders + 1));
}

/** Searches several indexes as one collection. Returns every text that shares a term with the query, best first. */
export function searchLexically(indexes: Bm25Index[], query: string): LexicalHit[] {
  const hits = new Map<string, LexicalHit>();
  let queryWeight = 0;
  const languages = new Set(indexes.flatMap((index) => [...index.languages]));
  for (const term of indexes[0]?.queryTerms(query, languages) ?? []) {
    const holders: LexicalHit[] = [];
    const weight = scoreTerm(indexes, term, (score, position, { ids }) => {
      const id = ids[position] as string;
      const hit = hits.get(id) ?? { id, score: 0, coverage: 0 };
      hit.score += score;
      hits.set(id, hit);
      holders.push(hit);
    });
    queryWeight += weight;
    for (const hit of holders) hit.coverage += weight;
  }
  return [...hits.values()]
    .map((hit) => ({ ...hit, coverage: hit.coverage / queryWeight }))
    .sort((a, b) => b.score - a.score);
}
