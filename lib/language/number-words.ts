import { toCardinal as ar } from "n2words/ar-SA";
import { toCardinal as de } from "n2words/de-DE";
import { toCardinal as es } from "n2words/es-ES";
import { toCardinal as fr } from "n2words/fr-FR";
import { toCardinal as hi } from "n2words/hi-IN";
import { toCardinal as it } from "n2words/it-IT";
import { toCardinal as nl } from "n2words/nl-NL";
import { toCardinal as pl } from "n2words/pl-PL";
import { toCardinal as pt } from "n2words/pt-PT";
import { toCardinal as ru } from "n2words/ru-RU";
import { toCardinal as tr } from "n2words/tr-TR";
import { fold } from "./words";

/** Numbers that are written in words. */

export interface SpelledNumber {
  start: number;
  end: number;
  value: number;
}

const UNITS =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const ENGLISH = new RegExp(
  `\\b(?:(${TENS.join("|")})(?:[- ](${UNITS.slice(1, 10).join("|")}))?|(${[...UNITS, ...ORDINALS].join("|")}))\\b`,
  "giu",
);

function inEnglish(text: string): SpelledNumber[] {
  return [...text.matchAll(ENGLISH)].map(({ 0: written, 1: tens, 2: units = "zero", 3: word = "", index }) => ({
    start: index,
    end: index + written.length,
    value: tens
      ? 20 + 10 * TENS.indexOf(tens.toLowerCase()) + UNITS.indexOf(units.toLowerCase())
      : Math.max(...[UNITS, ORDINALS].map((words) => words.indexOf(word.toLowerCase()))),
  }));
}

const HAN_DIGITS = "〇一二三四五六七八九";
const HAN_POWERS: Record<string, number> = { 十: 10, 百: 100, 千: 1_000 };
/** Up to 9,999. The words for more are scales. 百分之 is "per cent". */
const HAN = /(?<!\d ?)(?!百分)[〇一二两兩三四五六七八九十百千][〇零一二两兩三四五六七八九十百千]{0,7}/g;

function inHan(text: string): SpelledNumber[] {
  return [...text.matchAll(HAN)].flatMap(({ 0: written, index }) => {
    let [total, digits] = [0, 0];
    for (const character of written.replace(/[两兩]/g, "二").replaceAll("零", "〇")) {
      const power = HAN_POWERS[character];
      if (power) [total, digits] = [total + (digits || 1) * power, 0];
      else digits = digits * 10 + HAN_DIGITS.indexOf(character);
    }
    // 千万 alone means "by all means", and 数百 "hundreds".
    const isIdiom =
      (written === "千" && /[万萬]/.test(text[index + 1] ?? "")) ||
      (/^[十百千]$/.test(written) && /[数數几幾何上]/.test(text[index - 1] ?? ""));
    return isIdiom ? [] : { start: index, end: index + written.length, value: total + digits };
  });
}

const FEMININE = { gender: "feminine" } as const;
const RUSSIAN_GENITIVES: Record<string, string> = {
  ...{ два: "двух", три: "трёх", четыре: "четырёх" },
  ...{ сорок: "сорока", девяносто: "девяноста", сто: "ста" },
};
/** The case in which a period or a limit is given. */
const russianGenitive = (words: string): string =>
  words.replace(/\S+/g, (word) => RUSSIAN_GENITIVES[word] ?? word.replaceAll("ь", "и").replace(/десят$/, "десяти"));

/** The usual forms of a number: the library's, and the inflections that it lacks. */
const SPELLINGS: Record<string, (value: number) => string[]> = {
  ar: (value) => [ar(value), ar(value, FEMININE)].flatMap((words) => [words, words.replace(/[وا]ن(?= |$)/g, "ين")]),
  de: (value) => [
    de(value),
    de(value)
      .replace(/^eins$/, "eine")
      .replace(/^ein(?=hundert)/, ""),
  ],
  es: (value) => [es(value), es(value, FEMININE), es(value).replace(/uno$/, "un")],
  fr: (value) => [fr(value)],
  hi: (value) => [hi(value), hi(value).replace(/^एक (?=सौ)/, "")],
  it: (value) => [it(value)],
  nl: (value) => [nl(value)],
  pl: (value) => [pl(value)],
  pt: (value) => [pt(value), pt(value).replace("dois", "duas").replace("dezas", "dezes").replace("dezan", "dezen")],
  ru: (value) => [ru(value), ru(value, FEMININE), russianGenitive(ru(value))],
  tr: (value) => [tr(value), tr(value, { dropSpaces: true })],
};
const LARGEST = 999;
const MOST_WORDS = 6;

const vocabularies = new Map<string, Map<string, number>>();

/** By folded words, with single spaces between. */
function vocabularyOf(language: string): Map<string, number> | undefined {
  const spell = SPELLINGS[language];
  if (spell && !vocabularies.has(language)) {
    const entries = Array.from({ length: LARGEST }, (_, at) =>
      spell(at + 1).map((words): [string, number] => [fold(words).replaceAll("-", " "), at + 1]),
    );
    vocabularies.set(language, new Map(entries.flat().toReversed()));
  }
  return vocabularies.get(language);
}

function inVocabulary(text: string, vocabulary: Map<string, number>): SpelledNumber[] {
  const words = [...text.matchAll(/[\p{L}\p{M}]+/gu)].map(({ 0: word, index }) => ({
    folded: fold(word),
    start: index,
    end: index + word.length,
  }));
  const numbers: SpelledNumber[] = [];
  for (const [at, { start }] of words.entries()) {
    if (start < (numbers.at(-1)?.end ?? 0)) continue;
    let [phrase, reached] = ["", start];
    let longest: SpelledNumber | undefined;
    for (const word of words.slice(at, at + MOST_WORDS)) {
      if (!/^[ -]?$/.test(text.slice(reached, word.start))) break;
      [phrase, reached] = [phrase ? `${phrase} ${word.folded}` : word.folded, word.end];
      const value = vocabulary.get(phrase);
      if (value) longest = { start, end: word.end, value };
    }
    if (longest) numbers.push(longest);
  }
  return numbers;
}

/** The numbers that a text spells out, without their words of scale. None in a language whose words are not known. */
export function spelledNumbersIn(text: string, language: string): SpelledNumber[] {
  if (language === "en") return inEnglish(text);
  if (language === "zh" || language === "ja") return inHan(text);
  const vocabulary = vocabularyOf(language);
  return vocabulary ? inVocabulary(text, vocabulary) : [];
}
