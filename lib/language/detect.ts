import { eld } from "eld/extrasmall";
import { languagesWriting } from "./scripts";
import { isStopWord } from "./stop-words";
import { foldedWords } from "./words";

/** How far English may score behind the likeliest language. Names and table headings often pass for French or Spanish. */
const BENEFIT_OF_DOUBT = 0.1;
/** Further ahead than this, a language needs no other sign. */
const PLAINLY_AHEAD = 0.3;
const FEW_WORDS = 6;

/** How many more of some words are among the commonest of one language than of another. */
function commonerIn(words: string[], one: string, other: string): number {
  const only = (language: string, unlike: string): number =>
    words.filter((word) => word.length > 1 && isStopWord(word, language) && !isStopWord(word, unlike)).length;
  return only(one, other) - only(other, one);
}

/** A few words of Russian pass for Bulgarian, and of Hindi for Marathi, so a script's commonest language has the benefit of the doubt. */
function languageOfScript(letters: string): string {
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(letters)) return "ja";
  const result = eld.detect(letters);
  const [usual = result.language || "und"] = languagesWriting(letters) ?? [];
  const scores = result.getScores();
  const lead = (scores[result.language] ?? 0) - (scores[usual] ?? 0);
  const words = foldedWords(letters);
  const signs =
    commonerIn(words, result.language, usual) + Number(words.length >= FEW_WORDS && lead > BENEFIT_OF_DOUBT);
  return lead > 0 && usual !== "zh" && (signs > 0 || /[іїєґўјљњћђџپچژگٹ]/.test(letters)) ? result.language : usual;
}

/** Whether words that score a little better in some language also have its commonest words, or its accents. */
function bearsOut(sample: string, language: string, lead: number): boolean {
  const words = foldedWords(sample);
  const accented = sample.match(/(?<!\p{Lu}\p{Ll}*)(?![a-z])\p{Ll}/gu)?.length ?? 0;
  const signs = commonerIn(words, language, "en") + Math.min(2, accented);
  if (words.length < 3) return signs > 0 && lead > PLAINLY_AHEAD;
  return signs > (lead > BENEFIT_OF_DOUBT ? 0 : 1) || (signs === 0 && lead > PLAINLY_AHEAD);
}

/** Most of what is ever asked about, and told in a tenth of the detector's time. */
function isPlainEnglish(sample: string): boolean {
  if (/[\u00c0-\u1fff\u3000-\ud7ff]/.test(sample)) return false;
  const words = sample.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  const common = words.filter((word) => isStopWord(word, "en"));
  return new Set(common).size >= 3 && common.length * 6 >= words.length;
}

/**
 * A text's language, as an ISO 639-1 code. In doubt it is English. A text of few words, or of none, takes that of the
 * text `around` it.
 */
export function languageOf(text: string, around?: string): string {
  // The words in a web address are not the writer's.
  const sample = text
    .slice(0, 1_000)
    .replace(/https?:\/\/[!-~]+/gi, " ")
    .normalize("NFKC");
  if ((around ?? "en") === "en" && isPlainEnglish(sample)) return "en";
  const result = eld.detect(sample);
  const scores = result.getScores();
  const leadOver = (language: string): number => (scores[result.language] ?? 0) - (scores[language] ?? 0);
  const letters = sample.match(/\p{L}/gu)?.length ?? 0;
  const otherLetters = sample.match(/(?!\p{sc=Latin})\p{L}/gu)?.length ?? 0;
  const isShort = (sample.match(/\p{L}+/gu)?.length ?? 0) < FEW_WORDS && otherLetters < 2;
  if (around && (isShort || leadOver(around) <= BENEFIT_OF_DOUBT)) return around;
  if (otherLetters > 1 && otherLetters * 4 > letters) {
    // Names and codes in Latin letters would outvote a few characters of Chinese.
    return languageOfScript(sample.replace(/\p{sc=Latin}+/gu, " "));
  }
  const { language } = result;
  return language && language !== "en" && bearsOut(sample, language, leadOver("en")) ? language : "en";
}

/** An English text may quote a little. With more of another language than this, English models would not do. */
const OTHER_SHARE = 0.1;

/** English only if nearly all of some texts are, and otherwise the commonest of their other languages. */
export function mainLanguage(texts: string[]): string {
  const letters = (some: string[]): number => some.join("").match(/\p{L}/gu)?.length ?? 0;
  const others = [...Map.groupBy(texts, (text) => languageOf(text))]
    .filter(([language]) => language !== "en")
    .map(([language, some]) => ({ language, letters: letters(some) }))
    .sort((a, b) => b.letters - a.letters);
  const total = others.reduce((sum, other) => sum + other.letters, 0);
  return others[0] && total > OTHER_SHARE * letters(texts) ? others[0].language : "en";
}
