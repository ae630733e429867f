import { type Claim, sameValue } from "./claims";
import { entitiesIn } from "./entities";
import type { Proposal, Status } from "./kinds";
import { compareWordings } from "./paraphrase";
import { isSupposed } from "./rules";
import { fingerprintOf, sensesOf } from "./words";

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
  /** Undefined while there are no vectors to compare. */
  similarity?: number;
  /** It was made from, or confirmed by, the proposal's own message. */
  sameSource: boolean;
}

export type Decision =
  | { outcome: "added" }
  | { outcome: "rejected" }
  /** `rival` is what it would supersede. */
  | { outcome: "review"; rival?: Rival }
  | { outcome: "reinforced"; rival: Rival; fuller?: boolean }
  | { outcome: "superseded"; rival: Rival }
  /** The proposal is older than the value that stands, so it goes straight into history. */
  | { outcome: "outdated"; rival: Rival };

const SECRET = /\b(password|passphrase|api key|secret key|private key|cvv|pin (code|number))\b|\b(?:\d[ -]?){15,16}\b/i;

/**
 * Whether a proposal rests on the person's own words. Any few words can be quoted, so its names and numbers must be
 * in the message too. A model that has also read documents or the web must find most of its words there.
 */
function isGrounded({
  content,
  asWorded = content,
  fields = {},
  quote = "",
  source,
  exposed,
  byRule,
}: Proposal): boolean {
  const words = fingerprintOf(quote);
  if (words.length < 4 || !source || !fingerprintOf(source.text).includes(words)) return false;
  if (byRule) return true;
  const said = new Set(sensesOf(source.text));
  const whole = [asWorded, ...Object.values(fields).flat()].join(". ");
  const named = entitiesIn(whole).flatMap(({ name }) => (name.startsWith("my ") ? [] : name));
  const particulars = sensesOf([...named, ...(whole.match(/\d+/g) ?? [])].join(" "));
  const senses = new Set(sensesOf(whole));
  return (
    particulars.every((sense) => said.has(sense)) && (!exposed || senses.intersection(said).size >= senses.size * 0.8)
  );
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
  const { content, quote = "", source, repeats, replaces } = proposal;
  const automatic = proposal.origin === "automatic";
  if (automatic && (SECRET.test(content) || isSupposed(quote, source?.text ?? ""))) return { outcome: "rejected" };

  const current = rivals.filter(({ status }) => status === "current");
  const holder = claim && current.find(({ value }) => value !== null && (!claim.ends || sameValue(claim.ends, value)));
  const contrary = ({ content: stored }: Rival): boolean => compareWordings(content, stored, undefined) === "contrary";
  const standing = holder ?? current.find(({ id }) => id === replaces) ?? current.find(contrary);
  if (proposal.unsure && !holder) return { outcome: "rejected" };
  const held =
    automatic &&
    (Boolean(proposal.forOthers) ||
      !isGrounded(proposal) ||
      Boolean(proposal.unsure && !claim?.ends) ||
      Boolean(standing?.pinned && saidAt >= standing.confirmedAt));

  const version = claim && versionRepeated(claim, rivals, saidAt);
  if (version) return { outcome: "reinforced", rival: version };
  for (const rival of rivals) {
    const counts =
      rival.status === "current" ? !claim || rival.value === null : rival.status === "review" ? held : rival.sameSource;
    const likeness = counts ? compareWordings(content, rival.content, rival.similarity) : "different";
    const vouched = rival.id === repeats && rival.status === "current" && !holder && !held && rival !== standing;
    // A fact with a rival for its slot must displace that one, whatever else it resembles.
    if (
      (counts && (likeness === "same" || likeness === "fuller") && !(holder && rival.status === "current")) ||
      vouched
    )
      return {
        outcome: "reinforced",
        rival,
        fuller: likeness === "fuller" && !held && rival.status === "current" && !rival.pinned,
      };
  }
  if (held) return { outcome: "review", rival: standing };
  if (!standing) return { outcome: "added" };
  return { outcome: saidAt < standing.confirmedAt ? "outdated" : "superseded", rival: standing };
}
