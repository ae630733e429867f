import { z } from "zod";
import { asActor } from "@/lib/db/client";
import type { IndexedDocument } from "@/lib/documents/outline";
import { PART_NOUNS } from "@/lib/documents/views";
import { FootnoteError } from "@/lib/errors";
import { budgetFor, estimateTokens } from "@/lib/models/budget";
import type { ModelProfile } from "@/lib/models/profile";
import { count } from "@/lib/text";
import { findPassages } from "@/lib/turn/evidence/find";
import type { Library } from "@/lib/turn/evidence/library";
import { type Evidence, keyOf, readEvidence, type Source } from "@/lib/turn/evidence/sources";
import { renderDocuments } from "@/lib/turn/pack/render";
import { SOURCE_FRAME_TOKENS } from "@/lib/turn/pack/room";
import { queriesFor } from "@/lib/turn/understand/queries";
import type { TurnContext } from "../state";
import { type InternalTool, internalTool } from "./internal-tool";

/** The model's way to look again. */

/** The most that one result takes. */
const RESULT = { share: 0.25, tokens: 12_000, passagesFound: 8 };

const documentNumber = z.number().int().describe("Its number in the list of documents");

export function documentTools(
  library: Library,
  { actor, threadId, live }: TurnContext,
  profile: ModelProfile,
): InternalTool[] {
  const room = Math.min(RESULT.tokens, budgetFor(profile).promptTokens * RESULT.share);
  const documentAt = (number: number): IndexedDocument => {
    const document = library.documents[number - 1];
    if (document) return document;
    throw new FootnoteError(
      "invalid_request",
      `There is no such document: ${count(library.documents.length, "document")} can be read.`,
    );
  };
  /** As many as fit one result, in order. */
  const read = async (evidence: Evidence[]): Promise<Source[]> => {
    let left = room;
    return (await asActor(actor, (tx) => readEvidence(tx, threadId, evidence))).filter(({ text }, at) => {
      left -= estimateTokens(text) + SOURCE_FRAME_TOKENS;
      return at === 0 || left >= 0;
    });
  };

  const search = internalTool({
    name: "search_documents",
    description:
      "Search the attached documents again, if the sources lack something. Use words that the documents would use.",
    input: z.object({ query: z.string(), document: documentNumber.optional() }),
    async run({ query, document }, { sources }) {
      live.step("Searching your documents again");
      const scope = document ? { ...library, documents: [documentAt(document)], pastes: [] } : library;
      const found = await findPassages({ actor, live }, scope, { documentIds: [] }, queriesFor(query));
      const numberOf = (item: Evidence): number => sources.findIndex((source) => keyOf(source) === keyOf(item)) + 1;
      const known = found.slice(0, 3).map(numberOf).filter(Boolean);
      const fresh = await read(found.filter((item) => !numberOf(item)).slice(0, RESULT.passagesFound));
      const text = known.length ? `Among the best matches are sources that you have: ${known.join(", ")}.` : "";
      return { text: text || (fresh.length ? "" : "Nothing more was found."), sources: fresh };
    },
  });
  const pages = internalTool({
    name: "read_pages",
    description: "Read pages, slides or numbered parts of an attached document.",
    input: z.object({ document: documentNumber.optional(), from: z.number().int(), to: z.number().int().optional() }),
    async run({ document: number, from, to = from }) {
      if (!number && library.documents.length > 1) return { text: "Give the document's number." };
      const document = documentAt(number || 1);
      const { name, pages: last, index } = document;
      const noun = PART_NOUNS[document.view ?? "pages"];
      const wanted = index.outline.filter(({ page }) => page >= from && page <= to);
      if (!wanted.length)
        return { text: `There is no text on those pages. The document has ${count(last ?? 0, noun)}.` };
      live.step(`Reading ${name} from ${noun} ${wanted[0]?.page}`);
      const sources = await read(wanted.slice(0, 200).map(({ id }) => ({ type: "document", id, score: 1 })));
      const next = wanted[sources.length];
      return { text: next ? `Not all of it fits. The rest begins on ${noun} ${next.page}.` : "", sources };
    },
  });
  const list = internalTool({
    name: "list_documents",
    description: "List the attached documents with more of their headings.",
    input: z.object({}),
    run: async () => ({ text: renderDocuments(library, room) }),
  });
  return library.documents.length ? [search, pages, list] : [search];
}
