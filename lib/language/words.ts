/** Splitting text into words, in a form in which case, accents and width make no difference. */

/** Accents, the optional vowel marks of Hebrew and Arabic, Arabic's stretching stroke, Hindi's dot below, and joiners. */
const OPTIONAL_MARKS = /[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\u0670|\u0640|\u093c|[\u00ad\u200c]|\u200d/g;
/** Letters that Unicode does not take apart, and that people write either way. */
const VARIANTS: Record<string, string> = {
  ...{ ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" },
  ...{ ى: "ي", ی: "ي", ک: "ك", ة: "ه", "\u0901": "\u0902" },
};
const VARIANT = new RegExp(Object.keys(VARIANTS).join("|"), "g");
/** Arabic, Persian, Devanagari, Bengali and Thai. Each has its zero at a multiple of 16, or six above one. */
const OTHER_DIGIT = /[٠-٩۰-۹०-९০-৯๐-๙]/g;
const asAscii = (digit: string): string => String((digit.charCodeAt(0) - (/[०-९০-৯]/.test(digit) ? 6 : 0)) % 16);

export function fold(text: string): string {
  if (!/[^\s -~]/.test(text)) return text.toLowerCase();
  return (
    text
      .normalize("NFKD")
      .toLowerCase()
      // Й is a letter of its own, and Russian endings depend on it.
      .replaceAll("и\u0306", "й")
      .replace(OPTIONAL_MARKS, "")
      .normalize("NFC")
      .replace(VARIANT, (letter) => VARIANTS[letter] ?? letter)
      .replace(OTHER_DIGIT, asAscii)
  );
}

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
const WORD = new RegExp(`([${UNSPACED}]+)|\\p{N}+(?:[.,]\\p{N}+)*|(?:(?![${UNSPACED}])[\\p{L}\\p{M}])+`, "gu");
const segmenter = new Intl.Segmenter("en", { granularity: "word" });

export interface Word {
  text: string;
  start: number;
}

/** Words and numbers as they are written. Scripts with no spaces are split by the dictionaries of ICU. */
export function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const { 0: whole, 1: unspaced, index } of text.matchAll(WORD)) {
    if (!unspaced) words.push({ text: whole, start: index });
    else for (const part of segmenter.segment(unspaced)) words.push({ text: part.segment, start: index + part.index });
  }
  return words;
}

/** A footnote's raised number is no part of its word. */
export const foldedWords = (text: string): string[] =>
  wordsIn(fold(text.replace(/[⁰¹²³⁴-⁹]+/g, " "))).map((word) => word.text);
