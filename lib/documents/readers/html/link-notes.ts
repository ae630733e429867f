import type { Block } from "@/lib/documents/blocks";
import { clip, oneLine } from "@/lib/text";

/** More would crowd a document's own words out of a search. A longer address is one that tracks a click. */
const MOST_LINKS = 50;
const LONGEST_ADDRESS = 160;

/**
 * A model reads only text, and an address within a sentence would break it up. So a document with few links to other
 * sites has their addresses listed at its end.
 */
export function withLinkNotes(blocks: Block[], ownAddress?: string): Block[] {
  const ownHost = ownAddress && URL.canParse(ownAddress) ? new URL(ownAddress).host : undefined;
  const links = new Map<string, string>();
  for (const { text, marks = [] } of blocks) {
    for (const [start, end, , address] of marks) {
      if (!address || address.length > LONGEST_ADDRESS || links.has(address) || new URL(address).host === ownHost)
        continue;
      const words = oneLine(text.slice(start, end));
      if (!words.startsWith("[Picture: ") && !words.includes(address.replace(/^\w+:(\/\/)?(www\.)?|\/$/g, "")))
        links.set(address, clip(words, 100));
      if (links.size > MOST_LINKS) return blocks;
    }
  }
  const notes = [...links].map(([address, words]): Block => {
    const text = `Link “${words}”: ${address}`;
    return { kind: "note", text, marks: [[text.length - address.length, text.length, "link", address]] };
  });
  return [...blocks, ...notes];
}
