import { stemOf } from "@/lib/language/stems";
import { fold } from "@/lib/language/words";

/** What a search of threads looks for, as regular expressions that Postgres and JavaScript read alike. */

const APOSTROPHES = "'’‘ʼ";
/** Latin, Greek, Cyrillic, Armenian, Hebrew, Arabic, Devanagari, Bengali, Thai, Georgian, and the wide and narrow forms. */
const BLOCKS = [
  [0x30, 0x6ff],
  [0x900, 0x9ff],
  [0xe50, 0xe59],
  [0x10a0, 0x10ff],
  [0x1e00, 0x1fff],
  [0xff00, 0xffef],
] as const;
const MARKS = "[\\u0300-\\u036f\\u0591-\\u05c7\\u064b-\\u065f\\u0670\\u0640\\u093c\\u00ad\\u200c\\u200d]*";
const LETTER = "a-zA-Z\\u00c0-\\u024f\\u0370-\\u052f\\u0621-\\u064a\\u0900-\\u0963";
/** A shorter stem would find other words. So would a longer ending than the second. */
const STEM = { least: 3, ending: 4 };

let spellings: Map<string, string[]> | undefined;

/** The characters that fold to some letters: "É" and "ｅ" to "e", and "ß" to "ss". */
function writtenAs(folded: string): string[] {
  spellings ??= Map.groupBy(
    BLOCKS.flatMap(([from, to]) => Array.from({ length: to - from + 1 }, (_, at) => String.fromCharCode(from + at))),
    fold,
  );
  return spellings.get(folded) ?? [];
}

const escaped = (character: string): string => character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");

function patternOfCharacter(character: string): string {
  if (/\s/.test(character)) return "\\s+";
  const forms = APOSTROPHES.includes(character) ? [...APOSTROPHES] : [character, ...writtenAs(character)];
  const own = forms.length > 1 ? `[${[...new Set(forms)].map(escaped).join("")}]` : escaped(character);
  // A narrow kana has its voicing as a second character.
  const parts = [...character.normalize("NFD")];
  return parts.length > 1 ? `(?:${own}|${parts.map(patternOfCharacter).join("")})` : own;
}

/** Matches a text however its case, accents and width are. */
export function patternOf(text: string): string {
  const pieces = fold(text).match(/ss|ae|oe|./gsu) ?? [];
  return pieces
    .map((piece) => {
      const apart = [...piece].map((each) => patternOfCharacter(each) + (/\p{L}/u.test(each) ? MARKS : "")).join("");
      return /^[a-z]{2}$/.test(piece) ? `(?:${apart}|[${writtenAs(piece).join("")}])` : apart;
    })
    .join("");
}

/** Any part of a word will do, and so will another form of it, in one of some languages. */
function patternOfWord(word: string, languages: string[]): string {
  const folded = fold(word);
  const stems = /^[\p{L}\p{M}]+$/u.test(folded) ? languages.flatMap((language) => stemOf(folded, language) ?? []) : [];
  const forms = [...new Set(stems)]
    .filter((stem) => stem.length >= STEM.least && stem !== folded)
    .map((stem) =>
      // Arabic has its article, and more, in front of the stem.
      /\p{sc=Arabic}/u.test(stem)
        ? patternOf(stem)
        : `(?<![${LETTER}])${patternOf(stem)}[${LETTER}]{0,${STEM.ending}}(?![${LETTER}])`,
    );
  return [patternOf(word), ...forms].join("|");
}

/** One for each word, and for each phrase in quotation marks, without the punctuation around them. The longest come first. */
export function searchPatterns(query: string, languages: string[]): string[] {
  const parts = [...query.matchAll(/["“„«]([^"“”„«»]+)["”“»]|\S+/g)].map(([whole, phrase]) => ({
    text: (phrase ?? whole).trim(),
    isQuoted: phrase !== undefined,
  }));
  const bare = parts
    .map((part) => ({ ...part, text: part.text.replace(/^["“„«'‘(¿¡]+|["”»'’).,;:!?。，？！؟…]+$/g, "") }))
    .filter(({ text }) => text);
  return (bare.length ? bare : parts)
    .sort((a, b) => b.text.length - a.text.length)
    .map(({ text, isQuoted }) => (isQuoted ? patternOf(text.replace(/\s+/g, " ")) : patternOfWord(text, languages)));
}
