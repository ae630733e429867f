/** How people word each kind of message, in English. The patterns expect text that has been through `respell`. */

const any = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "iu");

const SPELLINGS: Record<string, string> = {
  u: "you",
  ur: "your",
  r: "are",
  pls: "please",
  plz: "please",
  gimme: "give me",
  abt: "about",
  rn: "right now",
  atm: "at the moment",
  whats: "what's",
  wats: "what's",
  wat: "what",
  hows: "how's",
  wheres: "where's",
  whos: "who's",
  whens: "when's",
  thats: "that's",
  im: "i'm",
  ive: "i've",
  dont: "don't",
  doesnt: "doesn't",
  tmrw: "tomorrow",
  tmr: "tomorrow",
  tonite: "tonight",
  wknd: "weekend",
  thanx: "thanks",
  thx: "thanks",
  ty: "thanks",
  tysm: "thanks",
  k: "ok",
  kk: "ok",
};

/** Chat spelling, written out. */
export function respell(text: string): string {
  return text
    .replaceAll("’", "'")
    .replace(
      /(?<![\p{L}\p{N}&'-])\p{L}+(?![\p{L}\p{N}&'-])/gu,
      (word) => (Object.hasOwn(SPELLINGS, word.toLowerCase()) && SPELLINGS[word.toLowerCase()]) || word,
    );
}

const POLITE =
  "^(?:(?:ok|okay|now|and|also|so|then|just|great|thanks|please|hi|hey|hmm+|wait|really|(?:can|could|would|will) you|i(?:'d| would) like you to)[,!?.\\s]+){0,5}";
const DOCUMENT =
  "(?:pdf|document|doc|file|paper|report|manual|contract|article|attachment|handbook|guide|filing|study|policy|book|slides?|deck|lease|agreement|text|thing)s?";
const THIS_DOCUMENT = `(?:this|these|the|my|both|all)(?: whole| entire| attached)? ${DOCUMENT}`;
const WEB = "(?:online|(?:on )?the (?:web|internet))";
const DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";

const PLEASANTRY = `(?:hi+|hello+|hey+|hiya|yo|sup|howdy|(?:good ?)?(?:morning|afternoon|evening|night)|thanks?(?: you)?|cheers|ta|ok(?:ay)?|alright|cool|great|nice|perfect|brilliant|amazing|awesome|wow|oh|ah|hmm+|ugh|lol|lmao|haha+|bye|goodbye|see (?:you|ya)|(?:talk|speak|chat)(?: soon)?|got it|gotcha|i see|yes|yeah|yep|no|nope|sure|sorry|fair enough|no worries|will do|never ?mind|nvm|test(?:ing)?|(?:that )?makes sense|sounds good|appreciate it|(?:that|this|it|you)(?:'s|'re| is| was| are)? (?:really |very |so |super |a )?(?:helps|helped|helpful|useful|great|all|it|the best|lifesaver|legend|star)|how are (?:you|things)|how(?:'s| is| was) (?:it|your \\p{L}+)|what's up|who (?:are|made) you|what are you|what(?:'s| is) your name|what (?:else )?can you do|are you (?:there|real|human|an? (?:bot|ai|robot))|you there|nice to meet you|hola|gracias|bonjour|merci|hallo|danke|ciao|grazie|obrigad[oa]|你好|谢谢|こんにちは|ありがとう|مرحبا|شكرا|привет|спасибо)`;
const TRAILING =
  "(?: (?:there|again|today|doing|going|later|tomorrow|mate|man|one|footnote|a lot|so much|very much|for (?:now|today|that|(?:the|your) help))){0,3}";

export const SMALL_TALK = any(
  `^(?:${PLEASANTRY}${TRAILING}(?:[^\\p{L}\\p{N}]+|$)){1,6}$`,
  "^[^\\p{L}\\p{N}]+$",
  "^(?:ugh|lol|lmao|haha+|phew)\\b[^?]{0,40}$",
);

const STYLE =
  "(?:shorter|longer|simpler|(?:more|less) (?:concise|formal|casual|detail|technical|wordy|friendly|polite)|too long)";
export const REWORK = any(
  `${POLITE}(?:make|put|turn|format|rewrite|rephrase|reword|shorten|simplify|expand|translate|say|show|convert|summari[sz]e|explain|redo) (?:that|it|those|(?:your|the last) (?:answer|reply)|the above)\\b[^:]{0,60}$`,
  `${POLITE}(?:a bit |much |even )?(?:${STYLE}|(?:same(?: thing)? |again )?(?:as|in) (?:an? )?(?:table|list|checklist|bullets?|bullet points|plain english|one (?:sentence|line)|\\p{L}+(?:ish|ese|ian|ench|man))|bullet points|continue|go on|eli5)(?:,? please)?\\W*$`,
);
export const DOUBT = any(
  `${POLITE}(?:are you (?:really )?(?:sure|certain|positive)|you sure|really\\W*$|is that (?:right|correct|true)|that(?:'s| is) (?:not right|wrong|incorrect)|(?:that )?(?:doesn't|does not) (?:sound|seem|look) right|(?:double[- ]check|check|look) (?:that|it|again))`,
);

export const SEARCH_COMMAND = new RegExp(
  `${POLITE}(?:(?:search|check|look) ${WEB}|(?:do a )?web search|google(?= (?!is|was|has))|look (?:it |this |that )?up ${WEB})(?: (?:for|about))?[:,]?\\s*`,
  "iu",
);
export const SEARCH = any(
  SEARCH_COMMAND.source,
  `${POLITE}(?:search|look|find|check|see)\\b.{0,60}\\b${WEB}\\b`,
  "\\bfind me (?:a |the )?(?:link|website)",
  `${POLITE}(?:search for|look up|find) (?:newer|recent|the latest|reviews)\\b`,
);
export const NAMES_DOCUMENT = any(
  `\\b(?:this|that|these|the|my|our|both|attached|uploaded) ${DOCUMENT}\\b`,
  "\\b(?:pdfs?|the authors?|according to|in here|does it (?:say|mention))\\b",
);

export const OVERVIEW = any(
  `${POLITE}(?:summari[sz]e|sum up|outline|(?:give me |write )?(?:an? |the )?(?:\\p{L}+ )?(?:summary|overview|gist|rundown|tl;? ?dr))(?: of)?(?: (?:this|it|these|them|everything|${THIS_DOCUMENT}))?(?:,? (?:for me|please|briefly)){0,2}(?:,? (?:in|as|from|covering) .{1,60})?\\W*$`,
  `\\bwhat(?:'s| is| are) (?:this|it|these|${THIS_DOCUMENT})(?: all)? about\\W*$`,
  `\\b(?:main|key) (?:points|takeaways|ideas|findings)(?: (?:of|in|from) (?:this|it|${THIS_DOCUMENT}))?\\W*$`,
);
export const LISTING = any(
  `${POLITE}(?:list|enumerate|name|find|extract|show|give)(?: me| out)?(?: a list of)? (?:all|every|each)\\b`,
  `${POLITE}what are all `,
);
export const ACROSS_DOCUMENTS = /\b(compare|comparison|across|each|every|all|both|differ\w*|which of)\b/i;

const OPERATOR = "plus|minus|times|(?:divided|multiplied) by|squared|cubed|percent|sqrt|square root|split|between";
const UNIT =
  "(?:km|miles?|kg|lbs?|pounds|stone|cm|inch(?:es)?|feet|ft|m|oz|g|grams|cups?|ml|litres|liters|[cf]|celsius|fahrenheit|hours|minutes|days|weeks|[kmgt]i?b|k?wh?|[km]j|kcal|mph|kph|gallons?|yards?|acres?|psi|bar)";
export const ARITHMETIC = any(
  `${POLITE}(?:what(?:'s| is)|how much is|calculate|calc|compute|solve|work out)?\\s*(?=.*\\d)(?=.*(?:[-+*/×÷^%x]|${OPERATOR}))(?:[\\d\\s.,()+*/×÷^%$€£=x-]|${OPERATOR}|of|off|on|the|tip|people|ppl|ways)+\\??$`,
  "\\b\\d+ ?% (?:off|of|tip|discount)\\b.{0,30}\\b(?:what's|how much)\\b",
  `${POLITE}(?:convert |what(?:'s| is) )?\\d[\\d.,]* ?°?${UNIT} (?:to|in|into) ${UNIT}\\W*$`,
);
export const WRITING = any(
  `${POLITE}(?:help me (?:to )?)?(?:write|draft|compose|rewrite|rephrase|reword|word|proofread|edit|polish|translate|brainstorm|improve|debug|refactor|generate|come up with|tell me a (?:joke|story))\\b`,
  `${POLITE}(?:make this|fix|summari[sz]e|shorten|does this sound)\\b[^:]{0,40}:\\s*\\S`,
  `${POLITE}(?:give me|suggest|(?:i )?need) (?:an?|some|\\d+) (?:\\p{L}+ ){0,2}(?:toast|poem|joke|caption|slogan|names?|ideas|message|email|reply|speech|bio|subject line|out of office)\\b`,
  "^(?:another word|(?:a )?synonyms?|a better word) for\\b",
);

export const ABOUT_PERSON = any(
  "\\b(?:what|where|who|when|which|how old|how many)\\b(?: \\p{L}+){0,3}? (?:am i|do i|did i|was i|have i)\\b(?! (?:need|have to|find|get|set|change|put|press|turn|use))",
  "\\b(?:what|where|who|when|how old)(?:'s| is| are| was| does| did)? my\\b",
  "\\b(?:about me|about myself|(?:do|did) you (?:remember|recall)|do you know (?:my|where i|what i|who i)|(?:did|have) (?:i|we) (?:say|said|tell|told|mention|discuss|talk|decide)|i told you)",
  "\\b(?:what|which|where|when)\\b(?: \\p{L}+){0,3}? (?:did|have) you (?:say|said|tell|told|suggest|recommend|advise|give|gave)",
  "^(?:am i|do i (?:like|have(?! to)|live|work|own)|remember (?:my|me|when|what))\\b",
);
export const STATEMENT =
  /^(?:(?:hi|hello|hey|oh|well|so|also|and|actually|fyi|btw|by the way)[,!.\s]+){0,3}(?:i|i'm|i've|my|we|our|call me|from now on)\b(?! (?:need|want|wonder|would like) )/i;
export const QUESTION =
  /[?？؟]|^(?:what|where|when|who|why|how|which|is|are|do|does|did|can|could|should|will|tell me|explain|remind me)\b|, (?:what|how|can|is|do|does)\b|\b(?:am i|can i|do i|is there|are there)\b/i;
export const ALL_ABOUT_PERSON = /\b(about me|about myself|who am i|what do you remember)( so far)?\W*$/i;
export const ABOUT_THE_PAST =
  /\b(i|we|you) (say|said|tell(?! me)|told|mention|discuss|talk|decide|ask|suggest|recommend|advise)/i;

/** What no document is likely to hold. */
export const LIVE = any(
  "\\b(?:weather|forecast) (?:in|at|for|like|today|tomorrow|this)\\b|^weather\\b|\\b(?:will it|is it going to|is it) (?:rain|snow)|\\bhow (?:hot|cold|warm) is it\\b",
  "\\b(?:news (?:on|about|from|today)|(?:latest|any|in the|breaking) news|headlines|any updates? on|near me|nearby|on (?:ebay|amazon|netflix)|trading at|going for|renting for)\\b",
  "\\b(?:who won|who's winning|score|price|rate|open|traffic|delays?)\\b.{0,60}\\b(?:today|tonight|yesterday|last night|right now)\\b",
);
/** What may have changed since a model was trained, and may yet be in a document. */
export const RECENT = any(
  `\\b(?:today|tonight|tomorrow|yesterday|last night|right now|at the moment|(?:this|next|last) (?:morning|week|weekend|month|year|season)|${DAY}|nowadays|these days|still (?:open|available|alive))\\b`,
  "\\b(?:latest|newest|newer|most recent|recently|currently|(?:the|what's) current|upcoming|just (?:released|announced)|(?:come|came|is \\p{L}+|be) out yet|release date|new season|next (?:game|match|election|train|bus))\\b",
  "\\b(?:prices?|cheapest|deals? on|in stock|exchange rate|stock market|bitcoin|ethereum|weather|news|scores?|standings|fixtures|league table|lottery|polls|opening (?:hours|times)|showtimes|flights? (?:to|from|status)|tickets for|reviews? (?:of|for)|reviews$|outage|on strike|usd|eur|gbp)\\b",
  "\\bwho won\\b(?!.*\\b(?:1\\d|20)\\d\\d\\b)|\\bwhat time (?:does|is|do)\\b|\\bis \\S+ down\\b|\\bhow much is an? ",
  `${POLITE}(?:look up|search for)\\b`,
);
export const FOLLOW_UP =
  /\b(it|its|they|them|their|he|she|him|his|her|those|that one|the (same|other|first|second|last) one)\b|\b(that|this|there)\W*$|^(and|but|what about|how about|what if|why not|why\W*$|tell me more)/i;
export const ELLIPSIS = /^(and|but|what about|how about|what if|why\W*$|tell me more)\b/i;

export const ABOUT_EVENTS =
  /\b(?:github|slack|linear|webhooks?|issues?|tickets?|pull requests?|prs?|commits?|repo(?:s|sitory)?|channel|ci|pushed|merged|assigned|commented|deployed|our|we)\b/i;
