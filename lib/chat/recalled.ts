import { mostImportantMemories, withoutCorrected } from "@/lib/memory/recall/memories";
import { readQuestion } from "@/lib/memory/recall/question";
import { recall, recallEach } from "@/lib/memory/recall/recall";
import type { Hit } from "@/lib/memory/recall/recallable";
import type { Evidence } from "./evidence";
import { ABOUT_THE_PAST, ALL_ABOUT_PERSON } from "./phrasings";
import { readSignals } from "./signals";
import type { TurnContext } from "./state";

/** Of memories, and again of events. */
const STATEMENTS = 6;
const MESSAGES = 3;
const THREADS = 6;
const EVENT_FLOOR = 0.4;
const MESSAGE_FLOOR = 0.4;
/** The right time, or the right speaker, makes up for some likeness. */
const FLOOR_IF_TIMED = 0.25;

function pickMessages(query: string, hits: Hit[]): Hit[] {
  const { topic, fromAssistant } = readQuestion(query, new Date());
  const spoken = hits.filter(({ role, speaker, text }) =>
    fromAssistant
      ? role === "assistant"
      : (role === "user" || speaker) && readSignals(text, false).intent !== "small-talk",
  );
  // "What did we talk about last week?" wants a taste of each thread.
  if (!topic)
    return [...Map.groupBy(spoken, ({ threadId }) => threadId).values()]
      .flatMap((group) => group.slice(0, 1))
      .slice(0, THREADS);
  const asksWhatWasSaid = fromAssistant || /\b(?:ask|talk|discuss)/i.test(query);
  return spoken
    .filter(({ parts }) => parts.similarity >= (parts.time === 1 || fromAssistant ? FLOOR_IF_TIMED : MESSAGE_FLOOR))
    .filter(({ text }) => asksWhatWasSaid || !/^[^.!]*[?？]\s*$/.test(text))
    .slice(0, MESSAGES);
}

/** The few memories, events and earlier messages that are relevant enough to enter a turn's prompt. */
export async function recallFor({ actor, threadId, question, spaceIds }: TurnContext): Promise<Evidence[]> {
  const query = question.text;
  const { intent, isQuestion } = readSignals(query, false);
  if (question.offRecord || ["small-talk", "remember", "forget", "arithmetic"].includes(intent)) return [];
  if (ALL_ABOUT_PERSON.test(query.slice(-100))) {
    const memories = await mostImportantMemories(actor, 12, spaceIds);
    return memories.map(({ id, importance }) => ({ type: "memory", id, score: importance }));
  }

  const { memory: memories, event: events } = await recallEach(actor, {
    query,
    limit: STATEMENTS,
    types: ["memory", "event"],
    spaceIds,
  });
  // An old message may state what a memory has since corrected, so messages are a last resort, or what was asked for.
  const answered = memories.some(({ parts }) => parts.similarity >= MESSAGE_FLOOR);
  const wantsMessages = intent === "personal" && isQuestion && (!answered || ABOUT_THE_PAST.test(query));
  const messages = wantsMessages ? await recall(actor, { query, limit: 40, types: ["message"], spaceIds }) : [];
  const elsewhere = await withoutCorrected(
    actor,
    messages.filter((hit) => hit.threadId !== threadId),
  );
  return [
    ...memories,
    ...events.filter(({ parts }) => parts.similarity >= EVENT_FLOOR),
    ...pickMessages(query, elsewhere),
  ].map(({ type, id, score }) => ({ type, id, score }));
}
