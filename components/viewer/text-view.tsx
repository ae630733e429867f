import type { ReactNode } from "react";
import type { PlacedBlock } from "@/lib/documents/blocks";
import { Blocks } from "./blocks";
import type { ViewProps } from "./view";

export function TextView({ part, cited }: ViewProps): ReactNode {
  // What OCR read has no blocks.
  const blocks: PlacedBlock[] = part.blocks.length
    ? part.blocks
    : [{ kind: "paragraph", start: 0, end: part.text.length }];
  return (
    <article className="mx-auto max-w-3xl p-6 font-serif text-base leading-7">
      <Blocks text={part.text} blocks={blocks} cited={cited.ranges} />
    </article>
  );
}
