import { outlinePassages, type PassageSize } from "@/lib/documents/retrieve";
import { budgetFor } from "@/lib/models/budget";
import { isCapable } from "@/lib/models/chat-model";
import { answeringModel } from "@/lib/models/choose";
import { keep, thresholds } from "@/lib/search/evaluator";
import { searchableDocuments } from "../document-search";
import type { Evidence } from "../evidence";
import { SOURCES_SHARE } from "../pack";
import type { Node } from "../state";

const tokensOf = (passages: PassageSize[]): number => passages.reduce((total, { bytes }) => total + bytes / 3 + 40, 0);

/** As many passages as fit, spread evenly from the first to the last. */
function spread(passages: PassageSize[], tokens: number): PassageSize[] {
  const size = Math.min(passages.length, Math.max(2, Math.floor((passages.length * tokens) / tokensOf(passages))));
  return Array.from(
    { length: size },
    (_, index) => passages[Math.round((index * (passages.length - 1)) / (size - 1 || 1))] ?? [],
  ).flat();
}

/** Narrows the evidence to what is worth reading, or widens it to the whole of documents that are small enough. */
export const refine: Node = async ({ plan, evidence }, turn) => {
  const documents = await searchableDocuments(turn);
  const model = await answeringModel();
  const room = model ? budgetFor(model).promptTokens * SOURCES_SHARE : 2_000;
  const scores = new Map(evidence.map(({ id, score }) => [id, score]));
  const asEvidence = ({ id }: PassageSize): Evidence => ({ type: "document", id, score: scores.get(id) ?? 0 });

  if (plan.intent === "overview") {
    const all = await outlinePassages(turn.actor, documents);
    const sample = spread(all, room);
    if (sample.length < all.length)
      turn.live.notice(`This draws on ${sample.length} of ${all.length} passages, spread from start to end.`);
    return { evidence: sample.map(asEvidence) };
  }

  const mayFit =
    isCapable(model) && documents.reduce((pages, document) => pages + (document.pages ?? 0), 0) * 50 < room;
  const all = mayFit ? await outlinePassages(turn.actor, documents) : [];
  return { evidence: all.length && tokensOf(all) <= room ? all.map(asEvidence) : keep(evidence, thresholds()) };
};
