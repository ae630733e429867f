import { assertRoom } from "@/lib/access/allowances";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { inPieces, type PieceReader, readRange } from "@/lib/db/pieces";
import { notFound } from "@/lib/errors";
import { parseId } from "@/lib/input";
import type { NewFile, Part } from "./parts";

/** Files that tools return. They belong to an answer, and go when its thread does. */

export type StoredFile = Extract<Part, { type: "file" }>;

export function storeFilePiece(tx: Transaction, fileId: string, position: number, bytes: Buffer): Promise<unknown> {
  return tx`
    insert into tool_file_pieces (file_id, position, bytes)
    select id, ${position}::int, ${bytes}::bytea from tool_files where id = ${fileId} on conflict do nothing`;
}

export async function storeFile(
  actor: Actor,
  messageId: string,
  { name, mime, content }: NewFile,
): Promise<StoredFile> {
  const { id } = only(
    await asActor(actor, async (tx) => {
      await assertRoom(tx, content.length);
      return tx<{ id: string }[]>`
        insert into tool_files (message_id, thread_id, name, mime, bytes)
        select id, thread_id, ${name}, ${mime}, ${content.length} from messages where id = ${messageId} returning id`;
    }),
  );
  let position = 0;
  for await (const piece of inPieces([content]))
    await asActor(actor, (tx) => storeFilePiece(tx, id, position++, piece));
  return { type: "file", id, name, mime, bytes: content.length };
}

export async function getToolFile(actor: Actor, id: string): Promise<StoredFile> {
  const [file] = await asActor(
    actor,
    (tx) => tx<StoredFile[]>`
      select 'file' as type, f.id, name, mime, bytes from tool_files f join threads t on t.id = thread_id
      where f.id = ${parseId(id, "file")} and deleted_at is null`,
  );
  if (!file) throw notFound("file");
  return file;
}

export function readToolFile(actor: Actor, id: string, start?: number, end?: number): AsyncGenerator<Buffer> {
  const piece: PieceReader = (tx, position) =>
    tx`select bytes from tool_file_pieces where file_id = ${id} and position = ${position}`;
  return readRange(actor, piece, start, end);
}
