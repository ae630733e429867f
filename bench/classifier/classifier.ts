import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { embeddingModel, embedQuery } from "@/lib/models/embedder";
import { logitsOf, vectorFeatures, wordFeatures } from "@/lib/search/linear-model";
import { settings } from "@/lib/settings";
import {
  type Classification,
  type ClassifierWeights,
  classifyWith,
  KINDS,
  type Kind,
  likeliest,
  TRAITS,
} from "@/lib/turn/understand/classifier";
import shipped from "@/lib/turn/understand/classifier.weights.json";
import { dataFile, openWorkbench, percent, readJsonLines, withProgress } from "../workbench";
import { fitLinear } from "./fit";

const messageSchema = z.object({ text: z.string(), task: z.enum(KINDS), traits: z.array(z.enum(TRAITS)).default([]) });
type Labelled = z.output<typeof messageSchema> & { vector: number[] };

/** The year in which the messages were written, from which the years in them count. */
const WRITTEN_IN = 2026;
const FOLDS = 4;
/** These traits are labelled for some kinds of message only. */
const ONLY_OF: Partial<Record<(typeof TRAITS)[number], Kind[]>> = {
  whole: ["summarise", "compare", "write", "personal"],
  allDocuments: ["summarise", "compare", "write", "list", "document"],
  general: ["question", "write"],
  past: ["personal"],
};

function applies(trait: (typeof TRAITS)[number], { task, traits }: Labelled): boolean {
  // "This year's total" is no fresh fact in a report, and would teach that it is none anywhere.
  if (trait === "fresh")
    return traits.includes("general") || ["chat", "statement", "personal", "calculate"].includes(task);
  return ONLY_OF[trait]?.includes(task) ?? true;
}

function readMessages(actor: Actor, set: string): Promise<Labelled[]> {
  return withProgress(
    "Embedding",
    readJsonLines(dataFile(`messages-${set}.jsonl`), messageSchema),
    async (message) => ({
      ...message,
      vector: (await embedQuery(actor, message.text))?.vectors[0] ?? [],
    }),
  );
}

function train(messages: Labelled[]): ClassifierWeights {
  const targetsOf = (message: Labelled): (number | null)[] => [
    ...KINDS.map((kind) => Number(kind === message.task)),
    ...TRAITS.map((trait) => (applies(trait, message) ? Number(message.traits.includes(trait)) : null)),
  ];
  const exclusive = KINDS.length;
  const words = messages.map((each) => ({ features: wordFeatures(each.text, WRITTEN_IN), targets: targetsOf(each) }));
  const vectors = messages.map((each) => ({ features: vectorFeatures(each.vector), targets: targetsOf(each) }));
  return {
    words: fitLinear(words, { exclusive, penalty: 0.1, leastExamples: 5 }),
    vector: { model: embeddingModel() ?? "", ...fitLinear(vectors, { exclusive, penalty: 0.05, leastExamples: 1 }) },
  };
}

/** The share of kinds that are right, and each trait's balanced accuracy. */
function scoresOf(results: [Labelled, Classification][]): Record<string, number> {
  const traits = TRAITS.map((trait) => {
    const [yes = 0, no = 0] = [true, false].map((has) =>
      percent(
        results
          .filter(([message]) => applies(trait, message) && message.traits.includes(trait) === has)
          .map(([, { traits }]) => traits[trait] >= 0.5 === has),
      ),
    );
    return [trait, Math.round((yes + no) / 2)];
  });
  return {
    kind: percent(results.map(([{ task }, found]) => likeliest(found) === task)),
    ...Object.fromEntries(traits),
  };
}

function report(title: string, tested: [Labelled, ClassifierWeights][], misses?: boolean): void {
  const results = (withVector: boolean): [Labelled, Classification][] =>
    tested.map(([each, weights]) => [each, classifyWith(weights, each.text, withVector ? each.vector : undefined)]);
  for (const [{ text, task }, found] of misses ? results(true) : [])
    if (likeliest(found) !== task) console.log(`  ${likeliest(found)}, not ${task}: ${text}`);
  console.log(`${title}, ${tested.length} messages`);
  console.table({ "words and meaning": scoresOf(results(true)), "words alone": scoresOf(results(false)) });
}

/** The model that tells whether a sentence of an answer says that the sources lack something. */
function trainOnSentences(file: string, label: "lacks" | "claim", wanted: boolean): ReturnType<typeof fitLinear> {
  const line = z.object({ text: z.string(), lacks: z.boolean().optional(), claim: z.boolean().optional() });
  const examples = readJsonLines(dataFile(file), line).map((each) => ({
    features: wordFeatures(each.text, WRITTEN_IN),
    targets: [Number(each[label] === wanted)],
  }));
  const fitting = { exclusive: 0, penalty: 0.05, leastExamples: 2 };
  const outcomes = Array.from({ length: FOLDS }, (_, fold) => {
    const weights = fitLinear(
      examples.filter((_, at) => at % FOLDS !== fold),
      fitting,
    );
    return examples
      .filter((_, at) => at % FOLDS === fold)
      .map(({ features, targets }) => Number((logitsOf(weights, features)[0] ?? 0) > 0) === targets[0]);
  });
  console.log(`${file}, cross-validated: ${percent(outcomes.flat())}% of ${examples.length}`);
  return fitLinear(examples, fitting);
}

function store(path: string, weights: object): void {
  const json = JSON.stringify(weights).replace(/(\],)(?=")/g, "$1\n");
  writeFileSync(join(settings().FOOTNOTE_PACKAGE_DIR, "lib", "turn", path), `${json}\n`);
}

export async function evaluateClassifier(options: {
  train?: boolean;
  folds?: boolean;
  misses?: boolean;
}): Promise<void> {
  const actor = await openWorkbench();
  if (!options.train && !options.folds) {
    const messages = await readMessages(actor, "held-out");
    return report(
      "Held out",
      messages.map((message) => [message, shipped]),
    );
  }
  const messages = await readMessages(actor, "training");
  if (options.folds) {
    const models = Array.from({ length: FOLDS }, (_, fold) => train(messages.filter((_, at) => at % FOLDS !== fold)));
    const tested = messages.map((each, at): [Labelled, ClassifierWeights] => [each, models[at % FOLDS] ?? shipped]);
    report("Cross-validated", tested, options.misses);
  }
  if (options.train) {
    store("understand/classifier.weights.json", train(messages));
    store("verify/declines.weights.json", trainOnSentences("answers-training.jsonl", "lacks", true));
    store("verify/advice.weights.json", trainOnSentences("sentences-training.jsonl", "claim", false));
  }
}
