import type { Block, Mark } from "@/lib/documents/blocks";

/** In characters. Finding the sentences of a line takes time with the square of its length. */
const LONGEST_BLOCK = 5_000;

/** Where to end a piece that starts at `start`: at an empty line, a line end, a sentence's end or a space, if one is in its second half. */
function cutAfter(text: string, start: number): number {
  const half = start + LONGEST_BLOCK / 2;
  const stretch = text.slice(half, start + LONGEST_BLOCK);
  for (const gap of ["\n\n", "\n", ". ", "。", " ", ","]) {
    const at = stretch.lastIndexOf(gap);
    if (at >= 0) return half + at + gap.replace(/\s$/, "").length;
  }
  return half + stretch.replace(/[\uD800-\uDBFF]$/, "").length;
}

/** A very long block as several. The one line end or space at each cut is left out. A row stays whole. */
export function cutLongBlock(block: Block): Block[] {
  const { text, marks } = block;
  if (text.length <= LONGEST_BLOCK || block.kind === "row" || block.place) return [block];
  const pieces: Block[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.length - start <= LONGEST_BLOCK ? text.length : cutAfter(text, start);
    const within = marks
      ?.filter(([from, to]) => from < end && to > start)
      .map(([from, to, ...style]): Mark => [Math.max(from, start) - start, Math.min(to, end) - start, ...style]);
    pieces.push({ ...block, text: text.slice(start, end), ...(within ? { marks: within } : {}) });
    start = text[end] === "\n" || text[end] === " " ? end + 1 : end;
  }
  return pieces;
}
