import type { Proposal } from "@/lib/memory/kinds";
import { fingerprintOf } from "@/lib/memory/words";
import { clip } from "@/lib/text";
import { askInBackground } from "@/lib/threads/background-call";
import { type Candidate, candidatesFor } from "./candidates";
import type { Stance } from "./classifiers";
import { notePrompt, REVIEW_NOTE, REWRITE_NOTE, type Reviewed } from "./prompts";
import { isTrusted, proposalOf, type Reading, roomFor } from "./reading";
import { contradicts, hasValueRemoved, plainlySupersedes, supersedes, wordingsOf } from "./successor";

/**
 * Asks a chat model whether a message outdates each memory that it may bear on. A small model and the classifier are each
 * wrong about one time in five, and seldom together, so a memory is replaced on what the two make of it.
 */

/** The classifier's probability from which a model is asked, from which its "outdated" counts, and from which its "true" does not. */
const CHANCE = { asked: 0.15, agrees: 0.25, overrules: 0.7 };
const MOST_REVIEWS = 4;

export interface Review extends Candidate {
  /** Undefined if the model was not asked, or gave no usable answer. */
  reply?: Reviewed;
  /** Its answer when it was told that the memory is outdated. */
  rewritten?: Reviewed;
}

async function ask(reading: Reading, note: Candidate, task: typeof REVIEW_NOTE): Promise<Reviewed | undefined> {
  const { actor, message, choice } = reading;
  const prompt = (tokens: number): string => notePrompt(clip(note.content, 300), roomFor(message.text, tokens));
  return askInBackground({ ...task, actor, choice, prompt });
}

async function isWorthAsking(reading: Reading, { chance, content, statement }: Candidate): Promise<boolean> {
  if (statement && fingerprintOf(statement) === fingerprintOf(content)) return chance >= CHANCE.agrees;
  if (chance >= CHANCE.asked) return true;
  return isTrusted(reading) && statement !== undefined && ((await contradicts(reading, statement, content)) ?? true);
}

/** `earlier` has the reviews of the same message so far, which are not asked for again. */
export async function review(
  reading: Reading,
  statements: string[],
  stance: Stance,
  earlier: Review[] = [],
): Promise<Review[]> {
  const reviews: Review[] = [];
  let asked = earlier.filter(({ reply }) => reply).length;
  for (const note of await candidatesFor(reading, statements, stance)) {
    const known = earlier.find(({ id }) => id === note.id);
    const isDue = !known?.reply && asked < MOST_REVIEWS && (await isWorthAsking(reading, note));
    if (isDue) asked++;
    reviews.push({ ...known, ...note, reply: isDue ? await ask(reading, note, REVIEW_NOTE) : known?.reply });
  }
  return reviews;
}

/** What may take a memory's place: the model's wordings, and then the listed fact that is nearest to it. */
function successorsOf(reading: Reading, { id, content, statement, reply }: Review, proposals: Proposal[]): Proposal[] {
  const worded = reply ? wordingsOf(content, reply, reading.message.text).map((now) => proposalOf(now, content)) : [];
  return [...worded, ...proposals.filter((each) => each.content === statement)].map((each) => ({
    ...each,
    replaces: id,
  }));
}

async function firstThat(proposals: Proposal[], fits: (content: string) => Promise<boolean>): Promise<Proposal[]> {
  for (const proposal of proposals) if (await fits(proposal.content)) return [proposal];
  return [];
}

/** For a memory that the model has left, though the classifier is sure. */
async function insist(reading: Reading, review: Review, proposals: Proposal[]): Promise<Proposal[]> {
  const fits = (now: string): Promise<boolean> => plainlySupersedes(reading, now, review.content);
  const found = await firstThat(successorsOf(reading, review, proposals), fits);
  if (found.length) return found;
  review.rewritten ??= await ask(reading, review, REWRITE_NOTE);
  return firstThat(successorsOf(reading, { ...review, reply: review.rewritten }, []), fits);
}

/** The proposals that replace a memory. On a small model's word, a second one is replaced only by a plain edit. */
export async function revisionsIn(reading: Reading, reviews: Review[], proposals: Proposal[]): Promise<Proposal[]> {
  const trusted = isTrusted(reading);
  const answered = reviews.filter(({ reply }) => reply).sort((a, b) => b.chance - a.chance);
  const revisions: Proposal[] = [];
  for (const each of answered) {
    if (each.reply?.note !== "outdated" || (each.chance < CHANCE.agrees && !trusted)) continue;
    const fits = trusted || !revisions.length ? supersedes : plainlySupersedes;
    revisions.push(
      ...(await firstThat(successorsOf(reading, each, proposals), (now) => fits(reading, now, each.content))),
    );
  }
  const contentOf = (id?: string): string => answered.find((each) => each.id === id)?.content ?? "";
  for (const [rank, each] of answered.entries()) {
    if (trusted || each.chance < CHANCE.overrules || revisions.some(({ replaces }) => replaces === each.id)) continue;
    const isDue = revisions.length
      ? revisions.some(({ content, replaces }) => hasValueRemoved(each.content, contentOf(replaces), content))
      : rank === 0;
    if (isDue) revisions.push(...(await insist(reading, each, proposals)));
  }
  return revisions;
}

/** No rule may replace a memory that has been found to hold, unless the person has asked to have the new one kept. */
export function withRevisions(proposals: Proposal[], revisions: Proposal[], reviews: Review[]): Proposal[] {
  const holds = reviews
    .filter(({ chance, reply }) => chance < (reply?.note === "true" ? CHANCE.overrules : CHANCE.asked))
    .map(({ id }) => id);
  // A model may list the very value that the message takes back.
  const wrong = reviews.filter(({ id }) => revisions.some(({ replaces }) => replaces === id));
  const others = proposals.filter(
    (each) => !wrong.some(({ content }) => fingerprintOf(content) === fingerprintOf(each.content)),
  );
  return [...revisions, ...others.map((each) => (each.origin === "explicit" ? each : { ...each, holds }))];
}
