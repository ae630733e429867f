import { assertReadable } from "@/lib/access/rights";
import { type Actor, asActor, homeSpace, type Transaction } from "@/lib/db/client";
import { subjectKey } from "./claims";
import { type Relation, relationsOf, SELF } from "./entities";
import type { Proposal } from "./kinds";

/** The entity graph, as it is stored and browsed. */

export async function storeRelations(
  tx: Transaction,
  memory: { id: string; spaceId: string } & Pick<Proposal, "content" | "fields">,
): Promise<void> {
  await tx`delete from relations where memory_id = ${memory.id}`;
  const rows = relationsOf(memory).map(({ subjectKey: subject_key, objectKey: object_key, ...words }, position) => ({
    ...words,
    subject_key,
    object_key,
    position,
    memory_id: memory.id,
    space_id: memory.spaceId,
  }));
  if (rows.length) await tx`insert into relations ${tx(rows)}`;
}

const current = (tx: Transaction) => tx`relations r join memories m on m.id = memory_id and m.status = 'current'`;

/** Other keys for the same person: the name of a role that has only one, and the role of that name. */
export async function aliasesOf(tx: Transaction, spaceId: string, key: string): Promise<string[]> {
  if (key === SELF) return [];
  const rows = await tx<{ role: string; name: string }[]>`
    select subject_key as role, min(object_key) as name from ${current(tx)}
    where r.space_id = ${spaceId} and predicate = 'called'
    group by subject_key having count(distinct object_key) = 1 and ${key} in (subject_key, min(object_key))`;
  return rows.flatMap(({ role, name }) => [role, name, `${role} ${name}`]).filter((alias) => alias !== key);
}

/** Which of some names belong to people in the actor's life. */
export async function knownPeople(tx: Transaction, names: string[]): Promise<string[]> {
  const rows = await tx<{ key: string }[]>`
    select object_key as key from ${current(tx)}
    where r.space_id = actor() and object_key = any(${names.map(subjectKey)}::text[]) and predicate !~ '^(likes|dislikes|favou?rite|mentioned)'`;
  return names.filter((name) => rows.some(({ key }) => key === subjectKey(name)));
}

export interface EntityGraph {
  entities: { key: string; name: string }[];
  /** `to` is null where a relation leads to a value. `memoryId` is null for the step from the person to "my sister". */
  relations: {
    from: string;
    predicate: string;
    to: string | null;
    object: string;
    memoryId: string | null;
    content: string;
  }[];
}

const MOST_SHOWN = 2_000;

/** Someone else's "I" and "my sister" are not the reader's. */
function asSaidBy<Row extends Relation>(row: Row, author: string): Row {
  const named = (words: string): string => (words === SELF ? author : words.replace(/^my /, `${author}’s `));
  const keyed = (key: string): string => (named(key) === key ? key : subjectKey(named(key)));
  const objectKey = row.objectKey && keyed(row.objectKey);
  return {
    ...row,
    subject: named(row.subject),
    subjectKey: keyed(row.subjectKey),
    object: named(row.object),
    objectKey,
  };
}

/** The graph of the newest current memories. Someone known by both a role and a name is one entity. */
export async function readEntityGraph(actor: Actor, spaceId: string = homeSpace(actor)): Promise<EntityGraph> {
  const stored = await asActor(
    actor,
    async (tx) => tx<(Relation & { memoryId: string; content: string; author: string | null })[]>`
    select subject, subject_key, predicate, object, object_key, memory_id, content,
      case when actor() not in (r.space_id, coalesce(author_id, r.space_id)) or author_id is null and r.space_id <> actor()
        then coalesce((select name from fellows where id = author_id), 'A former member') end as author
    from ${current(tx)} where r.space_id = ${await assertReadable(tx, spaceId)}
    order by m.created_at desc, position limit ${MOST_SHOWN}`,
  );
  const rows = stored.map((row) => (row.author ? asSaidBy(row, row.author) : row));
  const namings = Map.groupBy(
    rows.filter(({ predicate }) => predicate === "called"),
    (row) => row.subjectKey,
  );
  const names = new Map<string, string>();
  const entity = (key: string, name: string): string => {
    const called = namings.get(key) ?? [];
    const only = new Set(called.map(({ objectKey }) => objectKey)).size === 1 ? called[0] : undefined;
    const resolved = only?.objectKey ?? key;
    if (!names.has(resolved))
      names.set(resolved, only?.object ?? (key === SELF ? "You" : name.replace(/^my /, "your ")));
    return resolved;
  };

  const relations = rows.map(({ subject, subjectKey: key, predicate, object, objectKey, memoryId, content }) => {
    const role = predicate === "called" && /^my (.+)/.exec(subject)?.[1];
    const from = role ? entity(SELF, SELF) : entity(key, subject);
    return {
      from,
      predicate: role || predicate,
      to: objectKey && entity(objectKey, object),
      object,
      memoryId,
      content,
    };
  });
  const unnamed = [...names].filter(([key]) => /^my \S+$/.test(key));
  const roles = unnamed.map(([to, object]) => ({
    from: entity(SELF, SELF),
    predicate: to.slice(3),
    to,
    object,
    memoryId: null,
    content: "",
  }));
  return { entities: [...names].map(([key, name]) => ({ key, name })), relations: [...relations, ...roles] };
}
