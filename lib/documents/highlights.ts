import { type Actor, asActor } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import type { Placement } from "./pdf/layout";
import type { Box } from "./pdf/lines";

/** The boxes that cover a stretch of a page's text. A line that it only partly covers is cut in proportion. */
export function boxesFor(placements: Placement[], start: number, end: number): Box[] {
  return placements.flatMap(([from, to, left, top, right, bottom]): Box[] => {
    if (to <= start || from >= end) return [];
    const x = (offset: number): number => Math.round(left + ((right - left) * (offset - from)) / (to - from));
    return [
      bottom - top > right - left
        ? [left, top, right, bottom]
        : [x(Math.max(start, from)), top, x(Math.min(end, to)), bottom],
    ];
  });
}

/** Where a passage is drawn, in thousandths of its page as shown. */
export async function placePassage(
  actor: Actor,
  documentId: string,
  passageId: string,
): Promise<{ page: number; boxes: Box[] }> {
  const [row] = await asActor(
    actor,
    (tx) => tx<{ page: number; startAt: number; endAt: number; placements: Placement[] }[]>`
    select page, start_at, end_at, placements from passages join document_pages using (document_id, page)
    where document_id = ${parseId(documentId, "document")} and id = ${parseId(passageId, "passage")}`,
  );
  if (!row) throw notFound("passage");
  return { page: row.page, boxes: boxesFor(row.placements, row.startAt, row.endAt) };
}
