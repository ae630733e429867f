import { searchLexically } from "@/lib/search/bm25";

import type { DocumentIndex, OutlineEntry } from "./lexical-index";

/** How many passages at the start come first, for the title and the abstract. */
const OPENING = 2;
/** What a passage that shares no word with the beginning still counts for, beside 1 for the one that shares most. */
const LEAST_WEIGHT = 0.05;

/**
 * Orders items so that any first few of them are a fair sample: the opening, and then again and again the weightiest
 * item near the middle of the weightiest gap. The end comes fifth.
 */
export function inSamplingOrder<Item>(
  items: Item[],
  weightOf: (item: Item) => number = () => 1,
  most = items.length,
): Item[] {
  const weights = items.map(weightOf);
  const gapOf = (from: number, to: number): { from: number; to: number; weight: number } => ({
    from,
    to,
    weight: weights.slice(from, to).reduce((sum, weight) => sum + weight, 0),
  });
  const order = items.slice(0, OPENING);
  // The end has the conclusions, unless it has only an appendix.
  const ending = weights.slice(Math.max(order.length, Math.floor(items.length * 0.95)));
  const last = items.length - ending.length + ending.lastIndexOf(Math.max(...ending));
  const hasEnd =
    most > 2 * OPENING && (weights[last] ?? 0) >= gapOf(0, items.length).weight / items.length / 2 && ending.length > 0;
  let gaps = hasEnd ? [gapOf(order.length, last), gapOf(last + 1, items.length)] : [gapOf(order.length, items.length)];
  while (order.length < Math.min(most, items.length)) {
    if (hasEnd && order.length === Math.min(2 * OPENING, items.length - 1)) {
      order.push(items[last] as Item);
      continue;
    }
    gaps = gaps.filter(({ from, to }) => from < to).sort((a, b) => a.weight - b.weight || b.from - a.from);
    const { from, to } = gaps.pop() ?? gapOf(0, 0);
    const margin = Math.floor((to - from) / 3);
    const middle = weights.slice(from + margin, to - margin);
    const pick = from + margin + middle.indexOf(Math.max(...middle));
    order.push(items[pick] as Item);
    gaps.push(gapOf(from, pick), gapOf(pick + 1, to));
  }
  return order.slice(0, most);
}

/** A sample of some of a document's passages. Those on the subject of its beginning count for more than references and checklists. */
export function samplePassages(index: DocumentIndex, entries: OutlineEntry[], most: number): OutlineEntry[] {
  const hits = searchLexically([index.passages], index.beginning);
  // The beginning's own passages match it far better than any other, and would flatten the rest.
  const best = (hits[3] ?? hits[0])?.score ?? 1;
  const shares = new Map(hits.map(({ id, score }) => [id, Math.min(1, score / best)]));
  return inSamplingOrder(entries, ({ id }) => LEAST_WEIGHT + (shares.get(id) ?? 0) ** 2, most);
}
