import { z } from "zod";
import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { FootnoteError, notFound } from "@/lib/errors";
import { parseId, parseInput } from "@/lib/input";
import { type Kept, propose, revise } from "./keeper";
import { type Fields, KIND_FIELDS, KINDS, type Kind, memoryFields } from "./kinds";

export interface Memory {
  id: string;
  spaceId: string;
  kind: Kind;
  content: string;
  fields: Fields;
  importance: number;
  metadata: Record<string, unknown>;
  status: "current" | "superseded" | "review";
  pinned: boolean;
  confirmations: number;
  validFrom: Date;
  validTo: Date | null;
  /** The actor's message that it came from, if it came from one. */
  source: { threadId: string; messageId: string } | null;
}

const selectMemories = (tx: Transaction) => tx`
  select id, space_id, kind, content, fields, importance, metadata, status, pinned, confirmations, valid_from, valid_to,
    (select json_build_object('threadId', thread_id, 'messageId', message_id)
     from memory_sources join messages on messages.id = message_id where memory_id = m.id order by created_at limit 1) as source
  from memories m`;

const listing = z.object({
  status: z.enum(["current", "superseded", "review", "all"]).default("current"),
  kind: z.enum(KINDS).optional(),
});

/** Newest first. */
export async function listMemories(actor: Actor, input: unknown = {}): Promise<Memory[]> {
  const { status, kind } = parseInput(listing, input);
  const rows = await asActor(
    actor,
    (tx) => tx<Memory[]>`
    ${selectMemories(tx)} where ${status} in (status, 'all') and kind = coalesce(${kind ?? null}, kind) order by valid_from desc`,
  );
  return [...rows];
}

async function getMemory(actor: Actor, id: string): Promise<Memory> {
  const [memory] = await asActor(
    actor,
    (tx) => tx<Memory[]>`${selectMemories(tx)} where id = ${parseId(id, "memory")}`,
  );
  if (!memory) throw notFound("memory");
  return memory;
}

const addition = memoryFields
  .partial({ importance: true, metadata: true, pinned: true })
  .extend({ kind: memoryFields.shape.kind.default("general"), spaceId: z.string().optional() });

export function addMemory(actor: Actor, input: unknown): Promise<Kept> {
  const { spaceId, ...memory } = parseInput(addition, input);
  const fields = parseInput(KIND_FIELDS[memory.kind], input);
  return propose(actor, {
    ...memory,
    fields,
    spaceId: spaceId === undefined ? undefined : parseId(spaceId, "space"),
    origin: "explicit",
  });
}

/** Any edit, even an empty one, accepts a memory that was held for review. */
export async function editMemory(actor: Actor, id: string, input: unknown): Promise<Memory> {
  const changes = parseInput(memoryFields.partial(), input);
  const before = await getMemory(actor, id);
  if (before.status === "superseded")
    throw new FootnoteError("conflict", "This memory has been replaced. Edit the current one.");
  const after = { ...before, ...changes };
  // A subject, predicate and object restate the content, so they do not outlive it.
  const kept = after.kind === "semantic" && after.content !== before.content ? {} : before.fields;
  const fields = parseInput(KIND_FIELDS[after.kind], { ...kept, ...(input as object) });
  await revise(actor, before.id, { ...after, fields });
  return getMemory(actor, id);
}
