import type { Transaction } from "@/lib/db/client";
import { tokenise } from "@/lib/search/tokenise";
import { sentencesOf } from "@/lib/text";
import { isStandingWish } from "./requests";
import { parseStatement } from "./statements";
import { withDependentMessages } from "./withdraw";
import { sensesOf } from "./words";

/** Finds the messages through which a forgotten memory could come back. */

interface Wording {
  id: string;
  spaceId: string;
  content: string;
}

const coreOf = (content: string): string => parseStatement(content)?.object || content;

/** Whether a text has most of the words of a memory's value, or else of all of it. */
function repeats(text: string, { content }: Wording): boolean {
  const terms = new Set(tokenise(coreOf(content)));
  return terms.intersection(new Set(tokenise(text))).size > terms.size / 2;
}

const OF_THE_PERSON = { user: /\b(?:i|im|my|me|we|our)\b/i, assistant: /\b(?:you|your)\b/i };

/** Messages in any thread, or for a shared memory in those of its space, with a sentence that says all that a memory does, though it was not made from them. */
async function restating(tx: Transaction, { content, spaceId }: Wording): Promise<string[]> {
  const senses = new Set(sensesOf(content.replace(/\b(?:now|on \d+ \p{L}+ \d{4})\b/giu, "")));
  const [longest] = (coreOf(content).match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => tokenise(word).length)
    .sort((a, b) => b.length - a.length);
  if (!longest || !senses.size) return [];
  const start = longest.slice(0, Math.max(4, longest.length - 2));
  const messages = await tx<{ id: string; role: "user" | "assistant"; text: string }[]>`
    select id, role, text from messages where profile_id = actor() and strpos(lower(text), lower(${start})) > 0
      and (${spaceId} = actor() or thread_id in (select id from threads where space_id = ${spaceId}))`;
  const personal = OF_THE_PERSON.user.test(content);
  const says = (sentence: string, role: "user" | "assistant"): boolean =>
    sentence.toLowerCase().includes(start.toLowerCase()) &&
    (!personal || OF_THE_PERSON[role].test(sentence)) &&
    senses.isSubsetOf(new Set(sensesOf(sentence)));
  return messages
    .filter(({ role, text }) => sentencesOf(text).some((sentence) => says(sentence, role)))
    .map(({ id }) => id);
}

export async function tracesOf(
  tx: Transaction,
  versions: Wording[],
  { everywhere, telling = [] }: { everywhere: boolean; telling?: string[] },
): Promise<string[]> {
  const idsOf = (some: { id: string }[]): string[] => some.map(({ id }) => id);
  // Every answer is given a standing wish, and none is about it.
  const facts = versions.filter(({ content }) => !isStandingWish(content));
  const direct = await tx<{ id: string }[]>`
    select message_id as id from memory_sources where memory_id = any(${idsOf(versions)}::uuid[])
    union select message_id from sources where memory_id = any(${idsOf(facts)}::uuid[])`;
  const said = [...idsOf(direct), ...telling];
  if (everywhere) for (const version of versions) said.push(...(await restating(tx, version)));
  const reached = await withDependentMessages(tx, said);
  // Later answers in those threads had them as conversation, which is recorded nowhere. Their words show which used it.
  const later = await tx<{ id: string; text: string }[]>`
    select id, text from messages join (
      select thread_id, min(created_at) as since from messages where id = any(${reached}::uuid[]) group by thread_id
    ) touched using (thread_id) where role = 'assistant' and created_at > since`;
  return withDependentMessages(tx, [
    ...reached,
    ...idsOf(later.filter(({ text }) => facts.some((version) => repeats(text, version)))),
  ]);
}
