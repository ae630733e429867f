import type { Actor, Transaction } from "@/lib/db/client";
import { enqueue, type Task } from "@/lib/db/jobs";
import { inPieces } from "@/lib/db/pieces";
import type { Tally } from "@/lib/lifecycle/import/report";
import { inTurn } from "@/lib/lifecycle/import/turn";
import { columnsOf, DOCUMENT_TABLES, type Row } from "./format";
import type { ArchiveReader } from "./reader";
import { given, writeInBatches } from "./write-rows";

/** Whether the document is the actor's and still incomplete. Touching it keeps the sweep from taking it for abandoned. */
async function touch(tx: Transaction, id: string): Promise<boolean> {
  const { count } =
    await tx`update documents set updated_at = now() where id = ${id} and space_id = actor() and status = 'uploading'`;
  return count > 0;
}

function nextTask({ status, pages, scanned_pages }: Row<"documents">): Task | undefined {
  if (status === "needs_password") return undefined;
  if (pages === null) return "read-document";
  return scanned_pages.length ? "recognise-document" : "embed-document";
}

async function restoreContent(actor: Actor, archive: ArchiveReader, document: Row<"documents">): Promise<void> {
  const { id } = document;
  let position = 0;
  for await (const piece of inPieces(archive.file(document).read())) {
    await inTurn(actor, async (tx) => {
      if (!(await touch(tx, id))) return;
      await tx`
        insert into document_pieces (document_id, space_id, position, bytes) values (${id}, actor(), ${position++}, ${piece})
        on conflict do nothing`;
    });
  }
  for (const table of DOCUMENT_TABLES) {
    await writeInBatches(actor, archive.rows(table, id), async (tx, rows) => {
      if (!(await touch(tx, id))) return;
      await tx`
        insert into ${tx(table)} (${tx(["document_id", "space_id", ...columnsOf(table)])})
        select ${id}::uuid, actor(), ${tx(columnsOf(table))} from ${given(tx, table, rows)} on conflict do nothing`;
    });
  }
}

/** A document is `uploading` until all of it is here, as with any upload, and a second attempt fills in the rest. */
export async function restoreDocuments(actor: Actor, archive: ArchiveReader, tally: Tally): Promise<void> {
  for await (const document of archive.rows("documents")) {
    const { id } = document;
    const wanted = await inTurn(actor, async (tx) => {
      await tx`
        insert into documents (id, name, created_at) select id, name, created_at from ${given(tx, "documents", [document])}
        on conflict do nothing`;
      return touch(tx, id);
    });
    if (!wanted) continue;
    await restoreContent(actor, archive, document);
    await inTurn(actor, async (tx) => {
      if (!(await touch(tx, id))) return;
      await tx`
        update documents d set status = replace(r.status, 'ready', 'searchable'), bytes = r.bytes, sha256 = r.sha256, pages = r.pages,
          format = r.format, address = r.address, redirected_from = r.redirected_from,
          scanned_pages = r.scanned_pages, unread_pages = r.unread_pages, error = r.error, revision = d.revision + 1
        from ${given(tx, "documents", [document])} where d.id = ${id}`;
      const task = nextTask(document);
      if (task) await enqueue(tx, actor, task, id);
      tally.added.documents++;
    });
  }
}
