import { tokenise } from "@/lib/search/tokenise";
import type { Kind, Proposal } from "./kinds";

/** A plain English statement about the person, or someone close to them, taken apart. */
export interface Statement {
  kind: Kind;
  subject: string;
  predicate: string;
  object: string;
}

const KIN =
  "wife|husband|partner|spouse|girlfriend|boyfriend|mother|mum|mom|father|dad|sister|brother|son|daughter|boss|manager|dog|cat|rabbit|parrot|horse";
const WHO = `(?<subject>i|my (?:${KIN})(?:'s (?:${KIN}))?(?: (?!is |has )\\p{L}+)??)`;
const OFTEN = "(?:(?:also|now|currently|still|really|absolutely|actually|just|recently|always) )*";
const AM = `(?:'m|'s| am| is) ${OFTEN}`;
const HAVE = `(?:'ve| have| has)? ${OFTEN}`;
const JOB =
  "(?:\\p{L}+ ){0,2}?(?:engineer|developer|programmer|designer|teacher|professor|student|nurse|doctor|dentist|lawyer|accountant|architect|writer|manager|researcher|analyst|consultant|chef|pilot|electrician|librarian|\\p{L}+(?:olog|ac|nal|ent|rap)ist)";
/** Things of which a person has one. "My sister is tall" and "my sister is a vet" are both true, so kin are not among them. */
const ATTRIBUTE =
  "name|birthday|anniversary|age|address|email|number|code|size|time ?zone|blood type|home ?town|employer|job title|native language";

const RULES: [predicate: string, kind: Kind, pattern: string][] = [
  ["name", "semantic", "(?:please |you can )?call me (?!back|when|at|on|if|later|tomorrow)(?<object>\\p{L}+)"],
  [
    "lives in",
    "semantic",
    `${WHO}(?: ${OFTEN}lives? (?:in|at|on|near)|${HAVE}(?:moved|relocated) to|${AM}(?:based|living) in) (?<object>.+)`,
  ],
  [
    "works at",
    "semantic",
    `${WHO}(?: ${OFTEN}works?(?: as an? .+?)?|${AM}(?:working|employed|an? ${JOB})|${HAVE}(?:started|got) (?:working|a (?:new )?job)) (?:at|for|by) (?!night|home|hours|\\d)(?<object>.+)`,
  ],
  ["works as", "semantic", `${WHO} ${OFTEN}works? as an? (?<object>.+)`],
  ["works as", "semantic", `${WHO}${AM}an? (?<object>${JOB})(?: (?:in|from) .+)?`],
  ["comes from", "semantic", `${WHO}(?:${AM}(?:originally )?from| grew up in) (?<object>.+)`],
  ["born", "semantic", `${WHO} was born (?<object>(?:in|on) .+)`],
  ["age", "semantic", `${WHO}${AM}(?<object>\\d{1,3}) years old`],
  ["allergic to", "semantic", `${WHO}${AM}(?:severely |very )?allergic to (?<object>.+)`],
  ["diet", "semantic", `${WHO}${AM}(?:an? )?(?<object>vegan|vegetarian|pescatarian)`],
  ["speaks", "semantic", `${WHO} ${OFTEN}speaks? (?!to|with|for|at|too)(?<object>.+)`],
  [
    "has",
    "semantic",
    `${WHO}${HAVE}(?:got )?(?<object>(?:an?|one|two|three|four|\\d) (?:\\S+ ){0,2}?(?:(?:${KIN}|kid)s?|child|children)(?:,? (?:named|called) .+)?)`,
  ],
  ["called", "semantic", `(?<subject>my (?:${KIN}))${AM}(?:called|named) (?<object>.+)`],
  [
    "dislikes",
    "preference",
    `${WHO} ${OFTEN}(?:hates?|dislikes?|can't stand|(?:don't|do not|doesn't|no longer) (?:really )?(?:likes?|enjoy|love)) (?<object>.+)`,
  ],
  ["likes", "preference", `${WHO} ${OFTEN}(?:loves?|likes?|enjoys?|adores?|prefers?) (?<object>.+)`],
  [
    "",
    "semantic",
    `(?<subject>my(?: (?:${KIN})'s)?) (?:new )?(?<predicate>favou?rite(?: \\p{L}+){1,3}?|(?:[\\p{L}-]+ ){0,2}?(?:${ATTRIBUTE})) (?:is|are) ${OFTEN}(?<object>.+)`,
  ],
];
const PATTERNS = RULES.map(([predicate, kind, pattern]) => ({
  predicate,
  kind,
  pattern: new RegExp(`^${pattern}$`, "iu"),
}));

/** An object that points at the conversation, or describes a fault, says nothing that lasts. */
const PASSING =
  /^(it|this|that|these|those|you|your|them|how|what|the (way|idea|first|second|last|answer)|not|wrong|broken|failing|throwing|missing)\b/i;

export function parseStatement(clause: string): Statement | undefined {
  const text = clause
    .replaceAll("’", "'")
    .replace(/[.!\s]+$/, "")
    .replace(/,? (now|too|these days|any ?more|by the way)$/i, "");
  if (text.length > 240) return undefined;
  for (const { predicate, kind, pattern } of PATTERNS) {
    const parts = pattern.exec(text)?.groups;
    if (!parts?.object || PASSING.test(parts.object)) continue;
    const subject = (parts.subject ?? "i")
      .toLowerCase()
      .replace(/'s$/, "")
      .replace(/^(i|my)$/, "me");
    return { kind, subject, predicate: parts.predicate?.toLowerCase() ?? predicate, object: parts.object };
  }
  return undefined;
}

export const fingerprintOf = (text: string): string =>
  (
    text
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}\p{S}#]+/gu) ?? [text]
  ).join(" ");

const SAME_PREDICATE: Record<string, string> = {
  employer: "works at",
  "works for": "works at",
  "employed by": "works at",
  occupation: "works as",
  "job title": "works as",
  location: "lives in",
  "resides in": "lives in",
  hometown: "comes from",
  "home town": "comes from",
  loves: "likes",
  hates: "dislikes",
};
const SINGLE_VALUED = new RegExp(`^(lives in|works at|works as|comes from|diet|favorite .+)$|\\b(${ATTRIBUTE})$`);

/** Names the fact that a statement gives a value to, if that fact has only one value at a time. */
export function slotOf({
  content,
  fields = {},
}: Pick<Proposal, "content" | "fields">): { slot: string; value: string } | undefined {
  const { subject, predicate, object } = parseStatement(content) ?? fields;
  if (typeof subject !== "string" || typeof predicate !== "string" || typeof object !== "string") return undefined;
  const who = fingerprintOf(subject).replace(/^(i|user|the user)$/, "me");
  const said = fingerprintOf(predicate).replace("favourite", "favorite").replace("colour", "color");
  const what = SAME_PREDICATE[said] ?? said;
  const value = tokenise(object).join(" ") || fingerprintOf(object);
  // A person has one attitude to a thing, and any number of things that they like.
  if (what === "likes" || what === "dislikes") return { slot: `${who}|attitude|${value}`, value: what };
  return SINGLE_VALUED.test(what) ? { slot: `${who}|${what}`, value } : undefined;
}
