import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { getDocument } from "@/lib/documents/documents";
import { withIndexes } from "@/lib/documents/outline";
import { RECIPE } from "@/lib/documents/ranking";
import { retrievePassages } from "@/lib/documents/retrieve";
import { languageOf } from "@/lib/language/detect";
import type { Features } from "@/lib/search/linear-model";
import type { RelevanceFeatures } from "@/lib/search/relevance";
import { settings } from "@/lib/settings";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { fitLinear } from "./classifier/fit";
import { digestOf, openIndexCache } from "./document-set";
import { printPdf } from "./printed-pdf";
import { median } from "./rig/figures";
import { addFile, percent, whenPast, withProgress } from "./workbench";

const fileSchema = z.object({
  paragraphs: z.array(z.string()),
  questions: z.array(z.object({ question: z.string(), paragraph: z.number() })),
});
type Translation = z.output<typeof fileSchema>;

interface Added {
  id: string;
  threadId: string;
}

/** Questions in one language, about all the paragraphs in another. `half` has only the first half of those. */
interface Pair {
  asked: string;
  written: string;
  questions: Translation["questions"];
  /** Those that are about the second half. */
  strays: Translation["questions"];
  whole: Added;
  half: Added;
}

/** Chromium dates what it prints, so the file is kept, and the database then knows it again. */
async function add(actor: Actor, language: string, paragraphs: string[]): Promise<Added> {
  const path = join(settings().cacheDir, "eval", `${digestOf(...paragraphs)}.pdf`);
  if (!existsSync(path)) writeFileSync(path, await printPdf(paragraphs, language));
  const added = await addFile(actor, `${language}.pdf`, readFileSync(path));
  const { error, pages } = await whenPast(actor, added.id);
  if (error || pages !== paragraphs.length)
    throw new Error(`${language}: ${error ?? "a paragraph overflows its page"}`);
  return added;
}

async function openPairs(actor: Actor, folder: string, every: number): Promise<Pair[]> {
  const files = readdirSync(folder).filter((name) => name.endsWith(".json"));
  const sets = await withProgress("Indexing", files, async (name) => {
    const set = fileSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(join(folder, name)))));
    const [language, middle] = [basename(name, ".json"), Math.floor(set.paragraphs.length / 2)];
    const questions = set.questions.filter((_, at) => at % every === 0);
    return {
      language,
      questions,
      strays: questions.filter(({ paragraph }) => paragraph >= middle),
      whole: await add(actor, language, set.paragraphs),
      half: await add(actor, language, set.paragraphs.slice(0, middle)),
    };
  });
  return sets.flatMap(({ language: asked, questions, strays }) =>
    sets
      .filter(({ language }) => language === asked || language === "en" || asked === "en")
      .map(({ language: written, whole, half }) => ({ asked, written, questions, strays, whole, half })),
  );
}

async function score(actor: Actor, { questions, strays, whole, half }: Pair): Promise<Record<string, number>> {
  const ask = async ({ threadId }: Added, some: Translation["questions"]) => {
    const results: { isWeak: boolean; isFound: boolean; milliseconds: number }[] = [];
    for (const { question, paragraph } of some) {
      const started = performance.now();
      const { verdict, passages } = await searchThread(actor, threadId, { query: question, limit: 5 });
      const isFound = passages.some(({ page }) => page === paragraph + 1);
      results.push({ isWeak: verdict === "weak", isFound, milliseconds: performance.now() - started });
    }
    return results;
  };
  const [own, unrelated] = [await ask(whole, questions), await ask(half, strays)];
  return {
    "found and not weak": percent(own.map(({ isFound, isWeak }) => isFound && !isWeak)),
    found: percent(own.map(({ isFound }) => isFound)),
    caught: percent(unrelated.map(({ isWeak }) => isWeak)),
    "p50 ms": median(own.map(({ milliseconds }) => milliseconds)),
  };
}

/** The features of the best passage, for questions whose paragraph is in the document and for questions whose is not. */
async function examplesOf(actor: Actor, { questions, strays, half }: Pair): Promise<[RelevanceFeatures, number][]> {
  const documents = await withIndexes(actor, [await getDocument(actor, half.id)]);
  const examples: [RelevanceFeatures, number][] = [];
  await searchThread(actor, half.threadId, { query: questions[0]?.question });
  for (const each of questions) {
    const indexes = documents.map(({ index }) => index);
    const scope = { actor, documentIds: [half.id], indexes, language: languageOf(each.question) };
    const found = (await retrievePassages(scope, { text: each.question }, RECIPE)).slice(0, 5);
    const [best] = found.toSorted((a, b) => b.score - a.score);
    const isOwn = !strays.includes(each);
    if (best && (!isOwn || found.some(({ page }) => page === each.paragraph + 1)))
      examples.push([best.features, Number(isOwn)]);
  }
  return examples;
}

function fitted(
  examples: [RelevanceFeatures, number][],
  names: ("similarity" | "coverage" | "phrases" | "logit")[],
): object {
  const rows = examples.map(([features, target]) => ({
    features: names.map((name): Features[number] => [name, features[name] ?? 0]),
    targets: [target],
  }));
  const { bias, weights } = fitLinear(rows, { exclusive: 0, penalty: 0.02, leastExamples: 1 });
  return Object.fromEntries(Object.entries({ bias, ...weights }).map(([name, [value = 0]]) => [name, value / 100]));
}

async function calibrate(actor: Actor, pairs: Pair[]): Promise<void> {
  const examples = (await withProgress("Searching", pairs, (pair) => examplesOf(actor, pair))).flat();
  const isReranked = examples.some(([{ multilingualLogit }]) => multilingualLogit);
  const rows = (["sameLanguage", "acrossLanguages"] as const).map((pairing) => {
    const own = examples.filter(([features]) => features.pairing === pairing);
    const third = isReranked ? (["logit"] as const) : pairing === "sameLanguage" ? (["phrases"] as const) : [];
    return [pairing, fitted(own, ["similarity", "coverage", ...third])];
  });
  console.log(`The ${isReranked ? "reranker" : "embedder"}'s weights, for lib/search/relevance.ts`);
  console.table(Object.fromEntries(rows));
}

/** How often a question finds its paragraph, in the document's language, and from and into English. */
export async function evaluateLanguages(
  folder: string,
  options: { every: number; calibrate?: boolean },
): Promise<void> {
  const actor = await openIndexCache();
  const pairs = await openPairs(actor, folder, Math.max(1, options.every));
  if (options.calibrate) return calibrate(actor, pairs);
  const rows = await withProgress("Searching", pairs, async (pair) => [
    `${pair.asked} of ${pair.written}`,
    await score(actor, pair),
  ]);
  console.log(`${pairs[0]?.questions.length} questions for each pair of languages, in the top 5`);
  console.table(Object.fromEntries(rows));
}
