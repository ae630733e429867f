import type { Transaction } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { commonLanguage, type Embeddings } from "@/lib/models/embedder";
import { entailmentModel } from "@/lib/models/entailment";
import { nearest } from "@/lib/search/vectors";
import { type Claim, mayBeOfAuthor } from "./claims";
import { mayReplace } from "./conflicts";
import type { Rival } from "./decide";
import type { Proposal } from "./kinds";
import { type Entailments, mayBeRepeat } from "./likeness";
import { aliasesOf } from "./relations";
import { hashOf, slotName } from "./versions";
import { fingerprintOf } from "./words";

/** The stored memories that a proposal may repeat or replace, and what the entailment model makes of each. */

const NEAREST = 8;
/** Only so many of the nearest, and so near, are worth two calls to the model each. The multilingual one is dearer. */
const FOR_REPEATS = { most: 3, similarity: 0.45, inOtherLanguages: 0.7 };
const LONGEST_JUDGED = 400;

/** The slots in which a claim's fact may be stored: "my sister|works at" and "ana|works at" can be one. */
export async function slotsOf(tx: Transaction, spaceId: string, claim: Claim | undefined): Promise<string[]> {
  if (!claim) return [];
  const [who = "", ...fact] = claim.slot.split("|");
  const aliases = fact[0] === "called" ? [] : await aliasesOf(tx, spaceId, who);
  return [who, ...aliases].map((alias) => slotName([alias, ...fact].join("|")));
}

/** Those for the same fact first, and then the most similar. */
export async function findRivals(
  tx: Transaction,
  spaceId: string,
  { content, source, replaces, corrects }: Proposal,
  slots: string[],
  query: Embeddings | undefined,
): Promise<Rival[]> {
  const near = query
    ? await nearest(tx, { owner: "memory_id", spaceId, query, limit: NEAREST })
    : new Map<string, number>();
  const ids = [...near.keys(), ...(replaces ? [replaces] : [])];
  const madeFrom = (messageId: string | undefined) =>
    tx`select memory_id from memory_sources where message_id = ${messageId ?? null}`;
  const rows = await tx<(Rival & { byOther: boolean })[]>`
    select id, content, status, space_id <> actor() and author_id is distinct from actor() as by_other,
      case when slot = any(${slots}::text[]) then slot_value end as value, valid_from, confirmed_at, pinned, document_id,
      id in (${madeFrom(source?.id)}) as same_source, id in (${madeFrom(corrects?.messageId)}) as just_said
    from memories m where space_id = ${spaceId} and id in (
      select id from memories where space_id = ${spaceId} and fingerprint = ${hashOf(content)}
      union select id from memories where space_id = ${spaceId} and slot = any(${slots}::text[])
      union ${madeFrom(corrects?.messageId)}
      union select unnest(${ids}::uuid[]))`;
  return rows
    .filter((row) => !row.byOther || !(mayBeOfAuthor(content) || mayBeOfAuthor(row.content)))
    .map((row) => ({ ...row, similarity: near.get(row.id) }))
    .sort((a, b) => (b.similarity ?? 1) - (a.similarity ?? 1));
}

/** The wordings that the entailment model should compare a proposal with. */
export function worthJudging(proposal: Proposal, claim: Claim | undefined, rivals: Rival[]): string[] {
  const { content } = proposal;
  const isReadable = (text: string): boolean => text.length <= LONGEST_JUDGED;
  const live = rivals.filter(({ status }) => status !== "superseded");
  if (!live.length || !isReadable(content)) return [];
  if (live.some((rival) => fingerprintOf(rival.content) === fingerprintOf(content))) return [];
  const least = languageOf(content) === "en" ? FOR_REPEATS.similarity : FOR_REPEATS.inOtherLanguages;
  const alike = live
    .filter((rival) => (rival.similarity ?? 0) >= least && mayBeRepeat(content, rival.content))
    .slice(0, FOR_REPEATS.most);
  const opposed = live.filter((rival) => rival.status === "current" && mayReplace(proposal, claim, rival));
  return [...new Set([...alike, ...opposed].map((rival) => rival.content))].filter(isReadable);
}

/** Undefined without a model. Never call it inside a transaction. */
export async function judgeWordings(said: string, stored: string): Promise<Entailments | undefined> {
  const entail = entailmentModel();
  const language = commonLanguage(languageOf(said), languageOf(stored));
  const [fromSaid, fromStored] = await Promise.all([entail(said, stored, language), entail(stored, said, language)]);
  return fromSaid && fromStored && { fromSaid, fromStored };
}
