/** What reading a page has to know about the writing systems on it. */

export const RIGHT_TO_LEFT = /(?=\p{L})[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;
/** Chinese and Japanese, with their full-width punctuation. */
export const IDEOGRAPHIC = /[\p{sc=Han}\u3001-\u30ff\uff01-\uff9f]/u;
/** Thai, Lao, Burmese and Khmer have spaces only between phrases. */
const UNSPACED_ALPHABET = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Myanmar}\p{sc=Khmer}]/u;

/** Whether text that is broken between these two characters, by a gap or a line's end, has no space there. */
export function joinsWithoutSpace(before: string, after: string): boolean {
  return IDEOGRAPHIC.test(before + after) || (UNSPACED_ALPHABET.test(before) && UNSPACED_ALPHABET.test(after));
}

export const lastCharacter = (text: string): string => [...text.slice(-2)].at(-1) ?? "";
export const firstCharacter = (text: string): string => [...text.slice(0, 2)][0] ?? "";

/** The share of a text's letters that run from right to left, if it has letters. */
export function rightToLeftShare(text: string): number | undefined {
  const letters = text.match(/\p{L}/gu);
  return letters ? letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length / letters.length : undefined;
}

export const readsRightToLeft = (text: string): boolean =>
  RIGHT_TO_LEFT.test(text) && (rightToLeftShare(text) ?? 0) >= 0.5;

/** Shaped Arabic and Hebrew letters, Latin ligatures, doubles of Chinese characters, and punctuation for columns. */
const GLYPH_FORMS = /[\u2e80-\u2fdf\uf900-\ufdff\ufe10-\ufe19\ufe30-\ufe48\ufe70-\ufefc]/g;
/** Radicals that share a glyph with a whole character, which follows each, and that normalisation leaves alone. */
const RADICALS =
  "⺎兀⺐尢⺒巳⺓幺⺠民⻄西⻅见⻆角⻉贝⻋车⻑長⻓长⻔门⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻱龜⻲亀";

/** The characters that were typed, for those that a font maps its glyphs to. */
export function plainLetters(text: string): string {
  return text.replace(GLYPH_FORMS, (form) =>
    RADICALS.includes(form) ? RADICALS.charAt(RADICALS.indexOf(form) + 1) : form.normalize("NFKC"),
  );
}

/** The scripts of India, and Thai, whose glyphs are not one to a letter. */
const SYLLABIC = /[\u0900-\u0e7f]/g;
/** A vowel sign with no letter to carry it, or a Latin letter or an ASCII sign where a glyph had no character. */
const MISSPELT =
  /(?<![\p{L}\p{M}\p{Join_C}])(?=\p{M})[\u0900-\u0e7f]|[\u0100-\u02ff][\u0900-\u0e7f]|[\u0900-\u0dff][!-+;-Za-z][\u0900-\u0dff]/gu;

/** Whether a font's map to Unicode is wrong for such a script, as it is in PDFs that leave out /ActualText. */
export function isMismapped(text: string): boolean {
  const letters = text.match(SYLLABIC)?.length ?? 0;
  return letters > 0 && (text.match(MISSPELT)?.length ?? 0) > Math.max(2, letters / 100);
}
