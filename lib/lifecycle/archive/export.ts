import { type PassThrough, Readable } from "node:stream";
import { ZipFile } from "yazl";
import { readProfile } from "@/lib/access/profiles";
import { type Actor, asActor } from "@/lib/db/client";
import { readPieces } from "@/lib/documents/files";
import { logError } from "@/lib/errors";
import { readToolFile } from "@/lib/tools/files";
import {
  expenseLines,
  memoryLines,
  messageLines,
  pageLines,
  readDocuments,
  readToolFiles,
  THREAD_TABLES,
  threadLines,
} from "./export-rows";
import { DOCUMENT_TABLES, MANIFEST, type Manifest, pdfPath, tablePath, toolFilePath, VERSION } from "./format";

interface File {
  path: string;
  content: AsyncIterable<string | Buffer> | Iterable<string>;
  /** Given for a PDF or a tool's file, which is then not compressed again. */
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

/** All that is a profile's own, as a ZIP that `importHistory` restores. Vectors are left out, since jobs rebuild them. */
export async function exportProfile(actor: Actor): Promise<{ name: string; content: Readable }> {
  const { profile, threads } = await asActor(actor, async (tx) => ({
    profile: await readProfile(tx),
    threads: await tx<
      { id: string }[]
    >`select id from threads where deleted_at is null and not temporary order by created_at`,
  }));
  const threadIds = threads.map(({ id }) => id);
  const { text, documents } = await readDocuments(actor);
  const toolFiles = await readToolFiles(actor, threadIds);
  const manifest: Manifest = { format: "footnote", version: VERSION, exportedAt: new Date().toISOString(), profile };

  const content = zip([
    { path: MANIFEST, content: [JSON.stringify(manifest, null, 2)] },
    ...THREAD_TABLES.map((table) => ({ path: tablePath(table), content: threadLines(actor, table, threadIds) })),
    { path: tablePath("messages"), content: messageLines(actor, threadIds) },
    { path: tablePath("memories"), content: memoryLines(actor) },
    { path: tablePath("expenses"), content: expenseLines(actor) },
    { path: tablePath("tool_files"), content: [toolFiles.text] },
    ...toolFiles.files.map(({ id, bytes }) => ({ path: toolFilePath(id), content: readToolFile(actor, id), bytes })),
    { path: tablePath("documents"), content: [text] },
    ...documents.flatMap((document) => [
      { path: pdfPath(document.id), content: readPieces(actor, document.id), bytes: document.bytes },
      ...DOCUMENT_TABLES.map((table) => ({
        path: tablePath(table, document.id),
        content: pageLines(actor, table, document),
      })),
    ]),
  ]);
  return { name: `footnote-${manifest.exportedAt.slice(0, 10)}.zip`, content };
}
