import { asActor } from "@/lib/db/client";
import { LIMITS } from "@/lib/limits";
import { copiesOf } from "@/lib/memory/copies";
import { awaitPending, pendingMessages } from "@/lib/memory/extraction/pending";
import { forget, forgetEverything, memoriesOfActor } from "@/lib/memory/forget";
import { queryOf, successorsOf, targetsOf } from "@/lib/memory/forget-targets";
import { recall } from "@/lib/memory/recall/recall";
import type { Hit } from "@/lib/memory/recall/recallable";
import { messagesTelling } from "@/lib/memory/telling";
import { undoForgetting } from "@/lib/memory/undo-forgetting";
import { withDependentMessages, withdrawMessages } from "@/lib/memory/withdraw";
import { count } from "@/lib/text";
import { type Message, readMessages, takeOffRecord } from "@/lib/threads/messages";
import type { AnswerDetails } from "@/lib/turn/answer";
import { readEvidence, readSources, type Source } from "@/lib/turn/evidence/sources";
import { plain } from "@/lib/turn/generate/quotes";
import type { Step, TurnContext } from "@/lib/turn/state";
import { mayWrite, NO_MEMORY_HERE, ONLY_READS, quoted } from "./memory-requests";
import { replyIn, type Says } from "./replies";

/**
 * Forgetting from chat. It shows what would go and waits for a yes, unless the person has plainly named one memory of
 * their own, and then it can be undone. The yes and the Undo are messages, so they work in every client.
 */

/** How sure the classifier must be of a request, for it to be carried out with no yes. */
const PLAINLY = 0.75;
const MOST_SHOWN = 20;
const MESSAGE_SIMILARITY = 0.45;

interface Reply {
  says: Says;
  to: Message<AnswerDetails>;
}

/** What a message says to the answer before it, if that answer has offered to forget or has just done so. */
export async function replyOf({ actor, question: { text, parentId } }: TurnContext): Promise<Reply | undefined> {
  const says = replyIn(text);
  if (!says || !parentId) return undefined;
  const [to] = await asActor(actor, (tx) => readMessages<AnswerDetails>(tx, [parentId]));
  return to?.details.forgetting?.[says === "undo" ? "undoable" : "offers"] ? { says, to } : undefined;
}

async function show({ actor, threadId, live }: TurnContext, items: Pick<Hit, "type" | "id">[]): Promise<Source[]> {
  const evidence = items.map(({ type, id }) => ({ type, id, score: 1 }));
  const sources = await asActor(actor, (tx) => readEvidence(tx, threadId, evidence));
  await live.recordSources(sources);
  return sources;
}

const listed = (sources: Source[]): string => `- ${quoted(sources).join("\n- ")}`;
const copiesOfAll = ({ actor }: TurnContext, ids: string[]) =>
  asActor(actor, async (tx) => (await Promise.all(ids.map((id) => copiesOf(tx, id)))).flat());

/** To follow an answer that has forgotten something. */
async function offerCopies(
  turn: TurnContext,
  copies: { id: string; space: string }[],
  undoable: boolean,
): Promise<void> {
  turn.live.describe({ forgetting: { undoable, offers: copies.length ? "sources" : undefined } });
  if (!copies.length) return;
  const spaces = new Intl.ListFormat("en-GB").format(new Set(copies.map(({ space }) => plain(space))));
  const sources = await show(
    turn,
    copies.map(({ id }) => ({ type: "memory", id })),
  );
  turn.live.write(
    `\n\nYou have also shared this with ${spaces}. Say yes to forget it there too.\n\n${listed(sources)}`,
  );
}

async function forgetNamed(turn: TurnContext, { id, text }: Hit): Promise<void> {
  const { actor, question, live } = turn;
  const [copies, telling] = await Promise.all([copiesOfAll(turn, [id]), messagesTelling(actor, id)]);
  await asActor(actor, (tx) => forget(tx, actor, id, { telling: [question.id, ...telling], undoAs: question.id }));
  live.write(
    `I’ve forgotten that: “${plain(text)}” The messages that it came from stay in their threads, and are never used again. To have it back, say “undo” within ${LIMITS.undoSeconds} seconds.`,
  );
  await offerCopies(turn, copies, true);
}

async function offerEverything(turn: TurnContext): Promise<void> {
  const { actor, spaceId, live } = turn;
  const ids = await asActor(actor, (tx) => memoriesOfActor(tx, spaceId, new Date()));
  const sources = await show(
    turn,
    ids.slice(0, MOST_SHOWN).map((id) => ({ type: "memory", id })),
  );
  const memories = `${ids.length.toLocaleString("en")} ${ids.length === 1 ? "memory" : "memories"}`;
  const whose = spaceId === actor.profileId ? "" : " that you have shared in this space";
  const more = ids.length > sources.length ? `\n- and ${ids.length - sources.length} more` : "";
  live.describe({ forgetting: { offers: "everything" } });
  live.write(
    `I have forgotten nothing yet. This would delete ${memories}${whose} for good, and no message so far would be recalled again. Your threads and documents stay. Say yes to go ahead.${ids.length ? `\n\n${listed(sources)}${more}` : ""}`,
  );
}

/** What was said just before may correct or add the very fact that is to go, and would otherwise become a memory afterwards. */
async function catchUp({ actor, spaceId, live }: TurnContext): Promise<void> {
  if (!(await pendingMessages(actor, [spaceId])).length) return;
  live.step("Reading your latest messages first");
  live.describe({ awaitsJobs: true });
  await live.store();
  const waiting = awaitPending(actor, spaceId, { seconds: LIMITS.catchUpSeconds, signal: live.signal });
  const left = await waiting.finally(() => live.describe({ awaitsJobs: undefined }));
  if (left)
    live.notice(
      `${count(left, "message")} of yours could not be read for memories yet. If you told me this just now, ask again in a while.`,
    );
}

async function findAndOffer(turn: TurnContext, confidence: number): Promise<void> {
  const { actor, question, spaceId, live } = turn;
  await catchUp(turn);
  const search = {
    query: queryOf(question.text).trim() || question.text,
    limit: 8,
    history: true,
    spaceIds: [spaceId],
  };
  const { named, likely, replaced } = targetsOf(question.text, await recall(actor, { ...search, types: ["memory"] }));
  if (named && confidence >= PLAINLY) return forgetNamed(turn, named);
  const said = likely.length ? [] : await recall(actor, { ...search, types: ["message"] });
  const successors = replaced.length ? await asActor(actor, (tx) => successorsOf(tx, replaced)) : [];
  const offered = [
    ...successors.map((id) => ({ type: "memory" as const, id })),
    ...likely,
    ...said.filter(({ role, parts }) => role === "user" && parts.similarity >= MESSAGE_SIMILARITY),
  ];
  if (!offered.length) return live.write("Nothing of yours in Memory matches that, so I have forgotten nothing.");
  const sources = await show(turn, offered);
  const forAll = likely.some(({ shared }) => shared) ? ", for everyone in this space" : "";
  const what = likely.length
    ? `Say yes to forget ${sources.length > 1 ? "all of these" : "this"} for good${forAll}`
    : `No memory matches. Say yes to have ${sources.length > 1 ? "these messages" : "this message"} never used again`;
  live.describe({ forgetting: { offers: "sources" } });
  live.write(
    `I have forgotten nothing yet. ${what}${sources.length > 1 ? ", or name just one" : ""}.\n\n${listed(sources)}`,
  );
}

async function carryOut(turn: TurnContext, offer: Message<AnswerDetails>): Promise<void> {
  const { actor, question, spaceId, live } = turn;
  if (offer.details.forgetting?.offers === "everything") {
    const ids = await asActor(actor, (tx) => memoriesOfActor(tx, spaceId, offer.createdAt));
    const copies = await copiesOfAll(turn, ids);
    await forgetEverything(actor, spaceId, offer.createdAt);
    live.write("I’ve forgotten all of that.");
    return offerCopies(turn, copies, false);
  }
  const shown = (await asActor(actor, (tx) => readSources(tx, [offer.id]))).get(offer.id) ?? [];
  const idsOf = (wanted: Source["type"]): string[] =>
    shown.flatMap(({ type, id }) => (type === wanted && id ? id : []));
  const [memories, messages] = [idsOf("memory"), idsOf("message")];
  if (!memories.length && !messages.length) return live.write("That has been forgotten already.");
  const copies = await copiesOfAll(turn, memories);
  for (const id of memories) {
    const telling = [question.id, offer.parentId ?? offer.id, ...(await messagesTelling(actor, id))];
    // One of them may have gone with another, as its earlier value.
    await asActor(
      actor,
      async (tx) => (await tx`select from memories where id = ${id}`).count && forget(tx, actor, id, { telling }),
    );
  }
  await asActor(actor, async (tx) => withdrawMessages(tx, await withDependentMessages(tx, messages)));
  live.write(
    messages.length ? `${count(messages.length, "message")} will never be used again.` : "I’ve forgotten that.",
  );
  await offerCopies(turn, copies, false);
}

async function undo(turn: TurnContext, done: Message): Promise<void> {
  const id = await undoForgetting(turn.actor, done.parentId ?? done.id);
  if (!id) return turn.live.write("It is too late to undo that. To have it remembered again, tell me again.");
  turn.live.write(`I remember it again: ${quoted(await show(turn, [{ type: "memory", id }])).join(" ")}`);
}

async function respond(
  turn: TurnContext,
  { whole, confidence }: { whole: boolean; confidence: number },
): Promise<void> {
  const { actor, question, live } = turn;
  if (turn.temporary) return live.write(NO_MEMORY_HERE);
  if (!(await mayWrite(turn))) return live.write(ONLY_READS);
  // A request names what is to be forgotten, so it must not become a memory itself.
  await asActor(actor, (tx) => takeOffRecord(tx, [question.id, live.run.answerId]));
  const reply = await replyOf(turn);
  if (!reply) return whole ? offerEverything(turn) : findAndOffer(turn, confidence);
  if (reply.says === "no") return live.write("I have left that as it is.");
  return reply.says === "undo" ? undo(turn, reply.to) : carryOut(turn, reply.to);
}

export const forgetOnRequest: Step = async ({ understanding }, turn) => {
  turn.live.describe({ route: "direct" });
  await respond(turn, understanding);
  return { answered: true };
};
