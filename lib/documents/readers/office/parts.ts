import type { Block } from "@/lib/documents/blocks";
import type { Package } from "@/lib/documents/readers/package";
import type { OpenFile, Part } from "@/lib/documents/readers/reader";
import { inParts } from "@/lib/documents/readers/running-text";
import type { Drafted } from "./flow";

export type DraftedPart = Omit<Part, "blocks"> & { blocks: Drafted[] };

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
      const blocks = drafted?.blocks ?? [];
      return { ...drafted, blocks: blocks.filter(({ text }) => text).map(({ pictures: _, ...block }): Block => block) };
    },
    async draw(part, longSide, turn) {
      const blocks = (await draft(part))?.blocks ?? [];
      const entries = new Set(blocks.flatMap(({ pictures }) => pictures ?? []).filter(zip.has));
      return (await import("./pictures")).drawPictures(zip, [...entries], longSide, turn);
    },
  };
}

/** A document without pages. If it is nothing but pictures, as a scan is, each is a part for OCR to read. */
export function documentOf(zip: Package, blocks: Drafted[]): OpenFile {
  const parts: DraftedPart[] = blocks.some(({ text }) => text)
    ? inParts(blocks)
    : blocks
        .flatMap(({ pictures }) => pictures ?? [])
        .map((entry) => ({ blocks: [{ kind: "paragraph", text: "", pictures: [entry] }], needsOcr: true }));
  return fileWithPictures(zip, parts.length, (part) => parts[part - 1]);
}
