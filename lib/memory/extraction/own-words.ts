import { logitsOf, sigmoid } from "@/lib/search/linear-model";
import { clip } from "@/lib/text";
import { askInBackground } from "@/lib/threads/background-call";
import borrowed from "./borrowed.weights.json";
import { isTaught, stanceOf } from "./classifiers";
import { clausesOf } from "./clause-features";
import { partPrompt, WHOSE_WORDS } from "./prompts";
import { isTrusted, type Reading, roomFor } from "./reading";

/**
 * Takes out of a message what is quoted, written for someone else or made up. A small model takes every "I" for the person
 * when it lists facts, whatever it is told, but mostly knows whose words they are when it is asked only that.
 */

/** The classifier's probability from which a chat model is asked, the classifier is believed alone, and it overrules a small model. */
const CHANCE = { asked: 0.2, alone: 0.4, overrules: 0.7 };
/** Under this probability of make-believe, the message as a whole speaks against a mere suspicion. */
const PLAINLY_TRUE = 0.05;
/** A clause goes with the likeliest one if it has this share of its probability. So does the rest of its sentence, and the start unless that is a frame. */
const GOES_ALONG = { anywhere: 0.4, before: 0.15 };
/** More than is read for facts. */
const LONGEST_READ = 6_000;

interface Suspicion {
  /** What would be taken out, and the probability of the clause in it that is likeliest to be borrowed. */
  part: string;
  chance: number;
  rest: string;
}

function suspicionOf(message: string): Suspicion {
  const clauses = (isTaught(message) ? clausesOf(clip(message, LONGEST_READ)) : []).map(({ text, features }) => ({
    text,
    chance: /[\p{L}\p{N}]/u.test(text) ? sigmoid(logitsOf(borrowed, features)[0] ?? 0) : 0,
  }));
  const chance = Math.max(0, ...clauses.map((each) => each.chance));
  const goes = clauses.map((each) => each.chance >= chance * GOES_ALONG.anywhere);
  const runsOn = (at: number): boolean => /,\s*$/.test(clauses[at]?.text ?? "");
  for (const [at, each] of [...clauses.entries()].reverse())
    goes[at] ||= Boolean(goes[at + 1]) && runsOn(at) && each.chance >= chance * GOES_ALONG.before;
  for (const at of clauses.keys()) goes[at] ||= Boolean(goes[at - 1]) && runsOn(at - 1);
  const rest = clauses.map(({ text }, at) => (goes[at] ? "\n" : text)).join("");
  const part = clauses.map(({ text }, at) => (goes[at] ? text : "")).join("");
  return { part: part.trim(), chance, rest: rest.replace(/,? ?\n+/g, "\n").trim() };
}

/** For the rules, which read a message whole or not at all. What a chat model will be asked about waits for its word. */
export function unlessBorrowed(message: string, isModelToCome = false): string {
  return suspicionOf(message).chance < (isModelToCome ? CHANCE.asked : CHANCE.alone) ? message : "";
}

export async function ownWords(reading: Reading): Promise<string> {
  const { actor, message, choice } = reading;
  const { part, chance, rest } = suspicionOf(message.text);
  if (chance < CHANCE.asked) return message.text;
  if (chance < CHANCE.alone && (await stanceOf(actor, message.text)).fiction < PLAINLY_TRUE) return message.text;
  if (chance >= CHANCE.overrules && !isTrusted(reading)) return rest;
  const prompt = (tokens: number): string => partPrompt(roomFor(message.text, tokens), clip(part, 300));
  const reply = await askInBackground({ ...WHOSE_WORDS, actor, choice, prompt });
  return (reply ? reply.is === "own" : chance < CHANCE.alone) ? message.text : rest;
}
