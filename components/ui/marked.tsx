import type { ReactNode } from "react";
import { APOSTROPHES, searchTerms } from "@/lib/threads/search-terms";

/** Text in which the words of a search stand out. */
export function Marked({ text, query }: { text: string; query: string }): ReactNode {
  const words = searchTerms(query);
  if (!words.length) return text;
  const pattern = new RegExp(
    `(${words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("'", `[${APOSTROPHES}]`)).join("|")})`,
    "i",
  );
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
