import { type Actor, asActor } from "@/lib/db/client";
import { termsOf } from "@/lib/memory/words";
import { searchLexically } from "@/lib/search/bm25";
import { nearest, similarities } from "@/lib/search/vectors";
import { SENDERS } from "@/lib/senders";
import { settings } from "@/lib/settings";
import { vectorsOf } from "./across-languages";
import type { Question } from "./question";
import { recencyOf } from "./rank";
import type { Hit } from "./recallable";
import { openShelf, type ShelfKind, type Versions } from "./shelves";

interface Row {
  id: string;
  source: keyof typeof SENDERS;
  text: string;
  url: string | null;
  entities: string[];
  at: Date;
}

const MOST_EVENTS = 50_000;
const DEPTH = 50;
const WEIGHTS = { similarity: 0.8, recency: 0.2 };

const EVENT_SHELF: ShelfKind<Row, { id: string; at: number }> = {
  name: "events",
  termsOf,
  keys: (tx, spaceId) =>
    tx`(select id::text as key from events where space_id = ${spaceId} order by at desc limit ${MOST_EVENTS})`,
  read: (tx, ids) =>
    tx<
      Row[]
    >`select id, source, text, url, to_json(entities) as entities, at from events where id = any(${ids}::uuid[])`,
  textOf: ({ source, text, entities }) => [SENDERS[source], text, ...entities].join("\n"),
  entryOf: ({ id, at }) => ({ id, at: +at }),
};

async function recallFrom(
  actor: Actor,
  spaceId: string,
  question: Question,
  limit: number,
  now: Date,
  versions: Versions,
): Promise<Hit[]> {
  const { topic, periods } = question;
  const shelf = await openShelf(actor, EVENT_SHELF, spaceId, versions);
  if (!shelf.byId.size) return [];
  const inTime = (id: string): boolean => {
    const at = shelf.byId.get(id)?.at;
    return at !== undefined && (!periods.length || periods.some(({ from, to }) => from <= at && at < to));
  };
  const newestFirst = (a: { id: string }, b: { id: string }): number =>
    (shelf.byId.get(b.id)?.at ?? 0) - (shelf.byId.get(a.id)?.at ?? 0);
  const depth = Math.max(DEPTH, limit);
  // Of many that match alike, as all do for "what happened on GitHub?", the latest are meant.
  const matching = (
    topic ? searchLexically([shelf.index], topic) : [...shelf.byId.keys()].map((id) => ({ id, coverage: 1 }))
  )
    .filter(({ id }) => inTime(id))
    .sort((a, b) => b.coverage - a.coverage || newestFirst(a, b));
  const words = new Map(matching.slice(0, depth).map(({ id, coverage }) => [id, coverage]));
  const query = topic ? await vectorsOf(actor, topic, question) : undefined;

  const { vectors, rows } = await asActor(actor, async (tx) => {
    const search = query && ({ owner: "event_id", spaceId, query, limit: depth } as const);
    const vectors = new Map(
      search ? [...(await nearest(tx, search)), ...(await similarities(tx, search, [...words.keys()]))] : [],
    );
    return {
      vectors,
      rows: await EVENT_SHELF.read(tx, [...new Set([...words.keys(), ...vectors.keys()])].filter(inTime)),
    };
  });
  return rows.flatMap((row): Hit[] => {
    const [vector = 0, covered = 0] = [vectors.get(row.id), words.get(row.id)];
    const parts = {
      similarity: Math.max(vector, 0.8 * covered, 0.5 * vector + 0.5 * covered),
      recency: recencyOf(row.at, now),
      vector,
      words: covered,
    };
    const score = WEIGHTS.similarity * parts.similarity + WEIGHTS.recency * parts.recency;
    return parts.similarity < settings().MEMORY_RELEVANCE_FLOOR
      ? []
      : [{ type: "event", ...row, spaceId, role: null, threadId: null, score, parts }];
  });
}

/** A question that names a time finds only the events of that time. */
export async function recallEvents(
  actor: Actor,
  question: Question,
  { spaceIds, limit, now, versions }: { spaceIds: string[]; limit: number; now: Date; versions: Versions },
): Promise<Hit[]> {
  return (
    await Promise.all(spaceIds.map((spaceId) => recallFrom(actor, spaceId, question, limit, now, versions)))
  ).flat();
}
