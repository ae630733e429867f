import { searchDocuments } from "@/lib/documents/search";
import { interleave, spread, uniqueBy } from "@/lib/lists";
import { modelFor } from "@/lib/models/choose";
import { thresholds } from "@/lib/search/evaluator";
import { count } from "@/lib/text";
import { roomForSources } from "@/lib/turn/pack/room";
import type { State, Step, TurnContext } from "../state";
import type { Coverage } from "./coverage";
import { inParts, mostToRead, takeNotes } from "./notes";
import { inReadingOrder, toEvidence } from "./select";
import { keyOf } from "./sources";
import { type Entry, placeMeant, sampleOf, sectionsMeant, type Text, textsMeant, totalTokens } from "./texts";

/** Summaries, lists and comparisons, which are about all of a text and not one place in it. */

/** What a note takes in the final prompt, with its element. */
const NOTE_TOKENS = 75;
const MOST_NOTES_OF_PART = 8;

/** Whether the message wants texts read from start to end. */
export function readsThrough(state: State): boolean {
  const { understanding, verdict } = state;
  const { task, whole, pointed } = understanding;
  if (task === "list") return true;
  if (task === "summarise") return whole || pointed || verdict === "weak" || sectionsMeant(state).length > 0;
  return whole && (task === "compare" || (task === "write" && verdict !== "strong"));
}

async function scopeOf(state: State, turn: TurnContext): Promise<{ texts: Text[]; isPart: boolean }> {
  const { task, whole } = state.understanding;
  const place = await placeMeant(state, turn);
  const parts = place.length || whole || task !== "summarise" ? place : sectionsMeant(state);
  return parts.length ? { texts: parts, isPart: true } : { texts: textsMeant(state, turn), isPart: false };
}

/** The passages in the order in which they are wanted: for a list the likeliest first, and otherwise an even sample. */
async function byWorth(state: State, { actor }: TurnContext, texts: Text[], tokens: number): Promise<Entry[]> {
  const { library, understanding, query, found = [] } = state;
  const entries = texts.flatMap((text) => text.entries);
  const most = Math.ceil((1.3 * entries.length * tokens) / totalTokens(entries)) + texts.length;
  const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
  const inScope = (items: { id: string }[]): Entry[] => items.flatMap((item) => byKey.get(keyOf(item)) ?? []);
  const matching = inScope(found.filter(({ score }) => score >= thresholds().weak));
  const sample = sampleOf(texts, most);
  const order =
    understanding.task === "list"
      ? [...matching, ...inScope(await searchDocuments(actor, library.documents, [{ text: query }], most)), ...sample]
      : interleave([sample, understanding.task === "summarise" ? [] : matching]);
  let left = tokens;
  // One that is over stays, for `pack` to cut if it must.
  return uniqueBy(order, keyOf).filter((entry, at) => {
    left -= entry.tokens;
    return at === 0 || left >= 0;
  });
}

/**
 * Covers what was asked for. What does not fit the prompt is read in parts by a model that is quick enough, and its notes
 * stand in for the passages that they came from, which stay the sources. Otherwise the prompt gets a share of each text.
 */
export const readThrough: Step = async (state, turn) => {
  const { texts, isPart } = await scopeOf(state, turn);
  const entries = texts.flatMap((text) => text.entries);
  const exhaustive = state.understanding.task === "list";
  const coverage: Coverage = { method: exhaustive ? "matches" : "sample", total: entries.length, isPart };
  const result = (wanted: Entry[], notes?: Coverage["notes"]): Partial<State> => ({
    evidence: inReadingOrder(toEvidence(wanted), entries).map((item) => ({ ...item, score: 1 })),
    coverage: { ...coverage, notes },
    verdict: "strong",
  });
  const [room, size] = [roomForSources(state, turn, { patient: true }), totalTokens(entries)];
  if (size <= room) return result(sampleOf(texts, entries.length));

  const reader = state.library.model && (await modelFor("fast", turn.choice));
  const most = reader ? mostToRead(reader.profile) : 0;
  // Notes are worth taking only from well over what the final prompt could hold by itself.
  if (!reader || most < Math.min(2 * room, size)) return result(await byWorth(state, turn, texts, room));

  const chosen = new Set((size <= most ? entries : await byWorth(state, turn, texts, most)).map(keyOf));
  const partsByText = texts.map((text) =>
    inParts(
      text.entries.filter((entry) => chosen.has(keyOf(entry))),
      reader.profile,
    ),
  );
  const parts = interleave(partsByText);
  const perPart = (part: Entry[]): number => {
    const siblings = partsByText.find((each) => each.includes(part))?.length ?? 1;
    return Math.min(MOST_NOTES_OF_PART, Math.ceil(room / NOTE_TOKENS / texts.length / siblings));
  };
  const taken = await takeNotes(turn, reader.profile, parts, { message: state.request.text, exhaustive, perPart });
  const unread = parts.filter((_, at) => !taken[at]);
  if (unread.length === parts.length) return result(await byWorth(state, turn, texts, room));
  if (unread.length)
    turn.live.notice(
      `The model could not take notes on ${unread.length} of ${count(parts.length, "part")}, so excerpts stand in for them.`,
    );

  const notes = new Map(taken.flatMap((each) => [...(each ?? [])]));
  const standing = (part: Entry[]): Entry[] =>
    unread.includes(part) ? spread(part, 1) : part.filter((entry) => notes.has(keyOf(entry)));
  const wanted = interleave(partsByText.map((own) => interleave(own.map(standing))));
  return result(wanted, { texts: notes, read: chosen.size - unread.flat().length });
};
