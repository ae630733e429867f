import { type Actor, asActor } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import { type Document, isSearchable } from "./documents";
import type { Placement } from "./pdf/layout";
import type { Box } from "./pdf/lines";
import type { Passage } from "./retrieve";

/** Finding passages by where they are, and not by what they say. */

export interface OutlineEntry extends Omit<Passage, "text"> {
  /** The number printed on its page, where that differs. */
  label: string | null;
  bytes: number;
}

const idsOf = (documents: Document[]): string[] => documents.filter(isSearchable).map(({ id }) => id);

/** Every passage of some documents in reading order, without its text. */
export function outlineOf(actor: Actor, documents: Document[]): Promise<OutlineEntry[]> {
  const ids = idsOf(documents);
  return asActor(
    actor,
    (tx) => tx<OutlineEntry[]>`
    select id, document_id, page, label, octet_length(p.text) as bytes from passages p join document_pages using (document_id, page)
    where document_id = any(${ids}::uuid[]) order by array_position(${ids}::uuid[], document_id), page, position`,
  );
}

export type Location = { pages: string[] } | { kind: string; number: string };

const SECTION_PASSAGES = 10;

/** The passages of a numbered section: from its heading to the next heading that is not one of its own parts. */
async function findSection(actor: Actor, document: Document, kind: string, number: string): Promise<string[]> {
  // A line that ends in a number belongs to the table of contents. "Figure 3" needs its word, but "4.2" does not.
  const word = ["section", "chapter", "clause", "article"].includes(kind)
    ? `(?:(?:section|chapter|clause|article|§) ?)?`
    : `${kind} `;
  const heading = `(?n)^${word}${number.replaceAll(".", "\\.")}[.:)]?(?:[ \t]+[^0-9 \t].*[^0-9\n])?$`;
  const rows = await asActor(
    actor,
    (tx) => tx<{ id: string; section: string; text: string }[]>`
    with first as (
      select page, position from passages where document_id = ${document.id} and text ~* ${heading}
      order by section ~* ${heading} desc, page, position limit 1)
    select id, section, text from passages where document_id = ${document.id} and (page, position) >= (select page, position from first)
    order by page, position limit ${/^(table|figure)$/.test(kind) ? 2 : SECTION_PASSAGES}`,
  );
  const numberOf = (section: string): string | undefined => /^(?:\p{L}+ )?(\d+(?:\.\d+)*)\b/u.exec(section)?.[1];
  const end = rows.findIndex(
    ({ section }, index) => index > 0 && !`${numberOf(section) ?? number}.`.startsWith(`${number}.`),
  );
  // The passage in which the next section begins may still hold the end of this one.
  const overlaps = end > 0 && !rows[end]?.text.startsWith(rows[end]?.section ?? "");
  return rows.slice(0, end < 0 ? undefined : end + Number(overlaps)).map(({ id }) => id);
}

/** The passages at a place that a question names. "Page 12" gives the page printed with that number, then the twelfth. */
export async function locate(actor: Actor, documents: Document[], location: Location): Promise<string[]> {
  if ("number" in location) {
    return (
      await Promise.all(documents.map((document) => findSection(actor, document, location.kind, location.number)))
    ).flat();
  }
  const outline = await outlineOf(actor, documents);
  const last = (documentId: string): number | undefined =>
    outline.findLast((entry) => entry.documentId === documentId)?.page;
  const printed = outline.filter(({ label }) => location.pages.includes(label?.toLowerCase() ?? ""));
  const physical = outline.filter(
    ({ page, documentId }) =>
      location.pages.includes(String(page)) || (location.pages.includes("last") && page === last(documentId)),
  );
  return [...new Set([...printed, ...physical])].map(({ id }) => id);
}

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
