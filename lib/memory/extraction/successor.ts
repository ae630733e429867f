import { isDenied } from "@/lib/memory/conflicts";
import { fingerprintOf, sensesOf } from "@/lib/memory/words";
import { clip, oneLine } from "@/lib/text";
import type { Reviewed } from "./prompts";
import { judge, type Reading, withOwnSpelling } from "./reading";

/** Whether a model's sentence can take a memory's place. A small one also copies the memory, or writes of something else. */

const CONTRADICTED = 0.3;
const ENTAILED = 0.7;

/** Undefined if the entailment model cannot tell. */
export async function contradicts(reading: Reading, statement: string, note: string): Promise<boolean | undefined> {
  const judged = await judge(reading, statement, note);
  return judged && judged.contradicts >= CONTRADICTED;
}

const wordsOf = (text: string): Set<string> => new Set(fingerprintOf(text).split(" "));

/** Whether a sentence is the note denied, or with a value from the message in place of one of its own. */
export function isEdit(note: string, now: string, message: string): boolean {
  const [before, after, said] = [wordsOf(note), wordsOf(now), new Set(sensesOf(message))];
  const bringsValue = sensesOf(now).some((sense) => said.has(sense) && !sensesOf(note).includes(sense));
  const changes = (bringsValue && before.difference(after).size > 0) || isDenied(note) !== isDenied(now);
  return changes && before.intersection(after).size * 2 >= Math.min(before.size, after.size);
}

/** The note with one value in the other's place. A small model may name the two the wrong way round. */
function swapped(note: string, values: string[]): string | undefined {
  const placeOf = (value: string): number => note.toLowerCase().indexOf(value.toLowerCase());
  const [old, fresh] = placeOf(values[0] ?? "") < 0 ? values.toReversed() : values;
  if (!old || !fresh || placeOf(old) < 0) return undefined;
  return note.slice(0, placeOf(old)) + fresh + note.slice(placeOf(old) + old.length);
}

/** How a note may read now, the better wording first. A model that rewrites one may drop the rest of it. */
export function wordingsOf(note: string, reply: Reviewed, message: string): string[] {
  const [now, edited = ""] = [oneLine(reply.now), swapped(note, [reply.old, reply.new].map(oneLine))];
  const [whole, rewritten] = [new Set(sensesOf(edited)), new Set(sensesOf(now))];
  const onlyDrops = rewritten.isSubsetOf(whole) && rewritten.size < whole.size;
  return (onlyDrops ? [edited, now] : [now, edited])
    .filter(Boolean)
    .map((each) => withOwnSpelling(clip(each, 600), message));
}

export async function supersedes(reading: Reading, now: string, note: string): Promise<boolean> {
  const judged = await judge(reading, now, note);
  if (isEdit(note, now, reading.message.text)) return (judged?.entails ?? 0) < ENTAILED;
  return (judged?.contradicts ?? 0) >= CONTRADICTED;
}
