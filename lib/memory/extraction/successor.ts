import { cosineSimilarity } from "ai";
import { languageOf } from "@/lib/language/detect";
import { isDenied } from "@/lib/memory/conflicts";
import { fingerprintOf, isAmong, rolesIn, sensesOf } from "@/lib/memory/words";
import { commonLanguage, embed, similarityOf } from "@/lib/models/embedder";
import { clip, oneLine, sentencesOf } from "@/lib/text";
import type { Reviewed } from "./prompts";
import { isTrusted, judge, type Reading, withOwnSpelling } from "./reading";

/** Whether a model's sentence can take a memory's place. A small one also copies the memory, or writes of something else. */

const CONTRADICTED = 0.3;
const RELATED = 0.27;

/** Undefined if the entailment model cannot tell. */
export async function contradicts(reading: Reading, statement: string, note: string): Promise<boolean | undefined> {
  const judged = await judge(reading, statement, note);
  return judged && judged.contradicts >= CONTRADICTED;
}

const wordsOf = (text: string): Set<string> => new Set(fingerprintOf(text).split(" "));

export const keepsHalf = (note: string, now: string): boolean => {
  const [before, after] = [wordsOf(note), wordsOf(now)];
  return before.intersection(after).size * 2 >= Math.min(before.size, after.size);
};

/** The senses that a text has and another lacks, and that the message has too, in some form. */
function saidOnlyIn(text: string, other: string, message: string): string[] {
  const said = sensesOf(message);
  return [...new Set(sensesOf(text)).difference(new Set(sensesOf(other)))].filter((sense) => isAmong(sense, said));
}

/** Whether a sentence has a value from the message in place of one of the note's. */
const swapsValue = (note: string, now: string, message: string): boolean =>
  saidOnlyIn(now, note, message).length > 0 && !wordsOf(note).isSubsetOf(wordsOf(now));

const denies = (note: string, now: string): boolean => isDenied(note) !== isDenied(now) && keepsHalf(note, now);

/** Whether a sentence's new words are mostly the model's own, as in "My boyfriend is called [name of the new person]". */
function isMadeUp(note: string, now: string, message: string): boolean {
  const added = new Set(sensesOf(now)).difference(new Set(sensesOf(note))).size;
  const said = saidOnlyIn(now, note, message).filter((sense) => /\p{N}|../u.test(sense)).length;
  return said * 2 < added && added > 1 && !denies(note, now);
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
  // It may also run on into the message's question.
  const now = sentencesOf(oneLine(reply.now)).slice(0, sentencesOf(note).length).join("").trim();
  const edited = swapped(note, [reply.old, reply.new].map(oneLine)) ?? "";
  const [whole, rewritten] = [new Set(sensesOf(edited)), new Set(sensesOf(now))];
  const onlyDrops = rewritten.isSubsetOf(whole) && rewritten.size < whole.size;
  return (onlyDrops ? [edited, now] : [now, edited])
    .filter((each) => each && !isMadeUp(note, each, message))
    .map((each) => withOwnSpelling(clip(each, 600), message));
}

async function nearness({ actor }: Reading, now: string, note: string): Promise<number | undefined> {
  const embeddings = await embed(actor, [now, note], "text", commonLanguage(languageOf(now), languageOf(note)));
  const [one = [], other = []] = embeddings?.vectors ?? [];
  return embeddings && similarityOf(cosineSimilarity(one, other), embeddings);
}

/** The entailment model also finds contradictions between sentences that have nothing to do with each other. */
async function isRelated(reading: Reading, now: string, note: string): Promise<boolean> {
  const similarity = await nearness(reading, now, note);
  return similarity === undefined ? keepsHalf(note, now) : similarity >= RELATED;
}

/** How well a sentence fits into a note's place, from 0 to 2: by how alike they are, and how much of what it removes the message names. */
export async function fitOf(reading: Reading, now: string, note: string): Promise<number> {
  const removed = new Set(sensesOf(note)).difference(new Set(sensesOf(now))).size;
  const named = saidOnlyIn(note, now, reading.message.text).length / Math.max(1, removed);
  return ((await nearness(reading, now, note)) ?? 0) + named;
}

/** Whether a sentence is about what the note is about, and cannot be true beside it. */
export async function opposes(reading: Reading, now: string, note: string): Promise<boolean> {
  const isOpposed =
    (await contradicts(reading, now, note)) ?? (swapsValue(note, now, reading.message.text) || denies(note, now));
  return isOpposed && (isTrusted(reading) || isRelated(reading, now, note));
}

/** An edit needs no contradiction, since the entailment model takes "Samuel" for "Samir". */
export async function supersedes(reading: Reading, now: string, note: string): Promise<boolean> {
  return (swapsValue(note, now, reading.message.text) && keepsHalf(note, now)) || opposes(reading, now, note);
}

/** Whether two sentences differ in just one word, which the message has. */
export function swapsOneWord(note: string, now: string, message: string): boolean {
  const [before, after] = [wordsOf(note), wordsOf(now)];
  return before.difference(after).size === 1 && after.difference(before).size === 1 && swapsValue(note, now, message);
}

/** Whether two sentences are about one thing, and the message has all that sets the note apart, as well as a value for its place. */
export function namesBothValues(note: string, now: string, message: string): boolean {
  const before = new Set(sensesOf(note));
  const removed = before.difference(new Set(sensesOf(now))).size;
  const isNamed = removed > 0 && removed < before.size && saidOnlyIn(note, now, message).length === removed;
  return isNamed && swapsValue(note, now, message);
}

/** Where the model did not see the change by itself: an edit that contradicts the note, or removes a value that the message names. */
export async function plainlySupersedes(reading: Reading, now: string, note: string): Promise<boolean> {
  const { text } = reading.message;
  const isEdit = swapsValue(note, now, text) && keepsHalf(note, now);
  if (isEdit && saidOnlyIn(note, now, text).length) return true;
  return (isEdit || denies(note, now)) && ((await contradicts(reading, now, note)) ?? true);
}

/** Whether a note has all that another has just lost by being rewritten. */
export function hasValueRemoved(note: string, before: string, after: string): boolean {
  const removed = new Set(sensesOf(before)).difference(new Set(sensesOf(after)));
  return removed.size > 0 && removed.isSubsetOf(new Set(sensesOf(note)));
}

const SUBJECT_WORDS = 3;

/** The note with the one word changed that another has just had changed, if that is a name or a role in its subject. */
export function withSameEdit(note: string, before: string, after: string): string[] {
  const [was = [], is = [], words = []] = [before, after, note].map((text) => text.split(/([^\p{L}\p{N}]+)/u));
  const [old, fresh] = [was.filter((word) => !is.includes(word)), is.filter((word) => !was.includes(word))];
  const [one = "", other = ""] = [...old, ...fresh];
  const at = words.indexOf(one);
  const isNaming = /^\p{Lu}\p{Ll}/u.test(one) || rolesIn(`my ${one}`).length > 0;
  const fits = old.length === 1 && fresh.length === 1 && isNaming && at >= 0 && at < 2 * SUBJECT_WORDS;
  return fits ? [words.with(at, other).join("")] : [];
}
