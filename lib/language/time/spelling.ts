/** Texts and patterns are brought to one spelling. A text keeps its length, so that positions hold. */

const DIGITS = ["arab", "arabext", "deva", "beng", "thai", "fullwide"].flatMap((numberingSystem) => {
  const { format } = new Intl.NumberFormat("en", { numberingSystem });
  return Array.from({ length: 10 }, (_, digit) => [format(digit), String(digit)]);
});
const SAME: Record<string, string> = {
  ...Object.fromEntries(DIGITS),
  ...{ ı: "i", ё: "е", أ: "ا", إ: "ا", آ: "ا", "\u0901": "\u0902" },
  ...{ "’": "'", "\u00a0": " ", "\u202f": " ", "／": "/" },
};
const VARIANT = new RegExp(`[${Object.keys(SAME).join("")}]`, "g");

export const fold = (text: string): string =>
  text
    .replaceAll("İ", "i")
    .toLowerCase()
    .replace(VARIANT, (letter) => SAME[letter] ?? letter);

/** A pattern for folded text, in which Arabic's -an and Hindi's nukta may be left out. */
export const folded = (pattern: string): string =>
  fold(pattern)
    .replace(/[\u064b-\u0652]/g, "")
    .replace(/ا(?=$|[|)])/g, "\u064b?ا\u064b?")
    .replaceAll("\u093c", "\u093c?");

/** People type "gecen hafta" too. Not for a word by itself: "dün" is no "dun". Classes are left alone. */
export const accentsOptional = (pattern: string): string =>
  pattern.replace(/\[[^\]]*\]|([à-žş])/g, (all, letter) => (letter ? `[${letter}${letter.normalize("NFD")[0]}]` : all));

export const literal = (text: string): string =>
  text.replace(/[\u200e\u200f]/g, "").replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

/** Letters and digits, with the marks that belong to them. */
export const IN_WORD = "[\\p{L}\\p{M}\\p{N}]";
