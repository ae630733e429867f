import { createHash, randomUUID } from "node:crypto";
import { type Actor, asActor, only, type Transaction } from "@/lib/db/client";
import { notFound } from "@/lib/errors";
import { type Embeddings, embed } from "@/lib/models/embedder";
import { ensureVectorIndexes, nearest, storeVectors } from "@/lib/search/vectors";
import { type Decision, decide, type Rival } from "./decide";
import type { Proposal } from "./kinds";
import { fingerprintOf, slotOf } from "./statements";

/** Everything that writes memories is in this file and in `forget.ts`. */

export interface Kept {
  id: string | null;
  outcome: Decision["outcome"];
}

const hashOf = (content: string): string => createHash("sha256").update(fingerprintOf(content)).digest("base64url");

/** Writes to one space take turns, so two proposals cannot both find that a fact is new. Returns the time. */
export async function lockMemories(tx: Transaction, spaceId: string): Promise<Date> {
  const [space] =
    await tx`select pg_advisory_xact_lock(hashtext(space_id::text)) from writable_spaces where space_id = ${spaceId}`;
  if (!space) throw notFound("space");
  return only(await tx<{ now: Date }[]>`select clock_timestamp() as now`).now;
}

async function embedContent(actor: Actor, content: string): Promise<Embeddings | undefined> {
  const embeddings = await embed(actor, [content], "text");
  if (embeddings) await ensureVectorIndexes(embeddings);
  return embeddings;
}

async function findRivals(
  tx: Transaction,
  spaceId: string,
  proposal: Proposal,
  query: Embeddings | undefined,
): Promise<Rival[]> {
  const near = query ? await nearest(tx, { owner: "memory_id", spaceId, query, limit: 5 }) : new Map<string, number>();
  const rows = await tx<Rival[]>`
    select id, content, status, slot, slot_value, confirmed_at,
      exists (select from memory_sources where memory_id = m.id and message_id = ${proposal.source?.id ?? null}) as same_source
    from memories m
    where space_id = ${spaceId}
      and (fingerprint = ${hashOf(proposal.content)} or slot = ${slotOf(proposal)?.slot ?? null} or id = any(${[...near.keys()]}::uuid[]))`;
  return rows.map((row) => ({ ...row, similarity: near.get(row.id) ?? 0 }));
}

/** The columns that follow from what a memory says. */
function wording(tx: Transaction, proposal: Pick<Proposal, "kind" | "content" | "fields">) {
  const claim = slotOf(proposal);
  return {
    kind: proposal.kind,
    content: proposal.content,
    fields: tx.json(proposal.fields ?? {}),
    fingerprint: hashOf(proposal.content),
    slot: claim?.slot ?? null,
    slot_value: claim?.value ?? null,
  };
}

/** Ends a memory's validity. Its text stays as history, and its vectors go, so that it takes no place in a search. */
async function retire(tx: Transaction, id: string, at: Date): Promise<void> {
  await tx`update memories set status = 'superseded', valid_to = ${at}, updated_at = clock_timestamp() where id = ${id}`;
  await tx`delete from vectors where memory_id = ${id}`;
}

async function apply(
  tx: Transaction,
  spaceId: string,
  proposal: Proposal,
  decision: Exclude<Decision, { outcome: "rejected" }>,
  at: Date,
): Promise<string> {
  if (decision.outcome === "reinforced") {
    const { id, sameSource } = decision.rival;
    if (sameSource) return id;
    await tx`
      update memories set confirmations = confirmations + 1, confirmed_at = greatest(confirmed_at, ${at}),
        importance = greatest(importance, ${proposal.importance ?? 0})
      where id = ${id}`;
    return id;
  }

  const id = randomUUID();
  const newer = decision.outcome === "outdated" ? decision.rival : undefined;
  if (decision.outcome === "superseded") await retire(tx, decision.rival.id, at);
  await tx`insert into memories ${tx({
    ...wording(tx, proposal),
    id,
    space_id: spaceId,
    metadata: tx.json(proposal.metadata ?? {}),
    importance: proposal.importance ?? 0.5,
    status: newer ? "superseded" : decision.outcome === "review" ? "review" : "current",
    valid_from: at,
    valid_to: newer?.confirmedAt ?? null,
    superseded_by: newer?.id ?? null,
    confirmed_at: at,
  })}`;
  if (decision.outcome === "superseded")
    await tx`update memories set superseded_by = ${id} where id = ${decision.rival.id}`;
  return id;
}

/** Decides on a proposal and carries the decision out, in one transaction. Repeating a proposal adds nothing. */
export async function propose(actor: Actor, proposal: Proposal): Promise<Kept> {
  const { source, spaceId = actor.profileId } = proposal;
  const embeddings = await embedContent(actor, proposal.content);
  return asActor(actor, async (tx) => {
    const now = await lockMemories(tx, spaceId);
    const gone = source && !(await tx`select from messages where id = ${source.id} and not forgotten`).count;
    const at = source?.createdAt ?? now;
    const decision = decide(proposal, await findRivals(tx, spaceId, proposal, embeddings), at);
    if (gone || decision.outcome === "rejected") return { id: null, outcome: "rejected" };

    const id = await apply(tx, spaceId, proposal, decision, at);
    if (source)
      await tx`insert into memory_sources (memory_id, message_id) values (${id}, ${source.id}) on conflict do nothing`;
    if (embeddings && ["added", "superseded"].includes(decision.outcome))
      await storeVectors(tx, "memory_id", [{ id, spaceId }], embeddings);
    return { id, outcome: decision.outcome };
  });
}

export type Revision = Required<Pick<Proposal, "kind" | "content" | "fields" | "importance" | "metadata" | "spaceId">>;

/**
 * Applies the person's own edit, which also accepts a memory that was held for review. The memory keeps its id, its
 * earlier wording becomes history, and another memory that it now contradicts or repeats is superseded.
 */
export async function revise(actor: Actor, id: string, revision: Revision): Promise<void> {
  const { spaceId, content, importance } = revision;
  const embeddings = await embedContent(actor, content);
  await asActor(actor, async (tx) => {
    const now = await lockMemories(tx, spaceId);
    const words = wording(tx, revision);
    if (!(await tx`select from memories where id = ${id} and status <> 'superseded'`).count) throw notFound("memory");
    const reworded = await tx`
      insert into memories (space_id, author_id, kind, content, fields, importance, fingerprint, valid_from, confirmed_at, status, valid_to, superseded_by)
      select space_id, author_id, kind, content, fields, importance, fingerprint, valid_from, confirmed_at, 'superseded', ${now}, id
      from memories where id = ${id} and status = 'current' and content <> ${content} returning id`;
    // With its sources, the earlier wording stops the same message from proposing it again.
    await tx`
      insert into memory_sources (memory_id, message_id)
      select ${reworded[0]?.id ?? id}, message_id from memory_sources where memory_id = ${id} on conflict do nothing`;
    const displaced = await tx<{ id: string }[]>`
      update memories set superseded_by = ${id}
      where space_id = ${spaceId} and id <> ${id} and status = 'current' and (slot = ${words.slot} or fingerprint = ${words.fingerprint})
      returning id`;
    for (const other of displaced) await retire(tx, other.id, now);
    const dates = reworded.count ? { valid_from: now, confirmed_at: now } : {};
    await tx`
      update memories set ${tx({ ...words, ...dates, importance, metadata: tx.json(revision.metadata), status: "current", updated_at: now })}
      where id = ${id}`;
    await tx`delete from vectors where memory_id = ${id}`;
    if (embeddings) await storeVectors(tx, "memory_id", [{ id, spaceId }], embeddings);
  });
}
