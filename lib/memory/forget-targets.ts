import type { Transaction } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { subjectOf } from "@/lib/search/subject";
import { isOfAuthor, statementOf } from "./claims";
import { entitiesIn } from "./entities";
import type { Hit } from "./recall/recallable";
import { sensesOf } from "./words";

/** Which memories a request to forget is about. A word that is not understood here only means that the person is asked first. */

const REQUEST_WORDS = new Set(
  sensesOf(`forget delete erase remove drop wipe clear stop remembering remember memory memories notes know said told say
    want need like please pls kindly thanks out fact thing info information detail stored saved hey hi ok okay now actually`),
);
/** "Like" is a word of the request only in "I'd like you to". */
const LIKING = /\b(?:i|we) (?:like|love|enjoy|prefer)\b/i;

const sensesAsked = (request: string): Set<string> =>
  new Set(sensesOf(request).filter((sense) => !REQUEST_WORDS.has(sense) || (sense === "like" && LIKING.test(request))));

/** The request without the words that make it one. */
export const queryOf = (request: string): string =>
  languageOf(request) !== "en"
    ? subjectOf(request, "forget")
    : request
        .split(/\s+/)
        .filter((word) => !sensesOf(word).some((sense) => REQUEST_WORDS.has(sense)))
        .join(" ");

/** What a memory is about, apart from its value: the work in "I work at Acme". */
function topicOf(content: string): Set<string> {
  const statement = statementOf({ content });
  const value = statement
    ? statement.object
    : [
        ...entitiesIn(content).flatMap(({ name }) => (name.startsWith("my ") ? [] : name)),
        ...(content.match(/\S*\d\S*/g) ?? []),
      ].join(" ");
  return new Set(sensesOf(content)).difference(new Set(sensesOf(value))).difference(REQUEST_WORDS);
}

export interface Targets {
  /** The one current memory of the person's own that the request names: all that it is about, and nothing else. */
  named?: Hit;
  /** What the person is shown otherwise. */
  likely: Hit[];
  /** Those of them that have been replaced, where the request names their topic and no value. What stands now is meant too. */
  replaced: string[];
}

const NEARLY_AS_GOOD = 0.9;

export function targetsOf(request: string, found: Hit[]): Targets {
  // A teammate's "I" is not the person's.
  const hits = found.filter(({ shared, text }) => shared?.own !== false || !(isOfAuthor(text) && isOfAuthor(request)));
  const language = languageOf(request);
  const senses = (text: string): Set<string> => new Set(sensesOf(text, language));
  const asked = language === "en" ? sensesAsked(request) : senses(queryOf(request));
  const having = hits.filter(({ text }) => asked.size && asked.isSubsetOf(senses(text)));
  const current = having.filter(({ validTo }) => !validTo);
  // An earlier value may match better than the one that has replaced it.
  const standing = hits.filter(({ validTo }) => !validTo);
  const best = Math.max(...standing.map(({ parts }) => parts.similarity));
  const close = standing.filter(({ parts }) => parts.similarity >= best * NEARLY_AS_GOOD);
  const likely = [current, having, close].find((some) => some.length) ?? [];
  // Only English grammar tells a memory's topic from its value.
  const namesTopic = ({ text }: Hit): boolean => language !== "en" || asked.isSubsetOf(topicOf(text));
  const replaced = likely.flatMap((hit) => (hit.validTo && namesTopic(hit) ? hit.id : []));
  const [only, another] = current;
  if (!only || another || only.shared?.own === false) return { likely, replaced };
  const [topic, whole] = [topicOf(only.text), senses(only.text).difference(REQUEST_WORDS)];
  const isWhole = language !== "en" || /\band\b|[,;\n]|[.!] \S/.test(only.text);
  return { likely, replaced, named: (isWhole || !topic.size ? whole : topic).isSubsetOf(asked) ? only : undefined };
}

/** The current memories that have taken the place of these, with what was told in the same message: "I left Acme", "I am at Globex". */
export async function successorsOf(tx: Transaction, ids: string[]): Promise<string[]> {
  const rows = await tx<{ id: string }[]>`
    with recursive later as (
      select superseded_by as id, space_id from memories where id = any(${ids}::uuid[])
      union select m.superseded_by, m.space_id from memories m join later using (id))
    select id from memories m where status = 'current' and space_id in (select space_id from later) and id in (
      select id from later
      union select told.memory_id from later join memory_sources own on own.memory_id = later.id join memory_sources told using (message_id))
    order by created_at`;
  return rows.map(({ id }) => id);
}
