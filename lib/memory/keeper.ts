import { randomUUID } from "node:crypto";
import { assertRoomLately } from "@/lib/access/allowances";
import { audit } from "@/lib/access/audit";
import { canWrite } from "@/lib/access/rights";
import { readTimeZone } from "@/lib/access/time-zone";
import { type Actor, asActor, homeSpace, only, type Transaction } from "@/lib/db/client";
import { enqueue } from "@/lib/db/jobs";
import { FootnoteError, notFound } from "@/lib/errors";
import { withDates } from "@/lib/language/time/write-dates";
import { zoneOfOffset } from "@/lib/time-zones";
import { type Claim, claimIn, isOfAuthor, mayHoldSlot } from "./claims";
import { givesAnotherValue } from "./conflicts";
import { suggestForCopies } from "./copies";
import { type Decision, decide, type Rival } from "./decide";
import type { Proposal } from "./kinds";
import type { Entailments } from "./likeness";
import { embedMemory, storeMemoryVector } from "./recall/indexing";
import { storeRelations } from "./relations";
import { isStandingWish } from "./requests";
import { findRivals, judgeWordings, slotsOf, worthJudging } from "./rivals";
import { forgottenSince } from "./tombstones";
import { hashOf, keepWording, lockMemories, orderVersions, retire, slotName, wording } from "./versions";
import { withDependentMessages, withdrawMessages } from "./withdraw";

/** The keeper: what a memory says, and whether it stands, is written only here, in `forget.ts` and in `restore.ts`. */

export interface Kept {
  id: string | null;
  outcome: Decision["outcome"];
}

interface Ruling {
  spaceId: string;
  proposal: Proposal;
  claim: Claim | undefined;
  saidAt: Date;
  /** When it became true, which is when it was said unless it names an earlier day. */
  since: Date;
  localOnly: boolean;
}

async function reinforce(
  tx: Transaction,
  { proposal, saidAt, since, localOnly }: Ruling,
  rival: Rival,
  fuller = false,
): Promise<void> {
  await tx`
    update memories set confirmations = confirmations + ${Number(!rival.sameSource)}, confirmed_at = greatest(confirmed_at, ${saidAt}),
      valid_from = least(valid_from, ${saidAt < rival.validFrom ? since : null}::timestamptz),
      importance = greatest(importance, ${proposal.importance ?? 0}), local_only = local_only and ${localOnly || !proposal.source}
    where id = ${rival.id}`;
  if (!fuller) return;
  await keepWording(tx, rival.id, saidAt);
  await tx`
    update memories set content = ${proposal.content}, standing = ${isStandingWish(proposal.content)}, fingerprint = ${hashOf(proposal.content)}, author_id = actor(), updated_at = clock_timestamp()
    where id = ${rival.id}`;
  await tx`delete from vectors where memory_id = ${rival.id}`;
}

async function supersede(tx: Transaction, old: Rival, id: string, { spaceId, claim, saidAt }: Ruling): Promise<void> {
  await retire(tx, old.id, saidAt);
  await tx`update memories set superseded_by = ${id} where id = ${old.id}`;
  if (old.pinned) await tx`update memories set pinned = true where id = ${id}`;
  if (claim && old.value !== null)
    await tx`
      update memories set slot = ${slotName(claim.slot)}, slot_value = ${claim.value} where id = ${id} and not exists (
        select from memories where space_id = ${spaceId} and slot = ${slotName(claim.slot)} and status = 'current')`;
}

async function insert(
  tx: Transaction,
  ruling: Ruling,
  { outcome, replaced }: Exclude<Decision, { outcome: "rejected" | "reinforced" }>,
  rivals: Rival[],
): Promise<string> {
  const { spaceId, proposal, claim, saidAt } = ruling;
  const id = randomUUID();
  const replacing = outcome === "superseded" ? replaced : undefined;
  const since = replacing && ruling.since <= replacing.validFrom ? saidAt : ruling.since;
  if (replacing) await retire(tx, replacing.id, since);
  const newer = outcome === "outdated" ? replaced : undefined;
  // What stands beside a slot's value takes no slot, and neither does the denial of a value that is not stored.
  const isBeside = rivals.some((rival) => rival.status === "current" && rival.value !== null && rival !== replaced);
  const hasSlot = claim && !isBeside && mayHoldSlot(claim, proposal.content) && (replaced || !claim.ends);
  await tx`insert into memories ${tx({
    ...wording(tx, proposal, hasSlot ? claim : undefined),
    id,
    space_id: spaceId,
    document_id: proposal.documentId ?? null,
    metadata: tx.json(proposal.metadata ?? {}),
    importance: proposal.importance ?? 0.5,
    pinned: Boolean(proposal.pinned || replacing?.pinned),
    status: newer ? "superseded" : outcome === "review" ? "review" : "current",
    valid_from: since,
    valid_to: newer?.confirmedAt ?? null,
    superseded_by: newer?.id ?? null,
    replaces_id: (outcome === "review" && replaced?.id) || null,
    confirmed_at: saidAt,
    local_only: ruling.localOnly,
  })}`;
  if (replacing) await tx`update memories set superseded_by = ${id} where id = ${replacing.id}`;
  return id;
}

/** A message that has been forgotten, deleted or taken off the record makes no memories, and gives undefined. */
async function readSource(tx: Transaction, messageId: string): Promise<{ localOnly: boolean } | undefined> {
  const [source] = await tx<{ localOnly: boolean }[]>`
    select coalesce((sent_to->>'local')::boolean, false) as local_only from messages m join threads t on t.id = thread_id
    where m.id = ${messageId} and not forgotten and not off_record and deleted_at is null`;
  return source;
}

const REJECTED: Kept = { id: null, outcome: "rejected" };
/** Rivals that arrive while the model judges are judged too, so many times. */
const MOST_ROUNDS = 3;

/** Decides on a proposal and carries the decision out, in one transaction. Repeating a proposal adds nothing. */
export async function propose(actor: Actor, asMade: Proposal): Promise<Kept> {
  const { source, spaceId = homeSpace(actor) } = asMade;
  const forOthers = spaceId !== actor.profileId;
  const timeZone = zoneOfOffset(source?.utcOffset) ?? (await asActor(actor, (tx) => readTimeZone(tx, actor)));
  // Only what comes from a message is reworded. Text that a person or a program wrote as a memory is kept to the letter.
  const dated = withDates(asMade.content, source?.createdAt ?? asMade.at ?? new Date(), timeZone);
  const proposal = { ...asMade, content: source ? dated.text : asMade.content };
  const embeddings = await embedMemory(actor, proposal);
  const judged = new Map<string, Entailments | undefined>();

  /** Gives the wordings that the entailment model must see first, if there are any: no transaction waits for a model. */
  async function attempt(tx: Transaction, isLast: boolean): Promise<Kept | string[]> {
    if (!source) await assertRoomLately(tx, actor);
    const now = await lockMemories(tx, spaceId);
    const saidAt = new Date(Math.min(+(source?.createdAt ?? proposal.at ?? now), +now));
    const origin = source ? await readSource(tx, source.id) : { localOnly: false };
    if (!origin) return REJECTED;
    if (source && (await forgottenSince(tx, spaceId, { content: proposal.content, saidAt }))) {
      await withdrawMessages(tx, await withDependentMessages(tx, [source.id]));
      return REJECTED;
    }
    const claim = claimIn(spaceId, actor.profileId, proposal, saidAt);
    const slots = await slotsOf(tx, spaceId, claim);
    const found = (await findRivals(tx, spaceId, proposal, slots, embeddings)).filter(
      // Two pictures are two memories, whatever is said of them. One may still give a fact a new value.
      ({ documentId, value }) =>
        !proposal.documentId || documentId === proposal.documentId || (value !== null && value !== claim?.value),
    );
    const unjudged = worthJudging(proposal, claim, found).filter((content) => !judged.has(content));
    if (unjudged.length && !isLast) return unjudged;
    const rivals = found.map((rival) => ({ ...rival, entailments: judged.get(rival.content) }));
    const decision = decide({ ...proposal, forOthers, asWorded: asMade.content }, claim, rivals, saidAt);
    if (decision.outcome === "rejected") return REJECTED;

    const { outcome, replaced } = decision;
    const ruling = { ...origin, spaceId, proposal, claim, saidAt, since: dated.happenedAt ?? saidAt };
    const id = outcome === "reinforced" ? decision.repeated.id : await insert(tx, ruling, decision, rivals);
    if (outcome === "reinforced") await reinforce(tx, ruling, decision.repeated, decision.fuller);
    if (outcome === "reinforced" && replaced) await supersede(tx, replaced, id, ruling);
    if (slots.length && rivals.length) await orderVersions(tx, spaceId, slots);
    if (source)
      await tx`insert into memory_sources (memory_id, message_id) values (${id}, ${source.id}) on conflict do nothing`;
    if (outcome === "added" || outcome === "superseded" || (outcome === "reinforced" && decision.fuller)) {
      await storeRelations(tx, { ...proposal, id, spaceId });
      if (embeddings) await storeMemoryVector(tx, actor, { id, spaceId }, embeddings);
    }
    if (replaced && (outcome === "superseded" || outcome === "reinforced")) await suggestForCopies(tx, id, source?.id);
    if (forOthers && outcome !== "review" && proposal.origin === "explicit")
      await audit(tx, actor, "memory.shared", { spaceId, details: { id } });
    return { id, outcome };
  }

  for (let round = 0; ; round++) {
    const result = await asActor(actor, (tx) => attempt(tx, round === MOST_ROUNDS));
    if (!Array.isArray(result)) return result;
    for (const stored of result) judged.set(stored, await judgeWordings(proposal.content, stored));
  }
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
    const claim = claimIn(spaceId, authorId, revision);
    const slots = await slotsOf(tx, spaceId, claim);
    const others = await tx<{ id: string; content: string; pinned: boolean; value: string | null; isTwin: boolean }[]>`
      select id, content, pinned, case when slot = any(${slots}::text[]) then slot_value end as value, fingerprint = ${hashOf(content)} as is_twin
      from memories where space_id = ${spaceId} and id <> ${id} and status = 'current'
        and (slot = any(${slots}::text[]) or id = ${before.replacesId}
          or (fingerprint = ${hashOf(content)} and (${!shared || !isOfAuthor(content)} or author_id = ${authorId})))`;
    // A pin or a new importance says nothing against any other memory.
    const displaces = (other: (typeof others)[number]): boolean =>
      claim !== undefined &&
      before.content !== content &&
      (claim.value === other.value || givesAnotherValue(claim, other));
    const replaced = others.filter((other) => other.id === before.replacesId || other.isTwin || displaces(other));
    for (const other of replaced) {
      await retire(tx, other.id, now);
      await tx`update memories set superseded_by = ${id} where id = ${other.id}`;
    }
    const hasSlot = claim && others.length === replaced.length && mayHoldSlot(claim, content);
    await tx`update memories set ${tx({
      ...wording(tx, revision, hasSlot ? claim : undefined),
      ...(reworded && { valid_from: now, confirmed_at: now }),
      author_id: authorId,
      importance,
      pinned: pinned || replaced.some((other) => other.pinned),
      metadata: tx.json(revision.metadata),
      status: "current",
      challenged: false,
      replaces_id: null,
      updated_at: now,
    })} where id = ${id}`;
    await storeRelations(tx, { ...revision, id });
    if (reworded || replaced.length) await suggestForCopies(tx, id);
    await tx`delete from vectors where memory_id = ${id}`;
    if (embeddings) await storeMemoryVector(tx, actor, { id, spaceId }, embeddings);
  });
}

/** Makes a superseded memory current again, once what replaced it has gone. */
export async function reinstate(tx: Transaction, actor: Actor, id: string, heirOf: string[]): Promise<void> {
  const { spaceId } = only(
    await tx<{ spaceId: string }[]>`
    update memories m set status = 'current', valid_to = null, superseded_by = null, linked = false,
      slot = (select m.slot where not exists (select from memories where space_id = m.space_id and slot = m.slot and status = 'current')), updated_at = clock_timestamp()
    where id = ${id} returning space_id`,
  );
  await tx`update memories set superseded_by = ${id} where id = any(${heirOf}::uuid[])`;
  await enqueue(tx, actor, "link-memories", spaceId);
  await enqueue(tx, actor, "embed-recall", spaceId);
}

const LINKED_PER_JOB = 100;

/** The job that works out the relations, slots and wishes of memories that were stored without them, by an upgrade or an import. */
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
      await tx`update memories set standing = ${isStandingWish(memory.content)} where id = ${memory.id}`;
      const claim = claimIn(spaceId, spaceId === actor.profileId ? spaceId : memory.authorId, memory);
      if (!claim || claim.ends || !mayHoldSlot(claim, memory.content)) continue;
      await tx`
        update memories set slot = ${slotName(claim.slot)}, slot_value = ${claim.value} where id = ${memory.id} and not exists (
          select from memories where space_id = ${spaceId} and slot = ${slotName(claim.slot)} and status = 'current' and id <> ${memory.id})`;
    }
    if (memories.length === LINKED_PER_JOB) await enqueue(tx, actor, "link-memories", spaceId);
  });
}
