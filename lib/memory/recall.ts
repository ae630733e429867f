import { z } from "zod";
import { type Actor, asActor } from "@/lib/db/client";
import { parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { embedQuery } from "@/lib/models/embedder";
import { searchLexically } from "@/lib/search/bm25";
import { fuse, type Match } from "@/lib/search/fuse";
import { nearest } from "@/lib/search/vectors";
import { settings } from "@/lib/settings";
import { rankMemory, recencyOf } from "./rank";
import { RECALL_TYPES, type Recallable, type RecallType, recallable, recallIndex } from "./recallable";

export interface Hit extends Omit<Recallable, "importance"> {
  type: RecallType;
  score: number;
  /** The terms from which the score was made. */
  parts: { similarity: number } & Record<string, number>;
}

const DEPTH = 30;

function toHit(type: RecallType, { importance, ...item }: Recallable, match: Match): Hit {
  // An exact word, such as a name or a code, counts even where the vectors miss it, or are not there yet.
  const similarity = Math.max(match.similarity ?? 0, match.coverage * (match.similarity === undefined ? 1 : 0.6));
  if (type === "message") return { ...item, type, score: match.fused, parts: { similarity, lexical: match.lexical } };
  const parts = { similarity, recency: recencyOf(item.at, new Date()), importance };
  return { ...item, type, score: rankMemory(parts, settings()), parts };
}

async function recallType(actor: Actor, type: RecallType, text: string, limit: number): Promise<Hit[]> {
  const index = await recallIndex(actor, type);
  if (!index.ids.length) return [];
  const query = await embedQuery(actor, text);
  const depth = Math.max(DEPTH, limit);
  const lexical = searchLexically([index], text);

  return asActor(actor, async (tx) => {
    const lexicalIds = lexical.slice(0, depth).map(({ id }) => id);
    const near = query
      ? await nearest(tx, { owner: `${type}_id`, spaceId: actor.profileId, query, limit: depth }, lexicalIds)
      : new Map();
    const matches = new Map(fuse(lexical, near, depth).map((match) => [match.id, match]));
    const items = await tx<Recallable[]>`
      select id, text, at, importance, role, thread_id from ${recallable(tx, type)} items where id = any(${[...matches.keys()]}::uuid[])`;
    const hits = items.map((item) => toHit(type, item, matches.get(item.id) as Match));
    return type === "memory" ? hits.filter(({ parts }) => parts.similarity >= settings().MEMORY_RELEVANCE_FLOOR) : hits;
  });
}

const request = z.object({
  query: textSchema(LIMITS.messageCharacters),
  limit: z.number().int().min(1).max(100).default(10),
  types: z.array(z.enum([...RECALL_TYPES, "event"])).default([...RECALL_TYPES]),
});

/** Searches the actor's memories and messages, best first. It calls no chat model. */
export async function recall(actor: Actor, input: unknown): Promise<Hit[]> {
  const { query, limit, types } = parseInput(request, input);
  const hits = await Promise.all(
    RECALL_TYPES.filter((type) => types.includes(type)).map((type) => recallType(actor, type, query, limit)),
  );
  return hits
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
}

/** For "what do you know about me?", which no memory is similar to. */
export function mostImportantMemories(actor: Actor, limit: number): Promise<{ id: string; importance: number }[]> {
  return asActor(
    actor,
    (tx) => tx<{ id: string; importance: number }[]>`
    select id, importance from ${recallable(tx, "memory")} items order by importance desc, at desc limit ${limit}`,
  );
}
