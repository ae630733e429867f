import { sentenceSpans } from "@/lib/language/sentences";
import { oneLine } from "@/lib/text";
import { type Cell, type Excerpt, rowsAndProse } from "./rows";

const LONGEST_EXCERPT = 600;

function sentencesIn(line: string, offset: number): Excerpt[] {
  return sentenceSpans(line).flatMap(([start, end]) => {
    const [from, sentence] = [offset + start, line.slice(start, end)];
    const pieces = sentence
      .trimEnd()
      .matchAll(new RegExp(`\\S(?:.{0,${LONGEST_EXCERPT}}(?=\\s|$)|.{${LONGEST_EXCERPT}})`, "gs"));
    return [...pieces].map(({ 0: text, index }) => ({ start: from + index, end: from + index + text.length, text }));
  });
}

/** The sentences of a source, and the rows of its tables. */
export const excerptsOf = (source: string): Excerpt[] => rowsAndProse(source, sentencesIn);

/** An excerpt as the entailment model reads it. A row becomes a sentence for each cell in `cells`, with its headers. */
export function asProse({ text, row }: Excerpt, cells: Cell[] | undefined = row?.cells): string {
  const [label] = row?.cells ?? [];
  if (!row || !label || !cells?.some((cell) => cell !== label)) return oneLine(text.replace(/\t| \| /g, ", "));
  return cells
    .filter((cell) => cell !== label)
    .map(({ text, header }) => `${label.text}${header && ` (${header})`}: ${text}.`)
    .join(" ");
}
