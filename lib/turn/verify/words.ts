import { type SourceIndex, termsOf } from "./source-index";

/** What a claim's words say about whether it comes from a source. */

const NAME = /(?<=[\p{L}\d,] ["“(]?)\p{Lu}\p{L}+/gu;
const MONTH = /^(jan|feb|mar|apr|jun|jul|aug|sep|oct|nov|dec)(uari|ruari|ch|il|e|i|ust|temb|ob|emb)$/;

/** The share of some terms that some sources have. */
export function overlapOf(terms: Set<string>, sources: number[], index: SourceIndex): number {
  const shared = [...terms].filter((term) => sources.some((source) => index.vocabularies[source]?.has(term)));
  return shared.length / (terms.size || 1);
}

/** The capitalised words inside a claim that no source has in any form, and that the person did not supply. */
export function strangeNames(claim: string, asked: string, index: SourceIndex): string[] {
  const supplied = termsOf(asked);
  const isKnown = (term: string): boolean =>
    supplied.has(term) || index.hasLike(term) || (MONTH.test(term) && index.hasLike(term.slice(0, 3)));
  // What stands before a colon is the answer's own label for what follows, and capitals in brackets its own short form.
  const body = claim.replace(/^[^:]{1,60}: |\(\p{Lu}{2,6}s?\)/gu, "");
  return (body.match(NAME) ?? []).filter((name) => ![...termsOf(name)].every(isKnown));
}

/** Whether an excerpt has a name that the claim has not. */
export const hasOtherName = (excerpt: string, claim: Set<string>): boolean =>
  (excerpt.match(NAME) ?? []).some((name) => !termsOf(name).isSubsetOf(claim));

const lettersOf = (text: string): string => text.toLowerCase().replace(/\P{L}/gu, "");

/** The name in a claim that a source's title has. A company's report seldom repeats it, and says "we". */
export function nameInTitle(claim: string, title = ""): string | undefined {
  const names = claim.match(/\p{Lu}\p{L}+(?: \p{Lu}\p{L}+)*/gu) ?? [];
  return names.find((name) => name.length > 4 && lettersOf(title).includes(lettersOf(name)));
}
