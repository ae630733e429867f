import { firstCharacter, joinsWithoutSpace, lastCharacter } from "./scripts";

const WORDS = /[\p{L}\p{M}]+(?:[-‐][\p{L}\p{M}]+)*/gu;
const BROKEN = /[\p{L}\p{M}][-‐\u00ad]$/u;
/** An address, a path, a file's name, an option or a name in code. No program breaks these with a hyphen of its own. */
const TECHNICAL = /[@\\_=]|:\/\/|^\W?(?:--?\p{L}|~?\.{0,2}\/)|\/.*\/|[\p{L}\d]{2}\.\p{Ll}{2}/u;
/** The share of lines that end at a typed hyphen is seldom above this. */
const BROKEN_BY_CHANCE = 0.04;
const MOST_WORDS = 200_000;

const lastToken = (text: string): string => text.slice(-200).split(/[\s—]/).at(-1) ?? "";
const firstToken = (text: string): string => text.slice(0, 200).split(/[\s—]/)[0] ?? "";

/** The word before a line's last hyphen and the one after it, in small letters. */
function halvesOf(line: string, next: string): [string, string] {
  const before =
    lastToken(line)
      .slice(0, -1)
      .split(/[^\p{L}\p{M}]/u)
      .at(-1) ?? "";
  return [
    before.toLowerCase(),
    firstToken(next)
      .split(/[^\p{L}\p{M}]/u)[0]
      ?.toLowerCase() ?? "",
  ];
}

/** How a document spells its words, which tells whether a hyphen at a line's end is part of one. */
export class Spellings {
  /** Words, and pairs of words with a hyphen between. */
  private readonly known = new Set<string>();
  /** Of the breaks that the document's own spelling settled: how many more were in compounds than in plain words. */
  private compoundsAhead = 0;

  private readonly lines = { all: 0, broken: 0 };

  /** `mayHyphenate` is false for a document from a program that, unless it is asked to, breaks only at typed hyphens. */
  constructor(public mayHyphenate = true) {}

  learn(lines: string[]): void {
    this.lines.all += lines.length;
    this.lines.broken += lines.filter((line) => BROKEN.test(line.slice(-2))).length;
    if (this.known.size > MOST_WORDS) return;
    for (const [index, line] of lines.entries()) {
      const words = line.toLowerCase().match(WORDS) ?? [];
      // The halves of a broken word are no words.
      const whole = words.slice(
        Number(BROKEN.test(lines[index - 1]?.slice(-2) ?? "")),
        BROKEN.test(line.slice(-2)) ? -1 : undefined,
      );
      for (const word of whole) {
        if (this.known.has(word)) continue;
        const parts = word.split(/[-‐]/);
        for (const [at, part] of parts.entries()) this.known.add(part).add(at ? `${parts[at - 1]}-${part}` : word);
      }
    }
  }

  /** A line as it stands in front of the next one of its paragraph: with a space after it, as it is, or less its hyphen. */
  beforeNext(line: string, next: string): string {
    if (BROKEN.test(line.slice(-3)))
      return /^\p{Ll}/u.test(next) && !this.keepsHyphen(line, next) ? line.slice(0, -1) : line;
    const afterNumber = /\d[-‐]$/.test(line) || (/\d[–—]$/.test(line) && /^[\d\p{Lo}]/u.test(next));
    const inAddress = /^\W?(https?:\/\/|www\.)\S*[-_=?&#]$/.test(lastToken(line));
    return afterNumber || inAddress || joinsWithoutSpace(lastCharacter(line), firstCharacter(next)) ? line : `${line} `;
  }

  private keepsHyphen(line: string, next: string): boolean {
    if (line.endsWith("\u00ad")) return false;
    const token = lastToken(line) + firstToken(next);
    if (TECHNICAL.test(token)) return true;
    const [before, after] = halvesOf(line, next);
    const [isCompound, isPlain] = [this.known.has(`${before}-${after}`), this.known.has(before + after)];
    if (isCompound || isPlain) {
      this.compoundsAhead += Number(isCompound) - Number(isPlain);
      return isCompound;
    }
    // No word is broken after one letter, or between capitals and small letters.
    if (before.length < 2 || /\p{Lu}{2}.$/u.test(line.slice(-3))) return true;
    const areWords = [before, after].every((half) => half.length >= 3 && this.known.has(half));
    const hasOtherHyphens = token.split(/[-‐]/).length > 2;
    if (this.compoundsAhead < -2) return areWords && (hasOtherHyphens || Math.min(before.length, after.length) >= 4);
    const hyphenates = this.mayHyphenate || this.lines.broken > 3 + this.lines.all * BROKEN_BY_CHANCE;
    return this.compoundsAhead >= (hyphenates ? 1 : 0) || areWords || hasOtherHyphens;
  }
}
