import { endOf, longest, overlap, type Side, type Stretch, type Time } from "./calendar";
import type { Grammar } from "./grammar";
import { type Kind, type Rule, rulesOf } from "./rules";
import { IN_WORD } from "./spelling";
import { vocabularyOf } from "./vocabulary";

/** Words that name a time in one language, as folded text has them. */
export interface Phrase extends Stretch {
  grammar: Grammar;
  kind: Kind;
  datable: boolean;
  /** It comes with "in", "since" or the like. */
  cued: boolean;
  side?: Side;
  /** Without the words for its side. */
  core: Stretch;
  read(now: Date): Time | undefined;
}

/** In characters: how far from a phrase the words that belong to it may be. */
export const REACH = 40;

const segmenter = new Intl.Segmenter("zh", { granularity: "word" });

/** For scripts with no spaces, where "以前天天" has "前天" in it. */
export function isWordBoundary(text: string, index: number): boolean {
  const start = Math.max(0, index - REACH);
  const word = segmenter.segment(text.slice(start, index + REACH)).containing(index - start);
  return !word || word.index === index - start;
}

export const stretchesOf = (text: string, pattern?: RegExp): Stretch[] =>
  pattern ? [...text.matchAll(pattern)].map(({ 0: text, index }) => ({ index, text })) : [];

/** Finds one language's phrases in folded text. */
export class Reader {
  /** Any phrase but one of digits alone has one of these, so that most texts are passed over in one search. */
  readonly anchors: string;
  private readonly hasAnchor: RegExp;
  private readonly rules: (Rule & { search: RegExp })[];
  private readonly sides: { side: Side; before: RegExp; after: RegExp }[];
  private readonly ranges: Record<"before" | "between" | "after", RegExp>[];
  private readonly notDates?: RegExp;
  private readonly inWord: RegExp;
  readonly pattern: (source: string) => string;
  /** The pattern of the numbers in words. */
  readonly numbers: string;

  constructor(readonly grammar: Grammar) {
    const vocabulary = vocabularyOf(grammar);
    const { pattern, shifts, months, weekdays, units, ago } = vocabulary;
    const { unspaced, lead, tail, prefix, notDates } = grammar;
    const begins = unspaced ? "(?<!\\d)" : `(?<!${IN_WORD}${prefix ? `(?<!(?<!${IN_WORD})${prefix})` : ""})`;
    const ends = unspaced ? "" : `(?!${IN_WORD})`;
    const before = (source = ""): RegExp => new RegExp(source && `${begins}(?:${pattern(source)})$`, "u");
    const after = (source = ""): RegExp => new RegExp(`^(?:${pattern(source)})${ends}`, "u");

    this.pattern = pattern;
    this.numbers = vocabulary.numbers.pattern;
    this.inWord = new RegExp(unspaced ? "(?!)" : `^${IN_WORD}`, "u");
    this.anchors = [...shifts.values(), months, weekdays, ago]
      .map((words) => words.pattern)
      .concat(`(?<=[^ ] )${units.pattern}`)
      .join("|");
    this.hasAnchor = new RegExp(`${this.anchors}|${units.pattern}|\\d{4}`);
    // Turkish writes "since" onto the word, so a phrase may end where its side begins.
    const suffixes = Object.values(grammar.sides ?? {}).flatMap((template) => template.split("{}")[1] || []);
    const rangeSuffixes = (grammar.ranges ?? []).flatMap((template) => template.split("{}").slice(1).filter(Boolean));
    const stops = unspaced ? "" : `(?=${[ends, ...[...suffixes, ...rangeSuffixes].map(pattern)].join("|")})`;
    const leads = lead ? `(?<lead>(?:${pattern(lead)})${unspaced ? "" : " "})?` : "";
    const tails = tail ? `(?<tail>${pattern(tail)})?` : "";
    this.rules = rulesOf(grammar, vocabulary).map((rule) => ({
      ...rule,
      search: new RegExp(`${begins}${leads}(?:${rule.pattern})${tails}${stops}`, "gu"),
    }));
    this.sides = Object.entries(grammar.sides ?? {}).map(([side, template]) => {
      const [opening, closing] = template.split("{}");
      return { side: side as Side, before: before(opening), after: after(closing) };
    });
    this.ranges = (grammar.ranges ?? []).map((template) => {
      const [opening, middle = "", closing] = template.split("{}");
      return { before: before(opening), between: new RegExp(`^(?:${pattern(middle)})$`, "u"), after: after(closing) };
    });
    this.notDates = notDates ? new RegExp(pattern(notDates), "gu") : undefined;
  }

  phrasesIn(text: string): Phrase[] {
    if (!this.hasAnchor.test(text)) return [];
    const { grammar } = this;
    const others = stretchesOf(text, this.notDates);
    const found = this.rules.flatMap(({ search, kind, datable = false, read }) =>
      [...text.matchAll(search)].map(({ 0: words, index, groups = {} }): Phrase => {
        const core = { index, text: words };
        const cued = Boolean(groups.lead || groups.tail);
        return { ...core, core, grammar, kind, datable, cued, read: (now) => read(groups, now) };
      }),
    );
    const real = found.filter(
      (phrase) =>
        !others.some((other) => overlap(phrase, other)) && (!grammar.unspaced || isWordBoundary(text, phrase.index)),
    );
    const phrases: Phrase[] = [];
    for (const phrase of longest(real)) {
      const range = this.rangeOf(text, phrases.at(-1), phrase);
      if (range) phrases.pop();
      phrases.push(range ?? phrase);
    }
    return phrases
      .map((phrase) => this.withSide(text, phrase))
      .filter((phrase) => !this.inWord.test(text.charAt(endOf(phrase))))
      .filter(({ kind, cued }) => cued || (kind !== "month" && kind !== "year"));
  }

  /** A stretch with the words around it, if it has them. */
  private widened(
    text: string,
    from: number,
    to: number,
    { before, after }: Record<"before" | "after", RegExp>,
  ): Stretch | undefined {
    const opening = before.exec(text.slice(Math.max(0, from - REACH), from));
    const closing = opening && after.exec(text.slice(to, to + REACH));
    if (!opening || !closing) return undefined;
    const index = from - opening[0].length;
    return { index, text: text.slice(index, to + closing[0].length) };
  }

  private withSide(text: string, phrase: Phrase): Phrase {
    for (const around of this.sides) {
      const stretch = this.widened(text, phrase.index, endOf(phrase), around);
      if (stretch) return { ...phrase, ...stretch, side: around.side, cued: true };
    }
    return phrase;
  }

  private rangeOf(text: string, first: Phrase | undefined, last: Phrase): Phrase | undefined {
    if (!first) return undefined;
    const joined = this.ranges.filter(({ between }) => between.test(text.slice(endOf(first), last.index)));
    const [stretch] = joined.flatMap((around) => this.widened(text, first.index, endOf(last), around) ?? []);
    const read = (now: Date): Time | undefined => {
      const [start, end] = [first.read(now), last.read(now)];
      if (!start || !end) return undefined;
      // "From March to May 2023" begins in the March before that May, and "2023年3月到5月" ends in the May after.
      const from = (start.yearly ? first.read(new Date(end.to - 1)) : start)?.from ?? start.from;
      const yearLater = new Date(new Date(from).setFullYear(new Date(from).getFullYear() + 1) - 1);
      const to = (end.yearly && !start.yearly ? last.read(yearLater) : end)?.to ?? end.to;
      return from < to ? { from, to, grain: end.grain, yearly: start.yearly && end.yearly } : undefined;
    };
    return stretch && { ...last, ...stretch, core: stretch, datable: false, cued: true, read };
  }
}

const readers = new Map<Grammar, Reader>();

export function readerOf(grammar: Grammar): Reader {
  if (!readers.has(grammar)) readers.set(grammar, new Reader(grammar));
  return readers.get(grammar) as Reader;
}
