import { fingerprintOf } from "@/lib/memory/words";
import { clip } from "@/lib/text";
import { askInBackground } from "@/lib/threads/background-call";
import { type Candidate, candidatesFor } from "./candidates";
import type { Stance } from "./classifiers";
import { COMPARE, notePrompt, pairPrompt, REVIEW_NOTE, type Reviewed } from "./prompts";
import { isTrusted, type Reading, roomFor } from "./reading";
import { contradicts } from "./successor";

/** Asks a chat model whether a message outdates each memory that it may bear on. */

/** The classifier's probability from which a model is asked, its "outdated" counts, its "true" leaves the rules free, it is overruled, and so is the entailment model. */
export const CHANCE = { asked: 0.15, agrees: 0.3, doubts: 0.5, overrules: 0.75, certain: 0.95 };
const MOST_REVIEWS = 4;

export interface Review extends Candidate {
  /** Undefined if the model was not asked, or gave no usable answer. */
  reply?: Reviewed;
  /** Its answer to whether the message holds in the memory's stead. */
  compared?: Promise<string | undefined>;
  /** Its answer when it was told that the memory is outdated. */
  rewritten?: Reviewed;
}

export async function ask(reading: Reading, note: Candidate, task: typeof REVIEW_NOTE): Promise<Reviewed | undefined> {
  const { actor, message, choice } = reading;
  const prompt = (tokens: number): string => notePrompt(clip(note.content, 300), roomFor(message.text, tokens));
  return askInBackground({ ...task, actor, choice, prompt });
}

export function compare({ actor, message, choice }: Reading, review: Review): Promise<string | undefined> {
  const prompt = (tokens: number): string => pairPrompt(clip(review.content, 300), roomFor(message.text, tokens));
  review.compared ??= askInBackground({ ...COMPARE, actor, choice, prompt }).then((reply) => reply?.later);
  return review.compared;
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
