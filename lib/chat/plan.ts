import type { Verdict } from "@/lib/search/evaluator";
import type { Intent, Signals } from "./signals";

import type { Route } from "./views";

/** The gate's decision. */
export interface Plan {
  intent: Intent;
  path: "direct" | "retrieve" | "web";
  /** Whether a search is offered under the answer. `unless-strong` leaves that to the evaluator, and `unless-tool` to the model. */
  offer: "never" | "unless-strong" | "unless-tool" | "always";
}

export interface Situation extends Signals {
  /** How well the thread's documents match the message. Undefined when it has none. */
  verdict: Verdict | undefined;
  hasMemories: boolean;
  /** Where the last answer came from. */
  lastRoute?: Route;
}

/** What the fast model makes of a message. */
export interface Opinion {
  route: "direct" | "documents" | "tools" | "web";
  confidence: number;
}

const NEEDS_NO_EVIDENCE: Intent[] = ["remember", "forget", "small-talk", "rework", "arithmetic", "search"];

export function needsEvidence(intent: Intent): boolean {
  return !NEEDS_NO_EVIDENCE.includes(intent);
}

/** The plan, where local signals settle it. */
export function planLocally({
  intent,
  verdict,
  namesDocument,
  isQuestion,
  followsUp,
  hasMemories,
  inPassing,
}: Situation): Plan | undefined {
  const plan = (path: Plan["path"], offer: Plan["offer"] = "never"): Plan => ({ intent, path, offer });
  const named = verdict !== undefined && namesDocument;
  const covered = verdict === "strong" || verdict === "partial";

  switch (intent) {
    case "search":
      return plan("web");
    case "doubt":
      return verdict ? plan("retrieve", "unless-strong") : plan("direct", "always");
    case "overview":
    case "location":
      return plan(verdict ? "retrieve" : "direct");
    case "listing":
      return named || covered ? plan("retrieve") : undefined;
    case "writing":
      return plan(named || verdict === "strong" ? "retrieve" : "direct");
    case "personal":
      // "What is my deductible?" is about the person, and its answer is in their policy.
      return plan(named || verdict === "strong" || (covered && isQuestion && !hasMemories) ? "retrieve" : "direct");
    case "live":
      return named || verdict === "strong" ? plan("retrieve", "always") : plan("web");
    case "recent":
      return named || covered || (verdict && inPassing) ? plan("retrieve", "unless-strong") : plan("web");
    case "open":
      return (named || verdict === "strong") && !followsUp ? plan("retrieve", "unless-strong") : undefined;
    default:
      return plan("direct");
  }
}

/**
 * The plan for a message that plainly asks for a tool, unless a document may be what is meant. Where it would otherwise
 * have gone to the web, a search is offered if the model does not take the tool after all.
 */
export function planForTool(situation: Situation): Plan | undefined {
  const { intent, verdict, namesDocument } = situation;
  if (!needsEvidence(intent) || verdict === "strong" || (verdict && namesDocument)) return undefined;
  const path = planLocally(situation)?.path;
  return path === "retrieve" ? undefined : { intent, path: "direct", offer: path === "web" ? "unless-tool" : "never" };
}

/** The plan, given the fast model's opinion. The model's own knowledge is trusted only at `minConfidence` or above. */
export function planFromOpinion(
  { intent, verdict }: Situation,
  { route, confidence }: Opinion,
  minConfidence: number,
): Plan {
  if (route === "tools" && verdict !== "strong") return { intent, path: "direct", offer: "unless-tool" };
  if (route === "direct" && confidence >= minConfidence) return { intent, path: "direct", offer: "never" };
  if (!verdict || (route === "web" && verdict === "weak")) return { intent, path: "web", offer: "never" };
  return { intent, path: "retrieve", offer: "unless-strong" };
}

/** How far a message must lean towards fresh or timeless examples to overrule its words. */
const CLEARLY = { fresh: 0.08, freshDespiteDocuments: 0.25, timeless: -0.05 };

/** Corrects what a message's words suggest by what it resembles. See `freshnessOf`. */
export function withFreshness(situation: Situation, freshness: number): Situation {
  const { intent, verdict } = situation;
  if (intent === "recent" && freshness < CLEARLY.timeless) return { ...situation, intent: "open" };
  const needed = verdict ? CLEARLY.freshDespiteDocuments : CLEARLY.fresh;
  return intent === "open" && freshness > needed && verdict !== "strong"
    ? { ...situation, intent: "recent" }
    : situation;
}

/** The plan when nothing settles it and there is no opinion to be had. */
export function planByDefault(
  { intent, verdict, hasMemories, followsUp, lastRoute }: Situation,
  hasChatModel: boolean,
): Plan {
  if (followsUp && lastRoute === "web" && verdict !== "strong") return { intent, path: "web", offer: "never" };
  if (verdict && !(verdict === "weak" && hasMemories)) return { intent, path: "retrieve", offer: "unless-strong" };
  return hasChatModel || hasMemories
    ? { intent, path: "direct", offer: "always" }
    : { intent, path: "web", offer: "never" };
}
