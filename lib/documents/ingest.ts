import { type Actor, asActor } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { FootnoteError, isFootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { embeddingModel } from "@/lib/models/embedder";
import { count } from "@/lib/text";
import { readPieces } from "./files";
import { splitIntoPassages } from "./passages";
import { PdfReader } from "./pdf/reader";

const PAGES_PER_WRITE = 10;

interface Unread {
  id: string;
  spaceId: string;
  password: string | null;
}

const refuse = (message: string): FootnoteError => new FootnoteError("invalid_request", message);

/** Returns false if the document has been deleted meanwhile. */
function storePages(
  actor: Actor,
  { id, spaceId }: Unread,
  pages: { page: number; text: string }[],
  progress: number,
): Promise<boolean> {
  const owner = { document_id: id, space_id: spaceId };
  const passages = pages.flatMap(({ page, text }) =>
    splitIntoPassages(text).map((text, position) => ({ ...owner, page, position, text })),
  );
  return asActor(actor, async (tx) => {
    const found =
      await tx`update documents set progress = ${progress}, updated_at = now() where id = ${id} and status = 'reading'`;
    if (!found.count) return false;
    await tx`insert into document_pages ${tx(pages.map((page) => ({ ...owner, ...page })))} on conflict do nothing`;
    for (let start = 0; start < passages.length; start += 500) {
      await tx`insert into passages ${tx(passages.slice(start, start + 500))} on conflict do nothing`;
    }
    return true;
  });
}

async function read(actor: Actor, document: Unread, reader: PdfReader): Promise<void> {
  const { id, password } = document;
  const opened = await reader.open(readPieces(actor, id), password ?? undefined);
  if ("problem" in opened) {
    if (opened.problem === "damaged")
      throw refuse("This PDF is damaged and cannot be opened. Download or export it again.");
    const error = password ? "That password did not open this PDF." : "This PDF is protected by a password.";
    await asActor(
      actor,
      (tx) => tx`update documents set status = 'needs_password', password = null, error = ${error} where id = ${id}`,
    );
    return;
  }
  const total = opened.pages;
  if (total > LIMITS.pdfPages) {
    throw refuse(
      `This PDF has ${count(total, "page")}, and the limit is ${count(LIMITS.pdfPages, "page")}. Split it into parts.`,
    );
  }

  const unread: number[] = [];
  const batch: { page: number; text: string }[] = [];
  for (let page = 1; page <= total; page++) {
    const { text } = await reader.read(page);
    if (!text) unread.push(page);
    batch.push({ page, text });
    const due = batch.length === PAGES_PER_WRITE || page === total;
    if (due && !(await storePages(actor, document, batch.splice(0), page / total))) return;
  }
  if (unread.length === total)
    throw refuse("No text could be read in this PDF. If it is a scan, run OCR on it and upload the result.");

  await asActor(actor, async (tx) => {
    await tx`
      update documents set status = ${embeddingModel() ? "searchable" : "ready"}, pages = ${total},
        unread_pages = ${unread}::int[], progress = 0, password = null, updated_at = now()
      where id = ${id} and status = 'reading'`;
    await enqueue(tx, actor, "embed-document", id);
  });
}

/** All that stays of a file that cannot be used is its name and the reason, until the person has seen them. */
function discard(actor: Actor, id: string, reason: string): Promise<void> {
  return asActor(actor, async (tx) => {
    await tx`
      update documents set status = 'failed', error = ${reason}, bytes = 0, sha256 = null, password = null, updated_at = now()
      where id = ${id}`;
    for (const table of ["document_pieces", "document_pages", "passages"])
      await tx`delete from ${tx(table)} where document_id = ${id}`;
  });
}

/** The job that turns an uploaded file into pages and passages. */
export async function ingestDocument(actor: Actor, id: string): Promise<void> {
  const [document] = await asActor(
    actor,
    (tx) => tx<Unread[]>`
    select id, space_id, password from documents where id = ${id} and status = 'reading'`,
  );
  if (!document) return;
  const reader = new PdfReader();
  try {
    await read(actor, document, reader);
  } catch (error) {
    if (!isFootnoteError(error)) throw error;
    await discard(actor, id, error.message);
  } finally {
    reader.close();
  }
}
