import { readProfile } from "@/lib/access/profiles";
import { type Actor, asActor } from "@/lib/db/client";
import { enqueue, Postponed, queuedIds } from "@/lib/db/jobs";
import { logError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import type { Kept } from "@/lib/memory/keeper";
import type { Proposal } from "@/lib/memory/kinds";
import { asksToRemember, rememberRequest } from "@/lib/memory/requests";
import { explicitProposals, ownLines } from "@/lib/memory/rules";
import { fingerprintOf } from "@/lib/memory/words";
import { modelFor } from "@/lib/models/choose";
import { sentencesOf } from "@/lib/text";
import { backgroundModel } from "@/lib/threads/background-call";
import { readMessages } from "@/lib/threads/messages";
import { choiceOf } from "@/lib/threads/thread-model";
import { findByModel } from "./by-model";
import { findByRule } from "./by-rule";
import { onlyTells } from "./classifiers";
import { withCorrections } from "./other-languages";
import { ownWords, unlessBorrowed } from "./own-words";
import type { Reading } from "./reading";
import { mayRead, proposeAll, readEarlier, readSaid, type Said } from "./said";

/** The jobs that make memories. They read the person's own messages and nothing else, so that no document, page or answer can become one. */

/** With `suggest`, they wait for the person's review. */
function askedFor({ text }: Said, suggest: boolean): Proposal[] {
  const content = rememberRequest(text)?.content;
  const asked = content && content.length <= LIMITS.memoryCharacters ? explicitProposals(content) : [];
  return suggest ? asked.map((each) => ({ ...each, origin: "automatic", byRule: true })) : asked;
}

/** Carries out "Remember that…". It needs no model. */
export function rememberAsAsked(actor: Actor, message: Said): Promise<Kept[]> {
  return proposeAll(actor, askedFor(message, false), message);
}

/** A message that only asks, and never mentions its writer, is not worth a call. */
function isWorthACall(text: string): boolean {
  const isOneQuestion = !/[,.;，。]/.test(text) && /[?？؟]\s*$/.test(text);
  return /[\p{L}\p{N}]/u.test(text) && !(isOneQuestion && !/\b(i|im|my|we|our)\b/i.test(text));
}

/** Whether the turn has kept a picture or a recording for it. "Remember this" then says nothing more. */
async function pointedAtMedia(actor: Actor, { id, text }: Said): Promise<boolean> {
  if (!asksToRemember(text)) return false;
  const kept = await asActor(
    actor,
    (tx) =>
      tx`select from memory_sources join memories on id = memory_id where message_id = ${id} and document_id is not null`,
  );
  return kept.count > 0;
}

/** The job after a turn. What the rules find is there at once, unless it would replace something or may be borrowed: that waits for a chat model's word. */
export async function extractMemories(actor: Actor, messageId: string): Promise<void> {
  const message = await readSaid(actor, messageId);
  if (!message || (await pointedAtMedia(actor, message))) return;
  const model = isWorthACall(message.text) && (await modelFor("fast", choiceOf(message)).catch(() => undefined));
  // Only a turn that says so at once shares anything.
  const asked = askedFor(message, message.spaceId !== actor.profileId);
  const own = unlessBorrowed(message.text, Boolean(model));
  const found = asked.length ? [] : await findByRule(actor, own, await readEarlier(actor, messageId));
  const revising = model || found.length ? asked : await withCorrections(actor, message, own, asked);
  await proposeAll(actor, [...revising, ...found.map((each) => ({ ...each, onlyAdds: Boolean(model) }))], message);
  if (model) await asActor(actor, (tx) => enqueue(tx, actor, "extract-by-model", messageId));
}

/** The job that follows that one. It is apart, so that a model that is slow or stalls holds up nobody's memories. */
export async function extractByModel(actor: Actor, messageId: string): Promise<void> {
  const message = await readSaid(actor, messageId);
  if (!message) return;
  const earlier = await readEarlier(actor, messageId);
  // A correction needs the memory that it corrects.
  const waiting = await asActor(actor, (tx) => queuedIds(tx, actor, ["extract-by-model"]));
  const isBehind = waiting.some((id) => id === earlier[0]?.id);
  if (isBehind && !(await onlyTells(actor, message.text))) throw new Postponed();
  const choice = choiceOf(message);
  const model = await backgroundModel(choice);
  const asked = askedFor(message, message.spaceId !== actor.profileId);
  const readingOf = (text: string): Reading | undefined =>
    model && { actor, message: { ...message, text }, earlier, model, choice };
  const whole = readingOf(ownLines(message.text));
  const own = asked.length ? message.text : whole ? await ownWords(whole) : unlessBorrowed(message.text);
  const known = asked.length ? asked : await findByRule(actor, own, earlier);
  const reading = own && readingOf(own);
  const found = reading ? await findByModel(reading, known) : undefined;
  await proposeAll(actor, found ?? known, message);
}

const IMPORTED_PER_JOB = 200;

/**
 * The job that reads imported messages, oldest first. It uses only the rules, so that years of history are never
 * sent to a provider unasked. Where several people talk, only the one with the profile's name is listened to.
 */
export async function extractImported(actor: Actor): Promise<void> {
  const { name, messages } = await asActor(actor, async (tx) => {
    const due = await tx<{ id: string }[]>`
      select id from messages where profile_id = actor() and awaits_extraction order by created_at limit ${IMPORTED_PER_JOB}`;
    return {
      name: (await readProfile(tx)).name,
      messages: await readMessages(
        tx,
        due.map(({ id }) => id),
      ),
    };
  });
  for (const message of messages.filter(mayRead)) {
    if (message.speaker && fingerprintOf(message.speaker) !== fingerprintOf(name)) continue;
    // Elsewhere, "remember to…" and "keep in mind…" were mostly about that one conversation.
    const asked =
      /^\W*(?:please )?remember that [^\n]{1,200}$/i.test(message.text) && sentencesOf(message.text).length === 1;
    const read = async (): Promise<unknown> =>
      proposeAll(
        actor,
        asked ? askedFor(message, false) : await findByRule(actor, unlessBorrowed(message.text), []),
        message,
      );
    await read().catch((error) => logError("reading an imported message", error));
  }
  await asActor(actor, async (tx) => {
    await tx`update messages set awaits_extraction = false where id = any(${messages.map(({ id }) => id)}::uuid[])`;
    if (messages.length === IMPORTED_PER_JOB) await enqueue(tx, actor, "extract-imported", actor.profileId);
  });
}
