import { createHash } from "node:crypto";
import { assertWritable } from "@/lib/access/rights";
import { only, type Transaction } from "@/lib/db/client";
import type { Claim } from "./claims";
import type { Proposal } from "./kinds";
import { isStandingWish } from "./requests";
import { fingerprintOf } from "./words";

/** The steps from which the keeper's writes are made. */

export const hashOf = (content: string): string =>
  createHash("sha256").update(fingerprintOf(content)).digest("base64url");

/** Writes to one space take turns, so two proposals cannot both find that a fact is new. Returns the time.
 * Forgetting also changes threads, so whatever needs both locks takes this one first. */
export async function lockMemories(tx: Transaction, spaceId: string): Promise<Date> {
  const [space] =
    await tx`select pg_advisory_xact_lock(hashtext(space_id::text)) from writable_spaces where space_id = ${spaceId}`;
  if (!space) await assertWritable(tx, spaceId);
  return only(await tx<{ now: Date }[]>`select clock_timestamp() as now`).now;
}

/** An index entry can have about 2,700 bytes. */
export const slotName = (slot: string): string => (slot.length > 400 ? hashOf(slot) : slot);

/** The columns that follow from what a memory says. */
export function wording(
  tx: Transaction,
  said: Pick<Proposal, "kind" | "content" | "fields">,
  claim: Claim | undefined,
) {
  return {
    kind: said.kind,
    content: said.content,
    fields: tx.json(said.fields ?? {}),
    fingerprint: hashOf(said.content),
    slot: claim ? slotName(claim.slot) : null,
    slot_value: claim?.value ?? null,
    standing: isStandingWish(said.content),
    linked: true,
  };
}

/** Ends a memory's validity. Its text stays as history, and its vectors go, so that it takes no place in a search. */
export async function retire(tx: Transaction, id: string, at: Date): Promise<void> {
  await tx`
    update memories set status = 'superseded', valid_to = greatest(valid_from, ${at}), challenged = false, updated_at = clock_timestamp()
    where id = ${id}`;
  await tx`delete from vectors where memory_id = ${id}`;
}

/** Copies a memory's wording into its history. With its sources, the copy stops the same message from proposing it again. */
export async function keepWording(tx: Transaction, id: string, until: Date): Promise<void> {
  await tx`
    with kept as (
      insert into memories (space_id, author_id, kind, content, fields, document_id, importance, fingerprint, valid_from, confirmed_at,
        status, valid_to, superseded_by, reworded, linked)
      select space_id, author_id, kind, content, fields, document_id, importance, fingerprint, valid_from, confirmed_at,
        'superseded', ${until}, id, true, true
      from memories where id = ${id} returning id)
    insert into memory_sources (memory_id, message_id) select kept.id, message_id from kept, memory_sources where memory_id = ${id}`;
}

/** Puts the values that a fact has had in order of time, each ending where the next begins, and the current one last. */
export async function orderVersions(tx: Transaction, spaceId: string, slots: string[]): Promise<void> {
  await tx`
    update memories m set superseded_by = next_id,
      valid_to = case when next_from >= m.valid_from then next_from else greatest(next_confirmed, m.valid_from) end
    from (
      select id, lead(id) over line as next_id, lead(valid_from) over line as next_from, lead(confirmed_at) over line as next_confirmed
      from memories where space_id = ${spaceId} and slot = any(${slots}::text[]) and status <> 'review'
      window line as (order by status = 'current', valid_from, created_at)) ordered
    where m.id = ordered.id and m.status = 'superseded' and next_id is not null`;
}
