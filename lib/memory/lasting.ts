import type { Statement } from "./statements";

/** Tells a fact from a figure of speech, or a remark on the task in hand, that has the same grammar. */

/** In such company, "we moved to Postgres" is no change of address. */
const TECHNICAL =
  /\b(?:code\w*|servers?|databases?|apis?|repo\w*|deploy\w*|version|migrat\w+|framework|apps?|stack|library|cluster|backend|frontend|quer(?:y|ies)|build|scripts?|logs?|tests?|v\d)\b|\bmoved to (?:slack|teams|zoom|notion|jira|g(?:mail|ithub|itlab)|linux|windows|mac\w*|android|ios|aws|azure|postgres\w*|python|rust|react|typescript|kubernetes|docker)\b/i;
/** A liking for "the blue one" is about this conversation, and one for "the Beatles" is not. */
const NO_TASTE =
  /^(?:the|my own|being|having|a good) \P{Lu}|^\p{L}+ing (?:\S+ ){3}|\b(?:one|ones|option|version|this|that|here|you|your|myself|today|tonight)\b/u;
const HOME =
  /\b(?:flat|apartment|house|cottage|\p{L}*boat|farm|village|town|city|suburbs?|countryside|coast|island|studio|condo)\b/iu;
const WORKPLACE =
  /\b(?:company|firm|start-?up|agency|bank|hospital|clinic|school|university|college|council|charity|shop|store|bakery|restaurant|caf[eé]|library|museum|factory|lab|government|hotel|pharmacy|warehouse)\b/iu;
/** What a value may be, besides a name. */
const UNNAMED: Record<string, RegExp> = { "lives in": HOME, "works at": WORKPLACE, "married to": /^an? /i };

export function lasts({ kind, predicate, object, loose }: Statement, clause: string, message: string): boolean {
  if (loose) return false;
  if (kind === "preference") return !NO_TASTE.test(object) && !/\b(?:today|tonight)\W*$/i.test(clause);
  if (kind === "episodic")
    return !/^(?:quit|gave up|retired)$/i.test(predicate) || !/^(?:the|on|it|this|that|an?|trying)\b/i.test(object);
  if (TECHNICAL.test(message) && (/\bmoved\b/i.test(clause) || /^(?:regularly|studies|collects|owns)$/.test(predicate)))
    return false;
  if (/^(?:the \P{Lu}|lot |being |still )|\ba look\b/u.test(object) && !UNNAMED[predicate]) return false;
  // Someone who writes no capitals writes names without them too.
  const named =
    /\p{Lu}/u.test(object) || (!/\bI\b/.test(message) && /^(?!an? |my |the )\S+(?: \S+){0,2}$/.test(object));
  return named || (UNNAMED[predicate]?.test(object) ?? true);
}
