import type { ReactNode } from "react";
import type { Source, Span } from "@/lib/turn/evidence/sources";
import type { CheckedSentence, Ground } from "@/lib/turn/verify/verdicts";

/** A source, with the stretches of its text that it is opened for. */
export type OpenedSource = Source & { highlights?: Span[] };

export const groundsIn = (sentences: CheckedSentence[] | undefined, source: number): Ground[] =>
  (sentences ?? []).flatMap(({ grounds = [] }) => grounds.filter((ground) => ground.source === source));

export const openedAt = (source: Source, grounds: Ground[]): OpenedSource => ({
  ...source,
  highlights: grounds.flatMap(({ span, cells }) => cells ?? [span]),
});

/** A part of a document, with no passage of it marked. */
export const wholePart = ({ id, name }: { id: string; name: string }, page = 1, place = ""): OpenedSource => ({
  ...{ type: "document", id: "", text: "", score: 0 },
  ...{ documentId: id, name, page, place },
});

/** A source's text, or the stretch `within` it, with some parts highlighted. */
export function HighlightedWords({
  text,
  highlights = [],
  within: [from, to] = [0, text.length],
}: {
  text: string;
  highlights?: Span[];
  within?: Span;
}): ReactNode {
  const parts: ReactNode[] = [];
  let at = from;
  for (const [start, end] of highlights.toSorted(([a], [b]) => a - b)) {
    if (end <= at || start >= to) continue;
    parts.push(
      text.slice(at, Math.max(at, start)),
      <mark key={`${start} ${end}`} className="rounded-xs bg-highlight text-inherit">
        {text.slice(Math.max(at, start), Math.min(end, to))}
      </mark>,
    );
    at = Math.min(end, to);
  }
  return [...parts, text.slice(at, to)];
}
