import { isDated } from "@/lib/memory/periods";
import { termsOf } from "@/lib/memory/words";
import { measureNovelty, type Novelty } from "./novelty";
import { recallable } from "./recallable";
import type { ShelfKind } from "./shelves";

/** What ranking needs to know of a message, without its text. */
export interface MessageEntry extends Novelty {
  id: string;
  position: number;
  threadId: string;
  /** That its thread works in. */
  spaceId: string;
  parentId: string | null;
  at: number;
  byUser: boolean;
  speaker: string | null;
  /** In terms. */
  length: number;
  firstPerson: boolean;
  /** It ends in a question mark. */
  asks: boolean;
  hasQuestion: boolean;
  dated: boolean;
  previous?: MessageEntry;
  next?: MessageEntry;
}

type Row = Pick<MessageEntry, "id" | "threadId" | "spaceId" | "parentId" | "speaker"> & {
  text: string;
  role: string;
  at: Date;
};

const MOST_MESSAGES = 100_000;
const INDEXED_CHARACTERS = 10_000;

export const MESSAGE_SHELF: ShelfKind<Row, MessageEntry> = {
  name: "messages",
  termsOf,
  keys: (tx) =>
    tx`(select id::text as key from ${recallable(tx, "message")} items order by at desc limit ${MOST_MESSAGES})`,
  read: (tx, ids) => tx<Row[]>`
    select id, thread_id, (select space_id from threads where id = thread_id), parent_id, speaker, role, created_at as at, left(text, ${INDEXED_CHARACTERS}) as text
    from messages where id = any(${ids}::uuid[])`,
  textOf: ({ text }) => text,
  entryOf: ({ text, role, at, id, threadId, spaceId, parentId, speaker }, position, length) => ({
    id,
    position,
    threadId,
    spaceId,
    parentId,
    speaker,
    length,
    at: at.getTime(),
    // Where people with names talk, all of them speak for themselves.
    byUser: role === "user" || speaker !== null,
    firstPerson: /\b(?:i|my|we|our)\b/i.test(text),
    asks: /[?？؟]\s*$/.test(text.slice(-5)),
    hasQuestion: /[?？؟]/.test(text),
    dated: isDated(text),
    fresh: 0,
    novel: 0,
    previous: undefined,
    next: undefined,
  }),
  arrange({ index, entries, byId }) {
    for (const entry of byId.values()) entry.next = undefined;
    for (const entry of byId.values()) {
      const previous = byId.get(entry.parentId ?? "");
      entry.previous = previous;
      if (previous && entry.at >= (previous.next?.at ?? -Infinity)) previous.next = entry;
    }
    measureNovelty(index, entries);
  },
};
