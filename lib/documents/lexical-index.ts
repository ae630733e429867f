import { LRUCache } from "lru-cache";
import { type Actor, asActor } from "@/lib/db/client";
import { Bm25Index } from "@/lib/search/bm25";
import { singleton } from "@/lib/singleton";

const BATCH = 500;
const CACHED_TERMS = 5_000_000;

async function build(actor: Actor, documentId: string): Promise<Bm25Index> {
  const index = new Bm25Index();
  for (let after = { page: 0, position: 0 }; ; ) {
    const passages = await asActor(
      actor,
      (tx) => tx<{ id: string; text: string; page: number; position: number }[]>`
      select id, text, page, position from passages
      where document_id = ${documentId} and (page, position) > (${after.page}, ${after.position})
      order by page, position limit ${BATCH}`,
    );
    await index.addAll(passages);
    const last = passages[BATCH - 1];
    if (!last) return index;
    after = last;
  }
}

const cache = (): LRUCache<string, Bm25Index, Actor> =>
  singleton(
    "document indexes",
    () =>
      new LRUCache<string, Bm25Index, Actor>({
        maxSize: CACHED_TERMS,
        sizeCalculation: (index) => Math.min(CACHED_TERMS, index.totalLength + 1),
        ignoreFetchAbort: true,
        fetchMethod: (documentId, _stale, { context }) => build(context, documentId),
      }),
  );

/**
 * A searchable document's BM25 index, rebuilt from its passages when it is not in memory. The cache is shared by
 * everyone: pass only an id that the actor has just read from the database.
 */
export function lexicalIndex(actor: Actor, documentId: string): Promise<Bm25Index> {
  return cache().forceFetch(documentId, { context: actor });
}

export function dropIndex(documentId: string): void {
  cache().delete(documentId);
}
