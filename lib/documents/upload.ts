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
import { FILE_TOO_LARGE, LIMITS } from "@/lib/limits";
import { clip, oneLine, storable } from "@/lib/text";
import { readThread } from "@/lib/threads/threads";
import { attach, type Document, getDocument, passwordSchema, readDocument } from "./documents";
import { readPieces, storePiece } from "./files";
import type { Format } from "./formats";
import { sniff, unreadable } from "./readers/sniff";

export interface Upload {
  name: string;
  content: AsyncIterable<Uint8Array>;
  /** Of a copy, whose name may no longer say. */
  format?: Format | null;
  /** Where on the web it was fetched from. */
  address?: string | null;
  /** Awaited once the content has been read, since a form may send the password after the file. Rejecting undoes the upload. */
  password(): Promise<string | undefined>;
}

async function storeContent(
  actor: Actor,
  id: string,
  { name, content, format: known }: Upload,
): Promise<{ bytes: number; sha256: string; format: Format | null }> {
  let format = known ?? null;
  const hash = createHash("sha256");
  let bytes = 0;
  let position = 0;
  for await (const piece of inPieces(content)) {
    if (position === 0 && !known) {
      const sniffed = await sniff(piece, name);
      format = sniffed === "package" ? null : sniffed;
    }
    bytes += piece.length;
    if (bytes > LIMITS.fileBytes) throw new FootnoteError("too_large", FILE_TOO_LARGE);
    hash.update(piece);
    await storePiece(actor, id, position++, piece);
  }
  if (!bytes) throw unreadable("This file is empty.");
  return { bytes, sha256: hash.digest("hex"), format };
}

/** Stores a file and queues its reading. A file that the space already has is not stored again, unless it is from another address, which citations name. */
async function store(actor: Actor, spaceId: string, threadId: string | undefined, upload: Upload): Promise<Document> {
  const name = clip(oneLine(storable(upload.name)), 200) || "Untitled";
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
    const { bytes, sha256, format } = await storeContent(actor, id, upload);
    const password = parseInput(passwordSchema.optional(), (await upload.password()) || undefined) ?? null;
    return await asActor(actor, async (tx) => {
      await assertWritable(tx, spaceId);
      await tx`select pg_advisory_xact_lock(hashtext(${sha256}))`;
      const [twin] = await tx<{ id: string; status: string }[]>`
        select id, status from documents
        where sha256 = ${sha256} and space_id = ${spaceId} and address is not distinct from ${upload.address ?? null}
          and coalesce(format = ${format}, true) -- the same text may be read as a table under another name
      `;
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
          update documents set status = 'reading', bytes = ${bytes}, sha256 = ${sha256}, format = ${format},
            address = ${upload.address ?? null}, password = ${password}, error = null, stalls = 0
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

/** A file that is dropped into a thread is personal, whichever space the thread works in. */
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
  const { name, format, address } = document;
  return uploadToSpace(actor, spaceId, { name, format, address, content, password: async () => undefined });
}
