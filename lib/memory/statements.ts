import { ATTRIBUTES, GRAMMAR } from "./grammar";
import type { Kind } from "./kinds";
import { ROLES } from "./words";

/** A plain English statement about the person, or someone in their life, taken apart. */
export interface Statement {
  kind: Kind;
  /** "me", a role such as "my sister", or a name. */
  subject: string;
  /** The name that came with a role, as in "my sister Ana". */
  name?: string;
  /** The word that tells this one from others of the role, as in "my younger sister". */
  which?: string;
  predicate: string;
  object: string;
  /** It says that this is not so, or no longer. */
  denied?: boolean;
  /** Its wording could as well be about something that does not last. */
  loose?: boolean;
}

const NOT_A_NAME =
  "I|It|He|She|They|We|You|My|Our|His|Her|Their|Your|The|A|An|This|That|These|Those|There|What|Where|When|Who|Why|How|If|In|On|At|Every|Each|Always|Never|No|Not|Please|Do|Does|Did|Is|Are|Can|Use|From|Going|Yesterday|Today|Tomorrow|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|January|February|March|April|May|June|July|August|September|October|November|December";
const WORD = `(?!(?:${NOT_A_NAME})\\b)\\p{Lu}[\\p{L}\\p{M}\\d&-]+`;
/** Needs a case-sensitive pattern. */
export const NAME = `(?:(?:Dr|Mr|Mrs|Ms|St)\\.? )?${WORD}(?: ${WORD}){0,3}`;

const ROLE = `(?:(?<which>best|older|younger|big|little|eldest|oldest|youngest|twin) |new |line )?(?<role>${ROLES})`;
const OWNER = `(?<owner>[Mm]y|[Oo]ur|(?:[Mm]y (?:${ROLES})|${NAME})'s)`;
const SUBJECT = new RegExp(
  `^(?:(?:[Ii]|[Ww]e)(?=m?\\b|ve\\b)|${OWNER} ${ROLE}(?:,? (?<name>${NAME}),?)?|(?<named>${NAME}))(?<rest>(?:'|m | |ve ).+)$`,
  "u",
);
const NAMING = [
  `${OWNER} ${ROLE}(?:(?:'s name)? is(?: now)?(?: called| named)?|'s called|,) (?<name>${NAME})`,
  `${OWNER} ${ROLE}(?:'s name is| is called| is named) (?<name>\\p{L}+)`,
  `(?<name>${NAME}) is ${OWNER} ${ROLE}`,
  `[Ii](?:'ve|ve| have)(?: got)? an? ${ROLE}(?:,|,? named|,? called) (?<name>${NAME})`,
].map((pattern) => new RegExp(`^${pattern}$`, "u"));
const PROPERTY = `(?<predicate>(?:least )?favou?rite(?: \\p{L}+){1,3}?|(?:[\\p{L}-]+ ){0,2}?(?:${ATTRIBUTES})|home|job|car)`;
const OF_WHOM = `(?<owner>my(?: (?:${ROLES})'s)?) (?:new |current |all[- ]time )?`;
const PROPERTIES: [pattern: RegExp, loose: boolean][] = [
  [new RegExp(`^${OF_WHOM}${PROPERTY}(?: is| are|'s) (?:now |actually )?(?:in (?=\\D+$))?(?<object>.+)$`, "iu"), false],
  [
    new RegExp(
      `^(?<object>\\S+(?: \\S+)?) is ${OF_WHOM}(?<predicate>favou?rite \\p{L}+|(?:first|native) language)$`,
      "iu",
    ),
    false,
  ],
  [new RegExp(`^(?<object>.+) is ${OF_WHOM}${PROPERTY}$`, "iu"), true],
];
const CALL_ME =
  /^(?:please |you can |everyone )?calls? me (?!back|when|at|on|if|later|tomorrow|crazy|old)(?<object>\p{L}+)$/iu;

const EMPHASIS =
  /\b(?:also|now|currently|still|really|absolutely|actually|just|recently|always|much(?= prefer)|only(?= speak)) /gi;
/** What may trail a statement and is no part of its value. */
const TRAILING =
  /,? (?:now|too|these days|nowadays|any ?more|by the way|btw|instead|fluently|a lot|yesterday|today|(?:last|this) (?:\w+day|night|morning|week|weekend|month|year)|\S+ \w+ ago|since .+|for (?:\S+ ){0,2}(?:years?|months)|(?:back )?(?:on|in) (?:the week(?:end)? of )?(?:\d\d? )?(?:\p{L}+ )?\d{4})$/iu;
/** An object that points at the conversation, or describes a fault, says nothing that lasts. */
const PASSING =
  /^(?:(?:it|this|that|these|those|you|your|them|how|what|when|where|both|all|option|version|number \w+|to (?:think|know|see|ask)|the (?:way|idea|first|second|third|last|other|answer|sound|look)|not|wrong|broken|failing|throwing|missing)\b)/i;

function withoutTrailing(text: string): string {
  const shorter = text.replace(TRAILING, "");
  // "USA Today" ends in a name.
  return shorter === text || /\p{Lu}\p{L}* (?:Today|Now)$/u.test(text) ? text : withoutTrailing(shorter);
}

/** Where a value ends and a remark on it begins. */
const REMARK = /,? (?:not|that|which|who|mostly|especially|even|though|because|and (?:\p{Ll}+s|is|has|now))\s\p{L}.*$/u;
const AT_WORK = / (?:as an?|in(?= \p{Lu})) .*$/u;

function bareValue(object: string, predicate: string): string {
  const value = /^(?:lives in|works at|works as|owns|drives)$/.test(predicate)
    ? object.replace(REMARK, "")
    : object.replace(/, not .*$/, "");
  return predicate === "works at" ? value.replace(AT_WORK, "") : value;
}

function subjectOf({ owner = "my", role }: Partial<Record<string, string>>): string {
  const whose = owner.replace(/^(my|our)\b/i, "my");
  return role ? `${whose} ${role}` : whose.replace(/'s$/, "").replace(/^my$/, "me");
}

function byGrammar(rest: string): Omit<Statement, "subject"> | undefined {
  const plain = rest
    .replace(/^(?:'?m|'s|'re| am| are)\b/i, " is")
    .replace(/^(?:'?ve| have)\b/i, " has")
    .replace(EMPHASIS, "")
    .replace(/^ has got\b(?! (?:married|engaged|divorced|promoted))/i, " has")
    .replace(/^ (?:do(?:es)?n'?t|do(?:es)? not|no longer|never)\b/i, " not")
    .replace(/^ (?:isn't|is no longer)\b/i, " is not")
    .trim();
  const affirmed = plain
    .replace(/^not have\b/i, "has")
    .replace(/^not /i, "")
    .replace(/^is not /i, "is ");
  for (const form of new Set([plain, affirmed])) {
    for (const { predicate, kind, pattern, loose } of GRAMMAR) {
      const parts = pattern.exec(kind === "episodic" || predicate === "born" ? form : withoutTrailing(form))?.groups;
      if (!parts) continue;
      const object = bareValue((parts.object ?? parts.object2 ?? "").trim(), predicate);
      if (predicate === "left" && !/^\p{Lu}/u.test(object)) continue;
      if (PASSING.test(object) && kind !== "episodic") return undefined;
      return {
        kind,
        predicate: parts.predicate ?? predicate,
        object,
        loose,
        denied: form !== plain || Boolean(parts.not),
      };
    }
  }
  return undefined;
}

export function parseStatement(clause: string): Statement | undefined {
  if (clause.length > 240) return undefined;
  const text = clause
    .replaceAll("’", "'")
    .replace(/^(?:the )?user('s)?(?= )/i, (_, owns) => (owns ? "My" : "I"))
    .replace(/[.!\s]+$/, "");
  const bare = withoutTrailing(text);
  for (const pattern of NAMING) {
    const parts = pattern.exec(bare)?.groups;
    if (parts?.name) return { kind: "semantic", subject: subjectOf(parts), predicate: "called", object: parts.name };
  }
  const called = CALL_ME.exec(bare)?.groups?.object;
  if (called) return { kind: "semantic", subject: "me", predicate: "name", object: called };
  for (const [pattern, loose] of PROPERTIES) {
    const { owner, predicate = "", object } = pattern.exec(bare)?.groups ?? {};
    if (!object || PASSING.test(object)) continue;
    // "My job is boring" and "my code is slow" give no value to anything.
    const vague = /^(home|job|car|code|number|size|email)$/i.test(predicate) && !/^an? |[\p{Lu}\d@]/u.test(object);
    const passing =
      /^(?:error|status|exit|response) /i.test(predicate) ||
      (predicate === "name" && /^(?:on|at|in|an?|the) /.test(object));
    if (!vague && !passing)
      return {
        kind: "semantic",
        subject: subjectOf({ owner }),
        predicate: predicate.toLowerCase(),
        object: bareValue(object, predicate),
        loose,
      };
  }

  const parts = SUBJECT.exec(text)?.groups;
  const said = parts?.rest && byGrammar(parts.rest);
  return said ? { ...said, subject: parts.named ?? subjectOf(parts), name: parts.name, which: parts.which } : undefined;
}
