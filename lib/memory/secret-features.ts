import { bagOf, type Features } from "@/lib/search/linear-model";

/** What shows whether a word of a statement is a secret: its shape, and the words around it there and in its message. */

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}";
const SPACED = `[[\\p{L}\\p{M}\\p{N}]--[${UNSPACED}]]`;
const WORD = new RegExp(`[${UNSPACED}]|${SPACED}(?:[\\-_#!$%*@&+.\\/]{0,3}${SPACED}){0,200}`, "gv");
const NEAR = [-4, -3, -2, -1, 1, 2, 3];
/** Words of the message, on each side of the one in question. */
const WINDOW = 60;

export const wordsOf = (text: string): string[] => text.replace(/['’]/g, "").match(WORD) ?? [];

const hasDigit = (word: string): boolean => /\p{N}/u.test(word);

/** "Tulip#2931" is "Aaa#00". A number keeps its length. */
function shapeOf(word: string): string {
  if (/^(?:19|20)\d\d$/.test(word)) return "year";
  const shape = word
    .replace(/[\p{Ll}\p{Lo}\p{M}]/gu, "a")
    .replace(/\p{Lu}/gu, "A")
    .replace(/\p{N}/gu, "0")
    .replace(/[^Aa0./-]/g, "#");
  return /^0{1,8}$/.test(shape) ? shape : shape.replace(/(.)\1+/g, "$1$1").slice(0, 9);
}

function surroundings(words: string[], at: number, sort: string, bagShare: number): Features {
  const beside = (offset: number): string => {
    const word = words[at + offset] ?? "|";
    return hasDigit(word) ? `<${shapeOf(word)}>` : word.toLowerCase();
  };
  const adjacent = [`${beside(-1)} _`, `${beside(-2)} ${beside(-1)} _`, `_ ${beside(1)}`];
  const plain = words.slice(Math.max(0, at - WINDOW), at + WINDOW).filter((word) => !hasDigit(word));
  const bag = bagShare ? bagOf(`${sort} with`, plain, bagShare) : [];
  return [
    ...adjacent.map((name): Features[number] => [`${sort} ${name}`, 0.5]),
    ...NEAR.map((offset): Features[number] => [`near ${beside(offset).slice(0, 6)}`, 0.3]),
    ...bag,
  ];
}

export interface SecretCandidate {
  word: string;
  isCode: boolean;
  features: Features;
}

export function secretCandidates(statement: string, message: string, isNamed: boolean): SecretCandidate[] {
  const [stated, said] = [wordsOf(statement), wordsOf(message)];
  const lowered = said.map((word) => word.toLowerCase());
  return stated.flatMap((word, at) => {
    if (word.length < 3) return [];
    const isCode = hasDigit(word);
    const [sort, shape, saidAt] = [isCode ? "code" : "word", shapeOf(word), lowered.indexOf(word.toLowerCase())];
    const own = [
      `shape ${shape}`,
      `${sort} length ${Math.min(word.length, 16) >> 1}`,
      isCode ? sort : `is ${word.toLowerCase()}`,
      `${sort} ${isNamed ? "named" : "unnamed"}`,
      saidAt < 0 ? `${sort} not said` : `${sort} said`,
    ];
    const features: Features = [
      ...own.map((name): Features[number] => [name, 1]),
      ...[...shape].map((_, from): Features[number] => [`part ${`^${shape}$`.slice(from, from + 3)}`, 0.5]),
      ...surroundings(stated, at, sort, isCode ? 0.7 : 0.4),
      ...(saidAt < 0 ? [] : surroundings(said, saidAt, sort, isCode ? 0.7 : 0)),
    ];
    return { word, isCode, features };
  });
}
