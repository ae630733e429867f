import { bagOf, type Features } from "@/lib/search/linear-model";

/** What shows whether a clause is the writer's own: its words, those before and after it, and whether it is set off from them. */

const BETWEEN_CLAUSES = /[.!?:;,)\n]{1,20}["”»\s]{0,20}\s|\n|["”»]\s|\s(?=["“„«(])|\s[-–—<>]{1,3}\s/g;
const WORD = /[\p{L}\p{M}]+|\p{N}+|[?:\n"]/gu;
const MARKS = ['"', ":", "\n"];
/** A frame stands at the start of a message, at its end, or just before the clause. */
const WORDS = { opening: 60, closing: 30, justBefore: 6 };

export interface Clause {
  start: number;
  text: string;
  features: Features;
}

function wordsOf(text: string): string[] {
  const plain = text
    .toLowerCase()
    .replace(/['’]/g, "")
    .replace(/[“”„«»]/g, '"');
  return (plain.match(WORD) ?? []).map((word) => (/^\p{N}/u.test(word) ? "#" : word));
}

function featuresOf(before: string[], own: string[], after: string[]): Features {
  const quotes = before.filter((word) => word === '"').length;
  const isQuoted = (quotes + Number(own[0] === '"')) % 2 === 1;
  const [afterColon, afterLine] = [before.includes(":"), before.includes("\n")];
  const isSetOff = isQuoted || (!quotes && (afterColon || afterLine));
  const mark = before.findIndex((word) => MARKS.includes(word));
  const place = `first ${!before.length} last ${!after.length}`;
  const layout = [
    `quoted ${isQuoted} after a quote ${quotes > 0}`,
    `after a colon ${afterColon}`,
    `after a line ${afterLine}`,
    place,
    `${place} ${[isQuoted, afterColon, afterLine]}`,
    `quoted ${isQuoted} marks to come ${MARKS.map((each) => own.includes(each) || after.includes(each))}`,
  ];
  return [
    ...layout.map((name): Features[number] => [name, 1]),
    ...bagOf("in", ["^", ...own, "$"]),
    ...bagOf("before", before.slice(0, WORDS.opening)),
    ...bagOf("after", after.slice(-WORDS.closing)),
    ...bagOf("just", before.slice(-WORDS.justBefore), 0.6),
    ...bagOf("frame", isSetOff ? before.slice(0, mark < 0 ? WORDS.opening : Math.min(mark, WORDS.opening)) : [], 0.7),
  ];
}

/** Their texts add up to the message. */
export function clausesOf(message: string): Clause[] {
  const starts = [0, ...[...message.matchAll(BETWEEN_CLAUSES)].map((cut) => cut.index + cut[0].length)];
  const texts = starts.map((start, at) => message.slice(start, starts[at + 1])).filter(Boolean);
  const words = texts.map(wordsOf);
  return texts.map((text, at) => ({
    start: starts[at] ?? 0,
    text,
    features: featuresOf(words.slice(0, at).flat(), words[at] ?? [], words.slice(at + 1).flat()),
  }));
}
