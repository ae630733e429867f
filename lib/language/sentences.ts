import { sentencesOf } from "@/lib/text";
import { languageOf } from "./detect";

/** Marks that the segmenter takes for an end: after an initial or a short form, and inside a quoted title. */
const FALSE_END =
  /(?<=\b(?:\p{Lu}|v|Inc|Ltd|Corp|Co|Jr|Sr|approx))\.(?= \p{L})|(?<=\bNo)\.(?= \d)|[.!?](?=["”’)]+,? \p{Ll})/gu;
const monthsOf = (language: string): string[] =>
  Array.from({ length: 12 }, (_, month) => new Date(2000, month, 15).toLocaleString(language, { month: "long" }));

/** The same in other languages. None of these can end an English sentence. */
const OTHER_FALSE_ENDS = new RegExp(
  [
    // A Cyrillic initial, as in "А. С. Пушкин", and the letters of "z. B." and "т. е.".
    String.raw`(?<=(?<![\p{L}°])(?=\p{sc=Cyrillic})\p{Lu})\.(?= \p{Lu})`,
    String.raw`(?<=(?<!\p{L})[zт])\.(?= ?\p{L}\.)|(?<=\bz\. ?B)\.(?= )`,
    // Short forms that stand before a name, a noun or a number.
    String.raw`(?<=(?<!\p{L})(?:bzw|ggf|inkl|zzgl|exkl|vgl|evtl|sog|Nr|Abs|Sra|Srta|Dra|Mme|Doç|ул|им|(?<!\d ?)г|d\. ?h|u\. ?a))\.(?= [\p{L}\d])`,
    String.raw`(?<=\b(?:Mio|Mrd|Tsd))\.(?= (?:Euro|EUR|US|Dollar|Franken|CHF))`,
  ].join("|"),
  "gu",
);
/** German writes an ordinal with a point, and its nouns with a capital: "3. März", "im 19. Jahrhundert". */
const GERMAN_ORDINAL = new RegExp(
  String.raw`(?<=\b(?:[AaIi]m|[Zz]u[mr]|[Vv]om|[Bb]eim|[Dd](?:e[mnrs]|ie|as)|[ms]einem|ihrem) \d{1,3})\.(?= \p{Lu})|(?<=\b\d{1,2})\.(?= (?:${monthsOf("de").join("|")})\b)`,
  "gu",
);
/** Turkish does too: "2. Dünya Savaşı". Nothing else tells that from the end of a sentence, which in Turkish is a verb. */
const TURKISH_ORDINAL = /(?<=\b\d{1,3})\.(?= \p{Lu})/gu;
const ORDINALS: Record<string, RegExp> = { de: GERMAN_ORDINAL, tr: TURKISH_ORDINAL };

/** Where each sentence starts and ends, with the space after it. In doubt it joins two: half a sentence cannot be checked. */
export function sentenceSpans(text: string): [start: number, end: number][] {
  const ordinal = /\d\. \p{Lu}/u.test(text) ? ORDINALS[languageOf(text)] : undefined;
  const masked = text.replace(OTHER_FALSE_ENDS, "-").replace(FALSE_END, "-");
  let end = 0;
  return sentencesOf(ordinal ? masked.replace(ordinal, "-") : masked).map(({ length }) => {
    end += length;
    return [end - length, end];
  });
}
