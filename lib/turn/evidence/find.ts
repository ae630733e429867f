import type { Actor } from "@/lib/db/client";
import type { SearchQuery } from "@/lib/documents/retrieve";
import { searchDocuments } from "@/lib/documents/search";
import { interleave, uniqueBy } from "@/lib/lists";
import type { Understanding } from "@/lib/turn/understand/understanding";
import type { Step } from "../state";
import type { Library } from "./library";
import { searchPastes } from "./pastes";
import { type Evidence, keyOf } from "./sources";

/** A passage that a search found. `lead` marks the best for a part of the message, or of a document. */
export type Found = Evidence & { text: string; lead: boolean; documentId?: string; page?: number };

const CANDIDATES = 16;

/** Searches the documents and the long pastes, best first. The documents that the message names get half of the places. */
export async function findPassages(
  actor: Actor,
  { documents, pastes }: Library,
  { documentIds }: Pick<Understanding, "documentIds">,
  queries: SearchQuery[],
): Promise<Found[]> {
  const named = documents.filter(({ id }) => documentIds.includes(id));
  const scopes = named.length && named.length < documents.length ? [named, documents] : [documents];
  const [inPastes, ...inDocuments] = await Promise.all([
    pastes.length ? searchPastes(actor, pastes, queries[0]?.text ?? "") : [],
    ...scopes.map((scope) => searchDocuments(actor, scope, queries, CANDIDATES)),
  ]);
  const lists: Found[][] = inDocuments.map((passages) =>
    passages.map(({ rank: _, ...passage }) => ({ ...passage, type: "document" })),
  );
  const pasted = inPastes.map((passage, at) => ({ ...passage, lead: at === 0 }));
  const pastesFirst = (pasted[0]?.score ?? 0) > (lists[0]?.[0]?.score ?? 0);
  return uniqueBy(interleave(pastesFirst ? [pasted, ...lists] : [...lists, pasted]), keyOf);
}

/** Searches for the gate's queries. What they find takes turns with what the message's own words found. */
export const retrieve: Step = async ({ library, understanding, queries, found = [] }, { actor }) => {
  const more = await findPassages(actor, library, understanding, queries);
  const all = [...Map.groupBy(interleave([more, found]), keyOf).values()].map((same) => ({
    ...(same[0] as Found),
    score: Math.max(...same.map(({ score }) => score)),
    lead: same.some(({ lead }) => lead),
  }));
  return { found: all, queries: [] };
};
