/** Tells the line ends that an editor or a mailer put in to fit a width from those that the writer meant. */

const WIDTH = { least: 40, most: 132 };
/** Scripts that are written without spaces, in characters twice as wide. */
const WIDE = /[\u3000-\u30ff\u3400-\u9fff\uff00-\uff60]/g;
export const LIST_MARKER = /^(\s*)([-*+•·‣◦]|\(?(\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)])\s+(?=\S)/;
const ENDS_SENTENCE = /[.!?:;。！？।؟]["'”’)\]]?$/;

const widthOf = (line: string): number => line.length + (line.match(WIDE)?.length ?? 0);
const isWide = (character: string): boolean => widthOf(character) > 1;

/** The lines of a log, a transcript or a form begin alike: with a time, a level, or a name and a colon. */
function areRecords(lines: string[]): boolean {
  const starts = lines.map((line) => /^\S{0,30}/.exec(line.trim())?.[0] ?? "");
  const marked = starts.filter(
    (start) =>
      /[\d:[\]=]/.test(start) || (/^[A-Z]{4,7}$/.test(start) && starts.indexOf(start) !== starts.lastIndexOf(start)),
  );
  return marked.length > lines.length * 0.6;
}

export function isProse(text: string): boolean {
  return text.replace(/[\p{L}\p{M}\d\s,.'’"“”、。，-]/gu, "").length < text.length * 0.1;
}

/** The lines of one paragraph, with those that were only wrapped joined again. */
export function unwrap(lines: string[]): string[] {
  // A long address cannot be wrapped, and tells nothing of the width.
  const widths = lines.map((line) => (/\S\s+\S/.test(line) || isWide(line.slice(-1)) ? widthOf(line) : 0));
  const width = widths.reduce((most, each) => Math.max(most, each), 0);
  const isNarrow = lines.slice(0, -1).every((line) => widthOf(line.trim()) < WIDTH.least);
  if (isNarrow || width > WIDTH.most || areRecords(lines.slice(0, 20))) return lines;
  const nextOf = (at: number): string => lines[at + 1]?.trim() ?? "";
  // A line is full if the next word would hardly have fitted. People who wrap by hand leave some room.
  const isFull = lines.map((line, at) => {
    const word = /^\S*/.exec(nextOf(at))?.[0] ?? "";
    return Boolean(word) && widthOf(line) + 1 + word.length > width * 0.8;
  });
  // A list of things has lines of one length too, but no sentence.
  const hangs = LIST_MARKER.test(lines[0] ?? "") && /^\s/.test(lines[1] ?? "");
  const endsSentence = ENDS_SENTENCE.test(lines.at(-1) ?? "");
  const hasSentence = lines.some((line) => /^\s*\p{Lu}|[.!?](\s|$)/u.test(line));
  const breaksSentence = lines.some(
    (line, at) =>
      isFull[at] &&
      !ENDS_SENTENCE.test(line) &&
      (hangs || endsSentence || (hasSentence && /^\p{Ll}/u.test(nextOf(at)))),
  );
  if (!breaksSentence) return lines;

  const joined: string[] = [];
  for (const [at, line] of lines.entries()) {
    const before = lines[at - 1] ?? "";
    const words = line.trim();
    const goesOn =
      at > 0 &&
      (isFull[at - 1] || (/^\p{Ll}/u.test(words) && /[\p{L},]$/u.test(before) && widthOf(before) > width / 2));
    const hasNoGap = /\p{L}-$/u.test(before) || (isWide(before.slice(-1)) && isWide(words.charAt(0)));
    joined.push(goesOn ? `${joined.pop()}${hasNoGap ? "" : " "}${words}` : line);
  }
  return joined;
}
