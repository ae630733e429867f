import { z } from "zod";
import { readTimeZone } from "@/lib/access/time-zone";
import { type Actor, asActor } from "@/lib/db/client";
import { parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { KINDS } from "@/lib/memory/kinds";
import { mentionsIn } from "@/lib/memory/periods";
import { termsOf } from "@/lib/memory/words";
import { prepareSpaces } from "./across-languages";
import { recallEvents } from "./events";
import { recallMemories } from "./memories";
import { recallMessages } from "./messages";
import { type Question, readQuestion } from "./question";
import { type Hit, RECALL_TYPES, type RecallType } from "./recallable";
import { readVersions } from "./shelves";

/** Messages are the person's own, and a key to one space finds none. */
const messagesOf: typeof recallMessages = async (actor, ...search) =>
  actor.key?.spaceId ? [] : recallMessages(actor, ...search);

/** When something happened, going by the memory or the person's message that tells of it. */
async function dateOf(actor: Actor, question: Question, now: Date, spaceIds: string[]): Promise<number | undefined> {
  const terms = new Set(termsOf(question.text));
  const tells = ({ text }: Hit): boolean => terms.intersection(new Set(termsOf(text))).size > terms.size / 2;
  const memories = await recallMemories(actor, question, { limit: 10, now, history: true, spaceIds });
  // Of several moves, the latest is meant.
  const ids = memories.filter(tells).map(({ id }) => id);
  const [memory] = ids.length
    ? await asActor(
        actor,
        (tx) =>
          tx<
            { validFrom: Date }[]
          >`select valid_from from memories where id = any(${ids}::uuid[]) order by valid_from desc`,
      )
    : [];
  if (memory) return +memory.validFrom;
  const messages = (await messagesOf(actor, question, 10, spaceIds)).slice(0, 10);
  const said = messages.find((hit) => hit.role === "user" && !/[?？؟]\s*$/.test(hit.text) && tells(hit));
  return (
    said &&
    (mentionsIn(said.text.slice(0, 600), said.at, question.timeZone).find(({ to }) => to <= +said.at)?.from ?? +said.at)
  );
}

async function anchored(actor: Actor, question: Question, now: Date, spaceIds: string[]): Promise<Question> {
  const { anchor } = question;
  const at = anchor && (await dateOf(actor, readQuestion(anchor.event, now, question.timeZone), now, spaceIds));
  if (!anchor || at === undefined) return question;
  const period = anchor.side === "before" ? { from: -Infinity, to: at } : { from: at, to: Infinity };
  return { ...question, topic: anchor.topic, periods: [period] };
}

export const recallRequest = z.object({
  query: textSchema(LIMITS.messageCharacters),
  limit: z.number().int().min(1).max(100).default(10),
  types: z.array(z.enum(RECALL_TYPES)).default([...RECALL_TYPES]),
  kind: z.enum(KINDS).optional(),
  history: z.boolean().optional(),
  spaceIds: z.array(z.string()).max(200).optional(),
});

const best = (hits: Hit[], limit: number): Hit[] => hits.sort((a, b) => b.score - a.score).slice(0, limit);

/** The best of each type that is asked for, each up to the limit. */
export async function recallEach(
  actor: Actor,
  input: unknown,
  now: Date = new Date(),
): Promise<Record<RecallType, Hit[]>> {
  const { query, types, ...search } = parseInput(recallRequest, input);
  const [versions, timeZone] = await asActor(actor, (tx) => Promise.all([readVersions(tx), readTimeZone(tx, actor)]));
  const spaceIds = [...versions.keys()].filter((id) => search.spaceIds?.includes(id) ?? true);
  const english = spaceIds.filter((id) => !versions.get(id)?.multilingual);
  const asked = { ...readQuestion(query, now, timeZone), multilingual: english.length < spaceIds.length };
  if (asked.language !== "en") await prepareSpaces(actor, english);
  const question = await anchored(actor, asked, now, spaceIds);
  const [memory, message, event] = await Promise.all([
    types.includes("memory") ? recallMemories(actor, question, { ...search, now, spaceIds, versions }) : [],
    types.includes("message") ? messagesOf(actor, question, search.limit, spaceIds) : [],
    types.includes("event") ? recallEvents(actor, question, { ...search, now, spaceIds, versions }) : [],
  ]);
  return { memory: best(memory, search.limit), message: best(message, search.limit), event: best(event, search.limit) };
}

/** Searches the memories and events of the actor's spaces, and the actor's own messages in them, best first. It calls no chat model. */
export async function recall(actor: Actor, input: unknown, now: Date = new Date()): Promise<Hit[]> {
  return best(Object.values(await recallEach(actor, input, now)).flat(), parseInput(recallRequest, input).limit);
}
