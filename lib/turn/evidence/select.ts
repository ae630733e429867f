import { absentNames } from "@/lib/documents/absent-names";
import { languageOf } from "@/lib/language/detect";
import { interleave, uniqueBy } from "@/lib/lists";
import { keep, thresholds } from "@/lib/search/evaluator";
import { tokenise } from "@/lib/search/tokenise";
import { roomForSources } from "@/lib/turn/pack/room";
import type { State, Step, TurnContext } from "../state";
import { lastSources } from "./earlier";
import { fallbackFor } from "./fallback";
import type { Found } from "./find";
import { type Evidence, keyOf } from "./sources";
import { allTexts, type Entry, placeMeant, sectionsMeant, totalTokens } from "./texts";

/**
 * A model gets so many of the best passages whatever their scores, but for those that are plainly beside the point when
 * another is strong. The leads of parts and documents come after the first few.
 */
const BEST = { always: 6, beforeLeads: 2, leastBesideStrong: 0.05 };
/** Search ranks a page by one passage, and the line that answers is often beside it, such as further down a table. */
const BESIDE = { pages: 2, passages: 6 };
/** A message with more words than this says more than where to look. */
const ONLY_A_PLACE = 5;

type Item = Omit<Evidence, "score">;

/** Evidence with priorities in the order of `wanted`, and nothing that a checkpoint may not hold. */
export function toEvidence(wanted: Item[], found: Found[] = []): Evidence[] {
  const scores = new Map(found.map((each) => [keyOf(each), each.score]));
  return uniqueBy(wanted, keyOf).map(({ type, id, span }, priority) => ({
    type,
    id,
    span,
    priority,
    score: scores.get(keyOf({ id, span })) ?? 0,
  }));
}

export function inReadingOrder(evidence: Evidence[], entries: Entry[]): Evidence[] {
  const places = new Map(entries.map((entry, at) => [keyOf(entry), at]));
  const placeOf = (item: Evidence): number => places.get(keyOf(item)) ?? entries.length;
  return evidence.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** The best page first, and each page's passages in reading order, so that steps and rows follow their heading. */
function byPage(evidence: Evidence[], entries: Entry[]): Evidence[] {
  const pages = new Map(entries.map((entry) => [keyOf(entry), entry.page]));
  const chosen = new Set(evidence.map(keyOf));
  for (const [at, entry] of entries.entries())
    if (entry.runsOn && chosen.has(keyOf(entry))) pages.set(keyOf(entries[at - 1] ?? entry), entry.page);
  const groups = Map.groupBy(evidence, (item) => pages.get(keyOf(item)));
  const inOrder = inReadingOrder(evidence, entries);
  return [...groups.values()].flatMap((group) => inOrder.filter((item) => group.includes(item)));
}

/** What the search found that is worth reading, best first. Quote mode has no reader to pass over a poor match. */
function worthReading({ found = [], library, understanding, verdict }: State): Found[] {
  const limits = thresholds();
  const kept = new Set(keep(found, limits));
  const acrossAll = understanding.task === "compare" || understanding.task === "summarise";
  const isWanted = (documentId = ""): boolean =>
    understanding.documentIds.includes(documentId) || (acrossAll && !understanding.documentIds.length);
  const leads = found.filter(
    ({ lead, score, documentId }) =>
      lead && (score >= limits.weak || (library.model ? isWanted(documentId) : acrossAll && kept.size > 0)),
  );
  const best = found.filter(
    (each, at) =>
      kept.has(each) ||
      (library.model &&
        each.score >= (at >= BEST.always ? limits.weak : verdict === "strong" ? BEST.leastBesideStrong : 0)),
  );
  const first = best.slice(0, BEST.beforeLeads);
  const later = [best, leads].map((some) => some.filter((each) => !first.includes(each)));
  return uniqueBy([...first, ...interleave(later)], keyOf);
}

function beside(best: Found[], entries: Entry[]): Entry[] {
  const keys = best.map(keyOf);
  const near = best
    .filter(({ lead }, at) => lead || at < BESIDE.pages)
    .map(keyOf)
    .map((key) => {
      const at = entries.findIndex((entry) => keyOf(entry) === key);
      return entries
        .map((entry, index) => ({ entry, distance: Math.abs(index - at - 0.1) }))
        .filter(({ entry }) => entry.page === entries[at]?.page && !keys.includes(keyOf(entry)))
        .sort((a, b) => a.distance - b.distance)
        .map(({ entry }) => entry);
    });
  return interleave(near).slice(0, BESIDE.passages);
}

/** The best passage, and the other half of a sentence that a page's end has cut. */
function withWholeSentences([best, ...rest]: Item[], entries: Entry[]): Item[] {
  if (!best) return [];
  const at = entries.findIndex((entry) => keyOf(entry) === keyOf(best));
  const halves = [entries[at]?.runsOn && entries[at - 1], entries[at + 1]?.runsOn && entries[at + 1]];
  return [best, ...halves.flatMap((half) => half || []), ...rest];
}

/** What a model should read, most wanted first. */
async function forModel(state: State, turn: TurnContext, entries: Entry[]): Promise<Item[]> {
  const { verdict, understanding } = state;
  const { task, followsUp } = understanding;
  const best = worthReading(state);
  const unsure = verdict !== "strong" || task === "document";
  const [earlier, fallback] = await Promise.all([
    followsUp || task === "write" ? lastSources(state, turn) : [],
    unsure ? fallbackFor(state, turn) : { first: [], later: [] },
  ]);
  const cited = earlier.filter(({ priority }) => priority === 0);
  const sections = unsure || task === "write" ? interleave(sectionsMeant(state).map(({ entries }) => entries)) : [];
  const [leading, trailing] = [withWholeSentences(best.slice(0, BEST.always), entries), best.slice(BEST.always)];
  const first =
    verdict === "weak" || task === "document"
      ? interleave<Item>([sections, fallback.first, leading, cited])
      : interleave<Item>(task === "write" ? [sections, leading, cited] : [leading, cited]);
  const uncited = task === "write" ? earlier : [];
  // In other words than the document's, the answer scores low, but is still likelier far down the results than anywhere.
  const rest = (state.found ?? []).filter((each) => !leading.includes(each));
  const leads = rest.filter(({ lead }) => lead);
  const further = uniqueBy([...leads, ...(unsure ? rest : trailing)], keyOf);
  return [
    ...first,
    ...interleave<Item>([beside(best, entries), further, sections, fallback.first]),
    ...uncited,
    ...fallback.later,
  ];
}

/** The names in a question that are in no document, and that the person has not used before. */
async function namesNowhere(
  { library, request, understanding, background }: State,
  { actor }: TurnContext,
): Promise<string[]> {
  const onlyDocuments = !library.pastes.length && !library.unreadable.length && !understanding.ownText;
  if (understanding.task !== "question" || !onlyDocuments) return [];
  const said = background.conversation.messages.flatMap(({ role, text }) => (role === "user" ? text : [])).join("\n");
  return (await absentNames(actor, library.documents, request.text)).filter((name) => !said.includes(name));
}

/** Chooses what the answer is given: a place that is named, whole texts that fit, or else what search and the fallback find. */
export const select: Step = async (state, turn) => {
  const { library, found, request, understanding } = state;
  const texts = allTexts(state);
  const entries = texts.flatMap((text) => text.entries);
  const coverage = { method: "search", total: entries.length, isPart: false } as const;

  const place = interleave((await placeMeant(state, turn)).map((text) => text.entries));
  if (place.length) {
    const more =
      tokenise(request.text, languageOf(request.text)).length > ONLY_A_PLACE && library.model
        ? worthReading(state)
        : [];
    return {
      evidence: byPage(toEvidence(interleave<Item>([place, more]), found), entries),
      coverage: more.length ? coverage : { method: "sample", total: place.length, isPart: true },
      verdict: "strong",
    };
  }
  if (!library.model) {
    const openings = understanding.task === "document" ? texts.flatMap((text) => text.entries.slice(0, 1)) : [];
    const best = worthReading(state);
    // "And when is it paid?" may share no word with its answer, which is then likeliest in the passage just quoted.
    const earlier =
      understanding.followsUp && state.verdict === "weak" && !best.length ? await lastSources(state, turn) : [];
    const quoted = earlier.filter(({ type, priority }) => type === "document" && priority === 0).slice(0, 1);
    return { evidence: toEvidence([...openings, ...best, ...quoted], found) };
  }
  const absent = await namesNowhere(state, turn);
  // Whole texts stand in the same order in every turn, so that a provider can reuse its reading of them.
  if (totalTokens(entries) <= roomForSources(state, turn)) {
    const earlier = understanding.followsUp ? await lastSources(state, turn) : [];
    const wanted = [...worthReading(state), ...entries, ...earlier.filter(({ type }) => type === "web")];
    return { evidence: inReadingOrder(toEvidence(wanted, found), entries), coverage, absent };
  }
  return { evidence: byPage(toEvidence(await forModel(state, turn, entries), found), entries), coverage, absent };
};
