import { type PassThrough, Readable } from "node:stream";
import { ZipFile } from "yazl";
import { readProfile } from "@/lib/access/profiles";
import { type Actor, asActor, asActorAtOneMoment } from "@/lib/db/client";
import { readPieces } from "@/lib/documents/files";
import { logError } from "@/lib/errors";
import { isoIn } from "@/lib/time-zones";
import { readToolFile } from "@/lib/tools/files";
import { largeTables, pageLines, type Read, readSnapshot } from "./export-rows";
import {
  DOCUMENT_TABLES,
  filePath,
  MANIFEST,
  type Manifest,
  type Table,
  tablePath,
  toolFilePath,
  VERSION,
} from "./format";

interface File {
  path: string;
  content: AsyncIterable<string | Buffer> | Iterable<string>;
  /** Given for a document's or a tool's file, which is then not compressed again. */
  bytes?: number;
}

/** Reads each file only when its turn comes. A failure breaks the stream off, so that it cannot pass for a whole ZIP. */
function zip(files: File[]): Readable {
  const archive = new ZipFile();
  const output = archive.outputStream as PassThrough;
  const fail = (error: Error): void => void output.destroy(error);
  output.on("error", (error) => error.name === "AbortError" || logError("exporting", error));
  archive.on("error", fail);
  for (const { path, content, bytes } of files) {
    archive.addReadStreamLazy(path, { size: bytes, compress: bytes === undefined }, (use) =>
      use(null, Readable.from(content, { objectMode: false }).on("error", fail)),
    );
  }
  archive.end();
  return output;
}

/** Up to this much text, the messages themselves are read at the export's moment. More would hold up the embedded database. */
const READ_AT_ONCE_BYTES = 4 * 2 ** 20;

/** All that is a profile's own at one moment, as a ZIP that `importHistory` restores. Vectors are left out, since jobs rebuild them. */
export async function exportProfile(actor: Actor): Promise<{ name: string; content: Readable }> {
  const later: Read = (work) => asActor(actor, work);
  const { profile, snapshot, tables } = await asActorAtOneMoment(actor, async (tx) => {
    const { memoryToHosted: _, ...profile } = await readProfile(tx);
    const snapshot = await readSnapshot(tx);
    const isSmall = snapshot.messages.reduce((sum, { size }) => sum + size, 0) <= READ_AT_ONCE_BYTES;
    const tables = Object.entries(snapshot.tables).map(
      ([table, text]): File => ({ path: tablePath(table as Table), content: [text] }),
    );
    for (const [table, rows] of Object.entries(largeTables(isSmall ? (work) => work(tx) : later, snapshot)))
      tables.push({ path: tablePath(table as Table), content: isSmall ? await Array.fromAsync(rows) : rows });
    return { profile, snapshot, tables };
  });
  const manifest: Manifest = { format: "footnote", version: VERSION, exportedAt: new Date().toISOString(), profile };

  const content = zip([
    { path: MANIFEST, content: [JSON.stringify(manifest, null, 2)] },
    ...tables,
    ...snapshot.toolFiles.map(({ id, bytes }) => ({ path: toolFilePath(id), content: readToolFile(actor, id), bytes })),
    ...snapshot.documents.flatMap((document) => [
      { path: filePath(document.id, document.format), content: readPieces(actor, document.id), bytes: document.bytes },
      ...DOCUMENT_TABLES.map((table) => ({
        path: tablePath(table, document.id),
        content: pageLines(later, table, document),
      })),
    ]),
  ]);
  return {
    name: `footnote-${isoIn(new Date(manifest.exportedAt), actor.timeZone ?? profile.timeZone ?? undefined).slice(0, 10)}.zip`,
    content,
  };
}
