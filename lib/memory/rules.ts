import { languageOf } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { oneLine, sentencesOf } from "@/lib/text";
import { entitiesIn } from "./entities";
import type { Proposal } from "./kinds";
import { lasts } from "./lasting";
import { asSentence, isPlainlyWish } from "./requests";
import { parseStatement, type Statement } from "./statements";

const LEAD_IN =
  /^(?:(?:hi|hello|hey|oh|well|so|also|and|but|actually|no|sorry|sadly|fyi|btw|by the way|because|anyway|right|ok|okay|turns out|heads up|note|update|correction|just so you know|for context|(?:a )?bit of background|now)\b[,:!\s-]+)+/i;
/** Sarcasm, doubt and other people's words. */
const NOT_MEANT =
  /["“`]|\b(?:if|would|might|maybe|wish|kidding|joking|basically|apparently|supposedly|lol|lmao|haha+|jk)\b|^(?:oh (?:yes|yeah|sure|great|good)|sure|yeah,? right)\b|\bjust love\b|[😂🤣🙄🙃]|\/s\b/iu;
/** What follows one of these is a story, an exercise or a text to work on. */
const FRAMES_WHAT_FOLLOWS =
  /\b(?:imagine|suppose|pretend|hypothetical(?:ly)?|role-?play|translate|rewrite|proofread|summari[sz]e|riddle|dream(?:t|ed)?|character|(?:for|as an) example|let['’]s (?:say|play|practi[sc]e)|in the voice of|(?:he|she|they|someone) (?:said|says|wrote|posted))\b|^(?:say|assume|write|draft|fix|correct|edit|continue)\b|:\s*$|```/i;
/** A colon, a quotation mark or the name of a kind of text may open words that are someone else's, or made up. */
const OPENS_A_TEXT =
  /:(?!\d|\/\/|[)(D])|["“«>]|(?:^|\s)['‘]\p{L}|\b(?:here['’]?s|here is|this|below|following)\b.{0,40}\b(?:transcript|e-?mail|text|review|post|letter|lyrics|poem|article|story|bio|profile|essay|sentences?|paragraph|message|comment|tweet)\b|\b(?:ma[dk]e (?:\S+ ){0,2}up|fictional|riddle|word problem|homework|in my (?:novel|story|game))\b/iu;
const ASKS = /^(?:what|where|when|who|why|how|which|is|are|am|do|does|did|can|could|should|would|will|any)\b/i;
const CLAUSE_BREAK =
  /(?:,? (?:and|but|so|because|though)|[,;]| [-–—]) (?=(?:i|im|ive|my|we|our|he|she|it|its|now i|who|which|what|whats|how|where|when|is|are|can|could|should|would|any|do|does|please)\b)|,? (?:so|but|because) (?!far|much|many|on\b|not\b)|, (?=(?:need|and|just|not|keep|always|even)\b)|(?<=\p{L}{3}[.!]) (?=\p{Ll})/iu;
/** "I left Acme and now work at Globex". */
const SUBJECT_LEFT_OUT = /(?<=^\W*(?:\w+,? )?i\b.{0,200})( and) (?=(?:now |also )?(?:work (?:at|for|as)|live in) )/gi;
const TAKEN_BACK = /\b(?:(?:just|only) (?:kidding|joking)|jk|said no ?one)\b/i;

/** From then on in that thread, "I" may be a character. */
export const opensRolePlay = (text: string): boolean =>
  /\b(?:role-?\s?play\w*|pretend|improv|in character|let['’]?s play|you (?:be|are|play) an? .{1,60}\bi(?:['’]?ll| will| am|['’]m)\b)/i.test(
    text,
  );

function clausesOf(sentence: string): string[] {
  return sentence
    .replace(SUBJECT_LEFT_OUT, "$1 I ")
    .split(CLAUSE_BREAK)
    .map((clause) => oneLine(clause).replace(LEAD_IN, ""));
}

function proposalFor(
  clause: string,
  { kind, subject, predicate, object, denied }: Statement,
): Omit<Proposal, "origin"> {
  const fields = kind === "semantic" && !denied ? { subject, predicate, object } : {};
  return { kind, content: asSentence(clause), fields, quote: clause };
}

/** One memory for each fact where all of them can be told apart, so that each can later be corrected alone. */
export function explicitProposals(content: string): Proposal[] {
  const parts = sentencesOf(content)
    .flatMap(clausesOf)
    .map((clause) => {
      const statement = parseStatement(clause);
      return statement && proposalFor(clause, statement);
    });
  const proposals = parts.every((part) => part !== undefined) ? parts : [{ kind: "general", content } as const];
  return proposals.map((proposal) => ({ ...proposal, origin: "explicit", importance: 0.8 }));
}

/** The clauses in which the writer speaks for themselves: no questions, suppositions or text that is being worked on. */
function assertedClauses(message: string): string[] {
  const asserted: string[] = [];
  for (const sentence of sentencesOf(message)) {
    if (FRAMES_WHAT_FOLLOWS.test(sentence)) break;
    const plain = sentence.replace(LEAD_IN, "");
    const opening = plain.search(OPENS_A_TEXT);
    // What comes before it is still the writer's own, apart from the clause that it stands in.
    const clauses = opening < 0 ? clausesOf(sentence) : clausesOf(plain.slice(0, opening)).slice(0, -1);
    const asking = clauses.findIndex((clause) => ASKS.test(clause));
    // "I live in Leeds?" doubts it, and "I live in Leeds, what should I cook?" does not.
    const before = asking >= 0 ? clauses.slice(0, asking) : sentence.includes("?") ? [] : clauses;
    if (!NOT_MEANT.test(asking >= 0 ? before.join(" ") : sentence)) asserted.push(...before);
    if (opening >= 0) break;
  }
  return asserted;
}

/** Whether words that a model quotes stand where the writer is only supposing, asking or passing on. */
export function isSupposed(quote: string, message: string): boolean {
  const at = message.toLowerCase().indexOf(quote.toLowerCase().replace(/[.!]$/, ""));
  const sentence = sentencesOf(message.slice(0, at + quote.length)).at(-1) ?? "";
  const asksAboutIt = /^(?:what if|do|did|am|should|could|would|have|was) i\b/i.test(sentence);
  return (
    at >= 0 && (asksAboutIt || /\b(?:if i|imagine|suppose|pretend|hypothetically|role-?play|i wish)\b/i.test(sentence))
  );
}

/** Where a letter or a post begins, whose "I" is someone else: at a greeting that names someone, or under a line that points to it. */
const PASTE_BEGINS =
  /^[ \t]*\p{L}+ \p{Lu}[\p{L}. ]{0,30}[,!:][ \t]*\r?\n|(?<=\b(?:this|these|following|below)\b[^\n]{0,60}[?:][ \t]*\r?\n)(?=\s*\S)/mu;
/** Lines under a question, or over a last one that points back. */
const MAY_BE_PASTED = /\?[ \t]*\n\s*\S|\n[ \t]*\r?\n[^\n]*\b(?:this|that|it|above)\b[^\n]*\s*$/m;

/** A message up to what has plainly been pasted into it. */
export function ownLines(message: string): string {
  const at = message.search(PASTE_BEGINS);
  return at < 0 ? message : message.slice(0, at).trim();
}

const hasPastedLines = (message: string): boolean =>
  ownLines(message) !== message || MAY_BE_PASTED.test(message.trim());

/** In a longer message, an instruction is about the task that it sets. */
const LONGEST_WITH_WISH = 400;

/**
 * The plain statements in a message. One about someone by name counts only if that person has been introduced, in this
 * message or in `people`: otherwise it is as likely about a stranger in the news.
 */
export function proposalsByRule(message: string, people: string[] = []): Proposal[] {
  if (message.length > LIMITS.memoryCharacters || hasPastedLines(message)) return [];
  if (TAKEN_BACK.test(message)) return [];
  const isWish = (clause: string): boolean => message.length <= LONGEST_WITH_WISH && isPlainlyWish(clause);
  const proposals: Omit<Proposal, "origin">[] = [];
  const introduced: string[] = [];
  // The grammar is English. Of another language only wishes are found, which are whole sentences.
  const clauses =
    languageOf(message) === "en"
      ? assertedClauses(message)
      : sentencesOf(message)
          .map(oneLine)
          .filter((sentence) => !/[?？؟"“„«「]/.test(sentence) && isWish(sentence));
  for (const [at, clause] of clauses.entries()) {
    const [only, ...others] = new Set(introduced);
    const said = only && !others.length ? clause.replace(/^s?he\b/i, only) : clause;
    const statement = parseStatement(said);
    if (!statement) {
      if (isWish(clause)) proposals.push({ kind: "preference", content: asSentence(clause), quote: clause });
      else introduced.push(...entitiesIn(clause).map(() => "")); // from here on, "he" could be anyone
      continue;
    }
    const { subject, name, predicate, object } = statement;
    const whose = subject.replace(/'s .+/, "");
    // "I joined Spotify" may be about a job or a subscription.
    if (
      statement.loose &&
      subject === "me" &&
      /^(?:works at|left)$/.test(predicate) &&
      /^\p{Lu}/u.test(object) &&
      !/\bswitched\b/.test(clause)
    )
      proposals.push({ ...proposalFor(said, statement), unsure: true });
    if (!lasts(statement, clause, message) || !(/^(me$|my )/.test(whose) || [...people, ...introduced].includes(whose)))
      continue;
    proposals.push({
      ...proposalFor(said, statement),
      quote: clause,
      instead: /^not (.{1,40}?)[.!]?$/i.exec(clauses[at + 1] ?? "")?.[1],
    });
    if (subject !== "me" && predicate !== "called") introduced.push(name ?? subject);
    if (predicate === "called" || predicate === "married to") introduced.push(object);
  }
  return proposals.map((proposal) => ({ ...proposal, origin: "automatic", byRule: true }));
}
