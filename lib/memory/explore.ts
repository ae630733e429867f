import { readableSpaces } from "@/lib/access/rights";
import { type Actor, asActor } from "@/lib/db/client";
import { oneLine, storable } from "@/lib/text";
import { subjectKey } from "./claims";
import { SELF, sameEntity } from "./entities";
import { type EntityGraph, readEntityGraph } from "./relations";

export interface Exploration {
  relations: {
    subject: string;
    predicate: string;
    object: string;
    hop: number;
    memoryId: string | null;
    spaceId: string;
  }[];
  events: { id: string; title: string; url: string | null; at: Date }[];
}

const MOST = { relations: 200, events: 10 };

function walkFrom(
  { entities, relations }: EntityGraph,
  start: string,
  hops: number,
): Omit<Exploration["relations"][number], "spaceId">[] {
  const names = new Map(entities.map(({ key, name }) => [key, key === SELF ? SELF : name]));
  // "My sister" is stored under her name, once that is known.
  const byRole = relations
    .filter(({ from, predicate }) => from === SELF && start === `my ${predicate}`)
    .map(({ to }) => to);
  const reached = new Set([
    ...[...names.keys()].filter((key) => (start.startsWith("my ") ? key === start : sameEntity(key, start))),
    ...byRole,
  ]);
  const left = new Set(relations);
  return Array.from({ length: hops }, (_, hop) => {
    const touching = [...left].filter(({ from, to }) => reached.has(from) || (to && reached.has(to)));
    for (const relation of touching) {
      left.delete(relation);
      // Everything leads to the person, so a walk does not go on through them.
      for (const key of [relation.from, relation.to]) if (key && key !== SELF) reached.add(key);
    }
    return touching.map(({ from, predicate, to, object, memoryId }) => ({
      subject: names.get(from) ?? from,
      predicate,
      object: names.get(to ?? "") ?? object,
      hop: hop + 1,
      memoryId,
    }));
  }).flat();
}

/** What is known around someone or something, in one space or in all that the actor can read. */
export async function exploreEntity(
  actor: Actor,
  { name: given, hops, spaceId }: { name: string; hops: number; spaceId?: string },
): Promise<Exploration> {
  const name = oneLine(storable(given));
  const start = /^(i|me|you|myself)$/i.test(name) ? SELF : subjectKey(name);
  const spaceIds = spaceId ? [spaceId] : await asActor(actor, readableSpaces);
  const walks = await Promise.all(
    spaceIds.map(async (id) =>
      walkFrom(await readEntityGraph(actor, id), start, hops).map((relation) => ({ ...relation, spaceId: id })),
    ),
  );
  const events = await asActor(
    actor,
    (tx) => tx<Exploration["events"]>`
    select id, title, url, at from events
    where space_id = any(${spaceIds}::uuid[]) and lower(${name}) in (select lower(entity) from unnest(entities) entity)
    order by at desc limit ${MOST.events}`,
  );
  return {
    relations: walks
      .flat()
      .sort((a, b) => a.hop - b.hop)
      .slice(0, MOST.relations),
    events: [...events],
  };
}
