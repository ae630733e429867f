import { clip, sentencesOf } from "@/lib/text";

/** About what the default embedder reads of a text. */
const TARGET = 900;
const OVERLAP = 160;

function withinTarget(sentence: string): string[] {
  const parts: string[] = [];
  let rest = sentence;
  while (rest.length > TARGET) {
    const length = Math.max(1, clip(rest, TARGET).length - 1);
    parts.push(rest.slice(0, length));
    rest = rest.slice(length);
  }
  return [...parts, rest];
}

/**
 * Cuts a page into passages of similar length, at sentence or line ends. Each is a run of the page's own text, and
 * repeats the end of the one before, so that a fact on a boundary is whole in one of them.
 */
export function splitIntoPassages(page: string): string[] {
  const size = page.length / Math.ceil(page.length / TARGET);
  const passages: string[] = [];
  let open: string[] = [];
  let fresh = 0;
  for (const unit of sentencesOf(page).flatMap(withinTarget)) {
    if (fresh >= size || (fresh > 0 && fresh + unit.length > TARGET * 1.25)) {
      passages.push(open.join(""));
      while (open.join("").length > OVERLAP) open = open.slice(1);
      fresh = 0;
    }
    open.push(unit);
    fresh += unit.length;
  }
  return [...passages, open.join("")].map((passage) => passage.trim()).filter(Boolean);
}
