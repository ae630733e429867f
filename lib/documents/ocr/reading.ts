import { layOut, type PageLayout } from "@/lib/documents/layout/layout";
import type { Box } from "@/lib/documents/layout/lines";
import type { RecognisedLine, RecognisedPage } from "@/lib/documents/reading/protocol";
import { languageOf } from "@/lib/language/detect";
import { ENGLISH, LANGUAGES, type OcrLanguage } from "./languages";

/** Judges one reading of a page. Tesseract always answers, and its confidence, from 0 to 100, is what tells text from nonsense. */

export const CONFIDENCE = {
  /** Below this, Tesseract is reading letters into a picture. */
  least: 55,
  /** The data for other scripts is surer of its nonsense. */
  leastOutsideLatin: 65,
  /** Another script, read with the wrong data, stays below this. */
  sure: 75,
  /** Enough to do without the language's own data. */
  good: 85,
  /** Other data would not do better. */
  excellent: 92,
};
export const FEWEST_LETTERS = 8;
/** To tell a language by. */
const FEWEST_WORDS = 6;

export interface Reading extends RecognisedPage {
  language: OcrLanguage;
  /** Degrees clockwise. */
  turn: number;
}

export const lettersIn = (lines: RecognisedLine[]): number => lines.reduce((total, { text }) => total + text.length, 0);

/** Tesseract reads some sideways text by itself, and then reports boxes that are taller than they are wide. */
const isText = ({ text, box: [left, top, right, bottom] }: RecognisedLine): boolean =>
  right - left > bottom - top && /[\p{L}\p{M}\p{N}]{3}|[\p{sc=Han}\p{sc=Hangul}]{2}/u.test(text);

export const linesAbove = ({ lines }: Reading, least: number): RecognisedLine[] =>
  lines.filter((line) => line.confidence >= least && isText(line));

const meanConfidence = (lines: RecognisedLine[]): number =>
  lines.reduce((total, { text, confidence }) => total + text.length * confidence, 0) / (lettersIn(lines) || 1);

/** Over all that was seen, so that readings of one page can be compared. */
export const confidenceOf = ({ lines }: Reading): number =>
  meanConfidence(lines.map((line) => (isText(line) ? line : { ...line, confidence: 0 })));

export const confidenceOfText = (reading: Reading): number => meanConfidence(linesAbove(reading, CONFIDENCE.least));

const textOf = (reading: Reading): string =>
  linesAbove(reading, CONFIDENCE.least)
    .map(({ text }) => text)
    .join(" ");

/** Whether most of the page came out as text. A poor scan of English may be less sure, since its words vouch for it. */
export function isReadable(reading: Reading): boolean {
  const letters = lettersIn(linesAbove(reading, CONFIDENCE.least));
  if (letters < FEWEST_LETTERS || 2 * letters <= lettersIn(reading.lines)) return false;
  if (confidenceOfText(reading) >= CONFIDENCE.sure) return true;
  return reading.language === ENGLISH && languageOf(textOf(reading), "und") === "en";
}

/** Whether Tesseract cut lines into scraps, as it does when it takes the gaps in square letters for columns. */
export const isFragmented = ({ lines }: Reading): boolean => lines.filter((line) => !isText(line)).length >= 2;

/** The language that the words are in. Where English was read beside another script, it is that script's. */
export function languageRead(reading: Reading): OcrLanguage {
  const { language } = reading;
  const wordsIn = (script: string): string[] =>
    textOf(reading).match(new RegExp(`\\p{sc=${script}}[\\p{sc=${script}}\\p{M}]*`, "gu")) ?? [];
  const usual = wordsIn(language.script).join("").length >= FEWEST_LETTERS ? language : ENGLISH;
  const words = wordsIn(usual.script);
  // Chinese and Japanese are told apart by how well they read: the data for one cannot write the other.
  if (usual.script === "Han" || words.length < FEWEST_WORDS) return usual;
  const tag = languageOf(words.join(" "));
  return LANGUAGES.find((each) => each.tag === tag && each.script === usual.script) ?? usual;
}

/** Undoes a quarter turn clockwise. */
const turnBack = ([left, top, right, bottom]: Box): Box => [top, 1000 - right, bottom, 1000 - left];

export function layoutOf(reading: Reading, least: number): PageLayout {
  return layOut(linesAbove(reading, least), (pixels) => {
    let box = pixels.map((value, at) => Math.round((1000 * value) / (at % 2 ? reading.height : reading.width))) as Box;
    for (let left = reading.turn; left > 0; left -= 90) box = turnBack(box);
    return box;
  });
}
