import { type Actor, asActor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { entailmentModel } from "@/lib/models/entailment";
import { clip, sentencesOf } from "@/lib/text";
import { entitiesIn } from "./entities";
import { recall } from "./recall/recall";
import type { Hit } from "./recall/recallable";
import { sensesOf } from "./words";

/** Finds the messages that tell a memory in other words. It waits for models, so it runs before the transaction that forgets. */

const MOST = { messages: 40, judged: 16, versions: 4 };
/** What a message needs, with the memory's names and numbers and without them. Similarity counts where no model can judge. */
const ENOUGH = { named: { entails: 0.15, similarity: 0.35 }, unnamed: { entails: 0.7, similarity: 0.7 } };
const LEAST_SIMILARITY = 0.25;
const LONG_NUMBER = /\d(?:[ ./-]?\d){5,}/g;

const digitsIn = (text: string): string[] => (text.match(LONG_NUMBER) ?? []).map((each) => each.replace(/\D/g, ""));

const asAddressed = (content: string): string =>
  content
    .replace(/\bI(?: am|['’]m)\b/g, "You are")
    .replace(/\bI\b|\b[Mm]e\b/g, "you")
    .replace(/\b[Mm]y\b/g, "your");

async function tells(content: string, { text, role, parts }: Hit, mayJudge: () => boolean): Promise<boolean> {
  if (digitsIn(content).some((number) => digitsIn(text).includes(number))) return true;
  const names = entitiesIn(content).flatMap(({ name }) => (name.startsWith("my ") ? [] : sensesOf(name)));
  const [wanted, particulars] = [new Set(sensesOf(content)), new Set([...names, ...(content.match(/\d+/g) ?? [])])];
  const [best] = sentencesOf(clip(text, 10_000))
    .map((sentence) => ({ sentence, senses: new Set(sensesOf(sentence)) }))
    .filter(({ senses }) => particulars.isSubsetOf(senses))
    .sort((a, b) => b.senses.intersection(wanted).size - a.senses.intersection(wanted).size);
  if (!best || (!particulars.size && parts.similarity < LEAST_SIMILARITY)) return false;
  const enough = particulars.size ? ENOUGH.named : ENOUGH.unnamed;
  const premise = text.length <= 300 ? text : best.sentence;
  const judged =
    [content, premise].every((each) => languageOf(each) === "en") &&
    mayJudge() &&
    (await entailmentModel()(premise, role === "assistant" ? asAddressed(content) : content));
  if (judged) return judged.entails >= enough.entails;
  const isPersonal = !/\b(?:i|my)\b/i.test(content) || /\b(?:i|im|my|me|we|our|you|your)\b/i.test(best.sentence);
  return isPersonal && parts.similarity >= enough.similarity;
}

export async function messagesTelling(actor: Actor, id: string): Promise<string[]> {
  const versions = await asActor(
    actor,
    (tx) => tx<{ content: string; spaceId: string }[]>`
      with recursive version as (
        select id, content, space_id, status, confirmed_at, status = 'current' as whole from memories where id = ${id} and status <> 'review'
        union select m.id, m.content, m.space_id, m.status, m.confirmed_at, whole from memories m join version v on m.superseded_by = v.id where whole)
      select content, space_id from version order by status = 'current' desc, confirmed_at desc limit ${MOST.versions}`,
  );
  const found = new Set<string>();
  let judged = 0;
  for (const { content, spaceId } of versions) {
    const spaceIds = spaceId === actor.profileId ? undefined : [spaceId];
    for (const hit of await recall(actor, {
      query: clip(content, 500),
      types: ["message"],
      limit: MOST.messages,
      spaceIds,
    }))
      if (!found.has(hit.id) && (await tells(content, hit, () => judged++ < MOST.judged))) found.add(hit.id);
  }
  return [...found];
}
