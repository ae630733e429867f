import { type Actor, asActor } from "@/lib/db/client";
import type { IndexedDocument } from "@/lib/documents/outline";
import { RECIPE } from "@/lib/documents/ranking";
import { type FoundPassage, searchDocuments } from "@/lib/documents/search";
import { FootnoteError } from "@/lib/errors";
import { parseBlocksPausing } from "@/lib/language/markdown";
import { LIMITS } from "@/lib/limits";
import { uniqueBy } from "@/lib/lists";
import { pacer } from "@/lib/pacing";
import { clip, count } from "@/lib/text";
import { applyEdits, citationsIn } from "@/lib/turn/evidence/citations";
import { openDocuments } from "@/lib/turn/evidence/library";
import { type Evidence, readEvidence } from "@/lib/turn/evidence/sources";
import { generationOf } from "@/lib/turn/generate/generation";
import type { Step } from "../state";
import { statementsIn } from "./statements";

/** "Check this": a person's own text, against their documents. No chat model reads it. */

const PASSAGES_PER_SENTENCE = 3;

/** The likeliest passages for each of a text's sentences. */
export async function passagesFor(
  actor: Actor,
  documents: IndexedDocument[],
  text: string,
  signal?: AbortSignal,
): Promise<FoundPassage[]> {
  const found: FoundPassage[] = [];
  // The reranker would take longer than the check itself.
  const recipe = { ...RECIPE, reranker: 0, secondHop: false };
  const pause = pacer();
  const statements = await statementsIn(text, await parseBlocksPausing(text, pause), [], pause);
  for (const statement of statements.slice(0, LIMITS.checkedSentences)) {
    signal?.throwIfAborted();
    const query = { text: clip(statement.text, 1_000) };
    const passages = await searchDocuments(actor, documents, [query], PASSAGES_PER_SENTENCE, { recipe });
    found.push(...passages.slice(0, PASSAGES_PER_SENTENCE + 1));
  }
  return uniqueBy(found, ({ id }) => id).slice(0, LIMITS.checkedSources);
}

/** The draft's own references would pass for citations of the passages, so Markdown is told that they are text. */
function withBracketsEscaped(draft: string, sources: number): string {
  const edits = citationsIn(draft, sources).map(({ start, end }) => ({
    start,
    end,
    text: draft
      .slice(start, end)
      .replace(/^[[<]|\]$/g, "\\$&")
      .replace(/^[【［]/, (mark) => `&#${mark.charCodeAt(0)};`),
  }));
  return applyEdits(draft, edits);
}

/** Finds the draft's evidence, and makes the draft the answer, for `verify` to mark. */
export const openDraft: Step = async ({ background }, turn) => {
  const { actor, threadId, question, live } = turn;
  const { documents } = await openDocuments(turn, background, { wait: true });
  if (!documents.length)
    throw new FootnoteError("conflict", "There is no document to check this against. Attach one, and try again.");
  live.step(`Searching ${count(documents.length, "document")}`);
  const passages = await passagesFor(actor, documents, question.text, live.signal);
  const evidence = passages.map(({ id, score }): Evidence => ({ type: "document", id, score }));
  const sources = await asActor(actor, (tx) => readEvidence(tx, threadId, evidence));
  live.describe({ route: "documents" });
  await live.recordSources(sources);
  live.write(withBracketsEscaped(question.text, sources.length));
  return { generation: { ...generationOf(sources), sources } };
};
