import type { FileHandle } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { knownMigrations } from "@/lib/db/migrate";
import { MANIFEST as EXPORT_MANIFEST } from "@/lib/lifecycle/archive/format";
import { fieldsOf } from "@/lib/lifecycle/import/loose";
import { type Part, partsOf } from "@/lib/lifecycle/import/parts";
import { MANIFEST, type Manifest, manifestSchema, tablePath, VERSION } from "./format";

export interface Backup {
  manifest: Manifest;
  lines(table: { name: string }): AsyncIterable<string>;
}

export const damagedBackup = (cause: string): Error =>
  new Error(`the backup is damaged: ${cause}. Nothing was changed.`);

async function* checked(part: Part): AsyncGenerator<Buffer> {
  try {
    yield* part.read();
  } catch {
    throw damagedBackup(`${part.name} cannot be unpacked`);
  }
}

/** Opens a backup, and checks all of it, so that nothing is begun with one that cannot be finished. */
export async function readBackup(file: FileHandle): Promise<Backup> {
  const stats = await file.stat();
  const parts = stats.isFile() ? await partsOf(file, stats.size).catch(() => []) : [];
  const partAt = (path: string): Part | undefined => parts.find((part) => part.path === path);
  const first = partAt(MANIFEST);
  if (!first)
    throw new Error(
      partAt(EXPORT_MANIFEST)
        ? "this is one profile’s export. Bring it in with `footnote import`."
        : "this is not a file from `footnote backup`, or it was cut short.",
    );

  const value = await json(checked(first)).catch(() => undefined);
  const { data: manifest } = manifestSchema.safeParse(value);
  const known = await knownMigrations();
  if (Number(fieldsOf(value).version) > VERSION || manifest?.migrations.some((version) => !known.has(version)))
    throw new Error("the backup was written by a newer Footnote. Upgrade this copy.");
  if (!manifest) throw damagedBackup(`${MANIFEST} cannot be read`);

  const content = (table: { name: string }): AsyncGenerator<Buffer> => {
    const part = partAt(tablePath(table));
    if (!part) throw damagedBackup("a table is missing");
    return checked(part);
  };
  for (const table of manifest.tables) for await (const _ of content(table));
  return { manifest, lines: (table) => linesIn(content(table)) };
}

async function* linesIn(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  let open: Buffer[] = [];
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      yield Buffer.concat([...open, chunk.subarray(start, end)]).toString();
      [open, start] = [[], end + 1];
    }
    open.push(chunk.subarray(start));
  }
}
