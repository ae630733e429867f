import type { Actor } from "@/lib/db/client";
import { type Document, getPageText } from "@/lib/documents/documents";
import { RECIPE, type Recipe } from "@/lib/documents/ranking";
import { tokenise } from "@/lib/search/tokenise";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { openDocumentSet, type DocumentQuestion as Question } from "./document-set";
import { median } from "./rig/figures";
import { percent, withProgress } from "./workbench";

interface Indexed {
  threadId: string;
  vocabulary: Set<string>;
}

/** Each row adds one part to the row above. */
const PARTS: [string, Partial<Recipe>][] = [
  ["BM25, over passages with their titles", { words: RECIPE.words }],
  ["+ embeddings", { similarity: RECIPE.similarity }],
  ["+ each page's best passage first", { onePerPage: true }],

  ["+ word pairs", { phrases: RECIPE.phrases }],
  ["+ glossary", { glossary: RECIPE.glossary }],
  ["+ table rows", { rows: RECIPE.rows }],
];
const NOTHING: Recipe = {
  words: 0,
  similarity: 0,
  phrases: 0,
  glossary: 0,
  rows: 0,
  reranker: 0,
  onePerPage: false,
  secondHop: false,
};

async function vocabularyOf(actor: Actor, { id, pages, status }: Document): Promise<Set<string>> {
  const sample =
    status === "ready" ? Array.from({ length: 12 }, (_, index) => 1 + Math.floor((index * (pages ?? 0)) / 12)) : [];
  const texts = await Promise.all(sample.map((page) => getPageText(actor, id, page)));
  return new Set(tokenise(texts.join(" ")).filter((term) => !/^\d/.test(term)));
}

/** One of the half of the other PDFs that share the fewest words with a question's own. Two annual reports are not unrelated. */
function unrelatedTo(own: Indexed, all: Indexed[], turn: number): Indexed | undefined {
  const shared = ({ vocabulary }: Indexed): number =>
    own.vocabulary.intersection(vocabulary).size / Math.sqrt(vocabulary.size || 1);
  const others = all.filter((other) => other !== own).sort((a, b) => shared(a) - shared(b));
  return others[turn % Math.ceil(others.length / 2)];
}

export async function evaluateDocuments(folder: string, { parts }: { parts?: boolean }): Promise<void> {
  const { actor, questions, documents } = await openDocumentSet(folder, ({ pages }) => pages.length > 0);
  const names = [...documents.keys()];
  const all: Indexed[] = [];
  for (const document of documents.values())
    all.push({ threadId: document.threadId, vocabulary: await vocabularyOf(actor, document) });
  const ownOf = ({ pdf }: Question): Indexed => all[names.indexOf(pdf)] as Indexed;

  const ask = async (question: Question, { threadId }: Indexed, recipe?: Recipe) => {
    const started = performance.now();
    const { verdict, passages } = await searchThread(actor, threadId, { query: question.question, limit: 5 }, recipe);
    return {
      ...question,
      verdict,
      hit: passages.some(({ page }) => question.pages.includes(page)),
      first: question.pages.includes(passages[0]?.page ?? 0),
      milliseconds: performance.now() - started,
    };
  };
  const hitRates = (results: { source: string; hit: boolean; first: boolean }[]): Record<string, number> => ({
    ...Object.fromEntries(
      [["all", results] as const, ...Map.groupBy(results, ({ source }) => source)].map(([source, group]) => [
        source,
        percent(group.map(({ hit }) => hit)),
      ]),
    ),
    "hit@1": percent(results.map(({ first }) => first)),
  });

  const table: Record<string, Record<string, number>> = {};
  let recipe = NOTHING;
  for (const [label, part] of parts ? PARTS : []) {
    recipe = { ...recipe, ...part };
    table[label] = hitRates(await withProgress(label, questions, (question) => ask(question, ownOf(question), recipe)));
  }
  const results = await withProgress("Searching", questions, (question) => ask(question, ownOf(question)));
  const hits = results.filter(({ hit }) => hit);
  const strays = await withProgress("Asking unrelated PDFs", all.length > 1 ? hits : [], (question, turn) =>
    ask(question, unrelatedTo(ownOf(question), all, turn) as Indexed),
  );

  console.log(`Page hit@5, ${questions.length} questions about ${names.length} PDFs`);
  console.table({ ...table, Footnote: hitRates(results) });
  console.log(
    `Verdicts: kept ${percent(hits.map(({ verdict }) => verdict !== "weak"))}, caught ${percent(strays.map(({ verdict }) => verdict === "weak"))}`,
  );
  console.log(
    `Judged strong: ${percent(hits.map(({ verdict }) => verdict === "strong"))} of own, ${percent(strays.map(({ verdict }) => verdict === "strong"))} of unrelated`,
  );
  console.log(`Search with its verdict: p50 ${median(results.map(({ milliseconds }) => milliseconds))} ms`);
}
