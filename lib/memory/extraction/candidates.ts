import { readProfile } from "@/lib/access/profiles";
import { asActor } from "@/lib/db/client";
import { uniqueBy } from "@/lib/lists";
import { claimOf } from "@/lib/memory/claims";
import { localOnlyAmong } from "@/lib/memory/local-only";
import { isDated } from "@/lib/memory/periods";
import { rolesIn, sensesOf } from "@/lib/memory/words";
import { CORRECTS, chanceOfRevising, type Stance } from "./classifiers";
import { isTrusted, type Reading } from "./reading";
import type { Note, Said } from "./said";
import { similarMemories } from "./similar";

/** The memories that a message may bear on. */

/** From this probability, a message may be about the one before it. */
const MAY_CORRECT = 0.2;
/** A change may share no word with what it ends. A bare "I meant York" could be put into any memory that has a name. */
const NEAR = { correction: 0.3, other: 0.15 };
/** Where the classifier cannot read a message, the chat model decides. */
const UNKNOWN_CHANCE = 0.5;

export interface Candidate extends Note {
  /** Which of the statements is nearest to it, if one is near. */
  statement?: string;
  /** That the message revises it, by the classifier. */
  chance: number;
  /** It comes from the message that this one may correct. */
  isJustMade: boolean;
  /** It was just made or, if none was, it is the nearest. */
  isForemost: boolean;
}

/** A small model puts the writer's new car into "My wife drives a Yaris", though the message has nothing of that. */
const isOfSomeoneElse = (note: string, message: string): boolean =>
  rolesIn(note).length > 0 &&
  !rolesIn(message).length &&
  new Set(sensesOf(note)).isDisjointFrom(new Set(sensesOf(message)));

/** Where someone moved in 2009 can be corrected, but does not change. */
const isBygone = (note: string, stance: Stance): boolean =>
  stance.corrects < CORRECTS &&
  !/\bsince\b/i.test(note) &&
  isDated(note) &&
  claimOf({ content: note })?.qualified === true;

/** Those that the corrected message made, and then those nearest to the message and its statements. It asks no chat model. */
export async function memoriesAtStake(
  { actor, message, earlier }: Pick<Reading, "actor" | "earlier"> & { message: Said },
  statements: string[],
  stance: Stance,
): Promise<Candidate[]> {
  const near = await similarMemories(
    actor,
    message,
    [...statements, message.text],
    stance.corrects >= CORRECTS ? NEAR.correction : NEAR.other,
  );
  const mayCorrect = stance.corrects + stance.fiction >= MAY_CORRECT;
  const justMade = (mayCorrect && earlier.find(({ notes }) => notes.length)?.notes) || [];
  const isJustMade = ({ id }: Note): boolean => justMade.some((note) => note.id === id);
  const revises = stance.changes + (justMade.length ? 0 : stance.corrects);
  async function candidateOf(note: Note): Promise<Candidate> {
    const chance = (await chanceOfRevising(actor, message.text, note.content)) ?? UNKNOWN_CHANCE;
    // The classifier sees one note, and not that it is the one which a correction or a change is likeliest to be about.
    const asLikeliest = Math.max(isJustMade(note) ? stance.corrects : 0, note.id === near[0]?.id ? revises : 0);
    return {
      ...note,
      statement: near.find(({ id, statement }) => id === note.id && statement !== message.text)?.statement,
      isJustMade: isJustMade(note),
      isForemost: justMade.length ? isJustMade(note) : note.id === near[0]?.id,
      chance: Math.max(chance, (chance + asLikeliest) / 2),
    };
  }
  return Promise.all(uniqueBy([...near.filter(isJustMade), ...justMade, ...near], ({ id }) => id).map(candidateOf));
}

/** Those of them that the chat model may see, and can be trusted with. */
export async function candidatesFor(reading: Reading, statements: string[], stance: Stance): Promise<Candidate[]> {
  const { actor, message, model } = reading;
  const candidates = (await memoriesAtStake(reading, statements, stance)).filter(
    ({ content, isJustMade }) =>
      isTrusted(reading) || isJustMade || !(isOfSomeoneElse(content, message.text) || isBygone(content, stance)),
  );
  const withheld = await asActor(actor, async (tx) =>
    model.profile.local || (await readProfile(tx)).memoryToHosted
      ? new Set<string>()
      : localOnlyAmong(
          tx,
          candidates.map(({ id }) => id),
          message.threadId,
        ),
  );
  return candidates.filter(({ id }) => !withheld.has(id));
}
