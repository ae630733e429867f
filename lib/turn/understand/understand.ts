import { hasFileName, namedDocuments } from "@/lib/documents/naming";
import { sentencesOf } from "@/lib/text";
import { findPassages } from "@/lib/turn/evidence/find";
import { hasTexts, type Library, openLibrary } from "@/lib/turn/evidence/library";
import type { Evidence } from "@/lib/turn/evidence/sources";
import { copiesIn } from "@/lib/turn/evidence/typed-pages";
import { picturesMeant } from "@/lib/turn/figures/pictures-meant";
import { askedFor, wantedTools } from "@/lib/turn/tools/wanted";
import type { Step } from "../state";
import { consultGate } from "./gate";
import { placeIn } from "./place";
import { localQueries } from "./queries";
import type { Request } from "./request";
import { CERTAIN, SURE, SURELY_FRESH, type Task, type Understanding } from "./understanding";

/** Tasks for which the gate could change nothing. */
const SETTLED: Task[] = ["chat", "calculate", "rework", "doubt", "statement"];

/** A question is answered from a memory that ranks this high, unless it may need fresh facts. */
const REMEMBERED = { score: 0.65, freshness: 0.3 };

function withNames(understanding: Understanding, { text, classification }: Request, library: Library): Understanding {
  const exact = library.documents.filter((document) => hasFileName(text, document));
  // In "summarise each paper", a word that happens to be in one title singles nothing out.
  const all = classification.traits.allDocuments >= 0.5;
  const loose = namedDocuments(text, library.documents);
  const named = all && loose.length < 2 ? [] : loose;
  return {
    ...understanding,
    documentIds: (named.length < exact.length && !all ? exact : named).map(({ id }) => id),
    pointed: exact.length > 0 || (library.documents.length > 0 && placeIn(text) !== undefined),
  };
}

/** An address names its copy, and a picture is meant, as surely as a file's name would. */
function pointingTo(understanding: Understanding, ids: string[]): Understanding {
  if (!ids.length) return understanding;
  return { ...understanding, documentIds: [...new Set([...ids, ...understanding.documentIds])], pointed: true };
}

/** Whether the fast model is worth a call before anything has been found. */
function wantsGate(understanding: Understanding, { text }: Request, library: Library, recalled: Evidence[]): boolean {
  const { task, confidence, followsUp, ownText, freshness } = understanding;
  if (SETTLED.includes(task) || ownText) return false;
  if (followsUp || confidence < SURE) return true;
  const isRemembered =
    freshness < REMEMBERED.freshness &&
    recalled.some(({ type, score }) => type === "memory" && score >= REMEMBERED.score);
  if (!hasTexts(library)) return task === "question" && freshness < SURELY_FRESH && !isRemembered;
  return task === "compare" || sentencesOf(text).filter((sentence) => /[?？؟]\s*$/.test(sentence)).length > 1;
}

/** Settles what the message is after, and what to search for. The first search runs while the gate is asked. */
export const understand: Step = async ({ background, request, recalled, pages, understanding: local }, turn) => {
  const reads = local.task !== "chat" || local.confidence < CERTAIN;
  const [library, tools] = await Promise.all([
    openLibrary(turn, background, request, local, { wait: reads }),
    wantedTools(turn, background, local),
  ]);
  const understanding = pointingTo(withNames(local, request, library), [
    ...copiesIn(library, pages),
    ...picturesMeant(library.documents, background, request).map(({ id }) => id),
  ]);
  const { query, queries } = localQueries(turn.question.text, request, understanding, background.conversation.messages);
  const known = { background, request, library, tools, understanding };
  const searches = reads && hasTexts(library);
  if (searches) turn.live.step(library.documents.length ? "Searching your documents" : "Searching the pasted text");
  const [found, advice] = await Promise.all([
    searches ? findPassages(turn, library, understanding, queries) : undefined,
    !askedFor(tools) && wantsGate(understanding, request, library, recalled) ? consultGate(known, turn) : {},
  ]);
  return { library, tools, understanding, query, queries: [], found, ...advice };
};
