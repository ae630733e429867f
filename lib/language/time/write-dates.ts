import { dayBegins, wallClock } from "@/lib/time-zones";
import { languageOf } from "../detect";
import { endOf, isPlausible, overlap, type Time } from "./calendar";
import { withEnglishDates } from "./english-dates";
import type { Grammar, Writing } from "./grammar";
import { phrasesIn } from "./phrases";
import { isWordBoundary, type Phrase, REACH, readerOf, stretchesOf } from "./reader";
import { fold, IN_WORD } from "./spelling";

const TELLING_WORDS = 8;
/** Someone else's "tomorrow", or a title. */
const QUOTATION = /["“„«「『《][^"“”«»」』》]{1,300}["“”»」』》]/g;
const NUMBERING: [RegExp, string][] = [
  [/[٠-٩]/, "arab"],
  [/[०-९]/, "deva"],
];

/** In CLDR's words, and in the digits that the text has. */
function worded({ from, grain }: Time, { language, unspaced }: Grammar, { wording }: Writing, text: string): string {
  const numberingSystem = NUMBERING.find(([digit]) => digit.test(text))?.[1] ?? "latn";
  const format = (options: Intl.DateTimeFormatOptions): Intl.DateTimeFormat =>
    new Intl.DateTimeFormat(language, { ...options, numberingSystem, calendar: "gregory" });
  const parts = format({ month: unspaced ? "numeric" : "long", year: "numeric" }).formatToParts(from);
  return wording[grain].replace(/\{(\w+)\}/g, (_, slot) =>
    slot === "date"
      ? format({ dateStyle: "long" }).format(from)
      : (parts.find(({ type }) => type === slot)?.value ?? ""),
  );
}

/** Whether the words around ⟦the date⟧ leave it a phrase of its own. A quotation, a hyphen or "2 or 3 days ago" does not. */
function standsAlone(marked: string, phrase: Phrase, { notAfter = "(?!)", notBefore = "(?!)" }: Writing): boolean {
  const { pattern, numbers } = readerOf(phrase.grammar);
  const [before = "", , after = ""] = fold(marked).split(/[⟦⟧]/);
  const [edge, space] = phrase.grammar.unspaced ? ["", ""] : [IN_WORD, " "];
  const ends = (words: string): boolean => new RegExp(`${edge && `(?<!${edge})`}(?:${words})$`, "u").test(before);
  const isCounted = new RegExp(`^(?:\\d|${numbers})`).test(phrase.core.text);
  return !(
    /["'“„«「『《/–-]$/.test(before) ||
    /^['/–-]/.test(after) ||
    ends(`(?:${pattern(notAfter)})${space}`) ||
    (isCounted && ends(`(?:\\d+|${numbers})(?:[.,、~]| ?(?:или|veya|ya da|ila|या|ou|或者?|到|至|から?) ?| )`)) ||
    new RegExp(`^${space}(?:${pattern(notBefore)})${edge && `(?!${edge})`}`, "u").test(after)
  );
}

/** The text with a date in place of one phrase, or undefined if that might garble it. */
function withDate(text: string, phrase: Phrase, time: Time): string | undefined {
  const { grammar, core } = phrase;
  const { writing } = grammar;
  if (
    !writing ||
    (grammar.unspaced && !isWordBoundary(text, endOf(core)) && !/^[晚早上中下]/.test(text.slice(endOf(core))))
  )
    return undefined;
  const [start, end] = [Math.max(0, core.index - REACH), endOf(core) + REACH];
  let marked = `${text.slice(start, core.index)}⟦${worded(time, grammar, writing, text)}⟧${text.slice(endOf(core), end)}`;
  for (const [pattern, replacement] of writing.joins ?? []) marked = marked.replace(pattern, replacement);
  if (!standsAlone(marked, phrase, writing)) return undefined;
  const hadCapital = /\p{Lu}/u.test(text.charAt(start + marked.indexOf("⟦")));
  const joined = marked.replace(/⟦(.)/, (_, first) => (hadCapital ? first.toLocaleUpperCase(grammar.language) : first));
  return text.slice(0, start) + joined.replace("⟧", "") + text.slice(end);
}

/** Bulgarian has "вчера" too. A text of few words is taken to be in the language of its phrase. */
function isWrittenIn(text: string, { language, script, unspaced }: Grammar): boolean {
  const isTelling = script && !unspaced && text.split(" ").length >= TELLING_WORDS;
  return languageOf(text, isTelling ? undefined : language) === language || (!isTelling && Boolean(script));
}

function isSure(phrase: Phrase, text: string, all: Phrase[]): boolean {
  const { writing } = phrase.grammar;
  // Side by side, as in "heute vor drei Jahren", two phrases name one time.
  const touches = (other: Phrase): boolean =>
    other !== phrase && other.index <= endOf(phrase) + 1 && phrase.index <= endOf(other) + 1;
  if (!phrase.datable || all.some(touches) || /[⟦⟧]/.test(text) || !isWrittenIn(text, phrase.grammar)) return false;
  if (stretchesOf(text, QUOTATION).some((quoted) => overlap(quoted, phrase))) return false;
  const inDoubt = writing?.asIs && new RegExp(readerOf(phrase.grammar).pattern(writing.asIs), "gu");
  return !inDoubt || !stretchesOf(fold(text), inDoubt).some((stretch) => overlap(stretch, phrase.core));
}

/**
 * Puts dates in place of "yesterday" and its like, in the text's own language, so that a statement stays true after the
 * day on which it was made. Words that might mean something else are left as they are.
 */
export function withDates(text: string, saidAt: Date, timeZone?: string): { text: string; happenedAt?: Date } {
  const now = wallClock(saidAt, timeZone);
  let [dated, began]: [string, number?] = [text];
  const phrases = phrasesIn(text);
  for (const phrase of phrases.toReversed()) {
    const time = isSure(phrase, text, phrases) ? phrase.read(now) : undefined;
    const written = time && isPlausible(time, now) && withDate(dated, phrase, time);
    if (!written) continue;
    dated = written;
    if (time.to <= +now) began = time.from;
  }
  const english = withEnglishDates(dated, now);
  began ??= english.began;
  return { text: english.text, happenedAt: began === undefined ? undefined : new Date(dayBegins(began, timeZone)) };
}
