import type { Verdict } from "@/lib/search/evaluator";
import type { Route } from "@/lib/turn/answer";
import type { Plan } from "@/lib/turn/state";
import type { GateOpinion } from "@/lib/turn/understand/gate";
import { CERTAIN, SURELY_FRESH, type Understanding } from "@/lib/turn/understand/understanding";

/** All that the choice of a path goes by. */
export interface Situation extends Understanding {
  /** How well the documents and pastes match the message. Null when there are none. */
  verdict: Verdict | null;
  /** There is pasted text to read, and no document. */
  onlyPasted: boolean;
  /** A file is attached that cannot be read. */
  hasUnreadable: boolean;
  /** One of those is still being read. */
  isReading?: boolean;
  hasMemories: boolean;
  /** Events from webhooks have been recalled. */
  hasEvents: boolean;
  /** The message brings a long text of its own, which the model gets only as sources. */
  hasOwnPaste: boolean;
  /** The message asks about a web address, and there is a copy of it to read, or there is none. */
  page?: "read" | "unread";
  hasModel: boolean;
  /** The message plainly asks for a tool, or is on the subject of one that the model can call. */
  tool?: "asked" | "possible";
  /** `confident` is whether its confidence reaches CRAG_GATE_CONFIDENCE. */
  gate?: { route: GateOpinion["route"]; confident: boolean };
  lastRoute?: Route;
}

/** From this freshness up, a search is offered under an answer from the model's own knowledge. From the second, even if the gate is confident. */
const MAYBE_FRESH = 0.3;
const LIKELY_FRESH = 0.5;

const direct = (offer: Plan["offer"] = "never"): Plan => ({ path: "direct", offer });
const read = (offer: Plan["offer"] = "never"): Plan => ({ path: "retrieve", offer });
const WEB: Plan = { path: "web", offer: "never" };

function withNothingToRead(situation: Situation): Plan {
  const { freshness, gate, followsUp, lastRoute, hasModel, hasMemories, hasUnreadable, general } = situation;
  if (hasUnreadable && !general) return direct();
  // The answer says that the file was not searched, which a bare request to search the web would not.
  if (situation.isReading) return direct("always");
  if (gate?.route === "tools") return direct("unless-tool");
  if (gate)
    return gate.route === "direct" && gate.confident ? direct(freshness >= LIKELY_FRESH ? "always" : "never") : WEB;
  if (freshness >= SURELY_FRESH || (followsUp && lastRoute === "web")) return WEB;
  if (!hasModel) return hasMemories ? direct("always") : WEB;
  return direct(freshness >= MAYBE_FRESH ? "always" : "never");
}

function forQuestion(situation: Situation): Plan {
  const { verdict, ownText, pointed, documentIds, general, freshness, gate, onlyPasted } = situation;
  if (ownText) return verdict && (verdict !== "weak" || documentIds.length) ? read() : direct();
  if (!verdict) return withNothingToRead(situation);
  if (pointed) return read();
  // The documents are passed over only if the search, the classifier and the gate or the freshness all agree.
  const unrelated = verdict === "weak" && general && !documentIds.length;
  const isFresh = gate ? gate.route === "web" : freshness >= CERTAIN;
  if (unrelated && (onlyPasted || isFresh || gate?.route === "tools" || (gate?.route === "direct" && gate.confident)))
    return withNothingToRead(situation);
  // A model that finds the documents out of date says so, and that brings an offer. Quotes cannot.
  if (isFresh && general && (gate || !situation.hasModel)) return read("always");
  return read(onlyPasted && verdict !== "weak" ? "never" : "unless-strong");
}

function forTask(situation: Situation): Plan {
  const { task, verdict, general, ownText, documentIds, pointed, hasMemories, confidence, freshness } = situation;
  const named = documentIds.length > 0 || pointed;
  const matches = verdict !== null && (verdict !== "weak" || named);
  switch (task) {
    case "search":
      return matches && confidence < CERTAIN ? read("always") : WEB;
    case "doubt":
      return verdict ? read("unless-strong") : direct("always");
    case "question":
      return forQuestion(situation);
    case "write":
      // "What should I do if it will not stop?" is much like a request for ideas, and the manual may say.
      return matches || (verdict && (!general || (confidence < CERTAIN && !ownText))) ? read() : direct();
    case "personal":
      // "What is my deductible?" is about the person, and its answer is in their policy.
      return matches || (verdict && !hasMemories && confidence < CERTAIN) ? read() : direct();
    case "summarise":
    case "list":
    case "compare":
    case "document":
      if (!verdict) return !ownText && general && freshness >= MAYBE_FRESH ? withNothingToRead(situation) : direct();
      return ownText && !matches && task !== "compare" ? direct() : read();
    case "chat":
    case "calculate":
    case "statement":
    case "action":
    case "activity":
      return verdict === "strong" || (matches && confidence < CERTAIN) ? read() : direct();
    case "rework":
      return verdict === "strong" || pointed ? read() : direct();
    default:
      return direct();
  }
}

/** Documents are read only if they are named or plainly answer, so that none is passed off as the page that was meant. */
function withoutThePage({ task, verdict, pointed, documentIds }: Situation): Plan {
  return pointed || documentIds.length || (task === "question" && verdict === "strong") ? read() : direct();
}

/** Where the answer is to come from. With something to read, the default is to read it. */
export function planTurn(situation: Situation): Plan {
  if (situation.hasOwnPaste || situation.page === "read") return read();
  if (situation.page === "unread") return withoutThePage(situation);
  const wanted = forTask(situation);
  // What the team's tools have reported may be the fresh fact that is meant.
  const plan = wanted.path === "web" && situation.hasEvents && situation.task !== "search" ? direct("always") : wanted;
  const { tool, task, verdict, pointed, documentIds } = situation;
  const meansDocument = verdict === "strong" || pointed || (verdict === "partial" && documentIds.length > 0);
  const forTool = tool === "asked" ? !meansDocument : tool === "possible" && plan.path === "web";
  if (!forTool || ["search", "chat", "rework", "calculate"].includes(task)) return plan;
  // A tool that makes something of a document, such as an animation, still needs it read.
  if (plan.path === "retrieve" && ["summarise", "compare", "document"].includes(task)) return plan;
  return direct(plan.path === "web" || plan.offer === "always" ? "unless-tool" : "never");
}
