import type { Figure } from "@/lib/language/numbers";
import { isSame, roundsTo } from "./arithmetic";
import { asProse } from "./excerpts";
import { type IndexedExcerpt, type SourceIndex, termsOf } from "./source-index";
import type { Place } from "./tables";

/** Choosing the words of the sources that a claim is judged against. The model's time goes by their length. */

export interface Wanted {
  terms: Set<string>;
  /** Those of its headers, its list's first line or its question. */
  contextTerms: Set<string>;
  figures: Figure[];
  cited: number[];
}

const WEIGHT = { context: 0.4, cited: 1.4, sameSource: 1.5, repeated: 0.15 };
const MOST = { candidates: 40, excerpts: 4, characters: 700 };

/** The excerpts that share most with a claim, best first. */
export function rankExcerpts({ terms, contextTerms, figures, cited }: Wanted, index: SourceIndex): IndexedExcerpt[] {
  const scores = index.match(terms);
  const add = (excerpt: IndexedExcerpt, score: number): unknown =>
    scores.set(excerpt, (scores.get(excerpt) ?? 0) + score);
  for (const [excerpt, score] of index.match(contextTerms.difference(terms))) add(excerpt, score * WEIGHT.context);
  // A figure may be written in another way than the source has it.
  for (const figure of figures) {
    const holders = index.excerpts.filter((excerpt) =>
      excerpt.figures.some((given) => isSame(given, figure) || roundsTo(given, figure, false)),
    );
    for (const holder of holders) add(holder, Math.log(1 + index.excerpts.length / holders.length) / 2);
  }
  // A paraphrase may share no word with the passage that it cites.
  for (const excerpt of index.excerpts)
    if (cited.includes(excerpt.source) || index.sources.length === 1) add(excerpt, 0.01);
  return [...scores]
    .map(([excerpt, score]) => ({ excerpt, score: score * (cited.includes(excerpt.source) ? WEIGHT.cited : 1) }))
    .sort((a, b) => b.score - a.score || a.excerpt.order - b.excerpt.order)
    .slice(0, MOST.candidates)
    .map(({ excerpt }) => excerpt);
}

/** The best excerpt, and those that add most of what it lacks. */
export function coveringExcerpts({ terms }: Wanted, ranked: IndexedExcerpt[], index: SourceIndex): IndexedExcerpt[] {
  const [best] = ranked;
  if (!best) return [];
  const chosen = [best];
  let [lacking, length] = [terms.difference(best.terms), best.text.length];
  const gainOf = (excerpt: IndexedExcerpt): number =>
    [...excerpt.terms.intersection(terms)].reduce(
      (sum, term) => sum + index.weightOf(term) * (lacking.has(term) ? 1 : WEIGHT.repeated),
      excerpt.order === best.order - 1 ? 0.5 : 0,
    ) * (excerpt.source === best.source ? WEIGHT.sameSource : 1);
  while (chosen.length < MOST.excerpts) {
    const [next] = ranked
      .filter((excerpt) => !chosen.includes(excerpt) && length + excerpt.text.length <= MOST.characters)
      // What adds nothing can mislead, as the next row does. It is kept only where words are no guide.
      .filter(
        (excerpt) =>
          !excerpt.terms.isDisjointFrom(lacking) ||
          (excerpt.source === best.source &&
            !excerpt.row &&
            (lacking.size > terms.size / 2 || excerpt.order === best.order - 1)),
      )
      .sort((a, b) => gainOf(b) - gainOf(a));
    if (!next) break;
    chosen.push(next);
    [lacking, length] = [lacking.difference(next.terms), length + next.text.length];
  }
  return chosen;
}

const SECOND_PERSON: Record<string, string> = {
  "i am": "you are",
  "i’m": "you are",
  "i'm": "you are",
  "i was": "you were",
  i: "you",
  my: "your",
  me: "you",
  mine: "yours",
  we: "you",
  our: "your",
};

/** Excerpts as one text, in their sources' order. Of a row it has the cells that the claim is about. */
export function premiseOf(excerpts: IndexedExcerpt[], places: Place[], terms: Set<string>, index: SourceIndex): string {
  const ordered = excerpts.toSorted((a, b) => a.order - b.order);
  const texts = ordered.map((excerpt, at) => {
    const { row, source } = excerpt;
    const holders = row?.cells.filter((cell) => places.some((place) => place.cell === cell));
    const cells = row?.cells.filter((cell, column) => {
      const words = holders?.length ? cell.text : `${cell.header} ${cell.text}`;
      return column > 0 && (holders?.includes(cell) || !termsOf(words).isDisjointFrom(terms));
    });
    const caption = row?.caption && ordered[at - 1]?.row?.table !== row.table ? `${row.caption}. ` : "";
    const text = caption + asProse(excerpt, cells?.length ? cells : undefined);
    return index.sources[source]?.firstPerson && excerpt.language === "en"
      ? text.replace(
          /\b(i(?: am| was|['’]m)?|my|me|mine|we|our)\b/gi,
          (word) => SECOND_PERSON[word.toLowerCase()] ?? word,
        )
      : text;
  });
  return texts.join(" ");
}
