import { type Actor, asActor, type Transaction } from "./client";

/** One large value would block the embedded database for seconds, so files are stored and read in pieces. */
export const PIECE_BYTES = 1024 * 1024;

/** Regroups a stream into whole pieces, and a last one of what is left. */
export async function* inPieces(content: AsyncIterable<Uint8Array> | Iterable<Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of content) {
    held.push(chunk);
    size += chunk.length;
    if (size < PIECE_BYTES) continue;
    let rest = Buffer.concat(held);
    for (; rest.length >= PIECE_BYTES; rest = rest.subarray(PIECE_BYTES)) yield rest.subarray(0, PIECE_BYTES);
    held = [rest];
    size = rest.length;
  }
  if (size) yield Buffer.concat(held);
}

export type PieceReader = (tx: Transaction, position: number) => Promise<{ bytes: Buffer }[]>;

/** A file's bytes from `start` up to `end`. */
export async function* readRange(
  actor: Actor,
  read: PieceReader,
  start = 0,
  end = Number.POSITIVE_INFINITY,
): AsyncGenerator<Buffer> {
  for (let position = Math.floor(start / PIECE_BYTES); position * PIECE_BYTES < end; position++) {
    const [piece] = await asActor(actor, (tx) => read(tx, position));
    if (!piece) return;
    yield piece.bytes.subarray(Math.max(0, start - position * PIECE_BYTES), end - position * PIECE_BYTES);
  }
}
