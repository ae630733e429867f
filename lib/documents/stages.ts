import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { clip, pageList } from "@/lib/text";
import { FORMATS, type Format } from "./formats";
import type { OcrDownload } from "./ocr/data";
import { keepTextlessPicture } from "./pages";
import { refusal } from "./readers/reader";

/** How a document that is being read moves on to its next stage, or stops. */

export const MOST_STALLS = 3;
export const BLANK = "No text was found: this file is blank.";
const STALLED = `Reading this file ran out of time ${MOST_STALLS} times. The file is kept: try again, or save it anew.`;

export interface Stored {
  id: string;
  spaceId: string;
  name: string;
  format: Format;
  address: string | null;
  password: string | null;
  pages: number;
  scannedPages: number[];
  ocrLanguage: string | null;
  stalls: number;
  isSearchable: boolean;
}

/** Tells those who watch the document what it is waiting for. */
export async function showDownload(actor: Actor, id: string, download: OcrDownload | null): Promise<void> {
  await asActor(
    actor,
    (tx) => tx`update documents set ocr_download = ${download && tx.json({ ...download })} where id = ${id}`,
  );
}

/** Of a file that cannot be used only the name and the reason stay, until the person has seen them. It is kept if the fault is not its own. */
async function fail(tx: Transaction, id: string, reason: string, keepsFile: boolean): Promise<void> {
  await tx`
    update documents set status = 'failed', error = ${reason}, password = null, pages = null, scanned_pages = '{}', unread_pages = '{}',
      ocr_problem = null, updated_at = now() ${keepsFile ? tx`` : tx`, bytes = 0, sha256 = null`}
    where id = ${id}`;
  for (const table of [...(keepsFile ? [] : ["document_pieces"]), "document_pages", "passages"])
    await tx`delete from ${tx(table)} where document_id = ${id}`;
}

interface Outcome {
  format: Format | null;
  unreadPages: number[];
  ocrProblem: string | null;
}

function whyNoText({ format, unreadPages, ocrProblem }: Outcome): string {
  const kept = ocrProblem && `${ocrProblem} The file is kept, to try again.`;
  if (format && FORMATS[format].view === "recording") {
    if (kept) return `This recording has not been transcribed. ${kept}`;
    return unreadPages.length
      ? "This recording is damaged, and no speech could be heard in it. Download or export it again."
      : "No speech was heard in this recording.";
  }
  if (kept) return `No text could be read on ${clip(pageList(unreadPages), 120)}. ${kept}`;
  return unreadPages.length ? `No text could be read in this file, even by OCR (${pageList(unreadPages)}).` : BLANK;
}

/** Makes a document searchable as soon as it has any text, and queues what it still needs. */
export async function advance(tx: Transaction, actor: Actor, id: string): Promise<void> {
  await keepTextlessPicture(tx, id);
  const { scans, hasText, ...outcome } = only(
    await tx<(Outcome & { scans: boolean; hasText: boolean })[]>`
    select format, scanned_pages <> '{}' as scans, unread_pages, ocr_problem, exists (select from passages where document_id = d.id) as has_text
    from documents d where id = ${id}`,
  );
  if (!scans && !hasText && outcome.ocrProblem) return fail(tx, id, whyNoText(outcome), true);
  if (!scans && !hasText) throw refusal(whyNoText(outcome));
  await tx`
    update documents set status = ${hasText ? "searchable" : "reading"}, revision = revision + 1, updated_at = now(),
      password = case when ${scans} then password end
    where id = ${id}`;
  await enqueue(tx, actor, scans ? "recognise-document" : "embed-document", id);
}

/** Stops reading. A document that has text stays searchable, with its other pages named as unread. */
export async function giveUp(tx: Transaction, actor: Actor, id: string, reason: string): Promise<void> {
  const searchable = await tx`
    update documents d set unread_pages = unread_pages || scanned_pages, scanned_pages = '{}'
    where id = ${id} and pages is not null and exists (select from passages where document_id = d.id)`;
  if (searchable.count) return advance(tx, actor, id);
  await fail(tx, id, reason, reason === STALLED);
}

export async function afterStall(tx: Transaction, actor: Actor, id: string): Promise<void> {
  const [document] = await tx<
    Stored[]
  >`update documents set stalls = stalls + 1 where id = ${id} returning stalls, pages`;
  if (!document) return;
  if (document.stalls >= MOST_STALLS) return giveUp(tx, actor, id, STALLED);
  await enqueue(tx, actor, document.pages === null ? "read-document" : "recognise-document", id);
}
