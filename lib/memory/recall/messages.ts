import { type Actor, asActor, type Transaction } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { rerank } from "@/lib/models/reranker";
import { nearest, similarities } from "@/lib/search/vectors";
import { settings } from "@/lib/settings";
import { zoneOfOffset } from "@/lib/time-zones";
import { vectorsOf } from "./across-languages";
import { candidateTermsFor, MESSAGE_WEIGHTS, RERANKER_WEIGHT } from "./message-score";
import { MESSAGE_SHELF, type MessageEntry } from "./message-shelf";
import { type Question, withSpeakers } from "./question";
import { glanceAt, neighboursOf, roughScore, scoreWords, termsFor, weightedSum } from "./rank-messages";
import { type Hit, recallable } from "./recallable";
import { openShelf } from "./shelves";

const NEAREST = 100;
const SHORTLIST = 1_000;
export const CANDIDATES = 100;
const RERANKED = 20;
/** Words stand in for a vector that is not there yet, so that a half-built index is not ranked by what happens to be done. */
const WORDS_AS_SIMILARITY = 0.6;

type Row = Pick<Hit, "id" | "text" | "at" | "role" | "threadId"> &
  Record<"externalId" | "speaker", string | null> & { outdated: boolean; utcOffset: number | null };

/** Of a row of `items`: it made a memory that has been replaced, or is an answer to such a message, or was given either. */
const isOutdated = (tx: Transaction) => tx`exists (
  select from memories where status = 'superseded' and id in (
    select memory_id from memory_sources where message_id in (
      select items.id union all select items.parent_id where items.role = 'assistant'
      union all select recalled_id from sources where message_id = items.id)
    union all select memory_id from sources where message_id = items.id))`;

/** The highest-scoring few of many, without sorting the many. */
function bestOf<Item>(items: Item[], most: number, scoreOf: (item: Item) => number): Item[] {
  const scores = new Float64Array(items.map(scoreOf));
  const least = scores.toSorted().at(-most) ?? -Infinity;
  const above = items.filter((_, index) => (scores[index] as number) > least);
  return [...above, ...items.filter((_, index) => scores[index] === least)].slice(0, most);
}

function speakersOf(entries: MessageEntry[]): Set<string> {
  const speakers = new Set<string>();
  for (const { speaker } of entries) if (speaker) speakers.add(speaker);
  return speakers;
}

/** A reranker that is missing, or misses its deadline, leaves the order as it was. */
async function reranked(actor: Actor, question: string, hits: Hit[]): Promise<Hit[]> {
  const texts = hits
    .slice(0, RERANKED)
    .map(({ speaker, text }) => `${speaker ? `${speaker}: ` : ""}${text.slice(0, 400)}`);
  const { logits } = (await rerank(actor, question, texts, languageOf(question))) ?? {};
  if (!logits) return hits;
  return hits.map((hit, index) => {
    const reranker = 1 / (1 + Math.exp(-(logits[index] ?? -Infinity) / 4));
    return { ...hit, score: hit.score + RERANKER_WEIGHT * reranker, parts: { ...hit.parts, reranker } };
  });
}

/** A shortlist is scored from the shelf and the nearest vectors. The best are then read, and scored exactly. */
export async function recallMessages(
  actor: Actor,
  question: Question,
  limit: number,
  spaceIds: string[],
): Promise<Hit[]> {
  const shelf = await openShelf(actor, MESSAGE_SHELF);
  const within = ({ spaceId }: MessageEntry): boolean => spaceIds.includes(spaceId);
  const entries = [...shelf.byId.values()].filter(within);
  if (!entries.length) return [];
  const everyone = speakersOf(entries);
  const { speakers, asSaid, words } = withSpeakers(question.topic, everyone);
  const embedding = asSaid ? vectorsOf(actor, asSaid, question) : undefined;
  const scores = scoreWords(shelf, words);
  const query = await embedding;
  const wants = { ...question, speakers };
  const search = query && ({ owner: "message_id", spaceId: actor.profileId, query, limit: NEAREST } as const);

  const known = search ? await asActor(actor, (tx) => nearest(tx, search)) : new Map<string, number>();
  const similarity = scores.coverage.map((share) => share * WORDS_AS_SIMILARITY);
  const learn = (found: Map<string, number>): void => {
    for (const [id, value] of found) similarity[shelf.byId.get(id)?.position ?? -1] = value;
  };
  // Whatever is not among the nearest is somewhat further than the last of them.
  const further = known.size < NEAREST ? 0 : Math.min(...known.values()) * 0.8;
  learn(known);
  const exact = ({ position }: MessageEntry): number => similarity[position] ?? 0;
  const near = [...known.keys()].flatMap((id) => shelf.byId.get(id) ?? []).filter(within);
  const guessed = further ? new Float32Array(similarity.length).fill(further) : similarity;
  for (const entry of near) guessed[entry.position] = exact(entry);
  const promising = bestOf(entries, SHORTLIST, (entry) => glanceAt(entry, wants, scores));
  const shortlist = [...new Set([...promising, ...near, ...near.flatMap(neighboursOf)])];
  const roughly = termsFor(shortlist, wants, scores, ({ position }) => guessed[position] ?? 0);
  const candidates = bestOf(shortlist, Math.max(CANDIDATES, limit), (entry) => roughScore(roughly(entry)));

  const around = new Set([
    ...candidates,
    ...candidates.flatMap(({ previous, next }) => [previous ?? [], next ?? []].flat()),
  ]);
  const rows = await asActor(actor, async (tx) => {
    if (search)
      learn(
        await similarities(
          tx,
          search,
          [...around].flatMap(({ id }) => (known.has(id) ? [] : id)),
        ),
      );
    return tx<Row[]>`
      select id, text, at, role, thread_id, external_id, speaker, (select utc_offset from messages where id = items.id), ${isOutdated(tx)} as outdated from ${recallable(tx, "message")} items
      where id = any(${candidates.map(({ id }) => id)}::uuid[])`;
  });
  const scored = around.union(new Set(near));
  const exactly = candidateTermsFor(scored, { words, wants, scores, speakers: everyone, similarityOf: exact });
  const hits = rows.flatMap(({ externalId, speaker, outdated, utcOffset, ...row }): Hit[] => {
    const entry = candidates.find(({ id }) => id === row.id) as MessageEntry;
    const timeZone = zoneOfOffset(utcOffset, question.timeZone);
    const parts = exactly(entry, row.text, timeZone);
    // With no topic only the time counts, and with no vectors only the words: there the rest is no match at all.
    if (question.topic ? !known.size && !parts.lexical && !parts.time && !parts.speaker : parts.time < 0.5) return [];
    const names = { externalId: externalId ?? undefined, speaker: speaker ?? undefined };
    return [
      {
        type: "message",
        ...row,
        ...names,
        ...(outdated && { outdated }),
        score: weightedSum(MESSAGE_WEIGHTS, parts),
        parts,
      },
    ];
  });
  hits.sort((a, b) => b.score - a.score);
  return settings().MEMORY_RERANK === "on" && question.topic ? reranked(actor, question.text, hits) : hits;
}
