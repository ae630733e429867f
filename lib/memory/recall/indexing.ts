import type { Fragment } from "postgres";
import { canWrite } from "@/lib/access/rights";
import { type Actor, asActor, only, type Transaction, withServerRole } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { languageOf } from "@/lib/language/detect";
import { type Proposal, searchableText } from "@/lib/memory/kinds";
import {
  ANY_LANGUAGE,
  type Embeddings,
  embed,
  embeddingModel,
  multilingualModel,
  multilingualReady,
} from "@/lib/models/embedder";
import { ensureVectorIndexes, storeVectors } from "@/lib/search/vectors";
import { markMultilingual } from "./across-languages";
import { RECALL_TYPES, type RecallType, recallable } from "./recallable";

/** A message says what it is about at its start. The rest is found by its words. */
const EMBEDDED_CHARACTERS = { memory: 2_000, message: 800, event: 800 };
const BATCH = 16;
const BATCHES_PER_JOB = 32;

const hasVector = (tx: Transaction, type: RecallType, condition: Fragment): Fragment =>
  tx`exists (select from vectors where ${tx(`${type}_id`)} = items.id and ${condition})`;

/** Of a row of `items`: it has no vector for its own language, or has one from before languages were told apart. */
function lacksOwn(tx: Transaction, type: RecallType): Fragment {
  const [model = "", other] = [embeddingModel(), multilingualModel()];
  const isOwn = other ? tx`model in (${model}, ${other}) and language is not null` : tx`model = ${model}`;
  return tx`not ${hasVector(tx, type, isOwn)}`;
}

function lacksMultilingual(tx: Transaction, type: RecallType): Fragment {
  const other = multilingualModel();
  if (!other) return tx`false`;
  return tx`(space_id in (select id from spaces where multilingual) and not ${hasVector(tx, type, tx`model = ${other}`)})`;
}

/** The condition that a row of `items` lacks a vector that it should have. */
export const lacksVector = (tx: Transaction, type: RecallType): Fragment =>
  tx`(${lacksOwn(tx, type)} or ${lacksMultilingual(tx, type)})`;

type Item = { id: string; spaceId: string; language: string } & Pick<Proposal, "content" | "fields">;

async function readItems(tx: Transaction, type: RecallType, ids: string[]): Promise<Item[]> {
  const rows = await tx<Omit<Item, "language">[]>`
    select id, space_id, left(text, ${EMBEDDED_CHARACTERS[type]}) as content, fields
    from ${recallable(tx, type)} items where id = any(${ids}::uuid[])`;
  return rows.map((row) => ({ ...row, language: languageOf(row.content) }));
}

/** With the model for a language. Resolves to whether the embedder was there. */
async function embedItems(actor: Actor, type: RecallType, items: Item[], language: string): Promise<boolean> {
  if (!items.length) return true;
  const embeddings = await embed(actor, items.map(searchableText), "text", language);
  if (!embeddings) return false;
  await ensureVectorIndexes(embeddings);
  const ids = items.map(({ id }) => id);
  await asActor(actor, async (tx) => {
    // Some may have been forgotten or reworded while the embedder worked.
    const now = new Map((await readItems(tx, type, ids)).map(({ id, content }) => [id, content]));
    const stands = items.map(({ id, content }) => now.get(id) === content);
    const vectors = embeddings.vectors.filter((_, index) => stands[index]);
    const standing = items.filter((_, index) => stands[index]);
    if (vectors.length) await storeVectors(tx, `${type}_id`, standing, { ...embeddings, vectors });
    // What the English model made of another language only stood in until now.
    if (embeddings.model === multilingualModel())
      await tx`delete from vectors where ${tx(`${type}_id`)} = any(${ids}::uuid[]) and model <> ${embeddings.model} and language <> 'en'`;
  });
  return true;
}

async function giveOwn(actor: Actor, type: RecallType, spaceId: string, items: Item[]): Promise<boolean> {
  const labelled = await asActor(
    actor,
    (tx) => tx<{ id: string }[]>`
      update vectors set language = found.language
      from unnest(${items.map(({ id }) => id)}::uuid[], ${items.map(({ language }) => language)}::text[]) found (owner, language)
      where ${tx(`${type}_id`)} = owner and model = ${embeddingModel() ?? ""} returning owner as id`,
  );
  if (items.some(({ language }) => language !== "en")) await markMultilingual([spaceId]);
  const fresh = items.filter((item) => !labelled.some(({ id }) => id === item.id));
  const [english, others] = [true, false].map((wanted) =>
    fresh.filter(({ language }) => (language === "en") === wanted),
  );
  return (await embedItems(actor, type, english ?? [], "en")) && embedItems(actor, type, others ?? [], ANY_LANGUAGE);
}

async function giveMultilingual(actor: Actor, type: RecallType, _spaceId: string, items: Item[]): Promise<boolean> {
  return (await multilingualReady()) && embedItems(actor, type, items, ANY_LANGUAGE);
}

/** Each pass finds what lacks a vector, and gives it. */
const PASSES = [
  { lacks: lacksOwn, give: giveOwn },
  { lacks: lacksMultilingual, give: giveMultilingual },
];

/** The job that gives a space's memories, then its messages from the newest back, the vectors that they lack. */
export async function embedRecallable(actor: Actor, spaceId: string): Promise<void> {
  const models = [embeddingModel(), multilingualModel()].filter((model) => model !== undefined);
  if (!models.length || !(await asActor(actor, (tx) => canWrite(tx, spaceId)))) return;
  const most = BATCH * BATCHES_PER_JOB;
  for (const { type, lacks, give } of RECALL_TYPES.flatMap((type) => PASSES.map((pass) => ({ type, ...pass })))) {
    const pending = await asActor(
      actor,
      (tx) => tx<{ id: string }[]>`
      select id from ${recallable(tx, type)} items
      where space_id = ${spaceId} and ${lacks(tx, type)} order by at desc limit ${most}`,
    );
    let isGiven = true;
    for (let start = 0; isGiven && start < pending.length; start += BATCH) {
      const ids = pending.slice(start, start + BATCH).map(({ id }) => id);
      isGiven = await give(actor, type, spaceId, await asActor(actor, (tx) => readItems(tx, type, ids)));
    }
    // The sweep tries again. A multilingual model that cannot be had holds up nothing else.
    if (!isGiven && lacks === lacksOwn) return;
    if (isGiven && pending.length === most) return asActor(actor, (tx) => enqueue(tx, actor, "embed-recall", spaceId));
  }
  // Kept until now, so that going back from an embedder that did not work costs nothing.
  await asActor(
    actor,
    (tx) =>
      tx`delete from vectors where space_id = ${spaceId} and passage_id is null and model <> all(${models}::text[])`,
  );
}

export type MemoryVector = Embeddings & { language: string };

/** For a memory that is about to be stored. */
export async function embedMemory(
  actor: Actor,
  memory: Pick<Proposal, "content" | "fields">,
): Promise<MemoryVector | undefined> {
  const language = languageOf(memory.content);
  const embeddings = await embed(actor, [searchableText(memory)], "text", language);
  if (embeddings) await ensureVectorIndexes(embeddings);
  return embeddings && { ...embeddings, language };
}

export async function storeMemoryVector(
  tx: Transaction,
  actor: Actor,
  memory: { id: string; spaceId: string },
  vector: MemoryVector,
): Promise<void> {
  const { language } = vector;
  await storeVectors(tx, "memory_id", [{ ...memory, language }], vector);
  const other = multilingualModel();
  if (!other) return;
  const [space] = await tx<{ multilingual: boolean }[]>`select multilingual from spaces where id = ${memory.spaceId}`;
  const isNews = language !== "en" && !space?.multilingual;
  if (isNews) await withServerRole(tx, () => tx`update spaces set multilingual = true where id = ${memory.spaceId}`);
  if (isNews || (space?.multilingual && vector.model !== other))
    await enqueue(tx, actor, "embed-recall", memory.spaceId);
}

export interface IndexProgress {
  /** Null when search is lexical by choice. */
  model: string | null;
  total: number;
  indexed: number;
}

/** How many of the actor's memories and messages have their vectors from the embedders that are set now. */
export function indexProgress(actor: Actor): Promise<IndexProgress> {
  const model = embeddingModel() ?? null;
  return asActor(actor, async (tx) => {
    const each = (type: RecallType) => tx`
      select ${lacksVector(tx, type)} as lacks from ${recallable(tx, type)} items`;
    const counts = await tx<Omit<IndexProgress, "model">[]>`
      select count(*)::int as total, count(*) filter (where not lacks)::int as indexed from (${each("memory")} union all ${each("message")} union all ${each("event")}) all_types`;
    return { model, ...only(counts) };
  });
}
