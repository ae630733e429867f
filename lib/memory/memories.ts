import type { Fragment } from "postgres";
import { z } from "zod";
import { assertReadable } from "@/lib/access/rights";
import { sharing } from "@/lib/access/spaces";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput, textSchema } from "@/lib/input";
import { type Page, pageOf, pageQuery } from "@/lib/paging";
import { type Copy, copiesOf } from "./copies";
import { type Kept, propose, revise } from "./keeper";
import { type Fields, KIND_FIELDS, KINDS, type Kind, type Media, memoryFields, type Status } from "./kinds";

export interface Memory {
  id: string;
  spaceId: string;
  /** Of one in a shared space. The author is null once they have left it. */
  shared: Shared | null;
  kind: Kind;
  content: string;
  fields: Fields;
  media: Media | null;
  importance: number;
  metadata: Record<string, unknown>;
  status: Status;
  pinned: boolean;
  /** A model proposed forgetting it, and that waits for review. */
  challenged: boolean;
  /** It is an earlier wording of an edited memory. */
  reworded: boolean;
  /** What it would take the place of, while it waits for review. */
  replaces: string | null;
  confirmations: number;
  /** How many answers were given it, and when the last was. */
  uses: number;
  usedAt: Date | null;
  validFrom: Date;
  validTo: Date | null;
  /** The actor's message that it came from, if it came from one. */
  source: { threadId: string; messageId: string; text: string } | null;
}

export interface Shared {
  space: string;
  author: string | null;
  /** By the actor. */
  own: boolean;
}

/** For a row of memories named `m`. */
export const sharedColumn = (tx: Transaction): Fragment => tx`
  case when m.space_id <> actor() then json_build_object('space', (select name from spaces where id = m.space_id),
    'author', (select name from fellows where id = m.author_id), 'own', m.author_id is not distinct from actor()) end`;

export const mediaColumn = (tx: Transaction): Fragment => tx`
  (select json_build_object('documentId', d.id, 'name', d.name, 'format', d.format) from documents d where d.id = m.document_id)`;

const selectMemories = (tx: Transaction) => tx`
  select id, space_id, kind, content, fields, importance, metadata, status, pinned, challenged, reworded,
    confirmations, uses, used_at, valid_from, valid_to, ${sharedColumn(tx)} as shared, ${mediaColumn(tx)} as media,
    (select content from memories where id = m.replaces_id and status = 'current') as replaces,
    (select json_build_object('threadId', thread_id, 'messageId', message_id, 'text', left(text, 600))
     from memory_sources join messages said on said.id = message_id join threads t on t.id = thread_id
     where memory_id = m.id and deleted_at is null order by said.created_at limit 1) as source
  from memories m`;

export const memoryListing = pageQuery.extend({
  status: z.enum(["current", "superseded", "review", "all"]).default("current"),
  kind: z.enum(KINDS).optional(),
  spaceId: z.string().optional(),
  q: textSchema(200, 0).default(""),
  pinned: z.union([z.boolean(), z.stringbool()]).optional(),
});

/** Pinned ones first, then the newest. `q` finds those that have all its words. */
export async function pageMemories(actor: Actor, input: unknown = {}): Promise<Page<"memories", Memory>> {
  const { status, spaceId, kind = null, q, pinned = null, limit, offset } = parseInput(memoryListing, input);
  const rows = await asActor(
    actor,
    async (tx) => tx<Memory[]>`
    ${selectMemories(tx)}
    where ${spaceId === undefined ? tx`` : tx`space_id = ${await assertReadable(tx, spaceId)} and`} (${status} in (status, 'all') or (${status === "review"} and challenged))
      and kind = coalesce(${kind}, kind) and pinned = coalesce(${pinned}, pinned) and not exists (
        select from regexp_split_to_table(lower(${q}), '\\s+') word where word <> ''
          and strpos(lower(concat_ws(' ', content, (select string_agg(value, ' ') from jsonb_each_text(fields)))), word) = 0)
    order by pinned and status = 'current' desc, valid_from desc, id limit ${limit ? limit + 1 : null} offset ${offset}`,
  );
  return pageOf("memories", rows, { limit, offset });
}

export async function listMemories(actor: Actor, input: unknown = {}): Promise<Memory[]> {
  return (await pageMemories(actor, input)).memories;
}

async function readMemory(tx: Transaction, id: string): Promise<Memory> {
  const [memory] = await tx<Memory[]>`${selectMemories(tx)} where id = ${parseId(id, "memory")}`;
  if (!memory) throw notFound("memory");
  return memory;
}

/** A memory with all that it has replaced, newest first. */
export function getMemory(actor: Actor, id: string): Promise<Memory & { history: Memory[]; copies: Copy[] }> {
  return asActor(actor, async (tx) => {
    const memory = await readMemory(tx, id);
    const history = await tx<Memory[]>`
      ${selectMemories(tx)} where id <> ${memory.id} and id in (
        with recursive earlier (id) as (
          select ${memory.id}::uuid union select older.id from memories older join earlier on superseded_by = earlier.id)
        select id from earlier)
      order by valid_to desc, created_at desc`;
    return { ...memory, history: [...history], copies: await copiesOf(tx, memory.id) };
  });
}

export const newMemory = memoryFields
  .partial({ importance: true, metadata: true, pinned: true })
  .extend({ kind: memoryFields.shape.kind.default("general"), spaceId: z.string().optional() });

export function addMemory(actor: Actor, input: unknown, at?: Date): Promise<Kept> {
  const { spaceId, ...memory } = parseInput(newMemory, input);
  const fields = parseInput(KIND_FIELDS[memory.kind], input);
  return propose(actor, {
    ...memory,
    fields,
    at,
    spaceId: spaceId === undefined ? undefined : parseId(spaceId, "space"),
    origin: "explicit",
  });
}

/** Gives a space a copy of what a memory says, with neither its source nor its metadata. */
export async function shareMemory(actor: Actor, id: string, input: unknown): Promise<Kept> {
  const spaceId = parseId(parseInput(sharing, input).spaceId, "space");
  const { kind, content, fields, importance } = await asActor(actor, (tx) => readMemory(tx, id));
  return propose(actor, { kind, content, fields, importance, spaceId, origin: "explicit" });
}

/** Any edit, even an empty one, accepts a memory that was held for review. A field set to null is removed. */
export async function editMemory(actor: Actor, id: string, input: unknown): Promise<Memory> {
  const changes = parseInput(memoryFields.partial(), input);
  const before = await asActor(actor, (tx) => readMemory(tx, id));
  if (before.status === "superseded")
    throw new FootnoteError("conflict", "This memory has been replaced. Edit the current one.");
  const after = { ...before, ...changes };
  // A subject, predicate and object restate the content, so they do not outlive it.
  const kept = after.kind === "semantic" && after.content !== before.content ? {} : before.fields;
  const given = Object.entries({ ...kept, ...(input as object) }).filter(([, value]) => value !== null);
  await revise(actor, before.id, { ...after, fields: parseInput(KIND_FIELDS[after.kind], Object.fromEntries(given)) });
  return asActor(actor, (tx) => readMemory(tx, id));
}
