import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import type { Kind } from "@/lib/memory/kinds";
import { type Shared, sharedColumn } from "@/lib/memory/memories";
import { instant, mentionsIn, nearness, type Period } from "@/lib/memory/periods";
import { searchLexically } from "@/lib/search/bm25";
import { type Neighbourhood, nearest, similarities, type VectorQuery } from "@/lib/search/vectors";
import { settings } from "@/lib/settings";
import { vectorsOf } from "./across-languages";
import { type Match, matchMemories } from "./match-memories";
import { MEMORY_SHELF, type MemoryEntry } from "./memory-shelf";
import { partsOf, type Question } from "./question";
import { memoryWeights, rankMemory, recencyOf } from "./rank";
import type { Hit } from "./recallable";
import { openShelf, type Shelf, type Versions } from "./shelves";
import { walk } from "./walk";

const DEPTH = 30;
/** So few memories are quicker to compare one by one than to find in the index. */
const READ_WHOLE = 100;

interface Row {
  id: string;
  /** The matched memory that it is, or that it is an earlier value of. */
  matchedId: string;
  kind: Kind;
  text: string;
  importance: number;
  pinned: boolean;
  confirmedAt: Date;
  validFrom: Date;
  validTo: Date | null;
  shared: Shared | null;
}

export interface MemorySearch {
  spaceIds: string[];
  limit: number;
  now: Date;
  kind?: Kind;
  versions?: Versions;
  /** Whether to search what is no longer true as well. Unless set, a question about the past does. */
  history?: boolean;
}

/** The nearest memories, and the similarity of some others. */
async function vectorsFor(
  tx: Transaction,
  { byId }: Shelf<MemoryEntry>,
  search: Neighbourhood,
  others: string[],
): Promise<Map<string, number>> {
  if (byId.size <= READ_WHOLE) {
    const all = [...(await similarities(tx, search, [...byId.keys()]))].sort(([, a], [, b]) => b - a);
    return new Map(all.filter(([id], place) => place < search.limit || others.includes(id)));
  }
  const near = await nearest(tx, search);
  return new Map([
    ...near,
    ...(await similarities(
      tx,
      search,
      others.filter((id) => !near.has(id)),
    )),
  ]);
}

/** Each memory's best match with any part of a question. */
async function matchParts(
  tx: Transaction,
  shelf: Shelf<MemoryEntry>,
  parts: { question: string; query: VectorQuery | undefined }[],
  { spaceId, depth, past }: { spaceId: string; depth: number; past: boolean },
): Promise<Map<string, Match>> {
  const matches = new Map<string, Match>();
  for (const { question, query } of parts) {
    const words = searchLexically([shelf.index], question)
      .filter(({ id }) => shelf.byId.get(id)?.current || (past && shelf.byId.has(id)))
      .slice(0, depth);
    const graph = walk([...shelf.byId.values()], question);
    const others = [...words.map(({ id }) => id), ...graph.reached.keys(), ...graph.beyond];
    const vectors = query
      ? await vectorsFor(tx, shelf, { owner: "memory_id", spaceId, query, limit: depth }, others)
      : new Map<string, number>();
    const found = matchMemories(shelf.byId, { question, vectors, words, graph }, settings().MEMORY_RELEVANCE_FLOOR);
    for (const [id, match] of found) if (match.similarity > (matches.get(id)?.similarity ?? -1)) matches.set(id, match);
  }
  return matches;
}

const columns = (tx: Transaction) =>
  tx`id, kind, content as text, importance, pinned, confirmed_at, valid_from, valid_to, ${sharedColumn(tx)} as shared`;

/** A former value has no vector, and matches as well as the memory that replaced it. */
function readMatched(tx: Transaction, ids: string[], past: boolean): Promise<Row[]> {
  return tx<Row[]>`
    with recursive line (id, matched_id) as (
      select id, id from memories where id = any(${ids}::uuid[]) and (status = 'current' or (${past} and status = 'superseded'))
      union select m.id, matched_id from memories m join line on m.superseded_by = line.id where ${past} and not reworded)
    select ${columns(tx)}, matched_id from memories m join line using (id)`;
}

/** For a question with only a time: what began or was said around then. */
function readAround(tx: Transaction, spaceId: string, periods: Period[], depth: number): Promise<Row[]> {
  const bound = (time: number): Date | null => (Number.isFinite(time) ? new Date(time) : null);
  const from = bound(Math.min(...periods.map((period) => period.from)));
  const to = bound(Math.max(...periods.map((period) => period.to)));
  return tx<Row[]>`
    select ${columns(tx)}, id as matched_id from memories m where space_id = ${spaceId} and status = 'current'
    order by valid_from >= coalesce(${from}, valid_from) and valid_from <= coalesce(${to}, valid_from) desc, confirmed_at desc limit ${depth * 5}`;
}

/** An event has its own dates. A fact holds from when it was said until it was replaced. */
function timesOf({ kind, text, validFrom, validTo }: Row, asEvent: boolean, timeZone?: string): Period[] {
  const mentions = mentionsIn(text, validFrom, timeZone);
  if (mentions.length && (asEvent || kind === "episodic" || kind === "general")) return mentions;
  return [
    asEvent || kind === "episodic" ? instant(+validFrom) : { from: +validFrom, to: validTo ? +validTo : Infinity },
  ];
}

async function recallFrom(
  actor: Actor,
  spaceId: string,
  question: Question,
  { limit, now, kind, history, versions }: MemorySearch,
): Promise<Hit[]> {
  const shelf = await openShelf(actor, MEMORY_SHELF, spaceId, versions);
  if (!shelf.byId.size) return [];
  const { topic, periods } = question;
  const past = history ?? (question.formerly || periods.some(({ to }) => to <= +now));
  const depth = Math.max(DEPTH, limit) * (kind ? 3 : 1);

  const parts = await Promise.all(
    (topic ? partsOf(topic) : []).map(async (part) => ({
      question: part,
      query: await vectorsOf(actor, part, question),
    })),
  );
  const { matches, rows } = await asActor(actor, async (tx) => {
    const matches = await matchParts(tx, shelf, parts, { spaceId, depth, past });
    if (!topic) return { matches, rows: await readAround(tx, spaceId, periods, depth) };
    return { matches, rows: matches.size ? await readMatched(tx, [...matches.keys()], past) : [] };
  });

  const timed = rows
    .filter((row) => !kind || row.kind === kind)
    .map((row) => {
      const inPeriod = (time: Period): number =>
        periods.some(({ from, to }) => time.from < to && from < time.to) ? 1 : nearness(time, periods) / 2;
      const time = periods.length
        ? Math.max(...timesOf(row, !topic, question.timeZone).map(inPeriod))
        : past
          ? Number(row.validTo !== null)
          : undefined;
      return { row, time };
    })
    .filter(({ row, time }) => (topic && !row.validTo) || time === 1);
  const answeredInTime = timed.some(({ time }) => time === 1);

  const hits = new Map<string, Hit>();
  for (const { row, time } of timed) {
    const match = matches.get(row.matchedId) ?? { similarity: 1 };
    const parts = {
      ...match,
      similarity: match.similarity * (answeredInTime && time !== 1 ? 0.75 : 1),
      // Recency is nearness to the time that the question is about, which is now unless it says otherwise.
      recency:
        answeredInTime && periods.length
          ? (time ?? 0)
          : answeredInTime && !time
            ? 0
            : row.pinned
              ? 1
              : recencyOf(row.validTo ?? row.confirmedAt, now),
      importance: row.pinned ? 1 : row.importance,
    };
    const { id, text, confirmedAt: at, validTo } = row;
    const score = rankMemory(parts, memoryWeights());
    if (score > (hits.get(id)?.score ?? -1))
      hits.set(id, {
        type: "memory",
        id,
        kind: row.kind,
        spaceId,
        shared: row.shared ?? undefined,
        text,
        at,
        validTo: validTo ?? undefined,
        role: null,
        threadId: null,
        score,
        parts,
      });
  }
  return [...hits.values()];
}

export async function recallMemories(actor: Actor, question: Question, search: MemorySearch): Promise<Hit[]> {
  const hits = await Promise.all(search.spaceIds.map((spaceId) => recallFrom(actor, spaceId, question, search)));
  return hits.flat().sort((a, b) => b.score - a.score);
}

type Important = Pick<Hit, "id" | "at" | "spaceId"> & { importance: number };

/** For "what do you know about me?", which no memory is similar to. */
export function mostImportantMemories(actor: Actor, limit: number, spaceIds?: string[]): Promise<Important[]> {
  return asActor(
    actor,
    (tx) => tx<Important[]>`
    select id, importance, space_id, confirmed_at as at from memories where status = 'current' and actor() in (space_id, author_id) ${spaceIds ? tx`and space_id = any(${spaceIds}::uuid[])` : tx``}
    order by pinned desc, importance desc, confirmed_at desc limit ${limit}`,
  );
}

const MOST_WISHES = 4;

/** "Always use metric units" bears on every answer, and is similar to no question. */
export async function standingWishes(tx: Transaction): Promise<string[]> {
  const rows = await tx<{ id: string }[]>`
    select id from memories where space_id = actor() and status = 'current' and standing
    order by pinned desc, confirmed_at desc limit ${MOST_WISHES}`;
  return rows.map(({ id }) => id);
}
