import { tokenise } from "@/lib/search/tokenise";
import { oneLine } from "@/lib/text";
import type { OutlineEntry } from "./lexical-index";
import { documentTitle, headingsOf, type IndexedDocument } from "./outline";

/** Which documents and sections a message points to. */

/** A word of a document's beginning is its subject if this share of its passages have it, and next to none of any other's. */
const SUBJECT = { own: 0.2, others: 0.02, leastPassages: 10 };

const PROPER_NAME = /(?<=\s)(?:\p{Lu}[\p{L}\p{N}]*(?: \p{Lu}[\p{L}\p{N}]*)?(?:['’]s)?|\d{4})(?![\p{L}\p{N}-])/gu;

const stemOf = (name: string): string => name.replace(/\.\w{2,4}$/, "");
const squeezed = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();

/** Whether a message has a file's name: with its extension, or else in full if it is more than one word. */
export function hasFileName(message: string, { name }: { name: string }): boolean {
  const forms = [name, stemOf(name)].map(squeezed).filter((form) => form.includes(" "));
  return forms.some((form) => ` ${squeezed(message)} `.includes(` ${form} `));
}

/** With each pair of words also run together, as file names have them: "Foot Locker" for FOOTLOCKER. */
function termsOf(text: string): Set<string> {
  const words = squeezed(text).split(" ");
  return new Set([text, ...words.slice(1).map((word, at) => `${words[at]}${word}`)].flatMap((each) => tokenise(each)));
}

/** The terms of a file's name, whose words may be run together with capitals. */
export const nameTerms = ({ name }: { name: string }): Set<string> =>
  termsOf(stemOf(name).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " "));

/** A text without the proper names and numbers that are among some terms. If nothing else is left, the text. */
export function withoutNames(text: string, terms: Set<string>): string {
  const isTerm = (word: string): boolean => tokenise(word).length > 0 && new Set(tokenise(word)).isSubsetOf(terms);
  const rest = text.replace(PROPER_NAME, (name) =>
    isTerm(name) || isTerm(name.replace(/['’]s$| /g, ""))
      ? ""
      : name.replace(/\S+/g, (word) => (isTerm(word) ? "" : word)),
  );
  return tokenise(rest).length ? oneLine(rest) : text;
}

function shareWith({ index }: IndexedDocument, term: string): number {
  return (index.passages.postings.get(term)?.length ?? 0) / 2 / index.outline.length;
}

/** The documents that a message names, by file name, by a word of their name or title, or by their subject. */
export function namedDocuments(message: string, documents: IndexedDocument[]): IndexedDocument[] {
  const asked = termsOf(message);
  const matches = documents.map((document) => {
    const name = nameTerms(document);
    const title = new Set(tokenise(documentTitle(document.index)));
    const early = new Set(
      document.index.outline.length < SUBJECT.leastPassages ? [] : tokenise(document.index.beginning),
    );
    const others = documents.filter((other) => other !== document);
    // A title's word that other documents use too, such as "report", singles none out.
    const isOwn = (term: string): boolean =>
      others.every((other) => shareWith(other, term) <= Math.max(SUBJECT.others, shareWith(document, term) / 5));
    const terms = [...asked].filter(
      (term) =>
        // A small number is a page or a count far more often than it is a name.
        !/^(\d{1,2}|\p{L})$/u.test(term) &&
        (name.has(term) ||
          (isOwn(term) && (title.has(term) || (early.has(term) && shareWith(document, term) >= SUBJECT.own)))),
    );
    return { document, terms: new Set(terms), exact: hasFileName(message, document) };
  });
  // "The Best Buy report of 2019" matches the one of 2023 too, but only in part.
  const isOutdone = (terms: Set<string>): boolean =>
    matches.some((other) => other.terms.size > terms.size && terms.isSubsetOf(other.terms));
  return matches.flatMap(({ document, terms, exact }) => (exact || (terms.size && !isOutdone(terms)) ? document : []));
}

/** The headings of a document whose words are all in a message. Of those, the ones with most words. */
export function namedHeadings(message: string, { index, name }: IndexedDocument): OutlineEntry[] {
  const asked = new Set(tokenise(message));
  const ownName = new Set(tokenise(name));
  const named = headingsOf(index).flatMap((heading) => {
    const words = tokenise(heading.section).filter((term) => !/^\d/.test(term));
    const isNamed =
      words.every((word) => asked.has(word)) && words.some((word) => word.length > 2 && !ownName.has(word));
    return isNamed ? { heading, size: words.length } : [];
  });
  const most = Math.max(...named.map(({ size }) => size));
  return named.flatMap(({ heading, size }) => (size === most ? heading : []));
}
