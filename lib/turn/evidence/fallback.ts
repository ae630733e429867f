import type { Actor } from "@/lib/db/client";
import { headingsOf, sectionOf } from "@/lib/documents/outline";
import { interleave, spread } from "@/lib/lists";
import { commonLanguage } from "@/lib/models/embedder";
import { similaritiesTo } from "@/lib/search/similarities";
import type { State, TurnContext } from "../state";
import { documentText, type Entry, sampleOf, textsMeant } from "./texts";

/** What is read when a search finds little: a question need share no word with its answer. */

const HEADINGS = { compared: 80, taken: 2, passagesOfEach: 3, leastSimilarity: 0.2 };
const SAMPLED = 12;
const FIRST_PAGE_PASSAGES = 4;

/** The start of the sections whose headings are nearest in meaning, as "Limitations" is to "weaknesses". */
async function underNearestHeadings(actor: Actor, { library, understanding, request }: State): Promise<Entry[]> {
  const { documentIds } = understanding;
  const all = library.documents
    .filter(({ id }) => !documentIds.length || documentIds.includes(id))
    .flatMap((document) => headingsOf(document.index).map((heading) => ({ document, heading })));
  const headings = spread(all, HEADINGS.compared);
  if (!headings.length) return [];
  const texts = headings.map(({ heading }) => heading.section);
  const language = commonLanguage(...headings.map(({ document }) => document.index.language));
  const near = await similaritiesTo(actor, request.text, texts, language);
  const sections = headings
    .map((each, at) => ({ ...each, similarity: near?.similarities[at] ?? 0 }))
    .filter(({ similarity }) => similarity >= HEADINGS.leastSimilarity)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, HEADINGS.taken)
    .map(({ document, heading }) => {
      const section = sectionOf(document.index, heading);
      return documentText(document, section.slice(section.indexOf(heading))).entries.slice(0, HEADINGS.passagesOfEach);
    });
  return interleave(sections);
}

/** The first page of each text and the likeliest sections, and then a spread from start to end. */
export async function fallbackFor(state: State, turn: TurnContext): Promise<{ first: Entry[]; later: Entry[] }> {
  const texts = textsMeant(state, turn);
  const firstPages = texts.map(({ entries }) =>
    entries.slice(0, FIRST_PAGE_PASSAGES).filter(({ page }) => page === entries[0]?.page),
  );
  const [openings, rest] = [firstPages.flatMap((page) => page.slice(0, 1)), firstPages.map((page) => page.slice(1))];
  return {
    first: [...openings, ...interleave([await underNearestHeadings(turn.actor, state), interleave(rest)])],
    later: sampleOf(texts, Math.max(SAMPLED, 4 * texts.length)),
  };
}
