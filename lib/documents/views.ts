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
