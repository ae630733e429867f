import { figuresIn } from "@/lib/language/numbers";
import { termsOf } from "./source-index";

/** Where a clause that says something of its own may begin. */
const JOINT =
  /;\s+|\s[—–]\s|,\s+(?:and|but|while|whereas|although|though|yet)\s+|\s+(?:and|while|whereas|but)\s+|,\s+(?=(?:which|who|where|including)\s)/g;
/** Outside English a dash may stand for a verb, and the conjunctions are not known. */
const SEMICOLON = /;\s+|[；؛]\s*/g;
const LEAST_TERMS = { sentence: 12, claim: 4, beforeFigure: 2 };
const MOST_CLAIMS = 4;

/** Whether a clause names something and then gives its figure. */
function givesFigure(clause: string, language: string): boolean {
  const first = figuresIn(clause, language).find(({ kind }) => kind === "amount" || kind === "percent");
  return first !== undefined && termsOf(clause.slice(0, first.start)).size >= LEAST_TERMS.beforeFigure;
}

/** A sentence's clauses, each of which may rest on other words of the sources. A short one is split only between two figures. */
export function claimsOf(sentence: string, language: string): string[] {
  const isLong = termsOf(sentence).size >= LEAST_TERMS.sentence;
  const claims: string[] = [];
  let from = 0;
  for (const { 0: joint, index } of sentence.slice(0, 2_000).matchAll(language === "en" ? JOINT : SEMICOLON)) {
    const [before, after] = [sentence.slice(from, index), sentence.slice(index + joint.length)];
    // "And" mostly joins names, or ends a list.
    const joinsWords = /and\s+$/.test(joint) && (!joint.startsWith(",") || /,(?: \S+){1,3}$/.test(before));
    const areClauses =
      isLong && !joinsWords && [before, after].every((side) => termsOf(side).size >= LEAST_TERMS.claim);
    if (!areClauses && !(givesFigure(before, language) && givesFigure(after, language))) continue;
    claims.push(`${before}.`);
    from = index + joint.length;
    if (claims.length === MOST_CLAIMS - 1) break;
  }
  return [...claims, sentence.slice(from)];
}
