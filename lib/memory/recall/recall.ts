import { z } from "zod";
import { readableSpaces } from "@/lib/access/rights";
import { type Actor, asActor } from "@/lib/db/client";
import { parseInput, textSchema } from "@/lib/input";
import { LIMITS } from "@/lib/limits";
import { KINDS } from "@/lib/memory/kinds";
import { mentionsIn } from "@/lib/memory/periods";
import { termsOf } from "@/lib/memory/words";
import { recallEvents } from "./events";
import { recallMemories } from "./memories";
import { recallMessages } from "./messages";
import { type Question, readQuestion } from "./question";
import { type Hit, RECALL_TYPES } from "./recallable";

/** Messages are the person's own, and a key to one space finds none. */
const messagesOf: typeof recallMessages = async (actor, ...search) =>
  actor.key?.spaceId ? [] : recallMessages(actor, ...search);

/** When something happened, going by the memory or the person's message that tells of it. */
async function dateOf(actor: Actor, event: string, now: Date, spaceIds: string[]): Promise<number | undefined> {
  const question = readQuestion(event, now);
  const terms = new Set(termsOf(event));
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
  const said = messages.find((hit) => hit.role === "user" && !/[?？]\s*$/.test(hit.text) && tells(hit));
  return said && (mentionsIn(said.text.slice(0, 600), said.at).find(({ to }) => to <= +said.at)?.from ?? +said.at);
}

async function anchored(actor: Actor, question: Question, now: Date, spaceIds: string[]): Promise<Question> {
  const { anchor } = question;
  const at = anchor && (await dateOf(actor, anchor.event, now, spaceIds));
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

/** Searches the memories and events of the actor's spaces, and the actor's own messages in them, best first. It calls no chat model. */
export async function recall(actor: Actor, input: unknown, now: Date = new Date()): Promise<Hit[]> {
  const { query, types, ...search } = parseInput(recallRequest, input);
  const spaceIds = (await asActor(actor, readableSpaces)).filter((id) => search.spaceIds?.includes(id) ?? true);
  const question = await anchored(actor, readQuestion(query, now), now, spaceIds);
  const hits = await Promise.all([
    types.includes("memory") ? recallMemories(actor, question, { ...search, now, spaceIds }) : [],
    types.includes("message") ? messagesOf(actor, question, search.limit, spaceIds) : [],
    types.includes("event") ? recallEvents(actor, question, { ...search, now, spaceIds }) : [],
  ]);
  return hits
    .flat()
    .sort((a, b) => b.score - a.score)
    .slice(0, search.limit);
}
