import { randomUUID } from "node:crypto";
import { assertRoomLately } from "@/lib/access/allowances";
import { audit } from "@/lib/access/audit";
import { canWrite } from "@/lib/access/rights";
import { type Actor, asActor, homeSpace, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { FootnoteError, notFound } from "@/lib/errors";
import { type Embeddings, embed } from "@/lib/models/embedder";
import { ensureVectorIndexes, nearest, storeVectors } from "@/lib/search/vectors";
import { type Claim, claimIn, isOfAuthor } from "./claims";
import { type Decision, decide, type Rival } from "./decide";
import { type Proposal, searchableText } from "./kinds";
import { withDates } from "./periods";
import { aliasesOf, storeRelations } from "./relations";
import { hashOf, keepWording, lockMemories, orderVersions, retire, slotName, wording } from "./versions";

/** The keeper: what a memory says, and whether it stands, is written only here, in `forget.ts` and in `restore.ts`. */

export interface Kept {
  id: string | null;
  outcome: Decision["outcome"];
}

async function embedMemory(
  actor: Actor,
  memory: Pick<Proposal, "content" | "fields">,
): Promise<Embeddings | undefined> {
  const embeddings = await embed(actor, [searchableText(memory)], "text");
  if (embeddings) await ensureVectorIndexes(embeddings);
  return embeddings;
}

/** The slots in which a claim's fact may be stored: "my sister|works at" and "ana|works at" can be one. */
async function slotsOf(tx: Transaction, spaceId: string, claim: Claim | undefined): Promise<string[]> {
  if (!claim) return [];
  const [who = "", ...fact] = claim.slot.split("|");
  const aliases = fact[0] === "called" ? [] : await aliasesOf(tx, spaceId, who);
  return [who, ...aliases].map((alias) => slotName([alias, ...fact].join("|")));
}

async function findRivals(
  tx: Transaction,
  spaceId: string,
  { content, source, repeats, replaces }: Proposal,
  slots: string[],
  query: Embeddings | undefined,
): Promise<Rival[]> {
  const near = query ? await nearest(tx, { owner: "memory_id", spaceId, query, limit: 8 }) : new Map<string, number>();
  const ids = [...near.keys(), ...[repeats, replaces].filter((id) => id !== undefined)];
  const rows = await tx<(Rival & { byOther: boolean })[]>`
    select id, content, status, space_id <> actor() and author_id is distinct from actor() as by_other, case when slot = any(${slots}::text[]) then slot_value end as value, valid_from, confirmed_at, pinned,
      exists (select from memory_sources where memory_id = m.id and message_id = ${source?.id ?? null}) as same_source
    from memories m where space_id = ${spaceId} and id in (
      select id from memories where space_id = ${spaceId} and fingerprint = ${hashOf(content)}
      union select id from memories where space_id = ${spaceId} and slot = any(${slots}::text[])
      union select unnest(${ids}::uuid[]))`;
  return rows
    .filter((row) => !row.byOther || !(isOfAuthor(content) || isOfAuthor(row.content)))
    .map((row) => ({ ...row, similarity: near.get(row.id) }))
    .sort((a, b) => (b.similarity ?? 1) - (a.similarity ?? 1));
}

interface Ruling {
  spaceId: string;
  proposal: Proposal;
  claim: Claim | undefined;
  saidAt: Date;
  /** When it became true, which is when it was said unless it names an earlier day. */
  since: Date;
}

async function reinforce(
  tx: Transaction,
  { proposal, saidAt, since }: Ruling,
  rival: Rival,
  fuller = false,
): Promise<void> {
  await tx`
    update memories set confirmations = confirmations + ${Number(!rival.sameSource)}, confirmed_at = greatest(confirmed_at, ${saidAt}),
      valid_from = least(valid_from, ${saidAt < rival.validFrom ? since : null}::timestamptz),
      importance = greatest(importance, ${proposal.importance ?? 0})
    where id = ${rival.id}`;
  if (!fuller) return;
  await keepWording(tx, rival.id, saidAt);
  await tx`
    update memories set content = ${proposal.content}, fingerprint = ${hashOf(proposal.content)}, author_id = actor(), updated_at = clock_timestamp()
    where id = ${rival.id}`;
  await tx`delete from vectors where memory_id = ${rival.id}`;
}

async function insert(tx: Transaction, ruling: Ruling, outcome: Decision["outcome"], rival?: Rival): Promise<string> {
  const { spaceId, proposal, claim, saidAt } = ruling;
  const id = randomUUID();
  const replacing = outcome === "superseded" ? rival : undefined;
  const since = replacing && ruling.since <= replacing.validFrom ? saidAt : ruling.since;
  if (replacing) await retire(tx, replacing.id, since);
  const newer = outcome === "outdated" ? rival : undefined;
  await tx`insert into memories ${tx({
    // A denial of a value that is not the current one takes no slot.
    ...wording(tx, proposal, claim?.ends && !rival ? undefined : claim),
    id,
    space_id: spaceId,
    metadata: tx.json(proposal.metadata ?? {}),
    importance: proposal.importance ?? 0.5,
    pinned: Boolean(proposal.pinned || replacing?.pinned),
    status: newer ? "superseded" : outcome === "review" ? "review" : "current",
    valid_from: since,
    valid_to: newer?.confirmedAt ?? null,
    superseded_by: newer?.id ?? null,
    replaces_id: (outcome === "review" && rival?.id) || null,
    confirmed_at: saidAt,
  })}`;
  if (replacing) await tx`update memories set superseded_by = ${id} where id = ${replacing.id}`;
  return id;
}

/** A message that has been forgotten, deleted or taken off the record makes no memories. */
async function mayBeSource(tx: Transaction, messageId: string): Promise<boolean> {
  const rows = await tx`
    select from messages m join threads t on t.id = thread_id
    where m.id = ${messageId} and not forgotten and not off_record and deleted_at is null`;
  return rows.count > 0;
}

/** Decides on a proposal and carries the decision out, in one transaction. Repeating a proposal adds nothing. */
export async function propose(actor: Actor, asMade: Proposal): Promise<Kept> {
  const { source, spaceId = homeSpace(actor) } = asMade;
  const forOthers = spaceId !== actor.profileId;
  // Only what comes from a message is reworded. Text that a person or a program wrote as a memory is kept to the letter.
  const dated = withDates(asMade.content, source?.createdAt ?? asMade.at ?? new Date());
  const proposal = { ...asMade, content: source ? dated.text : asMade.content };
  const embeddings = await embedMemory(actor, proposal);
  return asActor(actor, async (tx) => {
    if (!source) await assertRoomLately(tx, actor);
    const now = await lockMemories(tx, spaceId);
    const saidAt = new Date(Math.min(+(source?.createdAt ?? proposal.at ?? now), +now));
    const claim = claimIn(spaceId, actor.profileId, proposal);
    const slots = await slotsOf(tx, spaceId, claim);
    const rivals = await findRivals(tx, spaceId, proposal, slots, embeddings);
    const decision = decide({ ...proposal, forOthers, asWorded: asMade.content }, claim, rivals, saidAt);
    if (decision.outcome === "rejected" || (source && !(await mayBeSource(tx, source.id))))
      return { id: null, outcome: "rejected" };

    const { outcome } = decision;
    const ruling = { spaceId, proposal, claim, saidAt, since: dated.happenedAt ?? saidAt };
    if (outcome === "reinforced") await reinforce(tx, ruling, decision.rival, decision.fuller);
    const id =
      outcome === "reinforced"
        ? decision.rival.id
        : await insert(tx, ruling, outcome, "rival" in decision ? decision.rival : undefined);
    if (slots.length && rivals.length) await orderVersions(tx, spaceId, slots);
    if (source)
      await tx`insert into memory_sources (memory_id, message_id) values (${id}, ${source.id}) on conflict do nothing`;
    if (outcome === "added" || outcome === "superseded" || (outcome === "reinforced" && decision.fuller)) {
      await storeRelations(tx, { ...proposal, id, spaceId });
      if (embeddings) await storeVectors(tx, "memory_id", [{ id, spaceId }], embeddings);
    }
    if (forOthers && outcome !== "review" && proposal.origin === "explicit")
      await audit(tx, actor, "memory.shared", { spaceId, details: { id } });
    return { id, outcome };
  });
}

export type Revision = Required<
  Pick<Proposal, "kind" | "content" | "fields" | "importance" | "metadata" | "spaceId" | "pinned">
>;

/**
 * Applies the person's own edit, which also settles a review in the memory's favour. The memory keeps its id, its
 * earlier wording becomes history, and another memory that it now contradicts or repeats is superseded.
 */
export async function revise(actor: Actor, id: string, revision: Revision): Promise<void> {
  const { spaceId, content, importance, pinned } = revision;
  const embeddings = await embedMemory(actor, revision);
  await asActor(actor, async (tx) => {
    const now = await lockMemories(tx, spaceId);
    const [before] = await tx<
      { status: string; content: string; replacesId: string | null; authorId: string | null; sameFields: boolean }[]
    >`
      select status, content, replaces_id, author_id, fields = ${tx.json(revision.fields)} as same_fields from memories where id = ${id} and status <> 'superseded'`;
    if (!before) throw notFound("memory");
    const reworded = before.status === "current" && before.content !== content;
    if (reworded) await keepWording(tx, id, now);

    // Whoever last changed what a shared memory says is its author.
    const shared = spaceId !== actor.profileId;
    const changed = reworded || !before.sameFields;
    const authorId = changed || !shared ? actor.profileId : before.authorId;
    if (shared && authorId !== before.authorId && isOfAuthor(before.content))
      throw new FootnoteError(
        "forbidden",
        "Its author says this of themselves, so only they can reword it. You can forget it.",
      );
    if (shared && (changed || before.status === "review"))
      await audit(tx, actor, "memory.shared", { spaceId, details: { id } });
    const said = claimIn(spaceId, authorId, revision);
    const slots = await slotsOf(tx, spaceId, said);
    const others = await tx<{ id: string; slotValue: string | null; inSlot: boolean }[]>`
      select id, slot_value, coalesce(slot = any(${slots}::text[]), false) as in_slot from memories
      where space_id = ${spaceId} and id <> ${id} and status = 'current'
        and (slot = any(${slots}::text[]) or id = ${before.replacesId}
          or (fingerprint = ${hashOf(content)} and (${!shared || !isOfAuthor(content)} or author_id = ${authorId})))`;
    const spared = others.find(({ inSlot, slotValue }) => inSlot && said?.ends && slotValue !== said.ends);
    for (const other of others.filter((each) => each !== spared)) {
      await retire(tx, other.id, now);
      await tx`update memories set superseded_by = ${id} where id = ${other.id}`;
    }
    await tx`update memories set ${tx({
      ...wording(tx, revision, spared ? undefined : said),
      ...(reworded && { valid_from: now, confirmed_at: now }),
      author_id: authorId,
      importance,
      pinned,
      metadata: tx.json(revision.metadata),
      status: "current",
      challenged: false,
      replaces_id: null,
      updated_at: now,
    })} where id = ${id}`;
    await storeRelations(tx, { ...revision, id });
    await tx`delete from vectors where memory_id = ${id}`;
    if (embeddings) await storeVectors(tx, "memory_id", [{ id, spaceId }], embeddings);
  });
}

/** Makes a superseded memory current again, once what replaced it has gone. */
export async function reinstate(tx: Transaction, actor: Actor, id: string, heirOf: string[]): Promise<void> {
  const { spaceId } = only(
    await tx<{ spaceId: string }[]>`
    update memories set status = 'current', valid_to = null, superseded_by = null, linked = false, updated_at = clock_timestamp()
    where id = ${id} returning space_id`,
  );
  await tx`update memories set superseded_by = ${id} where id = any(${heirOf}::uuid[])`;
  await enqueue(tx, actor, "link-memories", spaceId);
  await enqueue(tx, actor, "embed-recall", spaceId);
}

const LINKED_PER_JOB = 100;

/** The job that works out the relations and slots of memories that were stored without them, by an upgrade or an import. */
export function linkMemories(actor: Actor, spaceId: string): Promise<void> {
  return asActor(actor, async (tx) => {
    if (!(await canWrite(tx, spaceId))) return; // the sweep finds someone who can
    await lockMemories(tx, spaceId);
    const memories = await tx<
      ({ id: string; spaceId: string; authorId: string | null; status: string } & Pick<
        Proposal,
        "content" | "fields"
      >)[]
    >`
      update memories set linked = true
      where id in (select id from memories where space_id = ${spaceId} and not linked order by confirmed_at desc limit ${LINKED_PER_JOB})
      returning id, space_id, author_id, status, content, fields`;
    for (const memory of memories.filter(({ status }) => status === "current")) {
      await storeRelations(tx, memory);
      const claim = claimIn(spaceId, spaceId === actor.profileId ? spaceId : memory.authorId, memory);
      if (!claim || claim.ends) continue;
      await tx`
        update memories set slot = ${slotName(claim.slot)}, slot_value = ${claim.value} where id = ${memory.id} and not exists (
          select from memories where space_id = ${spaceId} and slot = ${slotName(claim.slot)} and status = 'current' and id <> ${memory.id})`;
    }
    if (memories.length === LINKED_PER_JOB) await enqueue(tx, actor, "link-memories", spaceId);
  });
}
