import type { Block } from "@/lib/documents/blocks";
import type { Package } from "@/lib/documents/readers/package";
import type { OpenFile, Part } from "@/lib/documents/readers/reader";
import type { Drafted } from "./flow";

export type DraftedPart = Part & { blocks: Drafted[] };

/** A file whose parts are drawn as the pictures that are embedded in them. */
export function fileWithPictures(
  zip: Package,
  parts: number,
  draft: (part: number) => DraftedPart | undefined | Promise<DraftedPart | undefined>,
): OpenFile {
  return {
    parts,
    async read(part) {
      const drafted = await draft(part);
      const blocks: Drafted[] = drafted?.blocks ?? [];
      return { ...drafted, blocks: blocks.filter(({ text }) => text).map(({ pictures: _, ...block }): Block => block) };
    },
    async draw(part, longSide, turn) {
      const blocks: Drafted[] = (await draft(part))?.blocks ?? [];
      const entries = new Set(blocks.flatMap(({ pictures }) => pictures ?? []).filter(zip.has));
      return (await import("./pictures")).drawPictures(zip, [...entries], longSide, turn);
    },
  };
}
