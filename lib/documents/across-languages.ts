import { setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Actor, asActor, asServer } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { multilingualFailed, multilingualModel, multilingualReady } from "@/lib/models/embedder";
import { loadReranker } from "@/lib/models/reranker";
import { singleton } from "@/lib/singleton";
import type { IndexedDocument } from "./outline";

/** An English document gets multilingual vectors when it is first asked about in another language, and not before. */

/** Enough for a few hundred pages. After that a search goes by the vectors that are there. */
const WAIT_MS = 45_000;

/** The searches that follow one that has waited in vain do not wait again. */
function deadlineFor(ids: string[]): number {
  const deadlines = singleton("indexing deadlines", () => new LRUCache<string, number>({ max: 1_000, ttl: 600_000 }));
  const deadline = deadlines.get(ids.join()) ?? Date.now() + WAIT_MS;
  deadlines.set(ids.join(), deadline, { noUpdateTTL: true });
  return deadline;
}

/** As the server, since whoever asks may only be allowed to read them. */
async function request(ids: string[]): Promise<void> {
  const marked = await asServer(
    (tx) => tx<{ id: string; profileId: string }[]>`
      update documents d set multilingual = true where id = any(${ids}::uuid[]) and not multilingual
      returning id, (select profile_id from memberships where space_id = d.space_id and role = 'admin' limit 1) as profile_id`,
  );
  for (const { id, profileId } of marked)
    await asActor({ profileId }, (tx) => enqueue(tx, { profileId }, "embed-document", id));
}

/**
 * Readies the models for a search of documents that the actor has just read. Where the question shares no words with
 * them, only vectors can find anything, so it waits for those.
 */
export async function prepareFor(
  actor: Actor,
  documents: IndexedDocument[],
  language: string,
  onWait?: () => void,
): Promise<void> {
  const model = multilingualModel();
  const other = documents.find(({ index }) => index.language !== "en")?.index.language ?? language;
  if (other === "en") return;
  loadReranker(other);
  const foreign = documents.filter(({ index }) => index.language !== language).map(({ id }) => id);
  if (!model || !foreign.length) return;
  const lacking = (): Promise<{ id: string; multilingual: boolean }[]> =>
    asActor(
      actor,
      (tx) => tx<{ id: string; multilingual: boolean }[]>`
        select id, multilingual from documents
        where id = any(${foreign}::uuid[]) and status in ('searchable', 'ready') and strpos(coalesce(embedded_with, ''), ${model}) = 0`,
    );
  const unasked = (await lacking()).filter(({ multilingual }) => !multilingual);
  if (unasked.length) await request(unasked.map(({ id }) => id));
  const deadline = deadlineFor(foreign);
  for (let round = 0; Date.now() < deadline; round++) {
    const isReady = await multilingualReady();
    if (multilingualFailed() || (isReady && !(await lacking()).length)) return;
    if (!round) onWait?.();
    await sleep(200);
  }
}
