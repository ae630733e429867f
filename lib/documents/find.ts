import { z } from "zod";
import { type Actor, asActor } from "@/lib/db/client";
import { parseInput } from "@/lib/input";
import { readDocument } from "./documents";
import { findPattern } from "./find-pattern";
import { boxesFor, type Highlight } from "./highlights";
import type { Placement } from "./layout/layout";

const MOST_MATCHES = 1_000;
/** One long statement would hold up everyone on the embedded database. */
const PAGES_PER_READ = 40;

export const finding = z.object({ q: z.string().trim().min(1).max(200) });

export interface Found {
  /** In the order of the document. */
  matches: Highlight[];
  /** Whether it has more than are given. */
  more: boolean;
  /** How many pages were not searched: OCR has yet to read them, or could not. */
  unread: number;
}

/** Every place where a document has some words. */
export async function findInDocument(actor: Actor, id: string, input: unknown): Promise<Found> {
  const pattern = findPattern(parseInput(finding, input).q);
  const document = await asActor(actor, (tx) => readDocument(tx, id));
  const matches: Highlight[] = [];
  for (let from = 1; from <= (document.pages ?? 0) && matches.length <= MOST_MATCHES; from += PAGES_PER_READ) {
    await asActor(actor, async (tx) => {
      const pages = await tx<{ page: number; text: string }[]>`
        select page, text from document_pages
        where document_id = ${document.id} and page >= ${from} and page < ${from + PAGES_PER_READ} order by page`;
      const matching = pages.filter(({ text }) => text.search(pattern) >= 0);
      if (!matching.length) return;
      const placed = await tx<{ page: number; placements: Placement[] }[]>`
        select page, placements from document_pages
        where document_id = ${document.id} and page = any(${matching.map(({ page }) => page)}::int[])`;
      for (const { page, text } of matching) {
        const placements = placed.find((each) => each.page === page)?.placements ?? [];
        for (const { index, 0: words } of text.matchAll(pattern)) {
          const end = index + words.length;
          if (
            matches.push({ page, ranges: [[index, end]], boxes: boxesFor(text, placements, index, end) }) > MOST_MATCHES
          )
            return;
        }
      }
    });
  }
  return {
    matches: matches.slice(0, MOST_MATCHES),
    more: matches.length > MOST_MATCHES,
    unread: document.scannedPages.length + document.unreadPages.length,
  };
}
