import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { isFootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { clip, count, pageList, storable } from "@/lib/text";
import { readPieces } from "./files";
import { type ReadPage, storePages } from "./pages";
import { PassageSplitter } from "./passages";
import { PdfReader, refusal } from "./pdf/reader";

/** The two jobs that turn a file into pages and passages: one reads its text, and one its scanned pages. */

const PAGES_PER_WRITE = 10;
/** OCR takes seconds a page, so a long scan is read by many jobs, and other scans get their turn in between. */
const SCANS_PER_JOB = 12;

interface Stored {
  id: string;
  spaceId: string;
  password: string | null;
  pages: number;
  scannedPages: number[];
}

/** Makes a document searchable as soon as it has any text, and queues what it still needs. */
async function advance(tx: Transaction, actor: Actor, id: string): Promise<void> {
  const { scans, hasText, unreadPages } = only(
    await tx<{ scans: boolean; hasText: boolean; unreadPages: number[] }[]>`
    select scanned_pages <> '{}' as scans, unread_pages, exists (select from passages where document_id = d.id) as has_text
    from documents d where id = ${id}`,
  );
  if (!scans && !hasText) {
    throw refusal(
      unreadPages.length
        ? `No text could be read in this PDF, even by OCR (${pageList(unreadPages)}).`
        : "No text was found: this PDF's pages are blank.",
    );
  }
  await tx`
    update documents set status = ${hasText ? "searchable" : "reading"}, revision = revision + 1, updated_at = now(),
      password = case when ${scans} then password end
    where id = ${id}`;
  await enqueue(tx, actor, scans ? "recognise-document" : "embed-document", id);
}

async function readText(
  actor: Actor,
  document: Stored,
  reader: PdfReader,
  total: number,
  labels: string[] | null,
): Promise<void> {
  if (total > LIMITS.pdfPages)
    throw refusal(
      `This PDF has ${count(total, "page")}, and the limit is ${count(LIMITS.pdfPages, "page")}. Split it into parts.`,
    );
  const { id } = document;
  const splitter = new PassageSplitter();
  const scanned: number[] = [];
  const batch: ReadPage[] = [];
  for (let page = 1; page <= total; page++) {
    const { layout, needsOcr } = await reader.page("read", page);
    if (needsOcr) scanned.push(page);
    const label = clip(storable(labels?.[page - 1] ?? ""), 20);
    batch.push({ page, layout, label: label && label !== String(page) ? label : null });
    if (batch.length < PAGES_PER_WRITE && page < total) continue;

    const stillThere = await asActor(actor, async (tx) => {
      const found =
        await tx`update documents set progress = ${page / total}, updated_at = now() where id = ${id} and pages is null`;
      if (found.count) await storePages(tx, document, batch.splice(0), splitter);
      if (found.count && page === total) {
        await tx`update documents set pages = ${total}, scanned_pages = ${scanned}::int[], progress = 0 where id = ${id}`;
        await advance(tx, actor, id);
      }
      return found.count;
    });
    if (!stillThere) return;
  }
}

async function readScans(actor: Actor, document: Stored, reader: PdfReader): Promise<void> {
  const { id } = document;
  const splitter = new PassageSplitter();
  const pages = document.scannedPages.slice(0, SCANS_PER_JOB);
  for (const page of pages) {
    // A page that stalls or exhausts OCR ends the reader. It is named as unread, and the next job goes on from there.
    const read = await reader.page("recognise", page).catch((error: unknown) => {
      if (!isFootnoteError(error)) throw error;
      return undefined;
    });
    const stillThere = await asActor(actor, async (tx) => {
      const [own] = await tx<
        { text: string }[]
      >`select text from document_pages where document_id = ${id} and page = ${page}`;
      const found = await tx`
        update documents set scanned_pages = array_remove(scanned_pages, ${page}::int), progress = ${page / document.pages},
          unread_pages = unread_pages || ${read?.layout.text ? [] : [page]}::int[]
        where id = ${id} and ${page} = any(scanned_pages)`;
      if (!found.count) return false;
      if (read && read.layout.text.length > (own?.text.length ?? 0))
        await storePages(tx, document, [{ page, label: null, layout: read.layout }], splitter);
      if (!read || page === pages.at(-1)) await advance(tx, actor, id);
      return true;
    });
    if (!read || !stillThere) return;
  }
}

/** All that stays of a file that cannot be used is its name and the reason, until the person has seen them. */
function discard(actor: Actor, id: string, reason: string): Promise<void> {
  return asActor(actor, async (tx) => {
    await tx`
      update documents set status = 'failed', error = ${reason}, bytes = 0, sha256 = null, password = null, scanned_pages = '{}', updated_at = now()
      where id = ${id}`;
    for (const table of ["document_pieces", "document_pages", "passages"])
      await tx`delete from ${tx(table)} where document_id = ${id}`;
  });
}

async function withReader(
  actor: Actor,
  document: Stored | undefined,
  work: (document: Stored, reader: PdfReader, pages: number, labels: string[] | null) => Promise<void>,
): Promise<void> {
  if (!document) return;
  const { id, password } = document;
  const reader = new PdfReader();
  try {
    const opened = await reader.open(readPieces(actor, id), password ?? undefined);
    if ("pages" in opened) return await work(document, reader, opened.pages, opened.labels);
    if (opened.problem === "damaged")
      throw refusal("This PDF is damaged and cannot be opened. Download or export it again.");
    const error = password ? "That password did not open this PDF." : "This PDF is protected by a password.";
    await asActor(
      actor,
      (tx) => tx`update documents set status = 'needs_password', password = null, error = ${error} where id = ${id}`,
    );
  } catch (error) {
    if (!isFootnoteError(error)) throw error;
    await discard(actor, id, error.message);
  } finally {
    reader.close();
  }
}

const selectStored = (tx: Transaction, id: string) =>
  tx`select id, space_id, password, pages, scanned_pages from documents where id = ${id}`;

export async function ingestDocument(actor: Actor, id: string): Promise<void> {
  const [document] = await asActor(
    actor,
    (tx) => tx<Stored[]>`${selectStored(tx, id)} and status = 'reading' and pages is null`,
  );
  await withReader(actor, document, (...opened) => readText(actor, ...opened));
}

export async function recogniseDocument(actor: Actor, id: string): Promise<void> {
  const [document] = await asActor(actor, (tx) => tx<Stored[]>`${selectStored(tx, id)} and scanned_pages <> '{}'`);
  await withReader(actor, document, (stored, reader) => readScans(actor, stored, reader));
}
