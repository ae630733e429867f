import type { ReactNode } from "react";

/** Text in which the words that a search found stand out. */
export function Marked({ text, words = [] }: { text: string; words?: string[] }): ReactNode {
  if (!words.length) return text;
  const escaped = words
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`(${escaped.join("|")})`);
  return text.split(pattern).map((piece, index) =>
    index % 2 ? (
      // biome-ignore lint/suspicious/noArrayIndexKey: a piece is nothing but its place
      <mark key={index} className="bg-transparent font-semibold text-accent">
        {piece}
      </mark>
    ) : (
      piece
    ),
  );
}
