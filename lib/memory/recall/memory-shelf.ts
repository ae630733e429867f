import { SELF } from "@/lib/memory/entities";
import { type Proposal, searchableText } from "@/lib/memory/kinds";
import { rolesIn, sensesOf } from "@/lib/memory/words";
import type { ShelfKind } from "./shelves";

/** What recall needs to know of a current or former memory before reading it. */
export interface MemoryEntry {
  id: string;
  current: boolean;
  senses: Set<string>;
  /** The keys of the entities that it names, apart from the person. */
  entities: string[];
  /** Those of them that are the name of another: "Ana", in "my sister Ana". */
  names: string[];
  /** It is about the person, and not about someone or something else. */
  ofSelf: boolean;
  /** It says who someone is: "My sister is Ana", "Ana is married to Tom". */
  identifies: boolean;
}

interface Row extends Pick<Proposal, "content" | "fields"> {
  id: string;
  status: string;
  relations: [subject: string, predicate: string, object: string | null][] | null;
}

/** "Tom is a nurse at the Royal" says where he works, without the word. */
const textOf = (row: Row): string =>
  [
    searchableText(row),
    ...(row.relations ?? []).flatMap(([, predicate]) => (predicate === "mentioned with" ? [] : predicate)),
  ].join("\n");

export const MEMORY_SHELF: ShelfKind<Row, MemoryEntry> = {
  name: "memories",
  termsOf: sensesOf,
  keys: (tx, spaceId) =>
    tx`(select concat(id, status, linked, updated_at) as key from memories
        where space_id = ${spaceId} and status <> 'review' and not reworded)`,
  read: (tx, ids) => tx<Row[]>`
    select id, status, content, fields,
      (select json_agg(json_build_array(subject_key, predicate, object_key) order by position) from relations where memory_id = m.id) as relations
    from memories m where id = any(${ids}::uuid[])`,
  textOf,
  entryOf: (row) => {
    const relations = row.relations ?? [];
    const keys = relations.flatMap(([subject, , object]) => [subject, object ?? SELF]);
    return {
      id: row.id,
      current: row.status === "current",
      senses: new Set(sensesOf(textOf(row))),
      entities: [...new Set(keys)].filter((key) => key !== SELF),
      names: relations.flatMap(([, predicate, object]) => (predicate === "called" && object) || []),
      identifies:
        relations.length > 0 &&
        relations.every(([, predicate, object]) => object && (predicate === "called" || rolesIn(predicate).length)),
      ofSelf:
        relations[0]?.[0].startsWith("my ") !== true &&
        (relations[0]?.[0] === SELF || /\b(?:i|my|me|we|our|user)\b/i.test(row.content)),
    };
  },
};
