import { type Bm25Index, type LexicalHit, searchLexically } from "@/lib/search/bm25";
import { tokenise } from "@/lib/search/tokenise";
import type { DocumentIndex } from "./lexical-index";
import type { Query } from "./query";

/** How much each kind of evidence counts towards a passage's rank. `docs/documents.md` says what each one adds. */
export interface Recipe {
  /** BM25 of the passage with its titles, as a share of the best. */
  words: number;
  similarity: number;

  /** The share of the query's word pairs that it contains. */
  phrases: number;
  /** BM25 of its page for the glossary's words, and of the page's title for the glossary's titles. */
  glossary: number;
  /** Whether it has a table's row whose label is what the query asks for. */
  rows: number;
  /** The cross-encoder's logit. */
  reranker: number;
  /** Whether each page's best passage comes before any page's second. */
  onePerPage: boolean;
  /** Whether the names in the best passages are followed to others. */
  secondHop: boolean;
}

export const RECIPE: Recipe = {
  words: 2,
  similarity: 5,

  phrases: 3,
  glossary: 3.25,
  rows: 1,
  reranker: 0.2,
  onePerPage: true,
  secondHop: true,
};

/** What each earlier pick from the same document costs, so that one long PDF does not crowd out the others. */
const CROWDING = 0.5;

function shares(hits: LexicalHit[]): Map<string, number> {
  return new Map(hits.map(({ id, score }) => [id, score / (hits[0]?.score ?? 1)]));
}

interface WordMatch {
  rank: number;
  /** The share of the query that the passage has. */
  coverage: number;
  /** From 0 to 1: how well its page's title matches one that the glossary expects. */
  title: number;
}

/** Every passage's match by words alone, where it has any. */
export function rankByWords(indexes: DocumentIndex[], query: Query, recipe: Recipe): Map<string, WordMatch> {
  const search = (grain: (index: DocumentIndex) => Bm25Index, text: string): LexicalHit[] =>
    searchLexically(indexes.map(grain), text);
  const hits = search(({ passages }) => passages, query.text);
  const coverages = new Map(hits.map(({ id, coverage }) => [id, coverage]));
  const words = shares(hits);

  const related = shares(search(({ pages }) => pages, query.related));
  const titles = query.titles.map((title) => shares(search(({ titles }) => titles, title)));

  const ranks = new Map<string, WordMatch>();
  for (const { pageOf } of indexes) {
    for (const [id, page] of pageOf) {
      const titled = Math.max(0, ...titles.map((title) => title.get(page) ?? 0)) ** 2;
      const rank = recipe.words * (words.get(id) ?? 0) + recipe.glossary * ((related.get(page) ?? 0) + titled);
      if (rank > 0) ranks.set(id, { rank, coverage: coverages.get(id) ?? 0, title: titled });
    }
  }
  return ranks;
}

/** From 0 to 1: a row of figures counts if all of its label's words are asked for, and fully if they are two or more. */
export function matchingRow(text: string, asked: Set<string>): number {
  const sizes = [...text.matchAll(/^([^\t\n]{3,80})\t[^\n]*\d/gm)].map(([, label = ""]) => {
    const words = tokenise(label).filter((term) => !/^\d/.test(term));
    return words.every((word) => asked.has(word)) ? words.length : 0;
  });
  return Math.min(1, Math.sqrt(Math.max(0, ...sizes) / 2));
}

/** Best first, spread over pages and documents. Each `stretch` of a longer part counts as a page. */
export function diversify<Item extends { documentId: string; page: number; stretch?: number; rank: number }>(
  items: Item[],
  onePerPage: boolean,
): Item[] {
  const picks = new Map<string, number>();
  const count = (key: string): number => picks.set(key, (picks.get(key) ?? -1) + 1).get(key) as number;
  return items
    .toSorted((a, b) => b.rank - a.rank)
    .map((item) => {
      const repeat = onePerPage ? count(`${item.documentId} ${item.page} ${item.stretch}`) : 0;
      return { item, repeat, rank: item.rank - (repeat ? 0 : CROWDING * count(item.documentId)) };
    })
    .sort((a, b) => a.repeat - b.repeat || b.rank - a.rank)
    .map(({ item }) => item);
}
