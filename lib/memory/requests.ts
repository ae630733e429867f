import { fold } from "@/lib/language/words";
import { type Features, type LinearWeights, logitsOf, sigmoid, wordFeatures } from "@/lib/search/linear-model";
import { subjectSpan } from "@/lib/search/subject";
import { oneLine, sentencesOf } from "@/lib/text";
import trained from "./requests.weights.json";

/**
 * Requests to remember, and standing wishes, in any language that the classifier was taught. It goes by words alone, so
 * that the turn and the job that follows it agree, whatever models are there.
 */

/** The command that the manual gives. It always works. */
const COMMAND = /^(?:please,? )?remember(?: that\b[:,]?|(?: this)?:)\s*(?=\S)/i;
/** After a request, one of these begins what is asked for now. */
const ORDERS =
  /^\s*(?:(?:now|so|please|then),? )*(?:explain|write|give|tell|show|help|make|list|summari[sz]e|translate|output|suggest|recommend|find|create|draft|teach|describe|plan|here(?: is| are|'s))\b/i;
const QUESTION = /[?？؟]/;

const LIKELY = { request: 0.5, frame: 0.5, wish: 0.6 };
const PLAINLY = 0.85;
/** A longer message is read by its opening alone, since its end may be someone else's text. */
const SHORT = 240;
const OPENING = 70;
const LONGEST_WISH = 300;
/** The words in the name of a tool or a file, such as "save_note" or "notes.txt", ask for nothing. */
const IDENTIFIER = /\b[a-z\d]+(?:(?:_+[a-z\d]+)+|\.[a-z]{2,4})\b/g;

/** Runs of letters stand in for stems, which also serves where a language joins "remember" to "that" and "I". */
export function requestFeatures(message: string): Features {
  const text = fold(message.length > SHORT ? message.slice(0, OPENING) : message).replace(IDENTIFIER, "identifier");
  const runs = new Set(
    (text.match(/[\p{L}\p{M}]{3,}/gu) ?? [])
      .filter((word) => !/[\u3000-\u9fff]/.test(word))
      .flatMap((word) => Array.from({ length: word.length - 1 }, (_, at) => `~${` ${word} `.slice(at, at + 4)}`)),
  );
  const opening = wordFeatures(text.slice(0, 24), 0).map(([name]): Features[number] => [`opens ${name}`, 0.4]);
  return [
    ...wordFeatures(text, 0),
    ...opening,
    ...[...runs].map((name): Features[number] => [name, 0.5 * runs.size ** -0.25]),
  ];
}

export function requestChances(text: string, weights: LinearWeights = trained): { request: number; wish: number } {
  const [request = 0, wish = 0] = logitsOf(weights, requestFeatures(text)).map(sigmoid);
  return { request, wish };
}

/** Whether a text is a wish about all answers to come, and not about this one. */
export const isStandingWish = (text: string): boolean =>
  text.length <= LONGEST_WISH && requestChances(text).wish >= LIKELY.wish;

/** For what nobody has asked to have kept. */
export const isPlainlyWish = (text: string): boolean => isStandingWish(text) && requestChances(text).wish >= PLAINLY;

const FULL_STOPS: [RegExp, string][] = [
  [/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]$/u, "。"],
  [/\p{sc=Devanagari}$/u, "।"],
];

export function asSentence(text: string): string {
  const stop = /[.!。！।]$/.test(text) ? "" : (FULL_STOPS.find(([script]) => script.test(text))?.[1] ?? ".");
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}${stop}`;
}

/** After "dass", German has its verb last. In a sentence of its own that follows the subject. */
const withVerbSecond = (clause: string): string =>
  /[,.;] |\b(?:und|aber|oder)\b/.test(clause)
    ? clause
    : clause.replace(/^(ich|wir|(?:mein|unser)e? \S+) (.+) (\p{Ll}+)([.!]?)$/iu, "$1 $3 $2$4");

/** With the signs that belong to its first and last words, as in "$5" and "C++". */
function subjectIn(request: string): string | undefined {
  const span = subjectSpan(request, "remember");
  if (!span) return undefined;
  const [before, after] = [request.slice(0, span[0]), request.slice(span[1])];
  // It is the words around the subject that must ask for it. In "Fix this: I live in Oslo" they do not.
  if (requestChances(before + after).request < LIKELY.frame) return undefined;
  const opening = /[^\s\p{L}\p{M}\p{N}:：,，、'’-]*$/u.exec(before)?.[0];
  const closing = /^(?:['’]\p{L}+)?[^\s\p{L}\p{M}\p{N}?？؟,，、،]*/u.exec(after)?.[0];
  const subject = `${opening}${request.slice(...span)}${closing}`;
  return /\bdass? $/i.test(before) ? withVerbSecond(subject) : subject;
}

/** Whether a message asks for something to be remembered, and for nothing else. It need not say what. */
export function asksToRemember(message: string): boolean {
  const request = rememberRequest(message);
  return request ? !request.rest : !QUESTION.test(message) && requestChances(message).request >= LIKELY.request;
}

/** What a message asks to have remembered, if it is such a request, and whatever it goes on to ask. */
export function rememberRequest(message: string): { content: string; rest: string } | undefined {
  const [first = "", ...others] = sentencesOf(message.trimStart());
  const asked = others.findIndex((sentence) => QUESTION.test(sentence) || ORDERS.test(sentence));
  const [kept, rest] = asked < 0 ? [others, []] : [others.slice(0, asked), others.slice(asked)];
  const request = [first, ...kept].join("");
  // "Remember that film?" asks about it.
  const command = QUESTION.test(first) ? undefined : COMMAND.exec(request)?.[0];
  if (!command && requestChances(request).request < LIKELY.request) return undefined;
  const content = oneLine((command ? request.slice(command.length) : subjectIn(request)) ?? "");
  return /[\p{L}\p{N}]/u.test(content) ? { content: asSentence(content), rest: rest.join("") } : undefined;
}
