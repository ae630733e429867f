import { type Actor, asActor } from "@/lib/db/client";
import { type PieceReader, readRange } from "@/lib/db/pieces";

export async function storePiece(actor: Actor, documentId: string, position: number, bytes: Buffer): Promise<void> {
  await asActor(
    actor,
    (tx) => tx`
    with touched as (update documents set updated_at = now() where id = ${documentId} returning id, space_id)
    insert into document_pieces (document_id, space_id, position, bytes) select id, space_id, ${position}, ${bytes} from touched`,
  );
}

export function readPieces(actor: Actor, documentId: string, start?: number, end?: number): AsyncGenerator<Buffer> {
  const piece: PieceReader = (tx, position) =>
    tx`select bytes from document_pieces where document_id = ${documentId} and position = ${position}`;
  return readRange(actor, piece, start, end);
}
