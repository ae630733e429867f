import { LIMITS } from "@/lib/limits";
import { forgetRequest, rememberRequest } from "@/lib/memory/rules";
import { tokenise } from "@/lib/search/tokenise";
import { clip, oneLine } from "@/lib/text";
import { isSum } from "@/lib/tools/arithmetic/notation";
import { locationIn } from "./location";
import * as says from "./phrasings";

/** What a message is after, as far as its words alone can tell. The patterns are English; anything else is `open`. */
export type Intent =
  | "remember"
  | "forget"
  | "small-talk"
  | "rework" // "make that a table"
  | "doubt" // "are you sure?"
  | "search" // "look this up online"
  | "overview" // about a whole document
  | "listing" // "list every…"
  | "location" // "what is on page 12?"
  | "arithmetic"
  | "writing"
  | "personal" // about the person, as a question or a statement
  | "live" // changes by the hour
  | "recent" // may have changed since a model was trained
  | "open";

export interface Signals {
  intent: Intent;
  isQuestion: boolean;
  namesDocument: boolean;
  /** It cannot be understood without the message before it. */
  followsUp: boolean;
  /** It is long, or asks how to do something, so a "tomorrow" or a "latest" in it is not its point. */
  inPassing: boolean;
}

function intentOf(text: string, original: string, hasHistory: boolean): Intent {
  if (rememberRequest(original)?.rest === "") return "remember";
  if (forgetRequest(original)) return "forget";
  if (text.length < 120 && says.SMALL_TALK.test(text)) return "small-talk";
  if (says.SEARCH.test(text)) return "search";
  if (hasHistory && says.DOUBT.test(text)) return "doubt";
  if (says.OVERVIEW.test(text)) return "overview";
  if (hasHistory && says.REWORK.test(text)) return "rework";
  if (says.ARITHMETIC.test(text) || isSum(text)) return "arithmetic";
  if (text.length < 300 && locationIn(text)) return "location";
  if (says.WRITING.test(text)) return "writing";
  if (says.LISTING.test(text)) return "listing";
  if (says.ABOUT_PERSON.test(text) || (says.STATEMENT.test(text) && !says.QUESTION.test(text))) return "personal";
  if (says.LIVE.test(text)) return "live";
  const laterYear = [...text.matchAll(/\b20\d\d\b/g)].some(([year]) => Number(year) >= new Date().getFullYear());
  return says.RECENT.test(text) || laterYear ? "recent" : "open";
}

export function readSignals(message: string, hasHistory: boolean): Signals {
  // A long message says what it wants at its start or its end, and the rest is material.
  const ends = message.length > 600 ? `${message.slice(0, 300)} ${message.slice(-300)}` : message;
  const text = says.respell(oneLine(ends));
  return {
    intent: intentOf(text, message, hasHistory),
    inPassing: text.length > 120 || /^how (do|can|to)\b/i.test(text),
    isQuestion: says.QUESTION.test(text),
    namesDocument: says.NAMES_DOCUMENT.test(text),
    followsUp: hasHistory && says.FOLLOW_UP.test(text) && tokenise(text).length <= 4,
  };
}

/** What is left of a request such as "search the web for…" once the request is taken off. Empty for "look it up online". */
function withoutSearchCommand(message: string): string {
  const text = oneLine(clip(message, 1_000));
  const rest =
    [text, says.respell(text)].find((form) => says.SEARCH_COMMAND.test(form))?.replace(says.SEARCH_COMMAND, "") ?? text;
  return /^(it|this|that|please)?\W*$/i.test(rest) ? "" : rest;
}

/** With no model to rewrite it, a follow-up borrows the words of the last question that stood alone. */
export function standaloneQuery(text: string, { intent, followsUp }: Signals, earlier: string[]): string {
  const topic = earlier
    .map((message) => clip(message, 300))
    .findLast((message) => {
      const signals = readSignals(message, true);
      return (
        !signals.followsUp &&
        !["doubt", "rework", "small-talk", "remember", "forget"].includes(signals.intent) &&
        withoutSearchCommand(message)
      );
    });
  const last = earlier.at(-1);
  const previous = last
    ? () => standaloneQuery(last, readSignals(last, earlier.length > 1), earlier.slice(0, -1))
    : () => text;
  if (intent === "doubt" || intent === "rework") return previous();
  if (intent === "search") return withoutSearchCommand(text) || previous();
  if (!followsUp || !topic || intent === "overview") return text;
  // "And in winter?" needs the whole question before it. "It" needs only a subject, and a long question would drown the new one.
  const whole = says.ELLIPSIS.test(text) || tokenise(topic).length <= 4;
  const subject = whole ? withoutSearchCommand(topic) : (topic.match(/(?<=\s)\p{Lu}[\p{L}\d]+/gu)?.join(" ") ?? "");
  return `${subject} ${text}`.trim();
}

/** A query as it will be shown for approval, and sent. */
export function webQuery(query: string): string {
  return clip(oneLine(query), LIMITS.webQueryCharacters);
}

/** A message's signals and its query, given the conversation before it. */
export function readMessage(
  message: string,
  before: { role: string; text: string }[],
): { signals: Signals; query: string } {
  const signals = readSignals(message, before.length > 0);
  const said = before.filter(({ role }) => role === "user").map(({ text }) => text);
  return { signals, query: standaloneQuery(message, signals, said) };
}
