import { distance } from "fastest-levenshtein";
import { type Actor, asActor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { tokenise } from "@/lib/search/tokenise";
import { sentencesOf } from "@/lib/text";
import { GLOSSARY } from "./glossary";
import { nameTerms } from "./naming";
import type { IndexedDocument } from "./outline";
import { readQuery } from "./query";

/** Asked about something that a document never names, a model tends to give the figure of its nearest neighbour. */

const WORD = /[\p{L}\p{N}]+(?:(?:[-&]|\.(?=\d))[\p{L}\p{N}]+)*/gu;
/** A gloss in brackets, a fiscal period and a currency say how to read the question, and are not its subject. */
const ASIDE = /\([^()]*\)|\b(?:FY?|Q|H)\d+\b/g;
const CURRENCIES = new Set(Intl.supportedValuesOf("currency"));
/** With more, the question is in other terms than the document's, and a list of them would tell nothing. */
const MOST = 2;
/** From this length, a word that is a letter or two from one of the document's is taken for a misspelling. */
const MISSPELT = { from: 6, twoLettersFrom: 8 };

/** The words with a capital that no sentence's start explains, and years. */
function namesIn(question: string): string[] {
  if (question.replace(/\P{Ll}/gu, "").length < question.replace(/\P{Lu}/gu, "").length) return [];
  const names = sentencesOf(readQuery(question).text.replace(ASIDE, " ")).flatMap((sentence) =>
    (sentence.match(WORD) ?? []).filter((word, at) => /\p{Lu}|^(19|20)\d\d$/u.test(at ? word : word.slice(1))),
  );
  return [...new Set(names)].filter(
    (name) =>
      name.length > 1 &&
      name.length <= 40 &&
      !CURRENCIES.has(name) &&
      tokenise(name).length > 0 &&
      !GLOSSARY.some(({ asked }) => asked.test(name)),
  );
}

function isIndexed(name: string, document: IndexedDocument): boolean {
  const terms = tokenise(name);
  const [term = ""] = terms;
  const { postings } = document.index.pages;
  if (new Set(terms).isSubsetOf(nameTerms(document))) return true;
  // Words joined by a hyphen may be written apart. A model's number belongs to its name.
  if (terms.length > 1) return !/\d/.test(name) && terms.every((each) => postings.has(each));
  if (postings.has(term)) return true;
  if (term.length < MISSPELT.from || /\d/.test(term)) return false;
  const most = term.length < MISSPELT.twoLettersFrom ? 1 : 2;
  return postings.keys().some((word) => Math.abs(word.length - term.length) <= most && distance(word, term) <= most);
}

/** Matches a name however it is spaced or hyphenated, as "Bestbuy" does "Best Buy". It has letters and digits only. */
const patternFor = (name: string): string => `\\m${[...name.replace(/[-&.]/g, "")].join("\\W?")}s?\\M`;

/** The names and years in an English question that occur nowhere in the text of some English documents. */
export async function absentNames(actor: Actor, documents: IndexedDocument[], question: string): Promise<string[]> {
  const isRead = documents.every(({ scannedPages, index }) => !scannedPages.length && index.language === "en");
  if (!documents.length || !isRead || languageOf(question) !== "en") return [];
  const unknown = namesIn(question).filter((name) => !documents.some((document) => isIndexed(name, document)));
  if (!unknown.length || unknown.length > 3 * MOST) return [];
  const rows = await asActor(
    actor,
    (tx) => tx<{ name: string }[]>`
      select name from unnest(${unknown}::text[], ${unknown.map(patternFor)}::text[]) as asked (name, pattern)
      where not exists (select from document_pages where document_id = any(${documents.map(({ id }) => id)}::uuid[]) and text ~* pattern)`,
  );
  return rows.length > MOST ? [] : rows.map(({ name }) => name);
}
