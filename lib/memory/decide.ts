import { languageOf } from "@/lib/language/detect";
import { type Claim, claimOf, sameValue } from "./claims";
import { replaces } from "./conflicts";
import { entitiesIn } from "./entities";
import type { Proposal, Status } from "./kinds";
import { type Entailments, likenessOf } from "./likeness";
import { isSupposed } from "./rules";
import { holdsSecret } from "./secrets";
import { fingerprintOf, isAmong, sensesOf } from "./words";

/** A stored memory that a proposal may repeat or replace. */
export interface Rival {
  id: string;
  content: string;
  status: Status;
  /** Its value, if it is for the same fact as the proposal's claim. */
  value: string | null;
  validFrom: Date;
  confirmedAt: Date;
  pinned: boolean;
  documentId?: string | null;
  /** Undefined while there are no vectors to compare. */
  similarity?: number;
  /** It was made from, or confirmed by, the proposal's own message. */
  sameSource: boolean;
  /** It is from the message that the proposal's message corrects. */
  justSaid?: boolean;
  /** Undefined if the entailment model was not asked, or is not there. */
  entailments?: Entailments;
}

/** `replaced` is the memory whose place it takes. Under review it would take it, and an `outdated` one has lost its own to it. */
export type Decision =
  | { outcome: "rejected" }
  | { outcome: "added"; replaced?: undefined }
  | { outcome: "review"; replaced?: Rival }
  | { outcome: "reinforced"; repeated: Rival; fuller?: boolean; replaced?: Rival }
  | { outcome: "superseded" | "outdated"; replaced: Rival };

const numbersIn = (text: string): string[] => sensesOf(text.match(/\d+(?:[.,]\d+)*/g)?.join(" ") ?? "");

/**
 * Whether a proposal rests on the person's own words: its names and numbers must be theirs, and so must some of the rest, unless it is entailed.
 * A model that has also read documents or the web must quote the message, and find most of its words there.
 */
function isGrounded(proposal: Proposal): boolean {
  const { content, asWorded = content, fields = {}, quote, source, context = "", exposed, byRule } = proposal;
  if (!source) return false;
  if (byRule) return true;
  const quoted = fingerprintOf(quote ?? "");
  if (quote !== undefined && (quoted.length < 4 || !fingerprintOf(source.text).includes(quoted))) return false;
  const words = `${context}\n${source.text}`;
  const said = [...sensesOf(words), ...numbersIn(words)];
  const isSaid = (sense: string): boolean => (exposed ? said.includes(sense) : isAmong(sense, said));
  const whole = [asWorded, ...Object.values(fields).flat()].join(". ");
  // Whether a sentence opens with a name is told by English grammar, which takes the "Je" of "Je suis" for one.
  const isEnglish = languageOf(source.text) === "en";
  const named = entitiesIn(whole).flatMap(({ name, start }) =>
    name.startsWith("my ") || (!start && !isEnglish) ? [] : name,
  );
  const senses = [...new Set(sensesOf(whole))];
  const least = exposed ? senses.length * 0.8 : proposal.entailed ? 0 : 1;
  const hasNames = named.every((name) => (exposed ? sensesOf(name).every(isSaid) : sensesOf(name).some(isSaid)));
  return numbersIn(whole).every(isSaid) && hasNames && senses.filter(isSaid).length >= least;
}

/** The version of a fact that a statement made at some past time repeats: one said before and after then, the one that held, or the next. */
function versionRepeated(claim: Claim, rivals: Rival[], saidAt: Date): Rival | undefined {
  const versions = rivals
    .filter(({ value, status }) => value !== null && status !== "review")
    .sort((a, b) => Number(a.status === "current") - Number(b.status === "current") || +a.validFrom - +b.validFrom);
  const next = versions.findIndex(({ validFrom }) => validFrom > saidAt);
  const around = next < 0 ? versions.slice(-1) : versions.slice(Math.max(0, next - 1), next + 1);
  const stands = versions.at(-1)?.status === "current";
  const spanning = versions.filter(({ validFrom, confirmedAt }) => validFrom <= saidAt && saidAt <= confirmedAt);
  return [...spanning, ...around].find(
    ({ value, status }) => (stands || status === "current") && sameValue(claim.value, value),
  );
}

/** The keeper's judgement, apart from all storage. */
export function decide(proposal: Proposal, claim: Claim | undefined, rivals: Rival[], saidAt: Date): Decision {
  const { content, quote, source } = proposal;
  const automatic = proposal.origin === "automatic";
  if (automatic && (holdsSecret(content, source?.text) || (quote && isSupposed(quote, source?.text ?? ""))))
    return { outcome: "rejected" };

  const opposed = rivals.filter(
    (rival) =>
      rival.status === "current" &&
      fingerprintOf(rival.content) !== fingerprintOf(content) &&
      replaces(proposal, claim, rival),
  );
  const replaced =
    opposed.find(({ id }) => id === proposal.replaces) ?? opposed.find(({ value }) => value) ?? opposed[0];
  if (replaced ? proposal.onlyAdds : proposal.unsure) return { outcome: "rejected" };
  const isOlder = replaced !== undefined && saidAt < replaced.confirmedAt;
  const held =
    automatic &&
    (Boolean(proposal.forOthers) ||
      !isGrounded(proposal) ||
      Boolean(proposal.unsure && !claim?.ends) ||
      Boolean(replaced?.pinned && !isOlder));

  // A statement can repeat one memory and replace another, as when a model reads what a rule has already kept.
  const repeat = (repeated: Rival, fuller = false): Decision => ({
    outcome: "reinforced",
    repeated,
    fuller: fuller && !held && repeated.status === "current" && !repeated.pinned,
    replaced: repeated.status === "current" && repeated !== replaced && !held && !isOlder ? replaced : undefined,
  });
  const version = claim && !claim.qualified && versionRepeated(claim, rivals, saidAt);
  if (version && version !== replaced && claim.which === claimOf(version)?.which) return repeat(version);
  for (const rival of rivals) {
    const counts =
      rival.status === "current" ? rival !== replaced : rival.status === "review" ? held : rival.sameSource;
    const likeness = counts ? likenessOf(content, rival.content, rival) : "different";
    if (likeness !== "different") return repeat(rival, likeness === "fuller");
  }
  if (held) return { outcome: "review", replaced };
  return replaced ? { outcome: isOlder ? "outdated" : "superseded", replaced } : { outcome: "added" };
}
