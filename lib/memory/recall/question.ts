import { languageOf } from "@/lib/language/detect";
import { type Period, periodsAsked } from "@/lib/memory/periods";
import { termsOf } from "@/lib/memory/words";
import { clip } from "@/lib/text";
import { asksWhatWasSaid } from "./no-topic";

/** What a question to memory is after, as far as its English words can tell. */
export interface Question {
  text: string;
  language: string;
  /** Some of what it is asked of may be in another language than English. */
  multilingual: boolean;
  /** The text without its words for times. Empty for "what did we talk about last week?", which has only a time. */
  topic: string;
  periods: Period[];
  /** The asker's, if it is known. */
  timeZone?: string;
  /** "Before I moved": an event whose date has to be looked up. */
  anchor?: { side: "before" | "after"; event: string; topic: string };
  /** It asks for what used to be true. */
  formerly: boolean;
  fromAssistant: boolean;
  aDate: boolean;
}

const NO_TOPIC = new Set(
  termsOf("talk discuss say ask told mention chat conversation happen thing anything go remember remind up"),
);
const ANCHOR =
  /,?\s*\b(?<side>before|until|after|since) (?<event>(?:i|we|my|our) [^,?.!]{3,80}|\p{Ll}+ing\b[^,?.!]{0,80}),?/iu;
const PAST_TENSE = /\b(?:did|was|were|had|have|has|happened)\b/i;
const FORMERLY =
  /\b(?:use[d]? to|previous(?:ly)?|former(?:ly)?|in the past|my (?:old|last|first|earlier|past) \w|(?:did|was|were|had)\b.*\b(?:before|earlier|prior to|ever))/i;
const FROM_ASSISTANT =
  /\b(?:did|have) you (?!remember)|\byou (?:said|told|gave|wrote|suggested|recommended|proposed|explained|advised|mentioned)\b/i;

const hasTopic = (text: string): boolean => termsOf(text).some((term) => !NO_TOPIC.has(term));

export function readQuestion(query: string, now: Date, timeZone?: string): Question {
  const text = clip(query, 2_000);
  const { periods, rest } = periodsAsked(text, now, timeZone);
  const aDate =
    /\b(?:when|what (?:date|day|year|month)|which (?:year|month)|how (?:long|many (?:days|weeks|months|years)))\b/i.test(
      text,
    );
  // A question about the time between two things is about both of them.
  const anchored = !periods.length && !aDate && PAST_TENSE.test(text) ? ANCHOR.exec(text) : null;
  const others = anchored ? text.replace(anchored[0], " ").trim() : "";
  return {
    text,
    language: languageOf(text),
    multilingual: false,
    topic: periods.length && (!hasTopic(rest) || asksWhatWasSaid(rest)) ? "" : rest,
    periods,
    timeZone,
    anchor: anchored?.groups && {
      side: /^(before|until)$/i.test(anchored.groups.side ?? "") ? "before" : "after",
      event: anchored.groups.event ?? "",
      topic: hasTopic(others) ? others : "",
    },
    formerly: FORMERLY.test(text),
    fromAssistant: FROM_ASSISTANT.test(text),
    aDate,
  };
}

const MOST_PARTS = 5;

/** The separate things that a question asks. One vector for all of them would be close to none. */
export function partsOf(topic: string): string[] {
  const parts = topic.length > 400 ? [] : topic.split(/(?<=[?.!;:])\s+|,\s*(?:and\s+)?|\s+and\s+/i).filter(hasTopic);
  return parts.length > 1 && parts.length <= MOST_PARTS ? [topic, ...parts] : [topic];
}

const escaped = (text: string): string =>
  text.replace(/[^\p{L}\p{N} ]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);

/** People speak of themselves as "I", so a question that names them is asked again in those words. */
export function withSpeakers(
  topic: string,
  known: Iterable<string>,
): { speakers: string[]; asSaid: string; words: string } {
  const places = new Map<string, number>();
  let [asSaid, words] = [topic, topic];
  const lowered = topic.toLowerCase();
  for (const speaker of known) {
    const [first = speaker] = speaker.split(" ");
    if (first.length < 2 || /^(?:user|assistant|you|me|the)$/i.test(first) || !lowered.includes(first.toLowerCase()))
      continue;
    const name = new RegExp(
      `(?<![\\p{L}\\p{N}])(?:${escaped(speaker)}|${escaped(first)})(['’]s)?(?![\\p{L}\\p{N}])`,
      "giu",
    );
    const place = topic.search(name);
    if (place < 0) continue;
    places.set(speaker, place);
    asSaid = asSaid.replace(name, (_, owns) => (owns ? "my" : "I"));
    words = words.replace(name, "");
  }
  const speakers = [...places].sort(([, a], [, b]) => a - b).map(([speaker]) => speaker);
  return { speakers, asSaid, words };
}
