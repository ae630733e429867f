import { count } from "@/lib/text";
import type { View } from "./formats";

/** What one part of a document is called. */
export const PART_NOUNS: Record<View, string> = {
  pages: "page",
  text: "part",
  slides: "slide",
  // A long sheet is several.
  grid: "part",
  mail: "message",
  picture: "picture",
  recording: "minute",
};

/** Whether its parts have numbers that a person knows them by. */
export const isNumbered = (view: View | null): boolean => view === "pages" || view === "slides";

const UNCOUNTED: Partial<Record<View, string>> = { text: "Text", grid: "Spreadsheet", picture: "Picture" };

/** "12 pages". Parts that only Footnote has cut are not counted. */
export function extentOf({ view, pages }: { view: View | null; pages: number | null }): string {
  return UNCOUNTED[view ?? "pages"] ?? count(pages ?? 0, PART_NOUNS[view ?? "pages"]);
}
