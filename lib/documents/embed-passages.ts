import { type Actor, asActor } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { embed, embeddingModel } from "@/lib/models/embedder";
import { storeVectors } from "@/lib/search/vectors";

import { withContext } from "./passages";

const BATCH = 16;
/** A long document is embedded by many jobs, so that others get their turn in between. */
const PASSAGES_PER_JOB = 256;

interface Pending {
  id: string;
  spaceId: string;
  page: number;
  title: string;
  section: string;
  text: string;
}

/** The job that gives a document's passages their vectors. With the embedder unavailable it ends, and the sweep brings it back. */
export async function embedDocument(actor: Actor, id: string): Promise<void> {
  const model = embeddingModel();
  const pending = model
    ? await asActor(
        actor,
        (tx) => tx<Pending[]>`
        select id, p.space_id, page, title, section, p.text from passages p join document_pages using (document_id, page)
        where document_id = ${id} and not exists (select from vectors where passage_id = p.id and model = ${model})
        order by page, position limit ${PASSAGES_PER_JOB}`,
      )
    : [];

  for (let start = 0; start < pending.length; start += BATCH) {
    const batch = pending.slice(start, start + BATCH);
    const embeddings = await embed(actor, batch.map(withContext), "text");
    if (!embeddings) return;
    const stored = await asActor(actor, async (tx) => {
      const { count } = await tx`
        update documents set status = 'searchable', progress = ${batch[0]?.page ?? 0}::real / pages
        where id = ${id} and status in ('searchable', 'ready')`;
      if (count) await storeVectors(tx, "passage_id", batch, embeddings);
      return count;
    });
    if (!stored) return;
  }

  await asActor(actor, async (tx) => {
    if (pending.length === PASSAGES_PER_JOB) await enqueue(tx, actor, "embed-document", id);
    else
      await tx`update documents set status = 'ready', progress = 1, embedded_with = ${model ?? null} where id = ${id} and status in ('searchable', 'ready')`;
  });
}
