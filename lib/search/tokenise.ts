import { stemOf } from "@/lib/language/stems";
import { foldedWords } from "@/lib/language/words";

const LONGEST_WORD = 40;
const decimalCommas = new Map<string, boolean>();

/** Without its marks for thousands, and with a decimal point. */
function plainNumber(number: string, language: string): string {
  if (!/[.,]/.test(number)) return number;
  if (!decimalCommas.has(language)) decimalCommas.set(language, (0.5).toLocaleString(language || "en").includes(","));
  return decimalCommas.get(language)
    ? number.replace(/\.(?=\d{3}\b)/g, "").replace(",", ".")
    : number.replace(/,(?=\d{3}\b)/g, "");
}

/** Korean joins its particles to its words, and no stemmer here takes them off. */
const pairsOfSyllables = (word: string): string[] =>
  Array.from({ length: Math.max(1, word.length - 1) }, (_, at) => word.slice(at, at + 2));

/**
 * The terms under which text is indexed and searched: stems and whole numbers. Texts that are compared must be given the
 * same language. With none, words in Latin letters are stemmed as English, and others by their script.
 */
export function tokenise(text: string, language = "en"): string[] {
  const terms: string[] = [];
  for (const word of foldedWords(text)) {
    if (/^\d/.test(word)) terms.push(plainNumber(word, language));
    else if (/^[가-힣]/.test(word)) terms.push(...pairsOfSyllables(word));
    else {
      const stem = word.length <= LONGEST_WORD && stemOf(word, language);
      if (stem) terms.push(stem);
    }
  }
  return terms;
}

function pairsOf(text: string, language: string): Set<string> {
  const terms = tokenise(text, language);
  return new Set(terms.slice(1).map((term, index) => `${terms[index]} ${term}`));
}

/** The share of a query's neighbouring terms that are also neighbours in a text in some language. */
export function sharedPhrases(query: string, text: string, language = "en"): number {
  const asked = pairsOf(query, language);
  return asked.size && asked.intersection(pairsOf(text, language)).size / asked.size;
}
