import type { Proposal } from "./kinds";
import { fingerprintOf, slotOf } from "./statements";

/** A stored memory that a proposal may repeat or replace. */
export interface Rival {
  id: string;
  content: string;
  status: "current" | "superseded" | "review";
  slot: string | null;
  slotValue: string | null;
  confirmedAt: Date;
  similarity: number;
  /** It was made from, or confirmed by, the proposal's own message. */
  sameSource: boolean;
}

export type Decision =
  | { outcome: "added" | "review" }
  | { outcome: "rejected" }
  | { outcome: "reinforced"; rival: Rival }
  | { outcome: "superseded"; rival: Rival }
  /** The proposal is older than the value that stands, so it goes straight into history. */
  | { outcome: "outdated"; rival: Rival };

const PARAPHRASE_SIMILARITY = 0.92;
const SECRET = /\b(password|passphrase|api key|secret key|private key|cvv|pin (code|number))\b|\b(?:\d[ -]?){15,16}\b/i;

/** Vectors barely notice a changed name, number or "not", so two statements are the same only if these agree too. */
function particulars(text: string): string {
  const found = text.match(/\d+|(?<=\s)\p{Lu}\p{L}+|\b(?:not|never|no)\b|n['’]t\b/gu) ?? [];
  return [...new Set(found)].sort().join(" ");
}

function quotesSource({ quote = "", source }: Proposal): boolean {
  const words = fingerprintOf(quote);
  return words.length >= 4 && fingerprintOf(source?.text ?? "").includes(words);
}

/** The keeper's judgement, apart from all storage. */
export function decide(proposal: Proposal, rivals: Rival[], saidAt: Date): Decision {
  const automatic = proposal.origin === "automatic";
  if (automatic && SECRET.test(proposal.content)) return { outcome: "rejected" };
  const held = automatic && !quotesSource(proposal);
  const claim = slotOf(proposal);

  const repeats = (rival: Rival): boolean => {
    if (claim && rival.slot) return claim.slot === rival.slot && claim.value === rival.slotValue;
    if (fingerprintOf(rival.content) === fingerprintOf(proposal.content)) return true;
    return rival.similarity >= PARAPHRASE_SIMILARITY && particulars(rival.content) === particulars(proposal.content);
  };
  const counts = (rival: Rival): boolean =>
    rival.status === "current" || (rival.status === "review" ? held : rival.sameSource);
  const twin = rivals.find((rival) => counts(rival) && repeats(rival));
  if (twin) return { outcome: "reinforced", rival: twin };
  if (held) return { outcome: "review" };

  const standing = claim && rivals.find((rival) => rival.status === "current" && rival.slot === claim.slot);
  if (!standing) return { outcome: "added" };
  return { outcome: saidAt < standing.confirmedAt ? "outdated" : "superseded", rival: standing };
}
