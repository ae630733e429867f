import { withPlainDigits } from "@/lib/language/numbers";
import type { Entail } from "@/lib/models/entailment";
import type { Entailment } from "@/lib/models/local/protocol";
import { isReadOff } from "./figures";
import { type Claim, holdersOf, hypothesisOf, type Judgement, NOT_FOUND, SAYS_OTHERWISE } from "./judge";
import type { Neighbours } from "./meaning-index";
import { premiseOf } from "./premise";
import { type IndexedExcerpt, type SourceIndex, termsOf } from "./source-index";

/** Judging where the claim or its sources are not English. Words are no evidence there, so what the model doubts is `unchecked`. */

/** Probabilities of `DEFAULT_MODELS["entail-multilingual"]`. */
const PROBABILITY = { sure: 0.9, likely: 0.75, even: 0.5, none: 0.05 };
/** Cosines of `DEFAULT_MODELS["embed-multilingual"]`. Below the first, the model takes unrelated statements for contradictions. */
const SIMILARITY = { sameSubject: 0.79, paraphrase: 0.9 };
/** The model learned from short premises, and errs more as they grow. */
const MOST = { excerpts: 4, letters: 450 };
/** Without it, the model doubts any sentence that says "according to the report". */
const LEAD = "According to the document (a report, contract or manual):";

const unchecked = (reason: string, excerpts: IndexedExcerpt[]): Judgement => ({
  verdict: "unchecked",
  reason,
  excerpts,
});

/** A Chinese character says about as much as three letters. */
const lettersIn = ({ text }: IndexedExcerpt): number => text.length + 2 * (text.match(/\p{sc=Han}/gu)?.length ?? 0);

/** The closest excerpt and those with the claim's figures. Then, while they fit, the next closest and the one that leads up to it. */
function excerptsToRead(best: IndexedExcerpt, claim: Claim, index: SourceIndex, least: number): IndexedExcerpt[] {
  const chosen = new Set([best, ...holdersOf(claim)]);
  const previous = index.excerpts[best.order - 1];
  const leading = previous?.source === best.source && !previous.row && !best.row ? [previous] : [];
  // Once the claim's cell has been found, another row only misleads.
  const hasCell = claim.origins.some(({ places }) => places.some(({ cell }) => cell));
  for (const next of [...claim.covering.slice(0, 3), ...leading, ...claim.covering.slice(3)]) {
    const letters = [...chosen, next].reduce((sum, each) => sum + lettersIn(each), 0);
    const fits = chosen.size < least || (chosen.size < MOST.excerpts && letters <= MOST.letters);
    if (fits && !(next.row && hasCell)) chosen.add(next);
  }
  return [...chosen];
}

/** Undefined if the model gives no answer. */
export async function judgeMultilingual(
  claim: Claim,
  { closest, isComplete }: Neighbours,
  index: SourceIndex,
  entail: Entail,
): Promise<Judgement | undefined> {
  const { terms, origins } = claim;
  const [{ excerpt: best, similarity } = {}] = closest;
  if (!best || similarity === undefined) return { verdict: "unsupported", reason: NOT_FOUND, excerpts: [] };
  const places = origins.flatMap((origin) => origin.places);
  // In another language a row may go by another name, so only a result of one figure, or a row that is named, is taken as read.
  const isNamed = ({ row }: IndexedExcerpt): boolean =>
    !row || !termsOf(row.cells[0]?.text ?? "").isDisjointFrom(terms);
  const holders = holdersOf(claim);
  if (isReadOff(origins) && holders.length && holders.every(isNamed))
    return { verdict: "supported", excerpts: holders };
  const arithmetic = origins.flatMap((origin) => ("statement" in origin ? origin.statement : []));
  const ask = (excerpts: IndexedExcerpt[]): Promise<Entailment | undefined> => {
    const premise = [LEAD, premiseOf(excerpts, places, terms, index), ...arithmetic].join(" ");
    return entail(withPlainDigits(premise), withPlainDigits(hypothesisOf(claim)), "mul");
  };
  const narrow = await ask([best]);
  if (!narrow) return undefined;
  const read = excerptsToRead(best, claim, index, narrow.entails >= PROBABILITY.likely ? 1 : 2);
  const wide = read.length > 1 ? await ask(read) : narrow;
  if (!wide) return undefined;

  const isClose = similarity >= SIMILARITY.sameSubject;
  const isDenied = wide.contradicts >= PROBABILITY.sure;
  const deciding = [best, ...holdersOf(claim)];
  if (narrow.entails >= PROBABILITY.likely && wide.contradicts < PROBABILITY.likely)
    return { verdict: "supported", excerpts: [...new Set(deciding)] };
  if (wide.entails >= (isClose ? PROBABILITY.likely : PROBABILITY.sure) && narrow.contradicts < PROBABILITY.even) {
    // It is not known which of the others was needed, so the cited passage keeps its citation.
    const cited = read.find(({ source }) => claim.cited.includes(source)) ?? best;
    return { verdict: "supported", excerpts: [...new Set([...deciding, ...read.slice(1, 2), cited])] };
  }

  const doubt = unchecked("The checking model is not sure.", isClose ? [best] : []);
  // The model cannot work figures out, nor see that the person's "I" is the answer's "you".
  if (arithmetic.length || (isClose && index.sources[best.source]?.firstPerson)) return doubt;
  if (isDenied && isClose && narrow.contradicts >= PROBABILITY.even)
    return { verdict: "contradicted", reason: SAYS_OTHERWISE, excerpts: [best] };
  const entails = Math.max(wide.entails, narrow.entails);
  const isUnfounded = entails < PROBABILITY.none && similarity < SIMILARITY.paraphrase;
  if (!(isDenied ? entails < PROBABILITY.even : isUnfounded)) return doubt;
  return isComplete
    ? { verdict: "unsupported", reason: NOT_FOUND, excerpts: [] }
    : unchecked("The sources are too long to be searched in another language.", []);
}
