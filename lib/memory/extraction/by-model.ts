import { LIMITS } from "@/lib/limits";
import type { Proposal } from "@/lib/memory/kinds";
import { isStandingWish } from "@/lib/memory/requests";
import { opensRolePlay } from "@/lib/memory/rules";
import { holdsSecret } from "@/lib/memory/secrets";
import { sensesOf } from "@/lib/memory/words";
import { clip, oneLine } from "@/lib/text";
import { askInBackground } from "@/lib/threads/background-call";
import { CORRECTS, chanceOfLasting, type Stance, stanceOf } from "./classifiers";
import { LIST_FACTS, messagePrompt } from "./prompts";
import { isTrusted, judge, proposalOf, type Reading, roomFor, withOwnSpelling } from "./reading";
import { review } from "./review";
import { revisionsIn, unlessOutvoted, withRevisions } from "./revisions";
import { withSubject } from "./subject";

/** Extraction by a chat model. It lists a message's facts, which the local models check, since a small one invents. */

/** Probabilities: of the stance, by the classifier, and of a fact, by that and the entailment model. */
const FICTION = { alone: 0.8, twiceRunning: 0.5, ifModelAgrees: 0.3 };
const LASTING = 0.25;
const ENTAILED = { perhaps: 0.1, surely: 0.8 };
/** A longer correction may also tell something new. */
const BARE_CORRECTION = 120;

interface Fact {
  content: string;
  entailed: boolean;
}

/** Undefined if it is a question, will not last, or is not what was said. */
async function checked(fact: string, reading: Reading, withContext: boolean): Promise<Fact | undefined> {
  const { message, earlier } = reading;
  if (/[?？؟]$/.test(fact)) return undefined;
  if ((await chanceOfLasting(reading.actor, fact, message.text)) < LASTING) return undefined;
  const premise = clip(withContext ? `${earlier[0]?.text} ${message.text}` : message.text, 1_500);
  const judged = await judge(reading, premise, fact);
  // Terse typing can defeat the entailment model, so a fact in the person's very words needs no more.
  const said = new Set(sensesOf(premise));
  if (judged && judged.entails < ENTAILED.perhaps && !sensesOf(fact).every((sense) => said.has(sense)))
    return undefined;
  return { content: fact, entailed: (judged?.entails ?? 0) >= ENTAILED.surely };
}

/** Undefined if the model gave no usable answer, and "fiction" if nothing in the message is the person's own. */
async function listFacts(reading: Reading, stance: Stance): Promise<Fact[] | "fiction" | undefined> {
  const { actor, message, earlier, choice } = reading;
  // Context that is not needed only gets listed again.
  const [last] = earlier;
  const followsFiction = last && (await stanceOf(actor, last.text)).fiction >= FICTION.alone;
  const frame = followsFiction ? last : earlier.find(({ text }) => opensRolePlay(text));
  const isElliptical = stance.corrects >= CORRECTS && earlier[0]?.notes.length === 0;
  const context = frame ?? (isElliptical ? earlier[0] : undefined);
  const prompt = (tokens: number): string =>
    messagePrompt(roomFor(message.text, tokens), context && [clip(context.text, 300)]);
  const reply = await askInBackground({ ...LIST_FACTS, actor, choice, prompt });
  if (!reply) return undefined;
  const isLong = message.text.trim().includes("\n");
  if (reply.about === "fiction" && (isTrusted(reading) || frame || isLong || stance.fiction >= FICTION.ifModelAgrees))
    return "fiction";
  const facts: Fact[] = [];
  for (const listed of reply.facts) {
    const worded = await withSubject(reading, oneLine(listed));
    const fact = withOwnSpelling(clip(worded, LIMITS.memoryCharacters), message.text);
    const isSecret = reply.about === "password" && holdsSecret(fact, message.text, true);
    const found = fact && !isSecret && (await checked(fact, reading, isElliptical));
    if (found) facts.push(found);
  }
  return facts;
}

async function isFiction({ actor, earlier: [last] }: Reading, { fiction }: Stance): Promise<boolean> {
  if (fiction < FICTION.twiceRunning) return false;
  return fiction >= FICTION.alone || (!!last && (await stanceOf(actor, last.text)).fiction >= FICTION.twiceRunning);
}

/** `known` is what the rules have found, or the person has asked to have kept. Undefined if the model could not be used. */
export async function findByModel(reading: Reading, known: Proposal[]): Promise<Proposal[] | undefined> {
  const { message, earlier } = reading;
  const stance = await stanceOf(reading.actor, message.text);
  const isAsked = known.some(({ origin }) => origin === "explicit");
  if (!isAsked && (await isFiction(reading, stance))) return [];

  const isCorrection = stance.corrects >= CORRECTS && !isAsked;
  const first = isCorrection ? await review(reading, [], stance) : [];
  const corrections = await revisionsIn(reading, first, [], isCorrection);
  if (corrections.length && message.text.length <= BARE_CORRECTION) return withRevisions(known, corrections, first);

  const facts = isAsked ? [] : await listFacts(reading, stance);
  if (!facts) return undefined;
  if (facts === "fiction") return [];
  const isKnown = (fact: string): boolean =>
    known.some(({ content }) => {
      const missing = new Set(sensesOf(fact)).difference(new Set(sensesOf(content)));
      return missing.size <= (isStandingWish(content) ? sensesOf(fact).length / 2 : 0);
    });
  const context = isCorrection ? earlier[0]?.text : undefined;
  const fresh = facts.filter(({ content }) => !isKnown(content));
  const proposals = [
    ...known,
    ...fresh.map(({ content, entailed }) => ({ ...proposalOf(content, context), entailed })),
  ];
  const statements = proposals.map(({ content }) => content);
  const reviews = await review(reading, statements, stance, first);
  const open = isAsked ? reviews : await unlessOutvoted(reading, reviews);
  return withRevisions(
    proposals,
    corrections.length ? corrections : await revisionsIn(reading, open, proposals, isCorrection),
    reviews,
  );
}
