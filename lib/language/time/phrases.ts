import { eld } from "eld/extrasmall";
import { languageOf } from "../detect";
import { longest } from "./calendar";
import type { Grammar } from "./grammar";
import { GRAMMARS } from "./grammars";
import { type Phrase, readerOf } from "./reader";
import { fold } from "./spelling";

/**
 * A short text's language cannot be told, so every language that has its script is tried. The language is asked only
 * of what another could have too: "hier", a name with a capital, or a date in digits.
 */

const LATIN = GRAMMARS.filter(({ script }) => !script);
const FEWEST_WORDS = 3;

/** From Cyrillic to Han, without the punctuation between. */
export const hasOtherScript = (text: string): boolean => /[\u0400-\u1fff\u3040-\u9fff]/.test(text);

let latinAnchors: RegExp | undefined;

function grammarsFor(text: string, folded: string): Grammar[] {
  latinAnchors ??= new RegExp(
    `(?<![a-z])(?:${LATIN.map((grammar) => readerOf(grammar).anchors).join("|")})(?:[dtk][aeiü]n?|y?[ae])?(?![a-z])|\\d{4}`,
  );
  const others = hasOtherScript(text) ? GRAMMARS.filter(({ script }) => script?.test(text)) : [];
  return latinAnchors.test(folded) ? [...others, ...LATIN] : others;
}

/** Which of English and the languages with a grammar a text in the Latin script is most like. */
function likeliest(text: string): string {
  const scores = eld.detect(text.slice(0, 1_000)).getScores();
  return LATIN.reduce((best, { language }) => ((scores[language] ?? 0) > (scores[best] ?? 0) ? language : best), "en");
}

function belongs({ grammar, kind, cued, datable, core }: Phrase, text: string, language: () => string): boolean {
  if (grammar.script || kind === "relative") return true;
  const fits = (): boolean => language() === grammar.language;
  if (kind === "year") return fits();
  if (kind === "digits") {
    const isLongEnough = (text.match(/\p{L}+/gu)?.length ?? 0) >= FEWEST_WORDS;
    return fits() && (cued || (isLongEnough && languageOf(text) !== "en"));
  }
  if (kind !== "word") return cued || fits();
  if (core.text === grammar.borrowed) return fits();
  if (cued || !/^\p{Lu}/u.test(text.charAt(core.index))) return true;
  // Inside a sentence, a capital makes "Morgen" a noun and "Hoy" a name. German weekdays always have one.
  const isInside = /[\p{L}\p{N},] $/u.test(text.slice(Math.max(0, core.index - 3), core.index));
  return !(isInside && datable) && language() !== "en";
}

/** The phrases for times in a text, in the languages that have a grammar. */
export function phrasesIn(text: string): Phrase[] {
  const folded = fold(text);
  const found = grammarsFor(text, folded).flatMap((grammar) => readerOf(grammar).phrasesIn(folded));
  if (!found.length) return [];
  let known: string | undefined;
  const language = (): string => (known ??= likeliest(text));
  const kept = found.filter((phrase) => belongs(phrase, text, language));
  const isLikeliest = ({ grammar }: Phrase): number => Number(kept.length > 1 && grammar.language === language());
  return longest(kept.toSorted((a, b) => isLikeliest(b) - isLikeliest(a)));
}

const plainGrammars = new Map<string, Grammar>();

/** A language with no grammar here has CLDR's words alone, and only in a text that is recognised as it. */
export function plainPhrasesIn(text: string, language: string): Phrase[] {
  if (!Intl.RelativeTimeFormat.supportedLocalesOf(language).length) return [];
  const grammar = plainGrammars.get(language) ?? { language };
  plainGrammars.set(language, grammar);
  return readerOf(grammar).phrasesIn(fold(text));
}
