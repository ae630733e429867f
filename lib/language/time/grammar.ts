import type { Grain, SEASONS, Side } from "./calendar";

export type Unit = Grain | "weekends" | keyof typeof SEASONS;

/**
 * What a language has beyond CLDR, which gives one form of each word: inflections, synonyms, and the words around a date.
 * Strings are regular expressions in lower case, with no groups that capture. `{n}`, `{unit}` and `{}` are slots.
 */
export interface Grammar {
  /** An ISO 639-1 code. */
  language: string;
  /** Further locales whose CLDR words count. */
  locales?: string[];
  /** A text with no such character is not in this language. Left out for the Latin script. */
  script?: RegExp;
  /** It is written without spaces. */
  unspaced?: boolean;
  spell?(value: number): string[];
  numbers?: Record<string, number>;
  /** By their distance from today. */
  days?: Record<string, number>;
  units?: Partial<Record<Unit, string>>;
  /** Other forms of a name in CLDR. */
  monthForms?(name: string): string;
  weekdayForms?(name: string): string;
  last?: string;
  this?: string;
  next?: string;
  /** With no `{n}`, the number is one. */
  ago?: string[];
  /** Only what cannot be a length of time, as "in two weeks" can. */
  ahead?: string[];
  /** "The past three days". */
  lately?: string[];
  /** "In" and "on", before and after a date. */
  lead?: string;
  tail?: string;
  /** Letters that are written onto the front of a word. */
  prefix?: string;
  sides?: Record<Side, string>;
  ranges?: string[];
  /** Where a word for a time means something else, as in "Guten Morgen". */
  notDates?: string;
  /** A word for a time that is a common word of another language. */
  borrowed?: string;
  writing?: Writing;
}

/** How a date takes the place of "yesterday". Without this, the language is only read. */
export interface Writing {
  /** With the slots `{date}`, `{month}` and `{year}`. */
  wording: Record<Grain, string>;
  /** Applied in turn to the text with the new words between ⟦ and ⟧. What they move inside is no longer around it. */
  joins?: [pattern: RegExp, replacement: string][];
  /** Words before, and after, with which the wording would not fit. */
  notAfter?: string;
  notBefore?: string;
  /** Phrases whose meaning is in doubt, such as a "today" that may be "nowadays". */
  asIs?: string;
}
