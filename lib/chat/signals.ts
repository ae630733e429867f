import { LIMITS } from "@/lib/limits";
import { rememberRequest } from "@/lib/memory/rules";
import { tokenise } from "@/lib/search/tokenise";
import { clip, oneLine } from "@/lib/text";

/** What a message is after, as far as its words alone can tell. The patterns are English; anything else is `open`. */
export type Intent =
  | "remember"
  | "small-talk"
  | "rework" // "make that a table"
  | "doubt" // "are you sure?"
  | "search" // "look this up online"
  | "overview" // about a whole document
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
}

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "iu");
const POLITE =
  "^(?:(?:ok|okay|now|and|also|so|then|great|thanks|please|pls|hi|hey|(?:can|could|would|will) (?:you|u)|i(?:'d| would) like you to)[,!.\\s]+)*";
const DOCUMENT =
  "(?:pdf|document|doc|file|paper|report|manual|contract|article|attachment|handbook|guide|filing|study|policy|book|slides?|deck|lease|agreement|text)s?";

const PLEASANTRY = `(?:hi+|hello+|hey+|hiya|yo|howdy|good (?:morning|afternoon|evening|night)|morning|thanks?(?: you)?|thx|ty|cheers|ok(?:ay)?|cool|great|nice|perfect|awesome|wow|lol|haha+|bye|goodbye|see you|got it|i see|yes|yeah|yep|no|nope|sure|sorry|never ?mind|test(?:ing)?|(?:that )?makes sense|sounds good|that(?:'s| is| was)? (?:helps|helpful|great|all)|how are (?:you|things)|how(?:'s| is) it going|what'?s up|who are you|what are you|what(?:'s| is) your name|what can you do|are you there|nice to meet you|hola|gracias|bonjour|merci|hallo|danke|ciao|grazie|obrigad[oa]|你好|谢谢|こんにちは|ありがとう|مرحبا|شكرا|привет|спасибо)`;
const SMALL_TALK = any(
  `^(?:${PLEASANTRY}(?: (?:there|again|today|doing|later|footnote|a lot|so much|very much|for (?:the|your) help))*(?:[^\\p{L}\\p{N}]+|$))+$`,
  "^[^\\p{L}\\p{N}]+$",
);
const REWORK = any(
  `${POLITE}(?:make|put|turn|format|rewrite|rephrase|reword|shorten|simplify|expand|translate|say|show|convert|summari[sz]e|explain) (?:that|it|those|(?:your|the last) (?:answer|reply)|the above)\\b[^:]{0,60}$`,
  `${POLITE}(?:shorter|longer|simpler|more (?:concise|formal|casual|detail)|(?:as|in) (?:an? )?(?:table|list|bullets?|bullet points|plain english|one sentence|\\p{L}+(?:ish|ese|ian|ench|man))|continue|go on|eli5)(?:,? please)?\\W*$`,
);
const DOUBT = any(
  `${POLITE}(?:are (?:you|u) (?:really )?(?:sure|certain)|you sure|really\\W*$|is that (?:right|correct|true)|that(?:'s| is) (?:not right|wrong|incorrect)|that (?:doesn't|does not) (?:sound|seem|look) right|(?:double[- ]check|check|look) (?:that|it|again))`,
);
const SEARCH_COMMAND = new RegExp(
  `${POLITE}(?:(?:search|check) (?:the (?:web|internet)|online)|web search|google(?= (?!is|was|has))|look (?:it |this |that )?up online)(?: (?:for|about))?[:,]?\\s*`,
  "iu",
);
const SEARCH = any(
  SEARCH_COMMAND.source,
  "\\b(?:search|look|find)\\b.{0,60}\\b(?:online|on the (?:web|internet))\\W*$",
);
const NAMES_DOCUMENT = any(
  `\\b(?:this|that|these|the|my|our|both|attached|uploaded) ${DOCUMENT}\\b`,
  "\\b(?:pdfs?|the authors?|according to|(?:page|section|chapter|table|figure|appendix|clause) \\d+)\\b",
);
const OVERVIEW = any(
  `${POLITE}(?:summari[sz]e|sum up|outline|(?:give me |write )?(?:an? |the )?(?:\\p{L}+ )?(?:summary|overview|gist|tl;? ?dr))(?: of)?(?: (?:this|it|these|them|everything)| (?:this|these|the|my|both)(?: whole| entire| attached)? ${DOCUMENT})?(?: (?:for me|please|briefly|in .{1,30}))*\\W*$`,
  `\\bwhat(?:'s| is| are) (?:this|it|these|(?:this|the|these) ${DOCUMENT})(?: all)? about\\W*$`,
  `\\b(?:main|key) (?:points|takeaways|ideas|findings)(?: (?:of|in|from) (?:this|it|(?:this|the) ${DOCUMENT}))?\\W*$`,
);
const ARITHMETIC = any(
  `${POLITE}(?:what(?:'?s| is)|how much is|calculate|compute|solve|work out)?\\s*(?=.*\\d.*(?:[-+*/×÷^%x]|plus|minus|times|divided|squared|percent)|.*(?:root|sqrt))(?:[\\d\\s.,()+*/×÷^%$€£=x-]|plus|minus|times|(?:divided|multiplied) by|squared|percent|of|the|square root|sqrt)+\\??$`,
  "\\b(?:convert|what(?:'?s| is)) \\d[\\d.,]* ?°?(?:km|miles?|kg|lbs?|pounds|cm|inches|feet|ft|m|oz|cups?|ml|[cf]|celsius|fahrenheit) (?:to|in|into) ",
);
const WRITING = any(
  `${POLITE}(?:help me )?(?:write|draft|compose|rewrite|rephrase|reword|proofread|edit|polish|translate|brainstorm|improve|fix|debug|refactor|generate|come up with|tell me a (?:joke|story))\\b`,
  `${POLITE}(?:make this|summari[sz]e)\\b[^:]{0,40}:\\s*\\S`,
);
const ABOUT_PERSON = any(
  "\\b(?:what|where|who|when|which|how old|how many)\\b(?: \\p{L}+){0,3}? (?:am i|do i|did i|was i|have i)\\b(?! (?:need|have to|find|get|set|change|put|press|turn|use))",
  "\\b(?:what|where|who|when|how old)(?:'?s| is| are| was| does| did)? my\\b",
  "\\b(?:about me|about myself|(?:do|did) you (?:remember|recall)|do you know (?:my|where i|what i|who i)|(?:did|have) (?:i|we) (?:say|said|tell|told|mention|discuss|talk|decide))",
  "^(?:am i|do i (?:like|have(?! to)|live|work|own)|remind me (?:what|where|who|of)|remember (?:my|me|when|what))\\b",
);
const STATEMENT =
  /^(?:(?:hi|hello|hey|oh|well|so|also|and|actually|fyi|btw|by the way)[,!.\s]+)*(?:i|i'm|im|i've|my|we|our|call me)\b(?! (?:need|want|wonder|would like) )/i;
const QUESTION =
  /[?？؟]|^(?:what|where|when|who|why|how|which|is|are|do|does|did|can|could|should|will|tell me|explain)\b/i;
const LIVE = any(
  "\\b(?:today|tonight|tomorrow|yesterday|last night|right now|at the moment|this (?:morning|week|weekend|month)|breaking|headlines)\\b",
  "\\b(?:weather (?:in|at|for|like)|news (?:on|about|from)|(?:latest|any|in the) news|(?:stock|share) price|exchange rate|price of (?:bitcoin|gold|oil)|who won|trading at)\\b",
);
const RECENT =
  /\b(latest|newest|most recent|recently|currently|the current|nowadays|these days|this year|upcoming|just (released|announced))\b/i;
const FOLLOW_UP =
  /\b(it|its|they|them|their|he|she|his|her|those|that one|the (same|other|first|second|last) one)\b|\b(that|this|there)\W*$|^(and|but|what about|how about|why not|why\W*$|tell me more)/i;

export const ALL_ABOUT_PERSON = /\b(about me|about myself|who am i|what do you remember)\W*$/i;
export const ABOUT_THE_PAST = /\b(i|we) (say|said|tell|told|mention|discuss|talk|decide|ask)/i;

function intentOf(text: string, original: string, hasHistory: boolean): Intent {
  if (rememberRequest(original)?.rest === "") return "remember";
  if (text.length < 120 && SMALL_TALK.test(text)) return "small-talk";
  if (SEARCH.test(text)) return "search";
  if (hasHistory && DOUBT.test(text)) return "doubt";
  if (OVERVIEW.test(text)) return "overview";
  if (hasHistory && REWORK.test(text)) return "rework";
  if (ARITHMETIC.test(text)) return "arithmetic";
  if (WRITING.test(text)) return "writing";
  if (ABOUT_PERSON.test(text) || (STATEMENT.test(text) && !QUESTION.test(text))) return "personal";
  if (LIVE.test(text)) return "live";
  const laterYear = [...text.matchAll(/\b20\d\d\b/g)].some(([year]) => Number(year) >= new Date().getFullYear());
  return RECENT.test(text) || laterYear ? "recent" : "open";
}

export function readSignals(message: string, hasHistory: boolean): Signals {
  // A long message says what it wants at its start or its end, and the rest is material.
  const ends = message.length > 600 ? `${message.slice(0, 300)} ${message.slice(-300)}` : message;
  const text = oneLine(ends).replaceAll("’", "'");
  return {
    intent: intentOf(text, message, hasHistory),
    isQuestion: QUESTION.test(text),
    namesDocument: NAMES_DOCUMENT.test(text),
    followsUp: hasHistory && FOLLOW_UP.test(text) && tokenise(text).length <= 4,
  };
}

/** What is left of a request to search, such as "search the web for…", once the request is taken off. */
export function withoutSearchCommand(message: string): string {
  return oneLine(message).replace(SEARCH_COMMAND, "");
}

/** A query as it will be shown for approval, and sent. */
export function webQuery(query: string): string {
  return clip(oneLine(query), LIMITS.webQueryCharacters);
}
