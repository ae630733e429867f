import { languageOf } from "@/lib/language/detect";
import { tokenise } from "@/lib/search/tokenise";
import { ATTRIBUTES } from "./grammar";
import type { Proposal } from "./kinds";
import { DAY_MS, isDated, mentionsIn, type Period } from "./periods";
import { parseStatement, type Statement } from "./statements";
import { fingerprintOf, ONE_OF_MANY, ONLY_ONE, withSigns } from "./words";

/** A value for a fact that has only one at a time. Slots are stored, so their spelling must not change. */
export interface Claim {
  /** Whom it is about, and which fact: "me|works at". */
  slot: string;
  value: string;
  /** "I no longer work at Acme" ends that value, and says nothing against any other. */
  ends?: string;
  /** Which one of a role it is about: the "younger" sister. */
  which?: string;
  /** More is said than the value, and that may make it a second one, a past one or a passing one. */
  qualified?: boolean;
}

type Wording = Pick<Proposal, "content" | "fields">;

/** What a memory says: from its words where the rules can read them, and otherwise from its fields. */
export function statementOf({ content, fields = {} }: Wording): Statement | undefined {
  const { subject, predicate, object } = fields;
  const given = typeof subject === "string" && typeof predicate === "string" && typeof object === "string";
  const who = given && /^(i|me|(the )?user)$/i.test(subject) ? "me" : subject;
  return parseStatement(content) ?? (given ? { kind: "semantic", subject: String(who), predicate, object } : undefined);
}

const SAME_PREDICATE: Record<string, string[]> = {
  "works at": ["employer", "works for", "work at", "employed by", "employed at", "company"],
  "works as": ["occupation", "job title", "job", "profession"],
  "lives in": ["location", "resides in", "live in", "lives at", "home", "city", "moved to", "based in"],
  "comes from": ["hometown", "home town"],
  likes: ["loves", "enjoys"],
  dislikes: ["hates"],
  drives: ["car"],
};
const SINGLE_VALUED = new RegExp(
  `^(lives in|works at|works as|comes from|diet|married to|reports to|(least )?favorite .+)$|\\b(${ATTRIBUTES})$`,
);
/** Each thing that these are said of is a fact of its own, which is so or is not. */
const YES_OR_NO = /^(allergic to|eats|speaks|is|has|owns|drives|plays|fears|called|keeps|collects|studies|teaches)$/;
const HAS_ONE = new RegExp(` (${ONLY_ONE})$`);
const ANY_OF_THEM = new RegExp(`^my (${ONE_OF_MANY})$`);

export function subjectKey(subject: string): string {
  return fingerprintOf(subject)
    .replace(/\b(mum|mom)$/, "mother")
    .replace(/\bdad$/, "father")
    .replace(/\bmanager$/, "boss");
}

/** "I report to Helen" and "my boss is Helen" are one fact. "I left Acme" ends a job there, if there is one. */
function asStored(statement: Statement | undefined): Statement | undefined {
  if (statement?.predicate === "left") return { ...statement, predicate: "works at", denied: true };
  const reports =
    statement?.subject === "me" && statement.predicate === "reports to" && /^\p{Lu}/u.test(statement.object);
  return reports ? { ...statement, subject: "my boss", predicate: "called" } : statement;
}

const ADDS = /\b(?:also|too|as well|another|second)\b/i;
const BEGINS = /\b(?:moved|relocated|joined|started|switched|changed|got|went|became)\b/i;
/** Facts of which a person can have had many, or have two. */
const SITUATION = /^(?:lives in|works at|works as|diet)$/;

function isQualified(content: string, fact: string, object: string, saidAt: Date): boolean {
  if (ADDS.test(content)) return true;
  if (!SITUATION.test(fact)) return false;
  const times = mentionsIn(content, saidAt);
  // Only a change that has lately happened may come with a time.
  const isLately = ({ from, to }: Period): boolean => from <= +saidAt && to > +saidAt - 365 * DAY_MS;
  if (times.length && !(BEGINS.test(content) && times.every(isLately))) return true;
  const words = object.split(/\s+/);
  const isName = words.length <= 4 && words.every((word) => tokenise(word).length || /^(?:an?|the|of|&)$/i.test(word));
  return (
    !isName ||
    /\blives? (?:near|on|at)\b|\b(?:working|living)\b(?!.*\bnow\b)/i.test(content.replace(/\bstarted \w+/i, ""))
  );
}

export function claimOf(wording: Wording, saidAt: Date = new Date()): Claim | undefined {
  const statement = asStored(statementOf(wording));
  if (!statement) return undefined;
  const { subject, name, which, denied } = statement;
  const who = subjectKey(name ?? subject);
  const said = fingerprintOf(statement.predicate)
    .replace("favourite", "favorite")
    .replace("colour", "color")
    .replace("movie", "film");
  const what = Object.keys(SAME_PREDICATE).find((usual) => SAME_PREDICATE[usual]?.includes(said)) ?? said;
  // "A flat in Leeds" gives a place, and "a small flat" does not replace one.
  const object = what === "lives in" ? statement.object.replace(/^an? .*?(?: (?:in|near) |$)/i, "") : statement.object;
  const value = tokenise(withSigns(object)).join(" ") || fingerprintOf(object);
  if (!value || (ANY_OF_THEM.test(who) && what !== "called")) return undefined;

  if (what === "likes" || what === "dislikes")
    return denied ? undefined : { slot: `${who}|attitude|${value}`, value: what };
  if (SINGLE_VALUED.test(what) || (what === "called" && HAS_ONE.test(fingerprintOf(subject)))) {
    const slot = `${who}|${what}`;
    if (denied) return { slot, which, value: `not ${value}`, ends: value };
    return { slot, which, value, qualified: isQualified(wording.content, what, object, saidAt) };
  }
  return YES_OR_NO.test(what) ? { slot: `${who}|${what}|${value}`, value: denied ? "no" : "yes" } : undefined;
}

const LEGAL_FORM = / (?:corp\w*|inc|ltd|limit|llc|plc|gmbh|ag|co)$/;

/** "Acme" is the value "Acme Corp" again, and "Apple" is not "Apple Bank". */
export function sameValue(said: string, stored: string | null): boolean {
  return stored?.replace(LEGAL_FORM, "") === said.replace(LEGAL_FORM, "");
}

/** In a shared space "I" is each author, so what one says of themselves is no rival to what another does. */
export const isOfAuthor = (content: string): boolean => /\bI\b|\b(?:[Mm]y|[Mm]e|[Mm]ine)\b|^i\b/.test(content);

/** Many languages need no word for "I". */
export const mayBeOfAuthor = (content: string): boolean => isOfAuthor(content) || languageOf(content) !== "en";

export function claimIn(spaceId: string, authorId: string | null, wording: Wording, saidAt?: Date): Claim | undefined {
  const claim = claimOf(wording, saidAt);
  return claim && spaceId !== authorId && isOfAuthor(wording.content)
    ? { ...claim, slot: `${claim.slot}|${authorId}` }
    : claim;
}

/** A second job, or where someone lived in 2009, is not the value that a later one replaces. */
export const mayHoldSlot = ({ qualified }: Claim, content: string): boolean =>
  !qualified || !(ADDS.test(content) || isDated(content));
