import { readProfile } from "@/lib/access/profiles";
import { asActor } from "@/lib/db/client";
import { uniqueBy } from "@/lib/lists";
import type { Proposal } from "@/lib/memory/kinds";
import { localOnlyAmong } from "@/lib/memory/local-only";
import { fingerprintOf, sensesOf } from "@/lib/memory/words";
import { clip, oneLine } from "@/lib/text";
import { askInBackground } from "@/lib/threads/background-call";
import type { Stance } from "./classifiers";
import { notePrompt, REVIEW_NOTE, type Reviewed } from "./prompts";
import { judge, proposalOf, type Reading, roomFor, withOwnSpelling } from "./reading";
import type { Note } from "./said";
import { similarMemories } from "./similar";

/** Asks a chat model what a message does to each memory that it may bear on. A small model over-corrects, so its answer is checked. */

/** By the classifier: from here a message only tells; it may be about the one before; it reports a change; it corrects whatever a model says. */
const STANCE = { tells: 0.7, mayCorrect: 0.2, changes: 0.5, corrects: 0.8 };
const CONTRADICTED = 0.3;
const MOST_REVIEWS = 4;

/** With the message's statement that is nearest to it, if one is near. */
type Candidate = Note & { statement?: string };
export type Review = Candidate & Reviewed;

/** The classifier is there for small models, and would overrule a large one where that is right. */
export const isTrusted = ({ model }: Reading): boolean => !model.profile.local;

export const mayRevise = (stance: Stance): boolean => stance.tells < STANCE.tells;

/** The memories that some statements are near and may contradict, and those that the corrected message made. */
async function candidatesFor(reading: Reading, statements: string[], stance: Stance): Promise<Candidate[]> {
  const { actor, message, earlier, model } = reading;
  const near: Candidate[] = [];
  for (const note of await similarMemories(actor, message, statements)) {
    const isRepeated = statements.some((each) => fingerprintOf(each) === fingerprintOf(note.content));
    const isDisputed = async (): Promise<boolean> =>
      ((await judge(reading, note.statement, note.content))?.contradicts ?? 1) >= CONTRADICTED;
    if (mayRevise(stance) || (!isRepeated && (await isDisputed()))) near.push(note);
  }
  const mayCorrect = mayRevise(stance) && stance.corrects + stance.fiction >= STANCE.mayCorrect;
  const justMade = (mayCorrect && earlier.find(({ notes }) => notes.length)?.notes) || [];
  const notes = uniqueBy(
    [...justMade.map((note) => near.find(({ id }) => id === note.id) ?? note), ...near],
    ({ id }) => id,
  );
  const withheld = await asActor(actor, async (tx) =>
    model.profile.local || (await readProfile(tx)).memoryToHosted
      ? new Set<string>()
      : localOnlyAmong(
          tx,
          notes.map(({ id }) => id),
          message.threadId,
        ),
  );
  return notes.filter(({ id }) => !withheld.has(id)).slice(0, MOST_REVIEWS);
}

export async function review(reading: Reading, statements: string[], stance: Stance): Promise<Review[]> {
  const { actor, message, choice } = reading;
  const reviews: Review[] = [];
  for (const note of await candidatesFor(reading, statements, stance)) {
    const prompt = (tokens: number): string => notePrompt(clip(note.content, 300), roomFor(message.text, tokens));
    const reply = await askInBackground({ ...REVIEW_NOTE, actor, choice, prompt });
    if (reply) reviews.push({ ...note, ...reply, now: clip(oneLine(reply.now), 600) });
  }
  return reviews;
}

const wordsOf = (text: string): Set<string> => new Set(fingerprintOf(text).split(" "));

/** Whether a rewritten note is that note with a value from the message in place of one of its own. */
function isEdit(note: string, now: string, message: string): boolean {
  const [before, after, said] = [wordsOf(note), wordsOf(now), new Set(sensesOf(message))];
  const bringsValue = sensesOf(now).some((sense) => said.has(sense) && !sensesOf(note).includes(sense));
  return (
    bringsValue &&
    before.difference(after).size > 0 &&
    before.intersection(after).size * 2 >= Math.min(before.size, after.size)
  );
}

/** A model that rewrites a note may drop the rest of it. Then only the value that it has named is changed. */
function editOf({ content, old, new: fresh, now }: Review, message: string): string | undefined {
  const at = old.trim() && fresh.trim() ? content.toLowerCase().indexOf(old.toLowerCase()) : -1;
  const swapped = at < 0 ? now : content.slice(0, at) + oneLine(fresh) + content.slice(at + old.length);
  const [whole, rewritten] = [new Set(sensesOf(swapped)), new Set(sensesOf(now))];
  const onlyDrops = rewritten.isSubsetOf(whole) && rewritten.size < whole.size;
  return (onlyDrops ? [swapped, now] : [now, swapped])
    .map((each) => withOwnSpelling(each, message))
    .find((each) => isEdit(content, each, message));
}

/** What takes a reviewed memory's place: its edit or, where its words will not do, the statement that contradicts it. */
async function successorOf(
  reading: Reading,
  reviewed: Review,
  proposals: Proposal[],
  stance: Stance,
): Promise<Proposal | undefined> {
  const { content, does, statement } = reviewed;
  const edit = editOf(reviewed, reading.message.text);
  if (edit) return proposalOf(edit, content);
  const stated = proposals.find((proposal) => proposal.content === statement);
  if (!stated || does !== "replaces" || (stance.changes < STANCE.changes && !isTrusted(reading))) return undefined;
  return ((await judge(reading, stated.content, content))?.contradicts ?? 1) >= CONTRADICTED ? stated : undefined;
}

/** Where the message gives no sign of a change, a local model's word replaces nothing, and the keeper decides as it would without it. */
export async function withReviews(
  reading: Reading,
  proposals: Proposal[],
  reviews: Review[],
  stance: Stance,
): Promise<Proposal[]> {
  const { revised = [], left = [] } = Object.groupBy(reviews, ({ does }) =>
    does === "corrects" || does === "replaces" ? "revised" : "left",
  );
  const replacing: Proposal[] = [];
  const wrong = new Set<string>();
  for (const each of mayRevise(stance) || isTrusted(reading) ? revised : []) {
    const successor = await successorOf(reading, each, proposals, stance);
    if (!successor) continue;
    replacing.push({ ...successor, replaces: each.id });
    wrong.add(fingerprintOf(each.content));
  }
  const holds = stance.corrects < STANCE.corrects ? left.map(({ id }) => id) : [];
  // A model may list the very value that the message takes back.
  const others = proposals.filter(({ content }) => !wrong.has(fingerprintOf(content)));
  return [...replacing, ...others.map((proposal) => ({ ...proposal, holds }))];
}
