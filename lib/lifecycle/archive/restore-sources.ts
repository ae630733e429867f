import type { Actor } from "@/lib/db/client";
import type { ArchiveReader } from "./reader";
import { given, inLiveThread, visible, writeInBatches } from "./write-rows";

/**
 * Restores what answers were given, once all that they can cite is here. `memoryIds` says which memory each of the
 * archive's has become.
 */
export async function restoreSources(
  actor: Actor,
  archive: ArchiveReader,
  memoryIds: Map<string, string>,
): Promise<void> {
  await writeInBatches(
    actor,
    archive.rows("thread_documents"),
    (tx, rows) => tx`
      insert into thread_documents (thread_id, document_id) select thread_id, document_id from ${given(tx, "thread_documents", rows)}
      where ${inLiveThread(tx)} and ${visible(tx, "documents", "document_id")} is not null on conflict do nothing`,
  );
  await writeInBatches(
    actor,
    archive.rows("web_results"),
    (tx, rows) => tx`
      insert into web_results (id, thread_id, url, title, text, from_page, created_at)
      select id, thread_id, url, title, text, from_page, created_at from ${given(tx, "web_results", rows)}
      where ${inLiveThread(tx)} on conflict do nothing`,
  );
  await writeInBatches(
    actor,
    archive.rows("query_results"),
    (tx, rows) => tx`
      insert into query_results (id, thread_id, document_ids, page, place, sql, note, text)
      select id, thread_id, document_ids, page, place, sql, note, text from ${given(tx, "query_results", rows)}
      where ${inLiveThread(tx)} and document_ids <@ array(select id from documents) on conflict do nothing`,
  );
  await writeInBatches(actor, archive.rows("sources"), (tx, batch) => {
    const rows = batch.map((row) => ({ ...row, memory_id: memoryIds.get(row.memory_id ?? "") ?? null }));
    // A source that lost its passage, when the document was deleted, gets it back with the document.
    return tx`
      insert into sources as s (message_id, number, type, score, start_at, end_at, passage_id, web_result_id, memory_id, recalled_id, query_result_id)
      select distinct on (message_id, number) message_id, number, type, score, start_at, end_at,
        ${visible(tx, "passages", "passage_id")}, ${visible(tx, "web_results", "web_result_id")},
        ${visible(tx, "memories", "memory_id")}, ${visible(tx, "messages", "recalled_id")}, ${visible(tx, "query_results", "query_result_id")}
      from ${given(tx, "sources", rows)} where (select details->'erased' is null from messages where id = r.message_id)
      on conflict (message_id, number) do update
        set passage_id = excluded.passage_id, memory_id = excluded.memory_id, recalled_id = excluded.recalled_id,
          query_result_id = excluded.query_result_id
        where s.type = excluded.type and num_nonnulls(s.passage_id, s.web_result_id, s.memory_id, s.recalled_id, s.query_result_id) = 0`;
  });
}
