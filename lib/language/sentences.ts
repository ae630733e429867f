import { sentencesOf } from "@/lib/text";

/** Marks that the segmenter takes for an end: after an initial or a short form, and inside a quoted title. */
const FALSE_END =
  /(?<=\b(?:\p{Lu}|v|Inc|Ltd|Corp|Co|Jr|Sr|approx))\.(?= \p{L})|(?<=\bNo)\.(?= \d)|[.!?](?=["”’)]+,? \p{Ll})/gu;
/** A line that is broken in mid-sentence goes on, as in mail and in text copied from a page. */
const SOFT_BREAK = /(?<=^[^\t|\n]{30,200}[\p{L}\d,])\r?\n(?=[\p{Ll}\d][^\t|\n]*$)/gmu;

/** The text at its own length, with its broken lines joined. */
export const unwrapped = (text: string): string => text.replace(SOFT_BREAK, (gap) => " ".repeat(gap.length));

/** Where each sentence starts and ends, with the space after it. In doubt it joins two: half a sentence cannot be checked. */
export function sentenceSpans(text: string): [start: number, end: number][] {
  let end = 0;
  return sentencesOf(text.replace(FALSE_END, "-")).map(({ length }) => {
    end += length;
    return [end - length, end];
  });
}
