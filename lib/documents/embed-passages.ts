import type { Fragment } from "postgres";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { ANY_LANGUAGE, embed, embeddingModel, multilingualModel, multilingualReady } from "@/lib/models/embedder";
import { storeVectors } from "@/lib/search/vectors";
import { readLanguage } from "./language";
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

/** For a row of `documents`: the models whose vectors it should have, as `embedded_with` lists them once it does. */
export function wantedModels(tx: Transaction): Fragment {
  const [model = "", other] = [embeddingModel(), multilingualModel()];
  if (!other) return tx`${model}::text`;
  return tx`case when language <> 'en' then ${other} when multilingual then ${`${model} ${other}`} else ${model} end`;
}

function readWanted(actor: Actor, id: string): Promise<string[]> {
  return asActor(actor, async (tx) => {
    await tx`update documents set language = ${await readLanguage(tx, id)} where id = ${id}`;
    const [row] = await tx<{ models: string }[]>`select ${wantedModels(tx)} as models from documents where id = ${id}`;
    // A model that is a folder may have spaces in its name.
    return [embeddingModel(), multilingualModel()].flatMap((model) =>
      model && row?.models.includes(model) ? model : [],
    );
  });
}

async function embedWith(actor: Actor, id: string, model: string): Promise<"done" | "more" | "stopped"> {
  const pending = await asActor(
    actor,
    (tx) => tx<Pending[]>`
      select id, p.space_id, page, title, section, p.text from passages p join document_pages using (document_id, page)
      where document_id = ${id} and not exists (select from vectors where passage_id = p.id and model = ${model})
      order by page, position limit ${PASSAGES_PER_JOB}`,
  );
  const language = model === multilingualModel() ? ANY_LANGUAGE : "en";
  for (let start = 0; start < pending.length; start += BATCH) {
    const batch = pending.slice(start, start + BATCH);
    const embeddings = await embed(actor, batch.map(withContext), "text", language);
    if (embeddings?.model !== model) return "stopped";
    const stored = await asActor(actor, async (tx) => {
      const { count } = await tx`
        update documents set status = 'searchable', progress = ${batch[0]?.page ?? 0}::real / pages
        where id = ${id} and status in ('searchable', 'ready')`;
      if (count) await storeVectors(tx, "passage_id", batch, embeddings);
      return count;
    });
    if (!stored) return "stopped";
  }
  return pending.length === PASSAGES_PER_JOB ? "more" : "done";
}

/**
 * The job that gives a document's passages their vectors. The English model stands in for a multilingual one that
 * cannot be had. With no embedder available the job ends, and the sweep brings it back.
 */
export async function embedDocument(actor: Actor, id: string): Promise<void> {
  const wanted = await readWanted(actor, id);
  const [english = "", other = ""] = [embeddingModel(), multilingualModel()];
  const models = wanted.includes(other) && !(await multilingualReady()) ? [english] : wanted;
  for (const model of models) {
    const outcome = await embedWith(actor, id, model);
    if (outcome === "more") await asActor(actor, (tx) => enqueue(tx, actor, "embed-document", id));
    if (outcome !== "done") return;
  }
  await asActor(actor, async (tx) => {
    await tx`
      update documents set status = 'ready', progress = 1, embedded_with = ${models.join(" ") || null}
      where id = ${id} and status in ('searchable', 'ready')`;
  });
  // Someone may have asked in another language meanwhile.
  if ((await readWanted(actor, id)).length > wanted.length) await embedDocument(actor, id);
}
