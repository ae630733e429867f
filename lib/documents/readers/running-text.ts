import type { Block } from "@/lib/documents/blocks";
import { cutLongBlock } from "./long-blocks";
import type { Part } from "./reader";

/** In characters. A part is what the viewer shows at once. */
const PART = { least: 4_000, most: 20_000 };

/** Cuts text that has no pages into parts: at its main headings, and otherwise between blocks. Each is named after the heading that it stands under. */
export function inParts(whole: Block[], label?: string): Part[] {
  const blocks = whole.flatMap(cutLongBlock);
  const parts: Part[] = [];
  let [size, heading] = [0, label];
  for (const [at, block] of blocks.entries()) {
    const before = blocks[at - 1];
    const isMain = block.kind === "heading" && (block.level ?? 1) <= 2;
    const inTable = block.kind === "row" && before?.kind === "row";
    const isFull = size >= (isMain ? PART.least : inTable ? PART.most * 2 : PART.most);
    if (isMain) heading = block.text;
    if (!before || (isFull && (before.kind !== "heading" || size >= PART.most * 2))) {
      parts.push({ blocks: [], label: heading });
      size = 0;
    }
    parts.at(-1)?.blocks.push(block);
    size += block.text.length + 1;
  }
  return parts;
}
