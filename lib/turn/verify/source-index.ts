import { setImmediate as breathe } from "node:timers/promises";
import { languageOf } from "@/lib/language/detect";
import { type Figure, figuresIn, unitIn } from "@/lib/language/numbers";
import { tokenise } from "@/lib/search/tokenise";
import { excerptsOf } from "./excerpts";
import type { Excerpt } from "./rows";

export interface SourceText {
  text: string;
  /** A file's name or a page's title, which says whom the text is about. */
  title?: string;
  /** The person wrote it, so its "I" is the answer's "you". */
  firstPerson?: boolean;
  /** It has some rows of a sheet, whose sum is the total of nothing. */
  someRows?: boolean;
  /** So many of its first characters are a query's result, whose figures have no units. */
  computed?: number;
}

export interface IndexedExcerpt extends Excerpt {
  /** Its source's place among the sources, and its own among all excerpts. */
  source: number;
  order: number;
  language: string;
  terms: Set<string>;
  /** Placed in the source's text. */
  figures: Figure[];
}

/** Words with which an answer points at its source, and which the source has no reason to contain. */
const POINTING = new Set(
  tokenise("according document pdf source passage text excerpt says states mentions provided given based"),
);
const IGNORED = POINTING.union(new Set(tokenise("yes however")));
const LONGEST_STRETCH_MS = 5;

const beginningOf = (term: string): string => term.slice(0, 5);

export const pointsAtSource = (text: string): boolean => !POINTING.isDisjointFrom(new Set(tokenise(text)));

/** The words by which a claim and an excerpt are matched. */
export const termsOf = (text: string): Set<string> => new Set(tokenise(text)).difference(IGNORED);

/** The sentences and rows of some sources, by their words and their figures. */
export class SourceIndex {
  readonly excerpts: IndexedExcerpt[] = [];
  /** The terms of each source, with those of its title. */
  readonly vocabularies: Set<string>[] = [];
  private readonly byTerm = new Map<string, IndexedExcerpt[]>();

  private readonly beginnings = new Set<string>();

  private constructor(
    readonly sources: SourceText[],
    /** That of most of them. */
    readonly language: string,
  ) {}

  /** Gives way to other requests as it goes: the sources may be a whole book. */
  static async of(sources: SourceText[]): Promise<SourceIndex> {
    const samples = sources.slice(0, 8).map(({ text }) => text.slice(0, 2_000).replace(/\P{L}+/gu, " "));
    const around = languageOf(samples.map((sample) => sample.slice(0, 1_000 / samples.length)).join(" "));
    const index = new SourceIndex(sources, around);
    let since = performance.now();
    for (const [source, { text, title = "" }] of sources.entries()) {
      const language = languageOf(text, around);
      const unit = unitIn(text, language);
      index.vocabularies.push(termsOf(title));
      for (const term of termsOf(title)) index.beginnings.add(beginningOf(term));
      for (const excerpt of excerptsOf(text)) {
        index.add(excerpt, source, language, unit);
        if (performance.now() - since < LONGEST_STRETCH_MS) continue;
        await breathe();
        since = performance.now();
      }
    }
    return index;
  }

  /** Whether any source has a term that begins as this one does, as "Libya" and "Libyan" do. */
  hasLike(term: string): boolean {
    return this.beginnings.has(beginningOf(term));
  }

  /** The fewer excerpts have a term, the more it says about which of them is meant. */
  weightOf(term: string): number {
    return Math.log(1 + (this.excerpts.length + 1) / (this.byTerm.get(term)?.length ?? 1));
  }

  /** The weight of the terms that each excerpt has, for those that have any. */
  match(terms: Set<string>): Map<IndexedExcerpt, number> {
    const scores = new Map<IndexedExcerpt, number>();
    for (const term of terms)
      for (const excerpt of this.byTerm.get(term) ?? [])
        scores.set(excerpt, (scores.get(excerpt) ?? 0) + this.weightOf(term));
    return scores;
  }

  private add(excerpt: Excerpt, source: number, language: string, unit: number | undefined): void {
    const { start, text, row } = excerpt;
    const terms = termsOf([text, ...(row?.cells.map(({ header }) => header) ?? [])].join(" "));
    const figures = figuresIn(text, language).map((each) => ({
      ...each,
      unit: row && unit,
      start: each.start + start,
      end: each.end + start,
    }));
    const indexed = { ...excerpt, source, order: this.excerpts.length, language, terms, figures };
    this.excerpts.push(indexed);
    for (const term of terms) {
      this.vocabularies[source]?.add(term);
      this.beginnings.add(beginningOf(term));
      if (!this.byTerm.get(term)?.push(indexed)) this.byTerm.set(term, [indexed]);
    }
  }
}
