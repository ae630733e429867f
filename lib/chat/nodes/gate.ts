import { z } from "zod";
import { namesOf } from "@/lib/chat/tools/offer";
import { askedFor, mayBeForTool, wantedTools } from "@/lib/chat/tools/wanted";
import { asActor } from "@/lib/db/client";
import { getPageText } from "@/lib/documents/documents";
import { askFastModel } from "@/lib/models/ask";
import { answeringModel } from "@/lib/models/choose";
import { thresholds, type Verdict, verdictOf } from "@/lib/search/evaluator";
import { looksEnglish } from "@/lib/search/tokenise";
import { settings } from "@/lib/settings";
import { clip, oneLine } from "@/lib/text";
import { availableTools } from "@/lib/tools/registry";
import { type Background, backgroundOf } from "../background";
import { CANDIDATES, scoreLocally, searchableDocuments, searchForTurn } from "../document-search";
import { type Evidence, readSources } from "../evidence";
import { freshnessOf } from "../freshness";
import { ABOUT_EVENTS } from "../phrasings";
import {
  needsEvidence,
  planByDefault,
  planForTool,
  planFromOpinion,
  planLocally,
  type Situation,
  withFreshness,
} from "../plan";
import { GATE_INSTRUCTIONS, gatePrompt } from "../prompts";
import { readMessage } from "../signals";
import type { Node, TurnContext } from "../state";

const opinionSchema = z.object({
  route: z.enum(["direct", "documents", "tools", "web"]),
  confidence: z.number(),
  query: z.string(),
});

async function lastSources({ actor }: TurnContext, { conversation }: Background): Promise<Evidence[]> {
  const last = conversation.messages.findLast(({ role }) => role === "assistant");
  const sources = last && (await asActor(actor, (tx) => readSources(tx, [last.id]))).get(last.id);
  return (sources ?? []).filter(({ removed }) => !removed).map(({ type, id, score }) => ({ type, id, score }));
}

async function evidenceFor(turn: TurnContext): Promise<{ verdict: Verdict; sample: string }> {
  const passages = scoreLocally(await searchForTurn(turn)).slice(0, CANDIDATES.usual);
  const [document] = await searchableDocuments(turn);
  const sample =
    passages[0]?.text ??
    (document ? await getPageText(turn.actor, document.id, Math.ceil((document.pages ?? 1) / 2)) : "");
  return { verdict: verdictOf(passages, thresholds()), sample };
}

/** Decides where the answer should come from: by local signals where they can tell, and otherwise by one fast call. */
export const gate: Node = async (state, turn) => {
  const { actor, question, live } = turn;
  const background = await backgroundOf(state, turn);
  const last = background.conversation.messages.findLast(({ role }) => role === "assistant");
  const { signals } = readMessage(question.text, background.conversation.messages);

  const wanting = wantedTools(state, turn);
  const hasDocuments = needsEvidence(signals.intent) && (await searchableDocuments(turn)).length > 0;
  if (hasDocuments) live.step("Searching your documents");
  const found = hasDocuments ? await evidenceFor(turn) : undefined;
  let situation: Situation = {
    ...signals,
    verdict: found?.verdict,
    hasMemories: state.recalled.length > 0,
    lastRoute: last?.details.route,
  };

  const weighFreshness = async (): Promise<Situation> => withFreshness(situation, await freshnessOf(actor, turn.query));
  if (signals.intent === "recent") situation = await weighFreshness();

  const [wanted, model] = await Promise.all([wanting, answeringModel(turn.choice)]);
  const insteadOfWeb = model?.profile.tools && mayBeForTool(wanted) && planLocally(situation)?.path === "web";
  // Events answer a question about such things. For any other they are only among its sources.
  const hasEvents = state.recalled.some(({ type }) => type === "event") && ABOUT_EVENTS.test(question.text);
  const forTool = (askedFor(wanted) || insteadOfWeb || hasEvents) && planForTool(situation);
  // What was meant for a tool is not sent to the web unasked, whatever the thread allows.
  if (forTool) return { plan: forTool, search: "unasked" };

  // The signals are English, so a document that is not may hold an answer that they cannot see.
  const foreign =
    found !== undefined && found.verdict !== "strong" && signals.isQuestion && !looksEnglish(found.sample);
  if (!planLocally(situation) || foreign) {
    const tools = model?.profile.tools
      ? [...wanted.slice(0, 5).map(({ tool }) => tool.title), namesOf(availableTools())]
      : [];
    const prompt = (tokens: number): string =>
      gatePrompt(question.text, background, found?.sample, clip(tools.join(", "), 300), tokens);
    const opinion = await askFastModel({
      actor,
      choice: turn.choice,
      purpose: "gate",
      instructions: GATE_INSTRUCTIONS,
      prompt,
      schema: opinionSchema,
      outputTokens: 120,
      urgency: "quick",
      signal: live.signal,
    });
    if (opinion && opinion.confidence >= 0 && opinion.confidence <= 1) {
      turn.query = oneLine(opinion.query) || turn.query;
      if (found && opinion.route !== "direct") situation.verdict = (await evidenceFor(turn)).verdict;
      const plan = planLocally(situation) ?? planFromOpinion(situation, opinion, settings().CRAG_GATE_CONFIDENCE);
      return plan.offer === "unless-tool" ? { plan, search: "unasked" } : { plan };
    }
  }

  if (!planLocally(situation)) situation = await weighFreshness();
  const plan = planLocally(situation) ?? planByDefault(situation, model !== undefined);
  const reuses = plan.path === "direct" && (signals.intent === "rework" || signals.intent === "doubt");
  return { plan, evidence: reuses ? await lastSources(turn, background) : [] };
};
