import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { median, percentile, repeated, timed } from "@/bench/rig/figures";
import { fact, questionAbout } from "@/bench/rig/made-up";
import { startPostgres } from "@/bench/rig/postgres";
import { withProgress } from "@/bench/workbench";
import { createProfile } from "@/lib/access/profiles";
import { type Actor, asActor, asServer, closeDatabase, only } from "@/lib/db/client";
import { migrate } from "@/lib/db/migrate";
import { recall } from "@/lib/memory/recall/recall";
import { type Embeddings, embed } from "@/lib/models/embedder";
import { runLocalModelsInBackground } from "@/lib/models/local/local-model";
import { distanceTo, ensureVectorIndexes, nearest, storeVectors } from "@/lib/search/vectors";
import { settings } from "@/lib/settings";

const [SIZE, QUERIES, BATCH, WORDS] = [100_000, 100, 500, 10];

interface Conversation {
  threads: { messages: { text: string }[] }[];
  questions: { question: string }[];
}

/** Different runs of ten words from a folder's conversations, and questions about those. With no folder, made-up facts. */
function textsFrom(folder: string | undefined): { texts: string[]; queries: string[] } {
  if (!folder)
    return {
      texts: Array.from({ length: SIZE }, (_, n) => fact(n)),
      queries: Array.from({ length: QUERIES }, (_, n) => questionAbout(n * 997)),
    };
  const all: Conversation[] = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json"))
    .sort()
    .map((name) => JSON.parse(readFileSync(join(folder, name), "utf8")));
  const words = all.flatMap(({ threads }) =>
    threads.flatMap(({ messages }) => messages.flatMap(({ text }) => text.match(/[\p{L}']+/gu) ?? [])),
  );
  const stride = Math.max(1, Math.floor(words.length / SIZE / 1.05));
  const runs = Array.from({ length: words.length / stride }, (_, n) =>
    words.slice(n * stride, n * stride + WORDS).join(" "),
  );
  const [distinct, questions] = [[...new Set(runs)], all.flatMap(({ questions }) => questions)];
  if (distinct.length < SIZE) throw new Error(`${folder} has too little text for ${SIZE} vectors.`);
  const spread = <Item>(items: Item[], count: number): Item[] =>
    Array.from({ length: count }, (_, n) => items[Math.floor((n * items.length) / count)] as Item);
  return { texts: spread(distinct, SIZE), queries: spread(questions, QUERIES).map(({ question }) => question) };
}

/** Kept in the cache folder, since making them is most of the time that this takes. */
async function vectorsOf(actor: Actor, texts: string[], like: Embeddings): Promise<number[][]> {
  const folder = join(settings().cacheDir, "bench-vectors");
  const path = join(folder, createHash("sha256").update(like.model).update(texts.join("\n")).digest("hex"));
  if (!existsSync(path)) {
    const made = (await embed(actor, texts, "text"))?.vectors.flat();
    if (!made) throw new Error("The embedder failed.");
    mkdirSync(folder, { recursive: true });
    writeFileSync(path, Float32Array.from(made));
  }
  const [all, size] = [new Float32Array(new Uint8Array(readFileSync(path)).buffer), only(like.vectors).length];
  return texts.map((_, n) => [...all.subarray(n * size, (n + 1) * size)]);
}

async function fill(actor: Actor, texts: string[], like: Embeddings): Promise<void> {
  const batches = Array.from({ length: SIZE / BATCH }, (_, n) => texts.slice(n * BATCH, (n + 1) * BATCH));
  await withProgress("Embedding and storing", batches, async (batch) => {
    const vectors = await vectorsOf(actor, batch, like);
    await asActor(actor, async (tx) => {
      const thread = only(await tx<{ id: string }[]>`insert into threads (title) values ('Benchmark') returning id`);
      const items = await tx<{ id: string; spaceId: string }[]>`
        insert into messages ${tx(batch.map((text) => ({ thread_id: thread.id, role: "user", text })))} returning id, profile_id as space_id`;
      await storeVectors(tx, "message_id", items, { ...like, vectors });
    });
  });
}

export async function measureVectors(_: unknown, { conversations }: { conversations?: string }): Promise<void> {
  const { texts, queries } = textsFrom(conversations);
  const database = await startPostgres("maintenance_work_mem=1GB");
  try {
    settings().databaseUrl = database.url;
    await migrate();
    runLocalModelsInBackground(); // which makes them wait for a download
    const actor = { profileId: (await createProfile({ name: "Benchmark" })).id };
    const asked = await embed(actor, queries, "query");
    if (!asked) throw new Error("The embedder could not be loaded.");
    await fill(actor, texts, asked);
    const building = await timed(() => ensureVectorIndexes(asked));
    const { heap, index } = await asServer(async (tx) => {
      await tx`analyze`;
      return only(
        await tx`
        select pg_table_size('vectors')::float8 / ${SIZE} as heap, pg_indexes_size('vectors')::float8 / ${SIZE} as index`,
      );
    });
    console.log(
      `Indexed in ${Math.round(building / 1_000)} s. A vector takes ${Math.round(heap)} bytes, and ${Math.round(index)} in indexes.`,
    );

    const searches = asked.vectors.map((vector) => ({ ...asked, vectors: [vector] }));
    const exact = await repeated(QUERIES, (n) =>
      asServer(
        (tx) => tx<{ id: string }[]>`
        with scanned as materialized (select message_id as id, ${distanceTo(tx, searches[n] ?? asked)} as distance from vectors)
        select id from scanned order by distance limit 10`,
      ),
    );
    const table: Record<string, object> = {};
    for (const [name, limit] of Object.entries({
      "The nearest 30, as for memories": 30,
      "The nearest 100, as for messages": 100,
    })) {
      let shared = 0;
      const times = await repeated(QUERIES, (n) =>
        timed(async () => {
          const where = { owner: "message_id", spaceId: actor.profileId, query: searches[n] ?? asked, limit } as const;
          const top = [...(await asActor(actor, (tx) => nearest(tx, where))).keys()].slice(0, 10);
          shared += exact[n]?.filter(({ id }) => top.includes(id)).length ?? 0;
        }),
      );
      table[name] = {
        p50: median(times),
        p95: percentile(times, 0.95),
        "% of the exact top 10": (shared * 10) / QUERIES,
      };
    }
    const search = (query?: string): Promise<number> => timed(() => recall(actor, { query, types: ["message"] }));
    const first = await search("What did we decide?");
    const times = await repeated(QUERIES, (n) => search(queries[n]));
    table["Recall, with the query's vector, words and ranking"] = { p50: median(times), p95: percentile(times, 0.95) };
    console.table(table);
    console.log(`The process's first recall took ${Math.round(first)} ms.`);
  } finally {
    await closeDatabase();
    await database.stop();
  }
}
