import { type Bm25Index, searchLexically } from "@/lib/search/bm25";
import { tokenise } from "@/lib/search/tokenise";
import type { Recipe } from "./ranking";
import { type RetrievedPassage, retrievePassages, type Scope } from "./retrieve";

/** A question may lead to one passage, and that to the one with the answer: "Where was the director of X born?". */

const NAME = /\p{Lu}[\p{L}\p{N}'’-]*(?:\.? (?:(?:of|the|de|van|von|&) ){0,2}[\p{Lu}\p{N}][\p{L}\p{N}'’-]*)*/gu;
const MOST_NAMES = 40;
/** A name that more passages have leads nowhere in particular. */
const MOST_HOLDERS = 20;
/** How much the names count in the question, and in the first hop's best passages. */
const SOURCE_WEIGHTS = [1, 1, 0.8, 0.6];
/** What adds to a passage's rank: having a name, opening with it, and having the words that the first hop lacked. */
const WEIGHTS = { mention: 2, opening: 4, rest: 2 };

/** The passages that have every word of a name, and how much that says about each. */
function holdersOf(indexes: Bm25Index[], name: string): { ids: string[]; strength: number } {
  const ids = searchLexically(indexes, name).flatMap(({ id, coverage }) => (coverage > 0.999 ? id : []));
  // One capitalised word may only be the start of a sentence.
  const specific = tokenise(name).length > 1 ? 1 : 0.7;
  return ids.length > MOST_HOLDERS ? { ids: [], strength: 0 } : { ids, strength: specific / ids.length ** 0.3 };
}

/** The passages that the names in a question and in its best passages lead to, best first. It needs no model. */
export async function followNames(
  scope: Scope,
  question: string,
  firstHop: RetrievedPassage[],
  recipe: Recipe,
): Promise<RetrievedPassage[]> {
  const [passages, openings] = [scope.indexes.map((each) => each.passages), scope.indexes.map((each) => each.openings)];
  const among = new Map<string, number>();
  for (const [at, source] of [{ id: "", text: question }, ...firstHop].slice(0, SOURCE_WEIGHTS.length).entries()) {
    const known = new Set(source.id ? tokenise(source.text) : []);
    const unanswered = question.split(/\s+/).filter((word) => tokenise(word).some((term) => !known.has(term)));
    const hits = searchLexically(passages, unanswered.join(" "));
    const rest = new Map(hits.map(({ id, score }) => [id, score / (hits[0]?.score ?? 1)]));
    for (const name of [...new Set(source.text.match(NAME))].slice(0, MOST_NAMES)) {
      const [mentions, subjects] = [holdersOf(passages, name), holdersOf(openings, name)];
      for (const id of new Set([...mentions.ids, ...subjects.ids])) {
        const link =
          WEIGHTS.mention * (mentions.ids.includes(id) ? mentions.strength : 0) +
          WEIGHTS.opening * (subjects.ids.includes(id) ? subjects.strength : 0) +
          WEIGHTS.rest * (rest.get(id) ?? 0);
        if (id !== source.id) among.set(id, Math.max(among.get(id) ?? 0, link * (SOURCE_WEIGHTS[at] ?? 0)));
      }
    }
  }
  if (!among.size) return [];
  const light = {
    ...recipe,
    words: 0.5,
    similarity: 4,
    phrases: 1,
    glossary: 0,
    rows: 0,
    reranker: 0,
  };
  return retrievePassages(scope, { text: question }, light, { among });
}
