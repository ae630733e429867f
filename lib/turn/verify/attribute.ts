import { tokenise } from "@/lib/search/tokenise";
import { sentencesOf } from "@/lib/text";
import { declines } from "./declines";

/** The least share of a sentence's words that a source must have: of all, of those that the question did not supply, and of all if it has the answer itself. */
const SHARE = { all: 0.75, added: 0.6, besideAnswer: 0.3 };

/** A figure that would not turn up in a source by chance, as a year or a small count would. */
const isTelling = (term: string): boolean => /^\d/.test(term) && !/^(\d|1\d|(19|20)\d\d)$/.test(term);

/** The number of the source that a sentence is taken from, if one has nearly all its words, or what it adds to the question. */
function sourceOf(sentence: string, asked: Set<string>, vocabularies: Set<string>[]): number | undefined {
  const terms = [...new Set(tokenise(sentence))];
  const added = terms.filter((term) => !asked.has(term));
  const figures = added.filter(isTelling);
  const fitting = vocabularies.flatMap((words, index) => {
    const share = (some: string[]): number => some.filter((term) => words.has(term)).length / (some.length || 1);
    const isOnSubject = share([...asked]) > 0;
    const hasFigures = figures.length > 0 && share(figures) === 1;
    const hasAnswer = figures.length ? hasFigures : share(added) === 1;
    const fits =
      (terms.length >= 2 && share(terms) >= SHARE.all) ||
      (isOnSubject &&
        (hasAnswer
          ? share(terms) >= SHARE.besideAnswer
          : !figures.length && share(added) >= SHARE.added && share(terms) >= SHARE.added));
    return fits
      ? { number: index + 1, score: Number(hasFigures) + share(added) + share(terms) + share([...asked]) / 2 }
      : [];
  });
  return fitting.sort((a, b) => b.score - a.score)[0]?.number;
}

/** Small models rarely cite, so their sentences are given the numbers of the sources that they come from. */
export function attribute(answer: string, sources: { text: string }[], question = ""): string {
  if (!sources.length || answer.includes("```")) return answer;
  const vocabularies = sources.map(({ text }) => new Set(tokenise(text)));
  const asked = new Set(tokenise(question));
  return sentencesOf(answer)
    .map((sentence) => {
      // A table's row has no room for a citation, and a line that leads into a list claims nothing.
      const number =
        /\||:\s*$/.test(sentence) || declines(sentence) ? undefined : sourceOf(sentence, asked, vocabularies);
      return number ? sentence.replace(/\s*$/, (space) => ` [${number}]${space}`) : sentence;
    })
    .join("");
}
