import { stemOf } from "@/lib/language/stems";
import { isStopWord } from "@/lib/language/stop-words";
import { foldedWords, wordsIn } from "@/lib/language/words";
import type { Column } from "../table";
import { LANGUAGES, type Sense } from "./vocabulary";

/** What some words of a message are to a table. `at` is the place of the first. */
export type Term = {
  at: number /** The word as written, if it was taken for something that it is only near. */;
  guessed?: string;
} & (
  | { type: "column"; column: Column; sense?: Sense }
  | { type: "value"; column: Column; value: string }
  | { type: "sense"; sense: Sense }
  | { type: "month" | "number"; value: number }
  /** It names the table, its sheet or its file. */
  | { type: "table" }
  | { type: "unknown" }
);

/** A message's words, each of which goes into one term at most. */
export class Wording {
  readonly terms: Term[] = [];
  readonly words: string[];
  readonly stems: string[];
  readonly written: string[];
  readonly free: Set<number>;

  constructor(
    text: string,
    readonly language: string,
  ) {
    this.words = foldedWords(text);
    this.stems = this.words.map((word) => this.stem(word));
    const written = wordsIn(text).map((word) => word.text);
    this.written = written.length === this.words.length ? written : this.words;
    this.free = new Set(this.words.keys());
  }

  stem(word: string): string {
    return stemOf(word, this.language) ?? word;
  }

  stemsOf({ header }: Column): string[] {
    return foldedWords(header.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).map((word) => this.stem(word));
  }

  isCommon(at: number): boolean {
    return LANGUAGES.includes(this.language) && isStopWord(this.words[at] ?? "", this.language);
  }

  hasCapital(at: number): boolean {
    return at > 0 && /^\p{Lu}/u.test(this.written[at] ?? "") && this.words[at] !== "i";
  }

  take(term: Term, length = 1): void {
    const places = Array.from({ length }, (_, offset) => term.at + offset);
    if (!places.every((place) => this.free.has(place))) return;
    for (const place of places) this.free.delete(place);
    this.terms.push(term);
  }
}
