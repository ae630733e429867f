import { bearingOn, type Dated, pendingMessages } from "@/lib/memory/extraction/pending";
import { mostImportantMemories } from "@/lib/memory/recall/memories";
import { readQuestion } from "@/lib/memory/recall/question";
import { recall, recallEach } from "@/lib/memory/recall/recall";
import type { Hit } from "@/lib/memory/recall/recallable";
import type { Evidence } from "@/lib/turn/evidence/sources";
import type { TurnContext } from "@/lib/turn/state";
import { classifyByWords } from "@/lib/turn/understand/classifier";
import type { Request } from "@/lib/turn/understand/request";
import type { Understanding } from "@/lib/turn/understand/understanding";

/** Of memories, and again of events. */
const STATEMENTS = 6;
const MESSAGES = 3;
const THREADS = 6;
const EVENT_FLOOR = 0.4;
const MESSAGE_FLOOR = 0.4;
/** The right time, or the right speaker, makes up for some likeness. */
const FLOOR_IF_TIMED = 0.25;
/** Likelihoods, by the classifier. */
const SMALL_TALK = 0.8;
const MAYBE_PERSONAL = 0.25;

const onlyAsks = (text: string): boolean => /^[^.!。！।]*[?？؟]\s*$/.test(text);

function pickMessages(query: string, hits: Hit[]): Hit[] {
  const { topic, fromAssistant } = readQuestion(query, new Date());
  const spoken = hits.filter(({ role, speaker, text }) =>
    fromAssistant
      ? role === "assistant"
      : (role === "user" || speaker) && classifyByWords(text).kinds.chat < SMALL_TALK,
  );
  // "What did we talk about last week?" wants a taste of each thread.
  if (!topic)
    return [...Map.groupBy(spoken, ({ threadId }) => threadId).values()]
      .flatMap((group) => group.slice(0, 1))
      .slice(0, THREADS);
  const asksWhatWasSaid = fromAssistant || /\b(?:ask|talk|discuss)/i.test(query);
  return spoken
    .filter(({ parts }) => parts.similarity >= (parts.time === 1 || fromAssistant ? FLOOR_IF_TIMED : MESSAGE_FLOOR))
    .filter(({ text }) => asksWhatWasSaid || !onlyAsks(text))
    .slice(0, MESSAGES);
}

/** What the person has said since that may correct these memories, and has yet to be read for that. */
async function pendingCorrections({ actor, question, spaceIds }: TurnContext, memories: Dated[]): Promise<Evidence[]> {
  if (!memories.length) return [];
  const pending = await pendingMessages(actor, spaceIds);
  const told = pending.filter(({ id, text }) => id !== question.id && !onlyAsks(text));
  const bearing = await bearingOn(actor, told, memories);
  return bearing.slice(-MESSAGES).map(({ id }) => ({ type: "message", id, score: 1 }));
}

/** The few memories, events and earlier messages that are relevant enough to enter a turn's prompt. */
export async function recallFor(
  turn: TurnContext,
  { text, pasted, classification: { kinds, traits } }: Request,
  { task, whole }: Understanding,
): Promise<Evidence[]> {
  const { actor, threadId, question, spaceIds } = turn;
  const query = pasted ? text : question.text;
  if (question.offRecord || ["chat", "remember", "forget", "calculate"].includes(task)) return [];
  if (task === "personal" && whole) {
    const memories = await mostImportantMemories(actor, 12, spaceIds);
    const scored = memories.map(({ id, importance }): Evidence => ({ type: "memory", id, score: importance }));
    return [...scored, ...(await pendingCorrections(turn, memories))];
  }

  const { memory: memories, event: events } = await recallEach(actor, {
    query,
    limit: STATEMENTS,
    types: ["memory", "event"],
    spaceIds,
  });
  // An old message may state what a memory has since corrected, so messages are a last resort, or what was asked for.
  const answered = memories.some(({ parts }) => parts.similarity >= MESSAGE_FLOOR);
  const wantsMessages = kinds.personal >= MAYBE_PERSONAL && (!answered || traits.past >= 0.5);
  const messages = wantsMessages ? await recall(actor, { query, limit: 40, types: ["message"], spaceIds }) : [];
  const elsewhere = messages.filter((hit) => !hit.outdated && hit.threadId !== threadId);
  const found = [
    ...memories,
    ...events.filter(({ parts }) => parts.similarity >= EVENT_FLOOR),
    ...pickMessages(query, elsewhere),
  ].map(({ type, id, score }) => ({ type, id, score }));
  return [...found, ...(await pendingCorrections(turn, memories))];
}
