import { z } from "zod";
import { type Actor, asActor } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import type { Placement } from "./layout/layout";
import type { Box } from "./layout/lines";
import { readsRightToLeft } from "./layout/scripts";

/** The boxes that cover a stretch of a page's text. A line is cut in proportion, unless it is a row whose cells have no boxes of their own. */
export function boxesFor(page: string, placements: Placement[], start: number, end: number): Box[] {
  return placements.flatMap(([from, to, left, top, right, bottom]): Box[] => {
    if (to <= start || from >= end) return [];
    const [first, last] = readsRightToLeft(page.slice(from, to)) ? [right, left] : [left, right];
    const x = (offset: number): number => Math.round(first + ((last - first) * (offset - from)) / (to - from));
    const xs = [x(Math.max(start, from)), x(Math.min(end, to))];
    return [
      bottom - top > right - left || page.slice(from, to).includes("\t")
        ? [left, top, right, bottom]
        : [Math.min(...xs), top, Math.max(...xs), bottom],
    ];
  });
}

export const passageParts = z.object({
  spans: z
    .string()
    .regex(
      /^\d{1,6}-\d{1,6}(,\d{1,6}-\d{1,6}){0,99}$/,
      "It must be stretches of the passage’s text, such as 10-80,120-125.",
    )
    .optional(),
});

export type Range = [start: number, end: number];

export interface Highlight {
  page: number;
  /** In the part's text. */
  ranges: Range[];
  /** Of a page or a picture: where those are drawn, in thousandths of it. */
  boxes: Box[];
}

/** Where a passage is, or some stretches of its text. */
export async function placePassage(
  actor: Actor,
  documentId: string,
  passageId: string,
  input: unknown = {},
): Promise<Highlight> {
  const { spans } = parseInput(passageParts, input);
  const [row] = await asActor(
    actor,
    (tx) => tx<{ page: number; startAt: number; endAt: number; own: string; text: string; placements: Placement[] }[]>`
    select page, start_at, end_at, p.text as own, d.text, placements from passages p join document_pages d using (document_id, page)
    where document_id = ${parseId(documentId, "document")} and id = ${parseId(passageId, "passage")}`,
  );
  if (!row) throw notFound("passage");
  const { page, startAt, endAt, own, text, placements } = row;
  // A passage may have a table's header in front, so its text is matched to the page's from the end.
  const shift = text.slice(0, endAt).trimEnd().length - own.length;
  const parts = (spans?.split(",") ?? []).flatMap((span): Range[] => {
    const [start = 0, end = 0] = span
      .split("-")
      .map((offset) => Math.max(startAt, Math.min(endAt, Number(offset) + shift)));
    return start < end ? [[start, end]] : [];
  });
  const ranges: Range[] = parts.length ? parts : [[startAt, endAt]];
  return { page, ranges, boxes: ranges.flatMap((range) => boxesFor(text, placements, ...range)) };
}
