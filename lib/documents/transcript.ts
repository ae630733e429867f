import { type Actor, asActor } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import type { PlacedBlock } from "./blocks";
import { readDocument } from "./documents";
import { FORMATS } from "./formats";

export interface TranscriptLine {
  text: string;
  /** In seconds. */
  from: number;
  to: number;
  /** The part that holds it, and where it starts in that part's text. */
  page: number;
  start: number;
}

/** All that has been transcribed of a recording so far. */
export function getTranscript(actor: Actor, id: string): Promise<{ lines: TranscriptLine[] }> {
  return asActor(actor, async (tx) => {
    const document = await readDocument(tx, id);
    if (!document.format || FORMATS[document.format].view !== "recording")
      throw new FootnoteError("conflict", "This document is not a recording.");
    const parts = await tx<{ page: number; text: string; blocks: PlacedBlock[] }[]>`
      select page, text, blocks from document_pages where document_id = ${document.id} and blocks is not null order by page`;
    const lines = parts.flatMap(({ page, text, blocks }) =>
      blocks.map(({ start, end, place }) => {
        const [from, to] = place?.time ?? [0, 0];
        return { text: text.slice(start, end), from, to, page, start };
      }),
    );
    return { lines };
  });
}
