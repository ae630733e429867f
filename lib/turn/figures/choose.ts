import { type Document, getDocument } from "@/lib/documents/documents";
import type { View } from "@/lib/documents/formats";
import type { IndexedDocument } from "@/lib/documents/outline";
import { partsWithFigures } from "@/lib/documents/pictures";
import { isNumbered } from "@/lib/documents/views";
import { unlessRefused } from "@/lib/errors";
import { uniqueBy } from "@/lib/lists";
import { LIKELY_FIGURE } from "@/lib/turn/understand/figures";
import { placeIn } from "@/lib/turn/understand/place";
import type { State, TurnContext } from "../state";

/** Which pictures and pages an answer should see. */

export interface Wanted {
  document: Document;
  page: number;
  /** From an earlier answer, which shows it already. */
  isCarried?: boolean;
}

const MOST = { pictures: 4, pages: 2, pagesSearched: 24, documentsSearched: 2, answersBack: 3 };
/** A picture that is not among the first few sources is beside the point. */
const LEADING_SOURCES = 4;
const MAY_HAVE_FIGURES: (View | null)[] = ["pages", "slides", "text", "mail"];

const keyOf = ({ document, page }: Wanted): string => `${document.id} ${page}`;

/** Where the answer's passages are, the most wanted first. */
function partsRead({ generation, library }: State): Wanted[] {
  const parts = generation.candidates
    .toSorted((a, b) => (a.priority ?? -1) - (b.priority ?? -1))
    .flatMap((source) => {
      const document = source.type === "document" && library.documents.find(({ id }) => id === source.documentId);
      return document && source.type === "document" ? { document, page: source.page } : [];
    });
  return uniqueBy(parts, keyOf);
}

/** What the last few answers were about stays in sight, unless the message has plainly moved on to a text or to the web. */
function shownBefore({ background, library, understanding, verdict, plan }: State): Wanted[] {
  if (plan.path === "web" || (verdict === "strong" && !understanding.followsUp)) return [];
  const answers = background.conversation.messages.filter(({ role }) => role === "assistant").slice(-MOST.answersBack);
  return (answers.findLast(({ details }) => details.figures)?.details.figures ?? []).flatMap(({ documentId, page }) => {
    const document = library.documents.find(({ id }) => id === documentId);
    return document ? { document, page, isCarried: true } : [];
  });
}

/** How likely the message is to be about a figure in a document that the answer reads. */
export function aboutFigure(state: State): number {
  const { request, plan, library } = state;
  if (!library.documents.length || plan.path !== "retrieve") return 0;
  const place = placeIn(request.text);
  return place && "kind" in place && place.kind === "figure" ? 1 : request.classification.figure;
}

async function picturesWanted(state: State, { actor }: TurnContext, isAsked: boolean): Promise<Wanted[]> {
  const { library, understanding, generation, recalled } = state;
  const named = library.documents.filter(({ id }) => understanding.documentIds.includes(id));
  const read = named.length ? [] : partsRead(state).slice(0, LEADING_SOURCES);
  const latest = isAsked && !named.length ? library.documents.findLast(({ view }) => view === "picture") : undefined;
  const best = generation.candidates.find(({ id }) => id === recalled[0]?.id);
  const heldId = best?.type === "memory" && best.media?.documentId;
  const held = heldId && (await getDocument(actor, heldId).catch(unlessRefused));
  return [...named, ...read.map(({ document }) => document), ...[held, latest].flatMap((each) => each || [])]
    .filter((document) => document.view === "picture")
    .map((document) => ({ document, page: 1 }))
    .slice(0, MOST.pictures);
}

/** A page that is named may have no text, and so be among no sources. */
function pagesNamed({ request }: State, documents: IndexedDocument[], read: Wanted[]): Wanted[] {
  const place = placeIn(request.text);
  if (!place || !("pages" in place) || !documents.length) return [];
  const bare = documents.flatMap((document) =>
    place.pages
      .map(Number)
      .filter((page) => page <= (document.pages ?? 0) && !document.index.outline.some((entry) => entry.page === page))
      .map((page) => ({ document, page })),
  );
  return [...bare, ...read].slice(0, MOST.pages);
}

async function pagesWanted(state: State, { actor }: TurnContext): Promise<Wanted[]> {
  const { documentIds } = state.understanding;
  const documents = state.library.documents.filter(
    (document) =>
      MAY_HAVE_FIGURES.includes(document.view) && (!documentIds.length || documentIds.includes(document.id)),
  );
  const read = partsRead(state).filter(({ document }) => documents.some(({ id }) => id === document.id));
  const named = pagesNamed(
    state,
    documents.filter((document) => isNumbered(document.view)),
    read,
  );
  if (named.length) return named;
  const hasPlace = placeIn(state.request.text) !== undefined;
  const found: Wanted[] = [];
  const likeliest = uniqueBy([...read.map(({ document }) => document), ...documents], ({ id }) => id);
  for (const document of likeliest.slice(0, MOST.documentsSearched)) {
    const own = read.flatMap((part) => (part.document.id === document.id ? part.page : []));
    const opening = Array.from({ length: Math.min(document.pages ?? 0, MOST.pagesSearched) }, (_, at) => at + 1);
    const pages = [...new Set(hasPlace ? own : [...own, ...document.unreadPages, ...opening])].slice(
      0,
      MOST.pagesSearched,
    );
    const withFigures = await partsWithFigures(actor, document, pages, MOST.pages - found.length);
    if (found.push(...withFigures.map((page) => ({ document, page }))) >= MOST.pages) break;
  }
  // One that is surely asked about may be drawn in letters, or be in a file that cannot be drawn, which the person is then told.
  return found.length || aboutFigure(state) < LIKELY_FIGURE.toSay ? found : read.slice(0, 1);
}

export async function chooseFigures(state: State, turn: TurnContext, sees: boolean): Promise<Wanted[]> {
  const isAsked = aboutFigure(state) >= (sees ? LIKELY_FIGURE.toShow : LIKELY_FIGURE.toSay);
  const [pictures, pages] = [await picturesWanted(state, turn, isAsked), isAsked ? await pagesWanted(state, turn) : []];
  const earlier = sees ? shownBefore(state) : [];
  return uniqueBy([...pictures, ...pages, ...earlier], keyOf).slice(0, MOST.pictures);
}
