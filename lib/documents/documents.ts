import { z } from "zod";
import { assertReadable, assertWritable } from "@/lib/access/rights";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { scheduleScrub } from "@/lib/db/scrub";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput, textSchema } from "@/lib/input";
import { oneLine } from "@/lib/text";
import { readThread } from "@/lib/threads/threads";
import type { PlacedBlock } from "./blocks";
import { FORMATS, type Format, type View } from "./formats";
import { dropIndex } from "./lexical-index";
import type { OcrDownload } from "./ocr/data";

export type DocumentStatus = "reading" | "searchable" | "ready" | "needs_password" | "failed";

export interface Document {
  id: string;
  spaceId: string;
  /** Who put it in a shared space, while they are still in it. */
  sharedBy: string | null;
  name: string;
  /** Null until the file has been looked into. */
  format: Format | null;
  view: View | null;
  /** Where on the web it was fetched from, at `createdAt`. */
  address: string | null;
  createdAt: Date;
  /** In a thread's list. */
  attachedAt?: Date | null;
  status: DocumentStatus;
  /** Its parts: pages, slides, sheets, sections, messages or stretches of time. */
  pages: number | null;
  bytes: number;
  /** How far the current stage has got, from 0 to 1. */
  progress: number;
  /** Rises whenever its passages change. */
  revision: number;
  /** Pages that are waiting for OCR, or minutes that are waiting to be transcribed. */
  scannedPages: number[];
  /** Pages in which no text could be read. */
  unreadPages: number[];
  /** The language data that its scans are waiting for, or the speech model. */
  ocrDownload: OcrDownload | null;
  /** Why some of its unread pages are unread, if they can be tried again. */
  ocrProblem: string | null;
  error?: string;
}

type Row = Omit<Document, "error" | "view"> & { error: string | null };

const columns = (tx: Transaction) => tx`
  id, name, format, address, created_at, replace(status, 'uploading', 'reading') as status, pages, bytes, progress, revision, scanned_pages,
  unread_pages, case when scanned_pages <> '{}' then ocr_download end as ocr_download, ocr_problem,
  error, space_id, case when space_id <> actor() then (select name from fellows where id = uploader_id) end as shared_by`;
const toDocument = ({ error, ...document }: Row): Document => ({
  ...document,
  view: document.format && FORMATS[document.format].view,
  ...(error && { error }),
});

export function isSearchable({ status }: Document): boolean {
  return status === "searchable" || status === "ready";
}

export async function readDocument(tx: Transaction, id: string): Promise<Document> {
  const [row] = await tx<Row[]>`select ${columns(tx)} from documents where id = ${parseId(id, "document")}`;
  if (!row) throw notFound("document");
  return toDocument(row);
}

export function getDocument(actor: Actor, id: string): Promise<Document> {
  return asActor(actor, (tx) => readDocument(tx, id));
}

export async function readAttached(tx: Transaction, threadId: string): Promise<Document[]> {
  const rows = await tx<Row[]>`
    select ${columns(tx)}, attached_at from documents
    join (select document_id, attached_at from thread_documents where thread_id = ${threadId}) attached on id = document_id
    where status <> 'uploading' or updated_at > now() - interval '15 seconds' -- a crash may have cut it off
    order by created_at`;
  return rows.map(toDocument);
}

export function listAttached(actor: Actor, threadId: string): Promise<Document[]> {
  return asActor(actor, async (tx) => readAttached(tx, (await readThread(tx, threadId)).id));
}

/** Of one space, or of all that the actor can read. */
export function listDocuments(actor: Actor, spaceId?: string): Promise<Document[]> {
  return asActor(actor, async (tx) => {
    const space = spaceId === undefined ? null : await assertReadable(tx, spaceId);
    const rows = await tx<Row[]>`
      select ${columns(tx)} from documents where not temporary and space_id = coalesce(${space}, space_id) order by created_at desc`;
    return rows.map(toDocument);
  });
}

export async function readToChange(tx: Transaction, id: string): Promise<Document> {
  const document = await readDocument(tx, id);
  await assertWritable(tx, document.spaceId);
  return document;
}

export interface StoredPart {
  text: string;
  label: string | null;
  /** Empty for a part that is shown as a picture. */
  blocks: PlacedBlock[];
}

export function getPart(actor: Actor, id: string, page: number): Promise<StoredPart> {
  return asActor(actor, async (tx) => {
    const document = await readDocument(tx, id);
    if (!Number.isInteger(page) || page < 1 || page > (document.pages ?? 0)) throw notFound("page");
    const [row] = await tx<
      StoredPart[]
    >`select text, label, coalesce(blocks, '[]') as blocks from document_pages where document_id = ${document.id} and page = ${page}`;
    if (!row) throw new FootnoteError("conflict", "This page has not been read yet.");
    return row;
  });
}

export const getPageText = async (actor: Actor, id: string, page: number): Promise<string> =>
  (await getPart(actor, id, page)).text;

/** A document stays temporary only while every thread that it has been attached to is. */
export async function attach(tx: Transaction, threadId: string, documentId: string): Promise<void> {
  await tx`
    insert into thread_documents (thread_id, document_id, attached_at) values (${threadId}, ${documentId}, clock_timestamp())
    on conflict (thread_id, document_id) do update set attached_at = excluded.attached_at`;
  await tx`update documents set temporary = false where id = ${documentId} and temporary and not (select temporary from threads where id = ${threadId})`;
}

export function attachDocument(actor: Actor, threadId: string, id: string): Promise<Document> {
  return asActor(actor, async (tx) => {
    const document = await readDocument(tx, id);
    await attach(tx, (await readThread(tx, threadId)).id, document.id);
    return document;
  });
}

export function detachDocument(actor: Actor, threadId: string, id: string): Promise<void> {
  return asActor(actor, async (tx) => {
    const { count } = await tx`
      delete from thread_documents where thread_id = ${parseId(threadId, "thread")} and document_id = ${parseId(id, "document")}`;
    if (!count) throw notFound("document");
    await removeTemporaryDocuments(tx);
  });
}

export const documentName = z.object({ name: textSchema(200).transform(oneLine) });

export function renameDocument(actor: Actor, id: string, input: unknown): Promise<Document> {
  const { name } = parseInput(documentName, input);
  return asActor(actor, async (tx) => {
    await tx`update documents set name = ${name}, former_names = former_names || name where id = ${(await readToChange(tx, id)).id}`;
    return readDocument(tx, id);
  });
}

export const passwordSchema: z.ZodString = z
  .string()
  .min(1, "cannot be empty")
  .max(500)
  .refine((text) => !text.includes("\0"), "cannot contain NUL");

export const unlocking = z.object({ password: passwordSchema });

/** Reads a protected document again, with a password. */
export function unlockDocument(actor: Actor, id: string, input: unknown): Promise<Document> {
  const { password } = parseInput(unlocking, input);
  return asActor(actor, async (tx) => {
    const document = await readToChange(tx, id);
    if (document.status !== "needs_password")
      throw new FootnoteError("conflict", "This document is not waiting for a password.");
    await tx`update documents set status = 'reading', password = ${password}, error = null, updated_at = now() where id = ${document.id}`;
    await enqueue(tx, actor, "read-document", document.id);
    return readDocument(tx, id);
  });
}

/** Reads a document again whose file was kept, because reading it ran out of time or lacked OCR data. Of one that has text, only the unread pages. */
export function retryDocument(actor: Actor, id: string): Promise<Document> {
  return asActor(actor, async (tx) => {
    const document = await readToChange(tx, id);
    if (document.ocrProblem && isSearchable(document) && !document.scannedPages.length) {
      await tx`
        update documents set status = 'searchable', scanned_pages = unread_pages, unread_pages = '{}', ocr_problem = null, stalls = 0,
          progress = 0, updated_at = now()
        where id = ${document.id} and ocr_problem is not null`;
      await enqueue(tx, actor, "recognise-document", document.id);
      return readDocument(tx, id);
    }
    if (document.status !== "failed" || !document.bytes)
      throw new FootnoteError("conflict", "This document has no file that waits to be read again.");
    await tx`update documents set status = 'reading', stalls = 0, error = null, updated_at = now() where id = ${document.id}`;
    await enqueue(tx, actor, "read-document", document.id);
    return readDocument(tx, id);
  });
}

/** Removes the documents whose temporary thread has gone, or has let go of them. */
export async function removeTemporaryDocuments(tx: Transaction): Promise<void> {
  const removed = await tx<{ id: string }[]>`
    delete from documents d where temporary and not exists (select from thread_documents where document_id = d.id) returning id`;
  if (removed.length) await scheduleScrub(tx, "documents");
  for (const { id } of removed) dropIndex(id);
}
