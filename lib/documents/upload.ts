import { createHash } from "node:crypto";
import { assertRoom } from "@/lib/access/allowances";
import { audit } from "@/lib/access/audit";
import { assertWritable } from "@/lib/access/rights";
import { sharing } from "@/lib/access/spaces";
import { type Actor, asActor, homeSpace, only } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { inPieces } from "@/lib/db/pieces";
import { FootnoteError, logError } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { LIMITS, PDF_TOO_LARGE } from "@/lib/limits";
import { clip, oneLine, storable } from "@/lib/text";
import { readThread } from "@/lib/threads/threads";
import { attach, type Document, getDocument, passwordSchema, readDocument } from "./documents";
import { readPieces, storePiece } from "./files";

export interface Upload {
  name: string;
  content: AsyncIterable<Uint8Array>;
  /** Awaited once the content has been read, since a form may send the password after the file. Rejecting undoes the upload. */
  password(): Promise<string | undefined>;
}

/** Readers accept a little junk before the header, which some mailers and scanners leave there. */
const startsLikePdf = (piece: Buffer): boolean => piece.subarray(0, 1024).includes("%PDF-");

async function storeContent(
  actor: Actor,
  id: string,
  content: Upload["content"],
): Promise<{ bytes: number; sha256: string }> {
  const hash = createHash("sha256");
  let bytes = 0;
  let position = 0;
  for await (const piece of inPieces(content)) {
    if (position === 0 && !startsLikePdf(piece))
      throw new FootnoteError("not_a_pdf", "This file is not a PDF. Save or print it as one, and upload that.");
    bytes += piece.length;
    if (bytes > LIMITS.pdfBytes) throw new FootnoteError("too_large", PDF_TOO_LARGE);
    hash.update(piece);
    await storePiece(actor, id, position++, piece);
  }
  if (!bytes) throw new FootnoteError("not_a_pdf", "This file is empty.");
  return { bytes, sha256: hash.digest("hex") };
}

/** Stores a PDF and queues its reading. A file that the space already has is not stored again. */
async function store(actor: Actor, spaceId: string, threadId: string | undefined, upload: Upload): Promise<Document> {
  const name = clip(oneLine(storable(upload.name)), 200) || "Untitled.pdf";
  const id = await asActor(actor, async (tx) => {
    const thread = threadId === undefined ? undefined : await readThread(tx, threadId);
    await assertWritable(tx, spaceId);
    await assertRoom(tx);
    const { id } = only(
      await tx<{ id: string }[]>`
      insert into documents (name, space_id, temporary) values (${name}, ${spaceId}, ${thread?.temporary ?? false}) returning id`,
    );
    if (thread) await attach(tx, thread.id, id);
    return id;
  });

  try {
    const { bytes, sha256 } = await storeContent(actor, id, upload.content);
    const password = parseInput(passwordSchema.optional(), (await upload.password()) || undefined) ?? null;
    return await asActor(actor, async (tx) => {
      await assertWritable(tx, spaceId);
      await tx`select pg_advisory_xact_lock(hashtext(${sha256}))`;
      const [twin] = await tx<{ id: string; status: string }[]>`
        select id, status from documents where sha256 = ${sha256} and space_id = ${spaceId}`;
      if (twin) {
        await tx`delete from documents where id = ${id}`;
        await (threadId
          ? attach(tx, threadId, twin.id)
          : tx`update documents set temporary = false where id = ${twin.id}`);
      } else {
        await assertRoom(tx, bytes);
        if (spaceId !== actor.profileId) await audit(tx, actor, "document.shared", { spaceId, details: { id } });
      }
      const keptId = twin?.id ?? id;
      if (!twin || twin.status === "failed" || (twin.status === "needs_password" && password)) {
        await tx`
          update documents set status = 'reading', bytes = ${bytes}, sha256 = ${sha256}, password = ${password}, error = null, stalls = 0
          where id = ${keptId}`;
        await enqueue(tx, actor, "read-document", keptId);
      }
      return readDocument(tx, keptId);
    });
  } catch (error) {
    await asActor(actor, (tx) => tx`delete from documents where id = ${id}`).catch((cause) =>
      logError("undoing an upload", cause),
    );
    throw error;
  }
}

/** A PDF that is dropped into a thread is personal, whichever space the thread works in. */
export function uploadDocument(actor: Actor, threadId: string, upload: Upload): Promise<Document> {
  return store(actor, actor.profileId, threadId, upload);
}

export async function uploadToSpace(actor: Actor, spaceId: string | undefined, upload: Upload): Promise<Document> {
  return store(actor, parseId(spaceId ?? homeSpace(actor), "space"), undefined, upload);
}

/** Gives a space a copy, which is then the space's own. A protected PDF asks for its password again there. */
export async function shareDocument(actor: Actor, id: string, input: unknown): Promise<Document> {
  const { spaceId } = parseInput(sharing, input);
  const document = await getDocument(actor, id);
  if (!document.bytes) throw new FootnoteError("conflict", "This document has no file to share.");
  const content = readPieces(actor, document.id, 0, document.bytes);
  return uploadToSpace(actor, spaceId, { name: document.name, content, password: async () => undefined });
}
