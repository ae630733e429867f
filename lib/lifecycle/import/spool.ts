import { randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, unlink } from "node:fs/promises";
import { join } from "node:path";
import { systemCodeOf } from "@/lib/errors";
import { IMPORT_TOO_LARGE, LIMITS } from "@/lib/limits";
import { settings } from "@/lib/settings";
import { tooLarge } from "./refusals";

const CHUNK_BYTES = 64 * 1024;

/**
 * Lends `work` an upload as a file, since a ZIP is read from its end and an import is read twice. The file loses its
 * name before anything is written to it, so nothing of it outlives the process.
 */
export async function withSpooled<Result>(
  content: AsyncIterable<Uint8Array>,
  work: (file: FileHandle, bytes: number) => Promise<Result>,
): Promise<Result> {
  const folder = settings().FOOTNOTE_DATA_DIR;
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, `import-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  try {
    await unlink(path);
    return await work(file, await fill(file, content));
  } finally {
    await file.close();
  }
}

async function fill(file: FileHandle, content: AsyncIterable<Uint8Array>): Promise<number> {
  let bytes = 0;
  for await (const chunk of content) {
    bytes += chunk.length;
    if (bytes > LIMITS.importBytes) throw tooLarge(IMPORT_TOO_LARGE);
    await file.appendFile(chunk).catch((error: unknown) => {
      if (!["ENOSPC", "EDQUOT"].includes(systemCodeOf(error))) throw error;
      throw tooLarge("The disk that holds Footnote’s data has no room for this file. Free some space, and try again.");
    });
  }
  return bytes;
}

export async function* readRange(file: FileHandle, start: number, end: number): AsyncGenerator<Buffer> {
  for (let position = start; position < end; ) {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(CHUNK_BYTES, end - position)), { position });
    if (!bytesRead) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
