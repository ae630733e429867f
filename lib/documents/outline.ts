import { type Actor, asActor } from "@/lib/db/client";
import { clip, oneLine } from "@/lib/text";
import { type Document, isSearchable } from "./documents";
import { type DocumentIndex, lexicalIndex, type OutlineEntry } from "./lexical-index";
import { PART_NAMES } from "./part-names";
import { titleOf } from "./passages";
import { isNumbered } from "./views";

/** Finding passages by where they are, and not by what they say. */

const TITLE_CHARACTERS = 120;

const numberOf = (section: string): string | undefined => /^(?:\p{L}+ |§ ?)?(\d+(?:\.\d+)*)\b/u.exec(section)?.[1];

/** A searchable document, with what is known of its parts. */
export interface IndexedDocument extends Document {
  index: DocumentIndex;
}

/** Of documents that the actor has just read. Those that cannot be searched are left out. */
export function withIndexes(actor: Actor, documents: Document[]): Promise<IndexedDocument[]> {
  return Promise.all(
    documents
      .filter(isSearchable)
      .map(async (document) => ({ ...document, index: await lexicalIndex(actor, document) })),
  );
}

/** What a document calls itself: the short lines that it begins with. */
export function documentTitle({ beginning }: DocumentIndex): string {
  return clip(titleOf({ text: beginning }) || oneLine(beginning), TITLE_CHARACTERS);
}

/** Each heading once, with the first passage under it. */
export function headingsOf({ outline }: DocumentIndex): OutlineEntry[] {
  const sections = Map.groupBy(outline, ({ section }) => section);
  return [...sections].flatMap(([section, entries]) => (section ? entries.slice(0, 1) : []));
}

/** The passages under a heading, with those of its numbered parts. */
export function sectionOf({ outline }: DocumentIndex, heading: OutlineEntry): OutlineEntry[] {
  const number = numberOf(heading.section);
  const from = outline.indexOf(heading);
  const isInside = ({ section }: OutlineEntry): boolean =>
    section === heading.section || Boolean(number && numberOf(section)?.startsWith(`${number}.`));
  const end = outline.findIndex((entry, at) => at > from && !isInside(entry));
  // A heading may stand late in the passage before, and the section may end early in the passage after.
  return outline
    .slice(Math.max(0, from - 1), end < 0 ? undefined : end + 1)
    .filter(
      (entry) => isInside(entry) || entry.page === (outline.indexOf(entry) < from ? heading : outline[end - 1])?.page,
    );
}

export type Place = { pages: string[] } | { kind: string; number: string };

const SECTION_PASSAGES = 10;

/** The passages of a numbered section: from its heading to the next heading that is not one of its own parts. */
async function findSection(actor: Actor, document: Document, kind: string, number: string): Promise<string[]> {
  // A line that ends in a number belongs to the table of contents. "Figure 3" needs its word, but "4.2" does not.
  const names = `(?:${PART_NAMES[kind]?.join("|")})[а-я]{0,2}`;
  const word = kind === "section" ? `(?:(?:${names}|§) ?)?` : `${names} `;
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
  const end = rows.findIndex(
    ({ section }, index) => index > 0 && !`${numberOf(section) ?? number}.`.startsWith(`${number}.`),
  );
  // The passage in which the next section begins may still hold the end of this one.
  const overlaps = end > 0 && !rows[end]?.text.startsWith(rows[end]?.section ?? "");
  return rows.slice(0, end < 0 ? undefined : end + Number(overlaps)).map(({ id }) => id);
}

/** The passages at a place that a question names. "Page 12" gives the page printed with that number, then the twelfth. */
export async function locate(actor: Actor, documents: IndexedDocument[], place: Place): Promise<string[]> {
  if ("number" in place) {
    return (
      await Promise.all(documents.map((document) => findSection(actor, document, place.kind, place.number)))
    ).flat();
  }
  const outline = documents.flatMap((document) => (isNumbered(document.view) ? document.index.outline : []));
  const last = (documentId: string): number | undefined =>
    outline.findLast((entry) => entry.documentId === documentId)?.page;
  const printed = outline.filter(({ label }) => place.pages.includes(label?.toLowerCase() ?? ""));
  const physical = outline.filter(
    ({ page, documentId }) =>
      place.pages.includes(String(page)) || (place.pages.includes("last") && page === last(documentId)),
  );
  return [...new Set([...printed, ...physical])].map(({ id }) => id);
}
