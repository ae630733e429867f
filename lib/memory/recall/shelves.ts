import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Fragment } from "postgres";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { Bm25Index } from "@/lib/search/bm25";
import { singleton } from "@/lib/singleton";

/** A shelf is what a process keeps in memory of a person's messages or memories, so that a search reads few rows. */
export interface Shelf<Entry> {
  index: Bm25Index;
  /** By position in the index. Undefined where one has been removed. */
  entries: (Entry | undefined)[];
  byId: Map<string, Entry>;
}

export interface ShelfKind<Row extends { id: string }, Entry> {
  /** Its column in `recall_versions`. */
  name: "messages" | "memories" | "events";
  termsOf(text: string, language: string): string[];
  /** A subquery of `key`: the id of each item, followed by whatever changes when the item does. */
  keys(tx: Transaction, spaceId: string): Fragment;
  read(tx: Transaction, ids: string[]): Promise<Row[]>;
  textOf(row: Row): string;
  entryOf(row: Row, position: number, length: number): Entry;
  /** Called after every change. */
  arrange?(shelf: Shelf<Entry>): void;
}

interface Cached<Entry> extends Shelf<Entry> {
  version: string;
  positions: Map<string, number>;
}

/** By space. */
export type Versions = Map<string, Record<ShelfKind<never, never>["name"], string> & { multilingual: boolean }>;

/** The spaces that the actor can read, and in the same statement whether their shelves are up to date. */
export async function readVersions(tx: Transaction): Promise<Versions> {
  const rows = await tx<
    { spaceId: string; messages: string; memories: string; events: string; multilingual: boolean }[]
  >`
    select space_id, coalesce(messages, 0)::text as messages, coalesce(memories, 0)::text as memories, coalesce(events, 0)::text as events,
      (select multilingual from spaces where id = space_id)
    from readable_spaces left join recall_versions using (space_id)`;
  return new Map(rows.map((row) => [row.spaceId, row]));
}

const ID_LENGTH = 36;
const PAGE = 500;
/** Items in all shelves together. The shelves used longest ago give way. */
const MOST_CACHED = 300_000;

const cache = () => singleton("shelves", () => new LRUCache<string, Cached<unknown>>({ maxSize: MOST_CACHED }));
const refreshing = () => singleton("shelf refreshes", () => new Map<string, Promise<unknown>>());

async function refresh<Row extends { id: string }, Entry>(
  actor: Actor,
  kind: ShelfKind<Row, Entry>,
  spaceId: string,
  cached: Cached<Entry> | undefined,
  known?: Versions,
): Promise<Cached<Entry>> {
  if (cached && cached.version === known?.get(spaceId)?.[kind.name]) return cached;
  const { version, listed } = await asActor(actor, async (tx) => {
    const [row] = await tx<{ version: string }[]>`
      select ${tx(kind.name)}::text as version from recall_versions where space_id = ${spaceId}`;
    const version = row?.version ?? "0";
    if (version === cached?.version) return { version, listed: "" };
    const keys = await tx<
      { listed: string }[]
    >`select coalesce(string_agg(key, ','), '') as listed from ${kind.keys(tx, spaceId)} keys`;
    return { version, ...only(keys) };
  });
  if (version === cached?.version) return cached;

  const keys = new Set(listed ? listed.split(",") : []);
  // What is removed stays in the index, unseen, until there is enough of it to skew the scores.
  const shelf: Cached<Entry> =
    cached && cached.entries.length <= keys.size * 1.25
      ? cached
      : { index: new Bm25Index(kind.termsOf), entries: [], byId: new Map(), positions: new Map(), version: "" };
  for (const [key, position] of shelf.positions) {
    if (keys.has(key)) continue;
    shelf.positions.delete(key);
    shelf.byId.delete(key.slice(0, ID_LENGTH));
    shelf.entries[position] = undefined;
  }
  const missing = [...keys].filter((key) => !shelf.positions.has(key));
  for (let start = 0; start < missing.length; start += PAGE) {
    const keyOf = new Map(missing.slice(start, start + PAGE).map((key) => [key.slice(0, ID_LENGTH), key]));
    for (const row of await asActor(actor, (tx) => kind.read(tx, [...keyOf.keys()]))) {
      const position = shelf.entries.length;
      shelf.index.add(row.id, kind.textOf(row));
      const entry = kind.entryOf(row, position, shelf.index.lengths[position] ?? 0);
      shelf.entries.push(entry);
      shelf.byId.set(row.id, entry);
      shelf.positions.set(keyOf.get(row.id) as string, position);
      if (position % 50 === 49) await setImmediate();
    }
  }
  kind.arrange?.(shelf);
  // Its reader may have been removed from the space meanwhile, and the next must not take it for complete.
  return Object.assign(shelf, { version: shelf.positions.size === keys.size ? version : "" });
}

/** A space's shelf of one kind, brought up to date. Members share it, so what it finds must still be read as the actor. */
export function openShelf<Row extends { id: string }, Entry>(
  actor: Actor,
  kind: ShelfKind<Row, Entry>,
  spaceId: string = actor.profileId,
  known?: Versions,
): Promise<Shelf<Entry>> {
  const key = `${spaceId} ${kind.name}`;
  const work = async (): Promise<Shelf<Entry>> => {
    const shelf = await refresh(actor, kind, spaceId, cache().get(key) as Cached<Entry> | undefined, known);
    cache().delete(key); // setting the same object again would keep its old size
    cache().set(key, shelf, { size: shelf.entries.length + 100 });
    return shelf;
  };
  // Refreshes queue behind each other, so that no text is added twice.
  const next: Promise<Shelf<Entry>> = Promise.resolve(refreshing().get(key))
    .then(work, work)
    .finally(() => refreshing().get(key) === next && refreshing().delete(key));
  refreshing().set(key, next);
  return next;
}

export function dropShelves(spaceId: string): void {
  for (const name of ["messages", "memories", "events"]) cache().delete(`${spaceId} ${name}`);
}
