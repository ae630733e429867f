import type { Entail } from "@/lib/models/entailment";
import type { Entailment } from "@/lib/models/local/protocol";
import { clip } from "@/lib/text";
import { applyEdits } from "@/lib/turn/evidence/citations";
import { isReadOff, isTelling, type Origin } from "./figures";
import { premiseOf } from "./premise";
import { type IndexedExcerpt, pointsAtSource, type SourceIndex, termsOf } from "./source-index";
import type { SentenceVerdict } from "./verdicts";
import { hasOtherName, nameInTitle, overlapOf, strangeNames } from "./words";

export interface Claim {
  text: string;
  context: string;
  asked: string;
  cited: number[];
  terms: Set<string>;
  origins: Origin[];
  /** The best excerpt and those that complete it, and all that match. */
  covering: IndexedExcerpt[];
  ranked: IndexedExcerpt[];
}

export interface Judgement {
  verdict: SentenceVerdict;
  reason?: string;
  excerpts: IndexedExcerpt[];
}

/**
 * All in log-odds of entailment. The model is strict with long claims and with tables, where words and figures are good
 * evidence. So each word counts for or against a claim, up to `words` of them, by whether the overlap is above `par`.
 */
const SCORE = { words: 12, par: 0.6, name: -3, names: 2, figure: 3, least: -1.5, sure: 3.5 };
/** Below this share of words, the model calls unrelated statements contradictions. */
const SAME_SUBJECT = 0.4;
const SAME_WORDS = 0.85;
const FRAGMENT_TERMS = 2;
const LONGEST_HYPOTHESIS = 700;
const OPPOSITE: Record<string, string> = { before: "after", after: "before" };

const logOdds = (probability: number): number =>
  Math.log(Math.max(probability, 1e-4) / Math.max(1 - probability, 1e-4));
const wordsIn = (terms: Set<string>): Set<string> => new Set([...terms].filter((term) => !/^\d/.test(term)));

/** A bare answer follows its question. */
export function inContext(text: string, terms: Set<string>, context: string): string {
  const leans = wordsIn(terms).size <= FRAGMENT_TERMS && /[?:？؟：]$/.test(context);
  return clip(leans ? `${clip(context, 200)} ${text}` : text, LONGEST_HYPOTHESIS);
}

/** The claim with its figures as the source writes them, since the model cannot round. */
export function hypothesisOf({ text, context, terms, origins }: Claim): string {
  const edits = origins.flatMap((origin) =>
    origin.type === "found" && origin.original ? { ...origin.figure, text: origin.original } : [],
  );
  const own = applyEdits(text, [...new Map(edits.map((edit) => [edit.start, edit])).values()]);
  return inContext(own, terms, context);
}

type Odds = Record<keyof Entailment, number>;

/** What the model made of a claim: against the best excerpt alone, and against all that were `read`. */
interface Reading {
  narrow: Odds;
  wide: Odds;
  read: IndexedExcerpt[];
}

/** The excerpts that hold the claim's figures, but for years and for those that only repeat the question. Telling ones leave out the rest. */
export function holdersOf({ origins, asked }: Claim): IndexedExcerpt[] {
  const own = origins.filter(({ figure, written }) => figure.kind !== "year" && !termsOf(asked).has(written));
  const weighty = own.some(isTelling) ? own.filter(isTelling) : own;
  return [...new Set(weighty.flatMap(({ places }) => places.map(({ excerpt }) => excerpt)))];
}

/** The fewest excerpts that have what the claim adds to the question, the weightiest first. */
function decidingExcerpts(claim: Claim, read: IndexedExcerpt[]): IndexedExcerpt[] {
  const chosen = holdersOf(claim);
  const own = claim.terms.difference(termsOf(claim.asked));
  let lacking = chosen.reduce((rest, { terms }) => rest.difference(terms), own.size ? own : claim.terms);
  const gainOf = ({ terms }: IndexedExcerpt): number => terms.intersection(lacking).size;
  // Beside a telling figure, another passage's words would only add a citation.
  const isPinned = claim.origins.some(isTelling) && chosen.length > 0;
  const candidates = isPinned ? read.filter(({ source }) => chosen.some((each) => each.source === source)) : read;
  for (;;) {
    const [next] = candidates.filter((each) => !chosen.includes(each)).sort((a, b) => gainOf(b) - gainOf(a));
    if (!next || (chosen.length && gainOf(next) < 2)) return chosen;
    chosen.push(next);
    lacking = lacking.difference(next.terms);
  }
}

function isContradicted({ terms, origins }: Claim, { narrow, wide, read }: Reading): boolean {
  const words = [...wordsIn(terms)];
  const shared = words.filter((word) => read.some((excerpt) => excerpt.terms.has(word)));
  // One excerpt cannot hold figures that come from several, and the model takes that for a conflict.
  const isSpread = new Set(origins.filter(isTelling).map(({ places }) => places[0]?.excerpt)).size > 1;
  const odds = wide.contradicts + (isSpread ? 0 : Math.max(0, narrow.contradicts) / 2);
  return odds > 0 && read.length > 0 && shared.length >= words.length * SAME_SUBJECT;
}

function scoreOf(claim: Claim, { narrow, wide, read }: Reading, names: number, index: SourceIndex): number {
  const { terms, origins } = claim;
  // Words that are gathered from many sources are no evidence.
  const sources = [...read.slice(0, 1), ...decidingExcerpts(claim, read)].map(({ source }) => source);
  const overlap = overlapOf(terms, sources, index);
  const isExact = origins.some(isTelling) || (wordsIn(terms).size <= FRAGMENT_TERMS && overlap === 1);
  return (
    Math.max(narrow.entails, wide.entails) +
    Math.min(terms.size, SCORE.words) * (overlap - SCORE.par) +
    Math.min(names, SCORE.names) * SCORE.name +
    (isExact ? SCORE.figure : 0)
  );
}

export const NOT_FOUND = "Nothing found in the sources bears this out.";
export const SAYS_OTHERWISE = "The source says otherwise.";

/** For an English claim and English excerpts. Undefined if the model gives no answer. */
export async function judge(claim: Claim, index: SourceIndex, entail: Entail): Promise<Judgement | undefined> {
  const { text, terms, origins, covering, ranked } = claim;
  const places = origins.flatMap((origin) => origin.places);
  const arithmetic = origins.flatMap((origin) => ("statement" in origin ? origin.statement : []));
  const hypothesis = hypothesisOf(claim);
  const ask = async (excerpts: IndexedExcerpt[], statement = hypothesis): Promise<Odds | undefined> => {
    const subject = nameInTitle(text, index.sources[excerpts[0]?.source ?? -1]?.title);
    const lead = subject ? [`The document about ${subject} says:`] : pointsAtSource(text) ? ["The document says:"] : [];
    const result = await entail(
      [...lead, premiseOf(excerpts, places, terms, index), ...arithmetic].join(" ").trim(),
      statement,
    );
    return result && { entails: logOdds(result.entails), contradicts: logOdds(result.contradicts) };
  };

  // The best excerpt alone is quick to read, and nothing in it distracts from a contradiction.
  const holders = origins.flatMap(({ figure, places }) => (figure.kind === "year" ? [] : places));
  const all = [...new Set([...covering, ...holders.map(({ excerpt }) => excerpt)])];
  const first = arithmetic.length ? all : all.slice(0, 1);
  const narrow = await ask(first);
  const isSettled = first.length === all.length || (narrow?.entails ?? 0) >= SCORE.sure;
  const wide = narrow && !isSettled ? await ask(all) : narrow;
  if (!narrow || !wide) return undefined;
  const reading = { narrow, wide, read: isSettled ? first : all };

  const words = wordsIn(terms);
  const sharedWith = (excerpt: IndexedExcerpt): number => excerpt.terms.intersection(words).size;
  const closest = [...reading.read, ...ranked.slice(0, 3)].sort((a, b) => sharedWith(b) - sharedWith(a)).slice(0, 1);
  const isCalculated = origins.some(({ type }) => type === "calculated") || isReadOff(origins);
  if (!isCalculated && isContradicted(claim, reading))
    return { verdict: "contradicted", reason: SAYS_OTHERWISE, excerpts: closest };

  const names = strangeNames(text, claim.asked, index);
  // In a sentence that is otherwise the source's, the model takes a strange name for the one in its place.
  const isRenamed =
    names.length > 0 &&
    closest.some(
      (each) => sharedWith(each) >= (words.size - names.length) * SAME_WORDS && hasOtherName(each.text, terms),
    );
  const isWorkedOut = isCalculated || (arithmetic.length > 0 && wide.contradicts < 0);
  const isBorneOut = isWorkedOut
    ? !names.length
    : all.length > 0 && !isRenamed && scoreOf(claim, reading, names.length, index) >= SCORE.least;
  if (!isBorneOut) {
    const reason = names[0] ? `“${names[0]}” is not in the sources.` : NOT_FOUND;
    return { verdict: "unsupported", reason, excerpts: [] };
  }

  // The model often accepts both orders of two events, but it prefers the right one.
  const reversed = hypothesis.replace(/\b(before|after)\b/i, (word) => OPPOSITE[word.toLowerCase()] ?? word);
  const opposite = reversed === hypothesis ? undefined : await ask(reading.read, reversed);
  if (opposite && opposite.entails > Math.max(1, wide.entails + 0.3))
    return { verdict: "contradicted", reason: "The source has these in the other order.", excerpts: closest };
  return { verdict: "supported", excerpts: isWorkedOut ? holdersOf(claim) : decidingExcerpts(claim, reading.read) };
}
