import { languageOf } from "@/lib/language/detect";
import { tokenise } from "@/lib/search/tokenise";

const LEAST_WORDS = 4;

/** Search leaves out the commonest English words. Shorter ones are words in other languages too. */
const hasEnglishWord = (text: string): boolean =>
  (text.match(/(?<!\p{L})[a-z]{3,}(?!\p{L})/giu) ?? []).some((word) => !tokenise(word).length);

/**
 * The language of a text that is checked. A short answer takes its question's. A short text with no question takes its
 * sources', unless it is plainly English and they are not, or the other way round.
 */
export function languageOfText(text: string, question: string, ofSources: string): string {
  const assumed = languageOf(text, languageOf(question, ofSources));
  if (question || (text.match(/\p{L}+/gu)?.length ?? 0) < LEAST_WORDS) return assumed;
  const own = languageOf(text) || assumed;
  const isPlain = (own === "en") === hasEnglishWord(text);
  return isPlain && (own === "en" || assumed === "en") ? own : assumed;
}
