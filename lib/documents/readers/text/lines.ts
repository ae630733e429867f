import { refusal } from "@/lib/documents/readers/reader";
import { LIMITS } from "@/lib/limits";
import { count } from "@/lib/text";

/** A terminal's codes for colours, and other control characters. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it finds
const CONTROLS = /\x1b\[[\d;?]*[A-Za-z]|[\0-\x08\x0e-\x1f\x7f]/g;

/** The text with "\n" for every kind of line end. One that is past the limit is refused here, before any of it is stored. */
export function withPlainLines(text: string): string {
  if (text.length > LIMITS.fileCharacters)
    throw refusal(
      `This file has more than ${count(LIMITS.fileCharacters, "character")} of text, which is the limit. Split it into parts.`,
    );
  return text.replace(/\r{0,2}\n|[\r\f\v\u0085\u2028\u2029]/g, "\n").replace(CONTROLS, "");
}

const TAB_STOP = 4;

/** In a document's text a tab means the next cell of a row, so any other becomes spaces. */
export function expandTabs(text: string): string {
  return text.replace(
    /(?<=^|[\n\t])([^\n\t]*)\t/g,
    (_, before: string) => before + " ".repeat(TAB_STOP - (before.length % TAB_STOP)),
  );
}
