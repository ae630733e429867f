import type { TextRun } from "./lines";

const RTL_WORD = /[\p{sc=Arabic}\p{sc=Hebrew}\u064b-\u065f]+/gu;
const reversed = (text: string): string => [...text].reverse().join("");

/**
 * pdf.js turns right-to-left text around letter by letter. Where one glyph stands for several letters, as "لا" does,
 * those were in order already and come out backwards. Given the text of each glyph as drawn, this puts them right.
 */
export function repairLigatures(runs: TextRun[], glyphs: string[]): TextRun[] {
  const repairs = new Map<string, string>();
  let word: string[] = [];
  const finish = (): void => {
    if (word.some((part) => part.length > 1)) repairs.set(reversed(word.join("")), word.toReversed().join(""));
    word = [];
  };
  for (const glyph of glyphs) {
    for (const [part, letters] of glyph.matchAll(new RegExp(`(${RTL_WORD.source})|.`, "gsu"))) {
      if (letters) word.push(part);
      else finish();
    }
  }
  finish();
  return runs.map((run) => ({ ...run, str: run.str.replace(RTL_WORD, (found) => repairs.get(found) ?? found) }));
}
