import { createHash } from "node:crypto";
import { DOCUMENT_TABLES, type Row } from "./format";
import { type ArchiveReader, damagedArchive } from "./reader";

async function readAll(rows: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of rows);
}

/** Each message follows its parent, so there can be no cycle. */
async function checkMessages(archive: ArchiveReader): Promise<void> {
  const finished = new Set<string>();
  let thread = { id: "", ids: new Set<string>(), externalIds: new Set<string | null>() };
  let number = 0;
  for await (const { id, thread_id, parent_id, external_id } of archive.rows("messages")) {
    const fault = (what: string): Error => damagedArchive(`message ${number} ${what}`);
    number++;
    if (thread_id !== thread.id) {
      if (finished.has(thread_id)) throw fault("is apart from the rest of its thread");
      finished.add(thread.id);
      thread = { id: thread_id, ids: new Set(), externalIds: new Set() };
    }
    if (parent_id && !thread.ids.has(parent_id)) throw fault("does not follow its parent");
    if (thread.ids.has(id) || (external_id !== null && thread.externalIds.has(external_id)))
      throw fault("is listed twice");
    thread.ids.add(id);
    thread.externalIds.add(external_id);
  }
}

async function checkDocument(archive: ArchiveReader, document: Row<"documents">): Promise<void> {
  const { id, name, bytes, sha256 } = document;
  const file = archive.file(document);
  const hash = createHash("sha256");
  if (file.bytes === bytes) for await (const chunk of file.read()) hash.update(chunk);
  if (hash.digest("hex") !== sha256) throw damagedArchive(`the file of “${name}” is not the one that was exported`);
  for (const table of DOCUMENT_TABLES) await readAll(archive.rows(table, id));
}

/** Reads every row and file, and throws at the first that could not be restored. */
export async function checkArchive(archive: ArchiveReader): Promise<void> {
  for (const table of [
    "threads",
    "summaries",
    "web_results",
    "query_results",
    "thread_documents",
    "sources",
    "memories",
    "expenses",
  ] as const)
    await readAll(archive.rows(table));
  await checkMessages(archive);
  for await (const { id, name, bytes } of archive.rows("tool_files")) {
    const file = archive.toolFile(id);
    if (file.bytes !== bytes) throw damagedArchive(`the file “${name}” is not the one that was exported`);
    await readAll(file.read());
  }
  const documents = new Set<string>();
  for await (const document of archive.rows("documents")) {
    if (documents.has(document.id)) throw damagedArchive(`“${document.name}” is listed twice`);
    documents.add(document.id);
    await checkDocument(archive, document);
  }
}
