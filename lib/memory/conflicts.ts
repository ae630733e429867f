import { type Claim, claimOf, sameValue } from "./claims";
import type { Rival } from "./decide";
import type { Proposal } from "./kinds";
import type { Entailments } from "./likeness";
import { mentionsIn } from "./periods";
import { fingerprintOf, rolesIn, sensesOf } from "./words";

/**
 * Whether a statement takes a stored one's place. The entailment model finds a contradiction in any two values, even
 * "I like figs" and "I like olives". So its word is needed, and is not enough: something must also show that only one can hold.
 */

/** Under this, one way round or the other, two statements can both be true. */
const CONTRADICTED = { least: 0.05, oneWay: 0.5 };

const DENIAL =
  /\b(?:quit|stopped|g[ai]ven? up|no longer|not|never|dont|doesnt|cannot)\b|n['’]t\b|(?<!\p{L})(?:не|nicht|kein\p{L}*|ne|pas|no|não|non|niet|nie|değil\p{L}*|لا|لست|ليس|नहीं)(?![\p{L}\p{M}])|[不没沒]/giu;
const SINCE_THEN =
  /\b(?:any ?more|now|actually|again|instead|these days|mehr|jetzt|ya|ahora|agora|maintenant)\b|больше|теперь|artık|الآن|अब |現在|现在|今は|再|了/gi;
const OPENS_WITH_NO = /^(?:nein|нет|hayır|いいえ|いや|違)/i;
export const isDenied = (text: string): boolean => text.search(DENIAL) >= 0;
/** An opening "no", or a word for "now". */
export const marksChange = (text: string): boolean => OPENS_WITH_NO.test(text) || text.search(SINCE_THEN) >= 0;
const termsOf = (text: string): string[] => sensesOf(text.replace(DENIAL, "").replace(SINCE_THEN, ""));
const isNumber = (term: string): boolean => /^\d/.test(term);

function denies(said: string, stored: string): boolean {
  const terms = termsOf(said).join();
  return isDenied(said) !== isDenied(stored) && /\p{L}/u.test(terms) && terms === termsOf(stored).join();
}

/** "I have three children" and "I have two children". */
function recounts(said: string, stored: string): boolean {
  const skeleton = (text: string): string =>
    termsOf(text)
      .map((term) => (isNumber(term) ? "#" : term))
      .join();
  const isAlike = /\p{L}/u.test(skeleton(said)) && skeleton(said) === skeleton(stored);
  return isAlike && !isDenied(said) && termsOf(said).join() !== termsOf(stored).join();
}

const ATTRIBUTE = /^(?:my|our|the) (?<thing>[\p{L}' -]{2,60}?)(?: is| are|'s) (?:now |actually )?(?<value>.+)$/iu;
/** In words. More is a statement about the thing, and not its value. */
const LONGEST_VALUE = 6;
const NAME_OR_CODE = /^(?:\S+ )?[\p{Lu}\d]/u;
const PLACE_OR_TIME = /^(?:in|on|at|under|behind|with|next to)\b/i;

const isTime = (value: string): boolean => mentionsIn(value, new Date()).length > 0;

/** The two values, if both statements give one for the same thing. */
function valuesIn(said: string, stored: string): string[] | undefined {
  const [ours, theirs] = [said, stored].map((text) => ATTRIBUTE.exec(text.replaceAll("’", "'"))?.groups);
  if (!ours?.thing || !theirs?.thing || fingerprintOf(ours.thing) !== fingerprintOf(theirs.thing)) return undefined;
  if (rolesIn(ours.thing.split(" ").at(-1) ?? "").length || /\b(?:also|too)\b/i.test(said)) return undefined;
  const values = [ours.value ?? "", theirs.value ?? ""];
  return values.every((value) => value.split(" ").length <= LONGEST_VALUE) ? values : undefined;
}

/** "My parking spot is B12" has one value, where "my car is red" says only one thing of many. */
function revalues(said: string, stored: string, isJudged: boolean): boolean {
  const values = valuesIn(said, stored);
  if (!values) return false;
  const [one, other] = values.map((value) => fingerprintOf(value).replace(/\S*\d\S*/g, "#"));
  if (one === other) return fingerprintOf(values[0] ?? "") !== fingerprintOf(values[1] ?? "");
  // "In June" and "in Rome" are two things about one wedding.
  if (new Set(values.map(isTime)).size > 1) return false;
  return isJudged && values.every((value) => NAME_OR_CODE.test(value) || PLACE_OR_TIME.test(value));
}

/** Asked twice where a thing is, a person means the later place, though "behind the gym" may well be "on level 2". */
function relocates({ content, origin }: Proposal, stored: string): boolean {
  const isPlace = (value: string): boolean => PLACE_OR_TIME.test(value) && !isTime(value);
  return origin === "explicit" && valuesIn(content, stored)?.every(isPlace) === true;
}

/** The same words, but for one stretch of them. */
function differsInOnePlace(said: string, stored: string): boolean {
  const [ours, theirs] = [termsOf(said), termsOf(stored)];
  const shared = ours.filter((term) => theirs.includes(term)).length;
  return (
    shared > 0 && ours.length > shared && theirs.length > shared && shared * 2 >= Math.min(ours.length, theirs.length)
  );
}

export function givesAnotherValue(claim: Claim, { content, value }: Pick<Rival, "content" | "value">): boolean {
  const stored = claimOf({ content });
  if (claim.qualified || claim.which !== stored?.which) return false;
  // A second job, or a second sister's home, holds no slot.
  const isSecond = stored?.slot === claim.slot && Boolean(claim.ends ?? claim.which);
  const held = value ?? (isSecond ? stored.value : null);
  return held !== null && (claim.ends ? sameValue(claim.ends, held) : !sameValue(claim.value, held));
}

/** What would show that only one of the two can hold, were they found to contradict each other. */
export function mayReplace(proposal: Proposal, claim: Claim | undefined, rival: Rival, isJudged = true): boolean {
  const { content, replaces, corrects, instead } = proposal;
  if (rival.id === replaces) return true;
  if (rival.sameSource || proposal.holds?.includes(rival.id)) return false;
  if ((claim && givesAnotherValue(claim, rival)) || denies(content, rival.content)) return true;
  if (claim?.qualified || claim?.which !== claimOf(rival)?.which) return false;
  if (revalues(content, rival.content, isJudged) || relocates(proposal, rival.content)) return true;
  if (recounts(content, rival.content) && (corrects || content.search(SINCE_THEN) >= 0)) return true;
  const isNamed = instead !== undefined && new Set(sensesOf(instead)).isSubsetOf(new Set(sensesOf(rival.content)));
  return (isNamed || rival.justSaid === true) && differsInOnePlace(content, rival.content);
}

const contradict = ({ fromSaid, fromStored }: Entailments): boolean =>
  Math.min(fromSaid.contradicts, fromStored.contradicts) >= CONTRADICTED.least &&
  Math.max(fromSaid.contradicts, fromStored.contradicts) >= CONTRADICTED.oneWay;

export function replaces(proposal: Proposal, claim: Claim | undefined, rival: Rival): boolean {
  const { entailments } = rival;
  if (!mayReplace(proposal, claim, rival, entailments !== undefined)) return false;
  // What has been named by a chat model, or by the person, has been judged by more than these two sentences.
  const isNamed = rival.id === proposal.replaces || claim?.ends !== undefined || relocates(proposal, rival.content);
  return isNamed || !entailments || contradict(entailments);
}
