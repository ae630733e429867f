import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { isFootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { clip, count, oneLine, storable } from "@/lib/text";
import { readPieces } from "./files";
import { FORMATS, type Format } from "./formats";
import { type Placement, withComments } from "./layout/layout";
import { fetchData, type OcrDownload } from "./ocr/data";
import { ScanReader } from "./ocr/scan-reader";
import { type ReadPage, storePages } from "./pages";
import { PassageSplitter } from "./passages";
import { refusal } from "./readers/reader";
import { returnReader, takeReader } from "./reading/pool";
import { type ReaderProcess, Stalled } from "./reading/reader-process";
import { advance, afterStall, BLANK, giveUp, MOST_STALLS, type Stored, showDownload } from "./stages";
import { transcribeMinutes } from "./transcribe-minutes";
import { PART_NOUNS } from "./views";

/** The two jobs that turn a file into pages and passages: one reads its text, and one its scanned pages or its sound. */

/** One long statement would hold up everyone on the embedded database. */
const PER_WRITE = { pages: 10, characters: 100_000 };
/** OCR takes seconds a page, so a long scan is read by many jobs, and other scans get their turn in between. */
const SCANS_PER_JOB = 12;
type Unopened = Omit<Stored, "format"> & { format: Format | null };

async function readText(actor: Actor, document: Stored, reader: ReaderProcess, total: number): Promise<void> {
  const { noun, view } = FORMATS[document.format];
  if (!total) throw refusal(BLANK);
  if (total > LIMITS.fileParts)
    throw refusal(
      `This ${noun} has ${count(total, PART_NOUNS[view])}, and the limit is ${count(LIMITS.fileParts, PART_NOUNS[view])}. Split it into parts.`,
    );
  const { id } = document;
  const splitter = new PassageSplitter();
  const scanned: number[] = [];
  const batch: ReadPage[] = [];
  let [characters, written] = [0, 0];
  for (let page = 1; page <= total; page++) {
    const { layout, label, needsOcr } = await reader.page(page);
    if (needsOcr) scanned.push(page);
    characters += layout.text.length;
    if (characters > LIMITS.fileCharacters)
      throw refusal(
        `This ${noun} has more than ${count(LIMITS.fileCharacters, "character")} of text, which is the limit. Split it into parts.`,
      );
    batch.push({ page, layout, label: clip(oneLine(storable(label ?? "")), 200) || null });
    if (batch.length < PER_WRITE.pages && characters - written < PER_WRITE.characters && page < total) continue;
    written = characters;

    const stillThere = await asActor(actor, async (tx) => {
      const found =
        await tx`update documents set progress = ${page / total}, format = ${document.format}, updated_at = now() where id = ${id} and pages is null`;
      if (found.count) await storePages(tx, document, batch.splice(0), splitter);
      if (found.count && page === total) {
        await tx`update documents set pages = ${total}, scanned_pages = ${scanned}::int[], progress = 0, stalls = 0 where id = ${id}`;
        await advance(tx, actor, id);
      }
      return found.count;
    });
    if (!stillThere) return;
  }
}

async function readScans(actor: Actor, document: Stored, reader: ReaderProcess): Promise<void> {
  const { id } = document;
  const splitter = new PassageSplitter();
  const pages = document.scannedPages.slice(0, SCANS_PER_JOB);
  const show = (download: OcrDownload | null): Promise<void> => showDownload(actor, id, download);
  const scans = new ScanReader(reader, document.ocrLanguage, (language) =>
    fetchData(language, show).finally(() => show(null)),
  );
  for (const page of pages) {
    // A page that exhausts OCR, or keeps stalling it, ends the reader. It is named as unread, and the next job goes on from there.
    const read = await scans.read(page).catch((error: unknown) => {
      const isLastTry = error instanceof Stalled && page === pages[0] && document.stalls + 1 >= MOST_STALLS;
      if (!isFootnoteError(error) && !(isLastTry && document.isSearchable)) throw error;
      return undefined;
    });
    const stillThere = await asActor(actor, async (tx) => {
      const [own] = await tx<
        { text: string; label: string | null; placements: Placement[] }[]
      >`select text, label, placements from document_pages where document_id = ${id} and page = ${page}`;
      const found = await tx`
        update documents set scanned_pages = array_remove(scanned_pages, ${page}::int), progress = ${page / document.pages}, stalls = 0,
          unread_pages = unread_pages || ${read?.layout.text && !read.problem ? [] : [page]}::int[],
          ocr_language = ${scans.language.code}, ocr_download = null, ocr_problem = coalesce(${read?.problem ?? null}, ocr_problem)
        where id = ${id} and ${page} = any(scanned_pages)`;
      if (!found.count) return false;
      const layout = read?.layout.text && own ? withComments(read.layout, own) : undefined;
      if (layout && layout.text.length > (own?.text.length ?? 0))
        await storePages(tx, document, [{ page, label: own?.label ?? null, layout }], splitter);
      if (!read || page === pages.at(-1)) await advance(tx, actor, id);
      return true;
    });
    if (!read || !stillThere) return;
  }
}

async function withReader(
  actor: Actor,
  document: Unopened | undefined,
  work: (document: Stored, reader: ReaderProcess, pages: number) => Promise<void>,
): Promise<void> {
  if (!document) return;
  const { id, name, format, address, password } = document;
  const reader = takeReader(actor.profileId);
  try {
    const opened = await reader.open(readPieces(actor, id), {
      name,
      format: format ?? undefined,
      address: address ?? undefined,
      password: password ?? undefined,
    });
    if ("pages" in opened) return await work({ ...document, format: opened.format }, reader, opened.pages);
    const error = password ? "That password did not open this PDF." : "This PDF is protected by a password.";
    // One whose scans are tried again no longer has its password, and is then read from the start.
    await asActor(
      actor,
      (tx) => tx`
        update documents set status = 'needs_password', password = null, error = ${error}, pages = null, scanned_pages = '{}', unread_pages = '{}'
        where id = ${id}`,
    );
  } catch (error) {
    if (error instanceof Stalled) return await asActor(actor, (tx) => afterStall(tx, actor, id));
    if (!isFootnoteError(error)) throw error;
    await asActor(actor, (tx) => giveUp(tx, actor, id, error.message));
  } finally {
    returnReader(actor.profileId, reader);
  }
}

const selectStored = (tx: Transaction, id: string) =>
  tx`select id, space_id, name, format, address, password, pages, scanned_pages, ocr_language, stalls, status <> 'reading' as is_searchable from documents where id = ${id}`;

export async function ingestDocument(actor: Actor, id: string): Promise<void> {
  const [document] = await asActor(
    actor,
    (tx) => tx<Unopened[]>`${selectStored(tx, id)} and status = 'reading' and pages is null`,
  );
  await withReader(actor, document, (...opened) => readText(actor, ...opened));
}

export async function recogniseDocument(actor: Actor, id: string): Promise<void> {
  const [document] = await asActor(actor, (tx) => tx<Unopened[]>`${selectStored(tx, id)} and scanned_pages <> '{}'`);
  await withReader(actor, document, (stored, reader) =>
    (FORMATS[stored.format].view === "recording" ? transcribeMinutes : readScans)(actor, stored, reader),
  );
}
