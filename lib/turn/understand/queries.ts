import type { SearchQuery } from "@/lib/documents/retrieve";
import { languageOf } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { spread } from "@/lib/lists";
import { subjectOf } from "@/lib/search/subject";
import { tokenise } from "@/lib/search/tokenise";
import { clip, oneLine, sentencesOf } from "@/lib/text";
import { classifyByWords, likeliest } from "./classifier";
import type { Request } from "./request";
import type { Task, Understanding } from "./understanding";

/** What to search for, with no model to write queries. */

const MOST_PARTS = 4;
const DRAFT = { leastCharacters: 150, mostSentences: 8 };
/** A message up to this long is searched for whole, with whatever it quotes. */
const SEARCHED_WHOLE = 600;
/** What the whole message counts for in a search for one part, and earlier messages in a search for a later one. */
const CONTEXT = { ofPart: 0.3, ofFollowUp: 0.6, ofAnyMessage: 0.3, answerCharacters: 200 };
const COMMAND = { within: 6, likelihood: 0.8 };
const JOINT = /[,;] |(?<=\?) | (?:and|or|vs\.?|versus|&) /i;
/** Only tidies the query of a message that has been found to ask for a search. */
const SEARCH_COMMAND =
  /^.{0,40}?\b(?:(?:search|check|look(?: it| this| that)?(?: up)?)(?: on)? (?:online|the (?:web|internet))|web search|google|look up|search)(?: (?:for|about|it|this|that))?\b[:,]?\s*/i;

const withoutSearchCommand = (text: string): string =>
  languageOf(text) === "en" ? text.replace(SEARCH_COMMAND, "") : subjectOf(text, "search");

const hasSubject = (text: string): boolean => tokenise(text, languageOf(text)).length > 0;

export const withParts = (whole: SearchQuery, parts: string[]): SearchQuery[] => [
  whole,
  ...spread(parts, MOST_PARTS).map((text) => ({ text, context: { text: whole.text, weight: CONTEXT.ofPart } })),
];

/** A question, and each of the things that it joins with a comma or an "and". */
export function queriesFor(text: string, context?: SearchQuery["context"]): SearchQuery[] {
  const parts = oneLine(clip(text, 2_000)).split(JOINT).filter(hasSubject);
  return withParts({ text, context }, parts.length > 1 ? parts : []);
}

/** A query as it will be shown for approval, and sent. */
export const webQuery = (query: string): string => clip(oneLine(query), LIMITS.webQueryCharacters);

/** The end of a long message, where its question tends to be, and its start. */
const gistOf = (text: string): string =>
  oneLine(text.length > 300 ? `${clip(text, 150)} ${text.slice(-150).toWellFormed()}` : text);

/** The person's last message that had a subject of its own, and those since that lean on it. */
function lastTopic(before: { role: string; text: string }[]): string[] {
  const topic: string[] = [];
  for (const { role, text } of before.slice(-12).toReversed()) {
    if (role !== "user") continue;
    const read = classifyByWords(gistOf(text));
    const kind = likeliest(read);
    if (["chat", "rework", "doubt"].includes(kind)) continue;
    topic.unshift(kind === "search" ? withoutSearchCommand(gistOf(text)) : gistOf(text));
    if (read.traits.followUp < 0.5 || topic.length === 3) break;
  }
  return topic;
}

/** A request without the word that the classifier knows its task by: "compare" would match "comparable sales". */
function withoutCommand(text: string, task: Task): string {
  if (task !== "compare" && task !== "summarise") return text;
  const words = text.split(" ");
  const at = words
    .slice(0, COMMAND.within)
    .findIndex((word) => classifyByWords(word).kinds[task] >= COMMAND.likelihood);
  const rest = words.filter((_, index) => index !== at).join(" ");
  return hasSubject(rest) ? rest : text;
}

/** The queries for the documents, and one that stands alone for the web. */
export function localQueries(
  message: string,
  request: Request,
  { task, followsUp, general }: Understanding,
  before: { role: string; text: string }[],
): { query: string; queries: SearchQuery[] } {
  const topic = lastTopic(before);
  const own = task === "search" ? withoutSearchCommand(request.text) : request.text;
  if (topic.length && (task === "doubt" || !hasSubject(own)))
    return { query: topic.join(" "), queries: queriesFor(topic.join(" ")) };

  const query = followsUp ? [...topic, own].join(" ") : own || request.text;
  // A draft that is to be checked or answered is about whatever its own sentences are about.
  const lastLong = before
    .slice(-4)
    .findLast(({ role, text }) => text.length > DRAFT.leastCharacters && (role === "user" || task === "write"))?.text;
  const draft = request.pasted ? message.slice(...request.pasted) : general ? undefined : lastLong;
  if ((task === "write" || task === "compare") && draft) {
    const sentences = sentencesOf(clip(draft, 6_000)).filter(hasSubject);
    const figures = sentences.filter((sentence) => /\d/.test(sentence));
    const parts = spread(figures.length ? figures : sentences, DRAFT.mostSentences).map((text) => ({ text }));
    return { query, queries: [{ text: own }, ...parts] };
  }
  if (request.pasted && message.length > SEARCHED_WHOLE) return { query, queries: queriesFor(own) };
  // Earlier messages only tip the balance between passages that match this one, so a new subject is not drowned.
  const answer = before.findLast(({ role }) => role === "assistant")?.text ?? "";
  const context = [...topic, clip(oneLine(answer), CONTEXT.answerCharacters)].join(" ").trim();
  const weight = followsUp ? CONTEXT.ofFollowUp : CONTEXT.ofAnyMessage;
  return {
    query,
    queries: queriesFor(
      request.pasted ? message : withoutCommand(own, task),
      context ? { text: context, weight } : undefined,
    ),
  };
}
