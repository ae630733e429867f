import { Readable } from "node:stream";
import { type Actor, asActor } from "@/lib/db/client";
import type { Document } from "@/lib/documents/documents";
import { refusal } from "@/lib/documents/readers/reader";
import { uploadDocument } from "@/lib/documents/upload";
import { bytesOf, lengthOf, readNow } from "./read-now";
import { openWebFile, type Served, type WebFile } from "./web-file";

/** The stored copies of web addresses, which are documents like any other. */

/** A page that has scripts and less text than this probably leaves the rest to them. */
const LITTLE_TEXT = 120;

export interface Copy {
  document: Document;
  mayNeedScripts: boolean;
}

export interface HeldCopy {
  id: string;
  fetchedAt: Date;
}

/** A page is read once beforehand, for its title, and so that a login form or an empty shell does not become a document. */
async function asPage(
  actor: Actor,
  file: WebFile,
  signal: AbortSignal,
): Promise<WebFile & { mayNeedScripts: boolean }> {
  const bytes = await bytesOf(file);
  const reading = await readNow(actor, file, bytes, signal);
  if (!lengthOf(reading)) throw refusal("The page has no text.");
  return {
    ...file,
    name: reading.title || file.name,
    content: Readable.from([bytes]),
    mayNeedScripts: lengthOf(reading) < LITTLE_TEXT && bytes.includes("<script"),
  };
}

/** Makes what came from the `typed` address a document of the thread. */
export async function storeCopy(
  actor: Actor,
  threadId: string,
  typed: string,
  served: Served,
  signal: AbortSignal,
): Promise<Copy> {
  const file = await openWebFile(served);
  // A page's links count from where it is. A file often ends at a signed address that soon expires, so it keeps the typed one.
  const { mayNeedScripts, ...upload } =
    file.format === "html" ? await asPage(actor, file, signal) : { ...file, address: typed, mayNeedScripts: false };
  const document = await uploadDocument(actor, threadId, { ...upload, password: async () => undefined });
  if (upload.address !== typed)
    await asActor(
      actor,
      (tx) => tx`
        update documents set redirected_from = redirected_from || ${typed}::text
        where id = ${document.id} and ${typed} <> all(redirected_from)`,
    );
  return { document, mayNeedScripts };
}

/** Of those addresses that the thread has a usable copy of, the latest. */
export async function heldCopies(actor: Actor, threadId: string, addresses: string[]): Promise<Map<string, HeldCopy>> {
  const rows = await asActor(
    actor,
    (tx) => tx<(HeldCopy & { typed: string })[]>`
      select typed, id, d.created_at as fetched_at
      from unnest(${addresses}::text[]) typed join documents d on typed = address or typed = any(redirected_from)
      where status <> 'failed' and id in (select document_id from thread_documents where thread_id = ${threadId})
      order by d.created_at`,
  );
  return new Map(rows.map(({ typed, ...copy }) => [typed, copy]));
}
