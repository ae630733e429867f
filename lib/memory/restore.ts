import type { Actor, Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import type { Status } from "./kinds";
import { wereSaidOnlyLocally } from "./local-only";
import { forgottenSince } from "./tombstones";
import { tracesOf } from "./traces";
import { hashOf, lockMemories, orderVersions, retire } from "./versions";
import { withdrawMessages } from "./withdraw";

/** Puts an archive's memories back as they were, and joins them with what the profile already remembers. */

/** A row of `memories`, with its times in ISO 8601. Columns that are not named here are stored as they come. */
export interface ArchivedMemory {
  id: string;
  content: string;
  status: Status;
  slot: string | null;
  slot_value: string | null;
  superseded_by: string | null;
  replaces_id: string | null;
  reworded: boolean;
  document_id?: string | null;
  /** Earlier archives do not say. */
  local_only?: boolean;
  valid_from: string;
  valid_to: string | null;
  confirmed_at: string;
  /** `withdrawn`: the message was out of recall already when the archive was made. */
  sources: { message_id: string; withdrawn: boolean }[];
}

/** A stored memory that an archived one may be, repeat or contradict. */
interface Stored {
  id: string;
  status: Status;
  sameWords: boolean;
  inSlot: boolean;
  slotValue: string | null;
  validFrom: Date;
  validTo: Date | null;
  confirmedAt: Date;
  /** It came from this archive, where it was distinct from all the others. */
  restored: boolean;
}

/** The same statement, and either both still stand or they held at the same time. */
function isTwin(memory: ArchivedMemory, stored: Stored): boolean {
  if (memory.document_id) return stored.id === memory.id;
  if (stored.restored || !(stored.sameWords || (stored.inSlot && stored.slotValue === memory.slot_value))) return false;
  if (memory.status === "review" || stored.status === "review") return memory.status === "review";
  if (memory.status === "current" && stored.status === "current") return true;
  // Of a memory that stands, all that is known is that it held when it was last confirmed.
  const archivedFrom = new Date(memory.status === "current" ? memory.confirmed_at : memory.valid_from);
  const storedFrom = stored.status === "current" ? stored.confirmedAt : stored.validFrom;
  const archivedTo = new Date(memory.valid_to ?? memory.confirmed_at);
  return archivedFrom <= (stored.validTo ?? stored.confirmedAt) && storedFrom <= archivedTo;
}

async function findStored(tx: Transaction, memory: ArchivedMemory, restored: Map<string, string>): Promise<Stored[]> {
  const fingerprint = hashOf(memory.content);
  const rows = await tx<Stored[]>`
    select id, status, fingerprint = ${fingerprint} as same_words, coalesce(slot = ${memory.slot}, false) as in_slot, slot_value,
      valid_from, valid_to, confirmed_at
    from memories where space_id = actor() and id in (
      select ${memory.id}::uuid
      union select id from memories where space_id = actor() and fingerprint = ${fingerprint}
      union select id from memories where space_id = actor() and slot = ${memory.slot})
    order by status = 'current' desc`;
  return rows.map((row) => ({ ...row, restored: restored.has(row.id) }));
}

/** Forgetting leaves a tombstone, and a mark on the memory's messages. An archive may bring messages that have no mark yet. */
async function wasForgotten(tx: Transaction, { profileId: spaceId }: Actor, memory: ArchivedMemory): Promise<boolean> {
  const { id, content, sources, confirmed_at } = memory;
  const ids = sources.flatMap(({ message_id, withdrawn }) => (withdrawn ? [] : message_id));
  const until = await forgottenSince(tx, spaceId, { id, content, saidAt: new Date(confirmed_at) });
  if (until) {
    const traces = await tracesOf(tx, [{ id, spaceId, content }], { everywhere: true, telling: ids });
    // What has been said again since then stands.
    const earlier = await tx<
      { id: string }[]
    >`select id from messages where id = any(${traces}::uuid[]) and created_at <= ${until}`;
    await withdrawMessages(
      tx,
      earlier.map((message) => message.id),
    );
    return true;
  }
  if (!ids.length) return false;
  return (await tx`select from messages where id = any(${ids}::uuid[]) and (forgotten or off_record)`).count > 0;
}

const asRow = (tx: Transaction, memory: object) => tx`jsonb_populate_record(null::memories, ${tx.json(memory)}) r`;

/** Takes the greater of each count, and not the sum, so that doing it again changes nothing. */
async function join(tx: Transaction, memory: ArchivedMemory, twin: Stored): Promise<void> {
  await tx`
    update memories m set confirmations = greatest(m.confirmations, r.confirmations), confirmed_at = greatest(m.confirmed_at, r.confirmed_at),
      uses = greatest(m.uses, r.uses), used_at = greatest(m.used_at, r.used_at), importance = greatest(m.importance, r.importance),
      pinned = m.pinned or r.pinned
    from ${asRow(tx, memory)} where m.id = ${twin.id}`;
}

/** Where a value stands here for the same fact, the one that was said later stays, and the other becomes its history. */
async function add(tx: Transaction, { sources, ...memory }: ArchivedMemory, stored: Stored[]): Promise<boolean> {
  const holder =
    memory.status === "current" ? stored.find(({ inSlot, status }) => inSlot && status === "current") : undefined;
  const messageIds = sources.map(({ message_id }) => message_id);
  const row = {
    ...memory,
    local_only: memory.local_only ?? (await wereSaidOnlyLocally(tx, messageIds)),
    fingerprint: hashOf(memory.content),
    ...(holder && { status: "superseded", superseded_by: holder.id, challenged: false }),
  };
  const columns = tx(Object.keys(row));
  const { count } =
    await tx`insert into memories (${columns}) select ${columns} from ${asRow(tx, row)} on conflict do nothing`;
  if (count && holder && new Date(memory.confirmed_at) > holder.confirmedAt) {
    await retire(tx, holder.id, new Date(memory.valid_from));
    await tx`update memories set status = 'current', superseded_by = null where id = ${memory.id}`;
  }
  return count > 0;
}

/** A memory that still stands here was replaced, where the archive was made, after it was last confirmed here. */
async function catchUp(tx: Transaction, memory: ArchivedMemory, here: Stored): Promise<void> {
  const { superseded_by: successor, valid_to: end } = memory;
  if (here.status !== "current" || memory.reworded || !successor || !end || new Date(end) < here.confirmedAt) return;
  // Only a successor that leads to another current memory, which rules out a cycle.
  const [heir] = await tx`
    with recursive line as (
      select id, status, superseded_by from memories where id = ${successor}
      union select m.id, m.status, m.superseded_by from memories m join line on m.id = line.superseded_by)
    select from line where status = 'current' and id <> ${here.id}`;
  if (!heir) return;
  await retire(tx, here.id, new Date(end));
  await tx`update memories set superseded_by = ${successor} where id = ${here.id}`;
}

async function restoreOne(
  tx: Transaction,
  actor: Actor,
  archived: ArchivedMemory,
  ids: Map<string, string>,
): Promise<"added" | "forgotten" | "here"> {
  // A reference counts only if it is to an earlier row, so it is the actor's own and closes no cycle.
  const earlier = (id: string | null): string | null => ids.get(id ?? "") ?? null;
  const memory = {
    ...archived,
    superseded_by: archived.status === "superseded" ? earlier(archived.superseded_by) : null,
    replaces_id: earlier(archived.replaces_id),
  };
  const stored = await findStored(tx, memory, ids);
  const here = stored.find(({ id }) => id === memory.id) ?? stored.find((each) => isTwin(memory, each));
  const orphaned = memory.reworded && !memory.superseded_by;
  if (!here && (orphaned || (await wasForgotten(tx, actor, memory)))) return "forgotten";

  if (here && here.id !== memory.id) await join(tx, memory, here);
  if (here) await catchUp(tx, memory, here);
  else if (!(await add(tx, memory, stored))) return "here";
  const id = here?.id ?? memory.id;
  ids.set(memory.id, id);

  const contested =
    stored.some(({ inSlot, restored }) => inSlot && !restored) &&
    stored.some(({ inSlot, status }) => inSlot && status === "current");
  if (!here && memory.slot && contested) await orderVersions(tx, actor.profileId, [memory.slot]);
  if (memory.sources.length) {
    await tx`
      insert into memory_sources (memory_id, message_id)
      select ${id}::uuid, id from messages where id = any(${memory.sources.map((source) => source.message_id)}::uuid[]) on conflict do nothing`;
  }
  return here ? "here" : "added";
}

/**
 * Restores one batch of an archive's memories, which come after their messages, and each after the memories that it
 * refers to. `ids` is shared by all the batches, and learns which stored memory each archived one has become.
 */
export async function restoreMemories(
  tx: Transaction,
  actor: Actor,
  memories: ArchivedMemory[],
  ids: Map<string, string>,
): Promise<{ added: number; forgotten: number }> {
  await lockMemories(tx, actor.profileId);
  const outcomes = { added: 0, forgotten: 0, here: 0 };
  for (const memory of memories) outcomes[await restoreOne(tx, actor, memory, ids)]++;
  if (outcomes.added) {
    await enqueue(tx, actor, "link-memories", actor.profileId);
    await enqueue(tx, actor, "embed-recall", actor.profileId);
  }
  return outcomes;
}
