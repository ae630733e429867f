import { languageOf } from "@/lib/language/detect";
import type { Proposal } from "@/lib/memory/kinds";
import { fingerprintOf } from "@/lib/memory/words";
import { isTaught, onlyTells } from "./classifiers";
import { REWRITE_NOTE } from "./prompts";
import { isTrusted, proposalOf, type Reading } from "./reading";
import { ask, CHANCE, compare, type Review } from "./review";
import {
  fitOf,
  hasValueRemoved,
  keepsHalf,
  namesBothValues,
  opposes,
  plainlySupersedes,
  supersedes,
  swapsOneWord,
  withSameEdit,
  wordingsOf,
} from "./successor";

/**
 * Decides from the reviews which memories a message replaces, and with what. A small model and the classifier are each
 * wrong about one time in five, and seldom together, so a memory is replaced on what the two make of it.
 */

/** A small model that calls so many memories outdated has only seen that something changed, so the message must name the old value. */
const SWEEPING = 3;

/** The listed fact that is nearest to a memory, if there is one. */
const listedSuccessor = ({ id, statement }: Review, proposals: Proposal[]): Proposal[] =>
  proposals.flatMap((each) => (each.content === statement ? { ...each, replaces: id } : []));

/** What may take a memory's place: the model's wordings first. */
function successorsOf(reading: Reading, review: Review, proposals: Proposal[]): Proposal[] {
  const { id, content, reply } = review;
  const wordings = reply ? wordingsOf(content, reply, reading.message.text) : [];
  return [
    ...wordings.map((now) => ({ ...proposalOf(now, content), replaces: id })),
    ...listedSuccessor(review, proposals),
  ];
}

async function firstThat(
  proposals: Proposal[],
  fits: (content: string) => Promise<boolean>,
): Promise<Proposal | undefined> {
  for (const proposal of proposals) if (await fits(proposal.content)) return proposal;
  return undefined;
}

/** For a memory that the model has left, though the classifier is sure. */
async function insist(reading: Reading, review: Review, proposals: Proposal[]): Promise<Proposal | undefined> {
  // The entailment model takes one drug or town that it does not know for another.
  const fits = async (now: string): Promise<boolean> =>
    (review.chance >= CHANCE.certain && swapsOneWord(review.content, now, reading.message.text)) ||
    plainlySupersedes(reading, now, review.content);
  const found = await firstThat(successorsOf(reading, review, proposals), fits);
  if (found) return found;
  review.rewritten ??= await ask(reading, review, REWRITE_NOTE);
  return firstThat(successorsOf(reading, { ...review, reply: review.rewritten }, []), fits);
}

/** For a memory that is still left: a listed fact that opposes it, if the model sees the change when it is asked another way. */
async function secondOpinion(reading: Reading, review: Review, proposals: Proposal[]): Promise<Proposal | undefined> {
  const { id, content, chance, reply } = review;
  if (!reply || !isTaught(reading.message.text) || chance < CHANCE.agrees) return undefined;
  const entailed = proposals.flatMap((each) => (each.entailed ? { ...each, replaces: id } : []));
  const successors = [...entailed, ...listedSuccessor(review, proposals)];
  const successor = await firstThat(successors, (now) => opposes(reading, now, content));
  return successor && (await compare(reading, review)) === "instead" ? successor : undefined;
}

/** Of the memories that the model calls outdated, the one that is meant has the successor that fits it best. A correction is first about what was just said. */
async function bestFitFirst(
  reading: Reading,
  reviews: Review[],
  proposals: Proposal[],
  isCorrection: boolean,
): Promise<Review[]> {
  const scored: [Review, number][] = [];
  for (const each of reviews.filter(({ reply }) => reply?.note === "outdated")) {
    const successors = successorsOf(reading, each, proposals);
    const successor = await firstThat(successors, (now) => supersedes(reading, now, each.content));
    scored.push([each, successor ? each.chance + (await fitOf(reading, successor.content, each.content)) : 0]);
  }
  const rank = ({ isForemost }: Review): number => Number(isCorrection && isForemost);
  return scored.sort((a, b) => rank(b[0]) - rank(a[0]) || b[1] - a[1]).map(([each]) => each);
}

/**
 * The reviews that can lead to a revision. A small model takes a second allergy for a correction of the first, so it does
 * not prevail over both classifiers. That is only in English: elsewhere they miss even a plain "now", and no rule stands in.
 */
export async function unlessOutvoted(reading: Reading, reviews: Review[]): Promise<Review[]> {
  const likely = reviews.filter(({ chance }) => chance >= CHANCE.doubts);
  const { text } = reading.message;
  if (isTrusted(reading) || likely.length === reviews.length || languageOf(text) !== "en") return reviews;
  return (await onlyTells(reading.actor, text)) ? likely : reviews;
}

/** The proposals that replace a memory. */
export async function revisionsIn(
  reading: Reading,
  reviews: Review[],
  proposals: Proposal[],
  isCorrection: boolean,
): Promise<Proposal[]> {
  const trusted = isTrusted(reading);
  const isSweeping = !trusted && reviews.filter(({ reply }) => reply?.note === "outdated").length >= SWEEPING;
  const revised = new Map<Review, Proposal>();
  const add = (review: Review, successor?: Proposal): unknown => successor && revised.set(review, successor);
  const sharesValue = ({ content }: Review): boolean =>
    [...revised].some(([before, after]) => hasValueRemoved(content, before.content, after.content));

  for (const each of trusted ? reviews : await bestFitFirst(reading, reviews, proposals, isCorrection)) {
    if (each.reply?.note !== "outdated" || (each.chance < CHANCE.agrees && !trusted)) continue;
    // A small model would put one new value into every note that it is shown.
    const isFirst = trusted || !revised.size;
    const successors = successorsOf(reading, each, proposals).filter(
      ({ content }) => isFirst || sharesValue(each) || (!isSweeping && content === each.statement),
    );
    const fits = async (now: string): Promise<boolean> =>
      isSweeping && !isCorrection
        ? namesBothValues(each.content, now, reading.message.text)
        : (isFirst ? supersedes : plainlySupersedes)(reading, now, each.content);
    const successor = await firstThat(successors, fits);
    if (!successor) continue;
    // It calls a change's neighbours outdated too, and an addition a change.
    const answer = trusted || isCorrection ? undefined : await compare(reading, each);
    const isPlainEdit = isFirst && answer === "unrelated" && keepsHalf(each.content, successor.content);
    if (!answer || answer === "instead" || isPlainEdit) add(each, successor);
  }
  const sure = trusted ? [] : reviews.filter(({ reply, chance }) => reply && chance >= CHANCE.overrules);
  const [likeliest] = sure.filter(({ isForemost }) => isForemost).sort((a, b) => b.chance - a.chance);
  // An event can end a memory and contradict none of its words: "We have split up."
  if (likeliest?.reply?.note === "outdated" && !revised.size && !isCorrection && !isSweeping)
    add(likeliest, listedSuccessor(likeliest, proposals)[0]);
  if (likeliest && !revised.size) add(likeliest, await insist(reading, likeliest, proposals));
  // A correction that names both values needs no verdict.
  for (const each of isCorrection && !trusted ? reviews.filter(({ chance }) => chance >= CHANCE.agrees) : []) {
    const isNamed = ({ content }: Proposal): boolean => namesBothValues(each.content, content, reading.message.text);
    if (!revised.size) add(each, listedSuccessor(each, proposals).find(isNamed));
  }
  // A slip in a name is in every fact that the message told of its bearer.
  for (const each of isCorrection ? reviews.filter((each) => each.isForemost && !revised.has(each)) : []) {
    const [now] = [...revised].flatMap(([before, after]) => withSameEdit(each.content, before.content, after.content));
    if (now) add(each, { ...proposalOf(now, each.content), replaces: each.id });
  }
  for (const each of sure)
    if (!revised.has(each) && sharesValue(each)) add(each, await insist(reading, each, proposals));
  for (const each of trusted || isSweeping ? [] : reviews.toSorted((a, b) => b.chance - a.chance)) {
    const isAgreed = each.reply?.note === "outdated" && each.chance >= CHANCE.overrules;
    const isOpen = !revised.size || (!revised.has(each) && (isAgreed || sharesValue(each)));
    if (isOpen) add(each, await secondOpinion(reading, each, proposals));
  }
  return [...revised.values()];
}

/** No rule may replace a memory that has been found to hold, unless the person has asked to have the new one kept, or plainly corrects it. */
export function withRevisions(proposals: Proposal[], revisions: Proposal[], reviews: Review[]): Proposal[] {
  const holds = reviews
    .filter(({ chance, reply }) => chance < (reply?.note === "true" ? CHANCE.doubts : CHANCE.asked))
    .map(({ id }) => id);
  // A model may list the very value that the message takes back.
  const wrong = reviews.filter(({ id }) => revisions.some(({ replaces }) => replaces === id));
  const others = proposals.filter(
    (each) => !wrong.some(({ content }) => fingerprintOf(content) === fingerprintOf(each.content)),
  );
  return [
    ...revisions,
    ...others.map((each) => (each.origin === "explicit" || each.corrects ? each : { ...each, holds })),
  ];
}
