import type { OutlineEntry } from "@/lib/documents/lexical-index";
import { namedHeadings } from "@/lib/documents/naming";
import { type IndexedDocument, locate, sectionOf } from "@/lib/documents/outline";
import { inSamplingOrder, samplePassages } from "@/lib/documents/sample";
import { isNumbered } from "@/lib/documents/views";
import { interleave } from "@/lib/lists";
import { SOURCE_FRAME_TOKENS } from "@/lib/turn/pack/room";
import { placeIn } from "@/lib/turn/understand/place";
import type { State, TurnContext } from "../state";
import type { Paste } from "./pastes";
import type { Evidence } from "./sources";

/** Documents and pasted texts alike, as lists of passages. */

export type Entry = Omit<Evidence, "score"> & {
  /** What it takes in a prompt. */
  tokens: number;
  /** The same for the passages of one page, or of one pasted text. */
  page: string;
  /** It ends a sentence that the entry before it began. */
  runsOn?: boolean;
};

/** All of a document or a paste, or a part of it. */
export interface Text {
  name: string;
  /** In reading order. */
  entries: Entry[];
  /** So many of them, ordered so that any first few are a fair sample. */
  sample(most: number): Entry[];
}

const toEntry = ({ id, documentId, page, tokens, runsOn }: OutlineEntry): Entry => ({
  runsOn,
  type: "document",
  id,
  page: `${documentId} ${page}`,
  tokens: tokens + SOURCE_FRAME_TOKENS,
});

export function documentText({ name, index }: IndexedDocument, part: OutlineEntry[] = index.outline): Text {
  return { name, entries: part.map(toEntry), sample: (most) => samplePassages(index, part, most).map(toEntry) };
}

function pastedText({ passages }: Paste): Text {
  const entries = passages.map(
    ({ id, span, tokens }): Entry => ({ type: "message", id, span, page: id, tokens: tokens + SOURCE_FRAME_TOKENS }),
  );
  return { name: "the pasted text", entries, sample: (most) => inSamplingOrder(entries, () => 1, most) };
}

export const totalTokens = (entries: Entry[]): number => entries.reduce((sum, { tokens }) => sum + tokens, 0);

/** Takes turns between the texts, so that each is represented however long the others are. */
export const sampleOf = (texts: Text[], most: number): Entry[] =>
  interleave(texts.map(({ sample }) => sample(most))).slice(0, most);

export const allTexts = ({ library }: State): Text[] => [
  ...library.documents.map((document) => documentText(document)),
  ...library.pastes.map(pastedText),
];

function documentsMeant({ library, understanding }: State): IndexedDocument[] {
  const named = library.documents.filter(({ id }) => understanding.documentIds.includes(id));
  return named.length ? named : library.documents;
}

/** The text that came with the message and the documents that it names, or else all that there is. */
export function textsMeant(state: State, { question }: TurnContext): Text[] {
  const own = state.library.pastes.filter(({ id }) => id === question.id).map(pastedText);
  const named = state.understanding.documentIds.length ? documentsMeant(state).map((each) => documentText(each)) : [];
  const meant = [...own, ...named];
  return meant.length >= (state.understanding.task === "compare" ? 2 : 1) ? meant : allTexts(state);
}

export const partsOf = (documents: IndexedDocument[], ids: string[]): Text[] =>
  documents.flatMap((document) => {
    const byId = new Map(document.index.outline.map((entry) => [entry.id, entry]));
    const part = ids.flatMap((id) => byId.get(id) ?? []);
    return part.length ? documentText(document, part) : [];
  });

/** The pages, or the numbered section, that the message points to. The person is told if there is no such place. */
export async function placeMeant(state: State, { actor, live }: TurnContext): Promise<Text[]> {
  const documents = documentsMeant(state);
  const place = documents.length ? placeIn(state.request.text) : undefined;
  if (!place) return [];
  const parts = partsOf(documents, await locate(actor, documents, place));
  if (!parts.length)
    live.notice(
      "pages" in place
        ? documents.some((document) => isNumbered(document.view))
          ? "There is no text on a page with that number."
          : "This kind of file has no fixed pages, so all of it was searched. Name a heading, or attach it as a PDF."
        : `No heading was found for ${place.kind} ${place.number}.`,
    );
  return parts;
}

/** The sections whose headings the message names. */
export function sectionsMeant(state: State): Text[] {
  return documentsMeant(state).flatMap((document) => {
    const part = namedHeadings(state.request.text, document).flatMap((heading) => sectionOf(document.index, heading));
    return part.length ? documentText(document, [...new Set(part)]) : [];
  });
}
