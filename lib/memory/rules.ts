import { LIMITS } from "@/lib/limits";
import { oneLine, sentencesOf } from "@/lib/text";
import type { Proposal } from "./kinds";
import { parseStatement } from "./statements";

const REMEMBER =
  /^(?:(?:hi|hey|ok|okay|also|and|oh|please|(?:can|could|will|would) you|i (?:want|need) you to)[,\s]+)*(?:(?:remember|don['’]t forget|keep in mind)(?: this(?=:)| that)?|make a note(?: that)?)[:,]?\s+(?!(?:when|what|where|who|how|why|if|whether|me|us|anything)\b)(?<content>\S[\s\S]*)/i;
const LEAD_IN =
  /^(?:(?:hi|hello|hey|oh|well|so|also|and|but|actually|no|sorry|fyi|btw|by the way|update|correction|just so you know|now)\b[,:!\s-]+)+/i;
const NOT_ASSERTED =
  /\?|["“`]|\b(if|imagine|suppose|pretend|hypothetically|would|might|maybe|wish|role-?play|kidding|translate|rewrite|proofread)\b/i;
const FRAMES_WHAT_FOLLOWS =
  /\b(imagine|suppose|pretend|hypothetically|role-?play|translate|rewrite|proofread|for example)\b|:\s*$|```/i;

const asSentence = (text: string): string =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.!。]$/.test(text) ? "" : "."}`;

/** What a message asks to have remembered, if it opens with such a request, and whatever it goes on to ask. */
export function rememberRequest(message: string): { content: string; rest: string } | undefined {
  const said = REMEMBER.exec(message)?.groups?.content;
  if (!said) return undefined;
  const [first = "", ...others] = sentencesOf(said);
  // "Could you remember that I live in Oslo?" asks for it. "Remember my name?" asks about it.
  if (/\?\s*$/.test(first) && !/\byou (please )?remember that\b/i.test(message)) return undefined;
  const asked = others.findIndex((sentence) => sentence.includes("?"));
  const [kept, rest] = asked < 0 ? [others, []] : [others.slice(0, asked), others.slice(asked)];
  const content = oneLine([first.replace(/(,? please)?\?\s*$/, ". "), ...kept].join(""));
  return /[\p{L}\p{N}]/u.test(content) && !/^(this|that|it)\W*$/i.test(content)
    ? { content: asSentence(content), rest: rest.join("") }
    : undefined;
}

function clausesOf(sentence: string): string[] {
  return sentence
    .split(/(?:,? (?:and|but|so|because)|[,;]) (?=(?:i|my|now i)\b)/i)
    .map((clause) => oneLine(clause).replace(LEAD_IN, ""));
}

function proposalFor(clause: string, origin: Proposal["origin"]): Proposal | undefined {
  const statement = parseStatement(clause);
  if (!statement) return undefined;
  const { kind, ...fields } = statement;
  return { kind, content: asSentence(clause), fields: kind === "semantic" ? fields : {}, origin, quote: clause };
}

/** One memory for each fact where all of them can be told apart, so that each can later be corrected alone. */
export function explicitProposals(content: string): Proposal[] {
  const parts = sentencesOf(content)
    .flatMap(clausesOf)
    .map((clause) => proposalFor(clause, "explicit"));
  const whole: Proposal[] = [{ kind: "general", content, origin: "explicit" }];
  return (parts.every((part) => part !== undefined) ? parts : whole).map((proposal) => ({
    ...proposal,
    importance: 0.8,
  }));
}

/** The plain statements in a message. Questions, suppositions and text that is being worked on propose nothing. */
export function proposalsByRule(message: string): Proposal[] {
  if (message.length > LIMITS.memoryCharacters) return []; // long messages are mostly pasted, and their "I" is someone else
  const proposals: Proposal[] = [];
  for (const sentence of sentencesOf(message)) {
    if (FRAMES_WHAT_FOLLOWS.test(sentence)) break;
    if (!NOT_ASSERTED.test(sentence))
      proposals.push(...clausesOf(sentence).flatMap((clause) => proposalFor(clause, "automatic") ?? []));
  }
  return proposals;
}
