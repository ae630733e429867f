import { stemmer } from "stemmer";

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being both but by can could d did do does
  doing during each for from had has have having he her here hers him his how i if in into is it its just ll m many me much
  my of on or our ours please re s she should so some such t tell than that the their theirs them then there these they this
  those through to too us ve very was we were what when where which while who whom whose why will with would you your yours`.split(
    /\s+/,
  ),
);

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const TOKEN = new RegExp(`([${UNSPACED}]+)|\\p{N}+(?:[.,]\\p{N}+)*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`, "gu");
/** Accents, and the optional vowel marks of Hebrew and Arabic. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]/g;

/**
 * The terms under which text is indexed and searched: stemmed words, whole numbers, and overlapping pairs of
 * characters for scripts that put no spaces between words.
 */
export function tokenise(text: string): string[] {
  const terms: string[] = [];
  const plain = text
    .replace(/[⁰¹²³⁴-⁹]+/g, " ")
    .normalize("NFKD")
    .replace(OPTIONAL_MARKS, "")
    .normalize("NFC")
    .toLowerCase();
  for (const [word, unspaced] of plain.matchAll(TOKEN)) {
    if (unspaced) {
      const characters = [...unspaced];
      for (let at = 0; at < Math.max(1, characters.length - 1); at++) terms.push(characters.slice(at, at + 2).join(""));
    } else if (/^\d/.test(word)) {
      terms.push(word.replace(/,(?=\d{3}\b)/g, ""));
    } else if (word.length <= 40 && !STOP_WORDS.has(word)) {
      terms.push(stemmer(word));
    }
  }
  return terms;
}

function pairsOf(text: string): Set<string> {
  const terms = tokenise(text);
  return new Set(terms.slice(1).map((term, index) => `${terms[index]} ${term}`));
}

/** The share of a query's neighbouring terms that are also neighbours in a text. */
export function sharedPhrases(query: string, text: string): number {
  const asked = pairsOf(query);
  return asked.size && asked.intersection(pairsOf(text)).size / asked.size;
}

const FOREIGN_WORDS =
  /\b(der|die|das|und|ist|nicht|für|le|la|les|des|est|et|el|los|las|que|una|del|il|di|che|não|het|een|och|att)\b/gi;
const ENGLISH_WORDS = /\b(the|and|of|to|is|are|for|with|that)\b/gi;

/** A rough guess, which gives a short text or a table of figures the benefit of the doubt. */
export function looksEnglish(text: string): boolean {
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const unusualLetters = count(/(?![a-z])\p{L}/giu) > count(/\p{L}/gu) * 0.06;
  return !unusualLetters && count(FOREIGN_WORDS) <= count(ENGLISH_WORDS);
}
