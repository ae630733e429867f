import { nameTerms, withoutNames } from "@/lib/documents/naming";
import type { IndexedDocument } from "@/lib/documents/outline";
import type { SearchQuery } from "@/lib/documents/retrieve";
import { searchDocuments } from "@/lib/documents/search";
import { interleave, uniqueBy } from "@/lib/lists";
import { tokenise } from "@/lib/search/tokenise";
import type { Understanding } from "@/lib/turn/understand/understanding";
import type { Step, TurnContext } from "../state";
import type { Library } from "./library";
import { searchPastes } from "./pastes";
import { type Evidence, keyOf } from "./sources";

/** A passage that a search found. `lead` marks the best for a part of the message, or of a document. */
export type Found = Evidence & { text: string; lead: boolean; documentId?: string; page?: number };

type Wanted = Pick<Understanding, "documentIds"> & Partial<Pick<Understanding, "task">>;

interface Search {
  documents: IndexedDocument[];
  queries: SearchQuery[];
}

const CANDIDATES = 16;
const MOST_COMPARED_APART = 3;

/** Each document that is to be compared, with the queries less the names of the others. */
function oneByOne(compared: IndexedDocument[], queries: SearchQuery[]): Search[] {
  return compared.map((document) => {
    const others = new Set(compared.flatMap((each) => [...nameTerms(each)])).difference(nameTerms(document));
    const own = (text: string): string => withoutNames(text, others);
    const [whole, ...parts] = queries.map(({ text, context }) => ({
      text: own(text),
      context: context && { ...context, text: own(context.text) },
    }));
    // "Fiscal 2023", cut from "sales in fiscal 2019 and fiscal 2023", asks for nothing of its own.
    const terms = parts.map(({ text }) => new Set(tokenise(text)).difference(nameTerms(document)));
    const asking = parts.filter(
      (_, at) => !terms.some((other) => other.size > (terms[at]?.size ?? 0) && terms[at]?.isSubsetOf(other)),
    );
    return { documents: [document], queries: whole ? [whole, ...asking] : [] };
  });
}

/** The documents that the message names get half of the places, or each a share if they are to be compared. */
function searchesFor(documents: IndexedDocument[], { documentIds, task }: Wanted, queries: SearchQuery[]): Search[] {
  const named = documents.filter(({ id }) => documentIds.includes(id));
  const meant = named.length ? named : documents;
  const isCompared = task === "compare" && meant.length > 1 && meant.length <= MOST_COMPARED_APART;
  const first = isCompared ? oneByOne(meant, queries) : [{ documents: meant, queries }];
  return meant.length < documents.length ? [...first, { documents, queries }] : first;
}

/** Searches the documents and the long pastes, best first. */
export async function findPassages(
  { actor, live }: Pick<TurnContext, "actor" | "live">,
  { documents, pastes }: Library,
  wanted: Wanted,
  queries: SearchQuery[],
): Promise<Found[]> {
  const onWait = (): void => live.step("Indexing your documents for this language");
  const [inPastes, ...inDocuments] = await Promise.all([
    pastes.length ? searchPastes(actor, pastes, queries[0]?.text ?? "") : [],
    ...searchesFor(documents, wanted, queries).map((each) =>
      searchDocuments(actor, each.documents, each.queries, CANDIDATES, { onWait }),
    ),
  ]);
  const lists: Found[][] = inDocuments.map((passages) => passages.map((passage) => ({ ...passage, type: "document" })));
  const pasted = inPastes.map((passage, at) => ({ ...passage, lead: at === 0 }));
  const pastesFirst = (pasted[0]?.score ?? 0) > (lists[0]?.[0]?.score ?? 0);
  return uniqueBy(interleave(pastesFirst ? [pasted, ...lists] : [...lists, pasted]), keyOf);
}

/** Searches for the gate's queries. What they find takes turns with what the message's own words found. */
export const retrieve: Step = async ({ library, understanding, queries, found = [] }, turn) => {
  const more = await findPassages(turn, library, understanding, queries);
  const all = [...Map.groupBy(interleave([more, found]), keyOf).values()].map((same) => ({
    ...(same[0] as Found),
    score: Math.max(...same.map(({ score }) => score)),
    lead: same.some(({ lead }) => lead),
  }));
  return { found: all, queries: [] };
};
