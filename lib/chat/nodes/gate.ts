import { z } from "zod";
import { asActor } from "@/lib/db/client";
import { askFastModel } from "@/lib/models/ask";
import { answeringModel } from "@/lib/models/choose";
import { thresholds, verdictOf } from "@/lib/search/evaluator";
import { settings } from "@/lib/settings";
import { clip, oneLine } from "@/lib/text";
import { type Background, backgroundOf } from "../background";
import { CANDIDATES, scoreLocally, searchableDocuments, searchForTurn } from "../document-search";
import { type Evidence, readSources } from "../evidence";
import { needsEvidence, planByDefault, planFromOpinion, planLocally, type Situation } from "../plan";
import { GATE_INSTRUCTIONS, gatePrompt } from "../prompts";
import { readSignals, type Signals, withoutSearchCommand } from "../signals";
import type { Node, TurnContext } from "../state";

const opinionSchema = z.object({
  route: z.enum(["direct", "documents", "web"]),
  confidence: z.number(),
  query: z.string(),
});

/** With no model to rewrite it, a follow-up borrows the words of the last question that stood alone. */
function standaloneQuery(text: string, { intent, followsUp }: Signals, { conversation }: Background): string {
  const asked = conversation.messages.filter(({ role }) => role === "user").map((message) => clip(message.text, 300));
  const topic = asked.findLast((earlier) => {
    const signals = readSignals(earlier, true);
    return (
      !signals.followsUp &&
      !["doubt", "rework", "small-talk", "remember"].includes(signals.intent) &&
      withoutSearchCommand(earlier)
    );
  });
  const last = conversation.messages.findLast(({ details }) => details.query)?.details.query ?? topic ?? text;
  if (intent === "doubt") return last;
  if (intent === "search") return withoutSearchCommand(text).replace(/^(it|this|that)?\W*$/i, "") || last;
  return followsUp && topic && intent !== "overview" ? `${topic} ${text}` : text;
}

async function lastSources({ actor }: TurnContext, { conversation }: Background): Promise<Evidence[]> {
  const last = conversation.messages.findLast(({ role }) => role === "assistant");
  const sources = last && (await asActor(actor, (tx) => readSources(tx, [last.id]))).get(last.id);
  return (sources ?? []).filter(({ removed }) => !removed).map(({ type, id, score }) => ({ type, id, score }));
}

/** Decides where the answer should come from: by local signals where they can tell, and otherwise by one fast call. */
export const gate: Node = async (state, turn) => {
  const { actor, question, live } = turn;
  const background = await backgroundOf(state, turn);
  const signals = readSignals(question.text, background.conversation.messages.length > 0);
  turn.query = standaloneQuery(question.text, signals, background);

  const hasDocuments = needsEvidence(signals.intent) && (await searchableDocuments(turn)).length > 0;
  if (hasDocuments) live.step("Searching your documents");
  const passages = hasDocuments ? scoreLocally(await searchForTurn(turn)).slice(0, CANDIDATES.usual) : [];
  const situation: Situation = {
    ...signals,
    verdict: hasDocuments ? verdictOf(passages, thresholds()) : undefined,
    hasMemories: state.recalled.length > 0,
  };

  const settled = planLocally(situation);
  if (settled) {
    const reuses = settled.path === "direct" && (signals.intent === "rework" || signals.intent === "doubt");
    return { plan: settled, evidence: reuses ? await lastSources(turn, background) : [] };
  }

  const prompt = (tokens: number): string => gatePrompt(question.text, background, passages[0]?.text, tokens);
  const opinion = await askFastModel({
    actor,
    purpose: "gate",
    instructions: GATE_INSTRUCTIONS,
    prompt,
    schema: opinionSchema,
    signal: live.signal,
  });
  if (!opinion || opinion.confidence < 0 || opinion.confidence > 1) {
    return { plan: planByDefault(situation, (await answeringModel()) !== undefined) };
  }
  turn.query = oneLine(opinion.query) || turn.query;
  return { plan: planFromOpinion(situation, opinion, settings().CRAG_GATE_CONFIDENCE) };
};
