import type { Document } from "@/lib/documents/documents";
import { locate, type OutlineEntry, outlineOf } from "@/lib/documents/outline";
import { budgetFor, readableTokens } from "@/lib/models/budget";
import { answeringModel } from "@/lib/models/choose";
import { keep, thresholds } from "@/lib/search/evaluator";
import { searchableDocuments, searchForTurn } from "../document-search";
import type { Evidence } from "../evidence";
import { locationIn } from "../location";
import { SOURCES_SHARE } from "../pack";
import { ACROSS_DOCUMENTS } from "../phrasings";
import type { Node, TurnContext } from "../state";
import { coverDocuments, tokensOf } from "../whole-document";

/** About ten quotes. */
const QUOTE_MODE_ROOM = 3_000;

/** The passages that pass the threshold, and the best of each other document that has something to say. */
async function worthReading(turn: TurnContext, evidence: Evidence[], documents: Document[]): Promise<Evidence[]> {
  const limits = thresholds();
  const kept = keep(evidence, limits);
  if (documents.length < 2) return kept;
  const documentOf = new Map((await searchForTurn(turn)).map(({ id, documentId }) => [id, documentId]));
  const least = ACROSS_DOCUMENTS.test(turn.question.text.slice(0, 600)) ? 0 : limits.weak;
  const firsts = documents.flatMap(
    ({ id }) => evidence.find((item) => documentOf.get(item.id) === id && item.score >= least) ?? [],
  );
  return [...new Set([...kept, ...firsts])];
}

/** The best page first, and each page's passages in reading order, so that steps and rows follow their heading. */
function byPage(evidence: Evidence[], outline: OutlineEntry[]): Evidence[] {
  const places = new Map(outline.map(({ id, documentId, page }, at) => [id, { page: `${documentId} ${page}`, at }]));
  const at = ({ id }: Evidence): number => places.get(id)?.at ?? 0;
  const pages = Map.groupBy(evidence, ({ id }) => places.get(id)?.page);
  return [...pages.values()].flatMap((passages) => passages.toSorted((a, b) => at(a) - at(b)));
}

/** Narrows the evidence to what is worth reading, or widens it: to a named place, to whole pages, or to whole documents. */
export const refine: Node = async ({ plan, evidence }, turn) => {
  const { actor, live, question } = turn;
  const documents = await searchableDocuments(turn);
  const model = await answeringModel(turn.choice);
  const room = model
    ? Math.min(budgetFor(model.profile).promptTokens * SOURCES_SHARE, readableTokens(model.profile))
    : QUOTE_MODE_ROOM;
  const scores = new Map(evidence.map(({ id, score }) => [id, score]));
  const asEvidence = (id: string, score = scores.get(id) ?? 0): Evidence => ({ type: "document", id, score });

  if (plan.intent === "overview" || plan.intent === "listing") {
    return { evidence: await coverDocuments(turn, documents, plan.intent === "listing", room), verdict: "strong" };
  }
  const location = plan.intent === "location" && locationIn(question.text);
  if (location) {
    const ids = await locate(actor, documents, location);
    if (ids.length) return { evidence: ids.map((id) => asEvidence(id, 1)), verdict: "strong" };
    live.notice(
      "pages" in location
        ? "There is no text on a page with that number."
        : `No heading was found for ${location.kind} ${location.number}.`,
    );
  }

  const kept = await worthReading(turn, evidence, documents);
  if (!model) return { evidence: kept };
  const outline = await outlineOf(actor, documents);
  if (tokensOf(outline) <= room) return { evidence: outline.map(({ id }) => asEvidence(id)) };
  // Search ranks a page by one passage, and the line that answers is often beside it, such as further down a table.
  const pages = outline.filter(({ id }) => kept.slice(0, 2).some((item) => item.id === id));
  const beside = outline.filter(
    ({ id, documentId, page }) =>
      !kept.some((item) => item.id === id) &&
      pages.some((best) => best.documentId === documentId && best.page === page),
  );
  return { evidence: byPage([...kept, ...beside.slice(0, 6).map(({ id }) => asEvidence(id))], outline) };
};
