import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { STANCES } from "@/lib/memory/extraction/classifiers";
import { embeddingModel, embedQuery } from "@/lib/models/embedder";
import {
  type Features,
  type LinearWeights,
  logitsOf,
  type PairedWeights,
  pairedLogitsOf,
  vectorFeatures,
  wordFeatures,
} from "@/lib/search/linear-model";
import { settings } from "@/lib/settings";
import {
  type Classification,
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
  whole: ["summarise", "compare", "write", "personal", "forget"],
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

function withVectors<Item extends { text: string }>(
  actor: Actor,
  items: Item[],
): Promise<(Item & { vector: number[] })[]> {
  return withProgress("Embedding", items, async (item) => ({
    ...item,
    vector: (await embedQuery(actor, item.text))?.vectors[0] ?? [],
  }));
}

const readMessages = (actor: Actor, set: string): Promise<Labelled[]> =>
  withVectors(actor, readJsonLines(dataFile(`messages-${set}.jsonl`), messageSchema));

function train(messages: Labelled[]): PairedWeights {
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

function report(title: string, tested: [Labelled, PairedWeights][], misses?: boolean): void {
  const results = (withVector: boolean): [Labelled, Classification][] =>
    tested.map(([each, weights]) => [each, classifyWith(weights, each.text, withVector ? each.vector : undefined)]);
  for (const [{ text, task }, found] of misses ? results(true) : [])
    if (likeliest(found) !== task) console.log(`  ${likeliest(found)}, not ${task}: ${text}`);
  console.log(`${title}, ${tested.length} messages`);
  console.table({ "words and meaning": scoresOf(results(true)), "words alone": scoresOf(results(false)) });
}

interface Example {
  text: string;
  targets: number[];
  vector: number[];
}

/** With one label a model says yes or no, and with several it chooses among them. */
function readExamples(file: string, field: string, labels: readonly unknown[]): Example[] {
  return readJsonLines(dataFile(file), z.looseObject({ text: z.string() })).map((each) => ({
    text: each.text,
    targets: labels.map((label) => Number(each[field] === label)),
    vector: [],
  }));
}

function fitTo(examples: Example[], featuresOf: (example: Example) => Features): LinearWeights {
  const outputs = examples[0]?.targets.length ?? 0;
  return fitLinear(
    examples.map((each) => ({ features: featuresOf(each), targets: each.targets })),
    { exclusive: outputs > 1 ? outputs : 0, penalty: 0.05, leastExamples: 2 },
  );
}

function crossValidated<Weights>(
  file: string,
  examples: Example[],
  fitted: (some: Example[]) => Weights,
  logitsFor: (weights: Weights, example: Example) => number[],
): Weights {
  const isRight = (logits: number[], targets: number[]): boolean =>
    targets.length > 1
      ? targets[logits.indexOf(Math.max(...logits))] === 1
      : Number((logits[0] ?? 0) > 0) === targets[0];
  const outcomes = Array.from({ length: FOLDS }, (_, fold) => {
    const weights = fitted(examples.filter((_, at) => at % FOLDS !== fold));
    return examples
      .filter((_, at) => at % FOLDS === fold)
      .map((each) => isRight(logitsFor(weights, each), each.targets));
  });
  console.log(`${file}, cross-validated: ${percent(outcomes.flat())}% of ${examples.length}`);
  return fitted(examples);
}

const wordsOf = ({ text }: Example): Features => wordFeatures(text, WRITTEN_IN);

function trainOnWords(file: string, field: string, labels: readonly unknown[]): LinearWeights {
  const fit = (some: Example[]): LinearWeights => fitTo(some, wordsOf);
  return crossValidated(file, readExamples(file, field, labels), fit, (weights, each) =>
    logitsOf(weights, wordsOf(each)),
  );
}

async function trainPair(
  actor: Actor,
  file: string,
  field: string,
  labels: readonly unknown[],
): Promise<PairedWeights> {
  const examples = await withVectors(actor, readExamples(file, field, labels));
  const fit = (some: Example[]): PairedWeights => ({
    words: fitTo(some, wordsOf),
    vector: { model: embeddingModel() ?? "", ...fitTo(some, ({ vector }) => vectorFeatures(vector)) },
  });
  return crossValidated(file, examples, fit, (weights, { text, vector }) => pairedLogitsOf(weights, text, vector));
}

function store(path: string, weights: object): void {
  const json = JSON.stringify(weights).replace(/(\],)(?=")/g, "$1\n");
  writeFileSync(join(settings().FOOTNOTE_PACKAGE_DIR, "lib", path), `${json}\n`);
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
    const tested = messages.map((each, at): [Labelled, PairedWeights] => [each, models[at % FOLDS] ?? shipped]);
    report("Cross-validated", tested, options.misses);
  }
  if (options.train) {
    store("turn/understand/classifier.weights.json", train(messages));
    store("turn/verify/declines.weights.json", trainOnWords("answers-training.jsonl", "lacks", [true]));
    store("turn/verify/advice.weights.json", trainOnWords("sentences-training.jsonl", "claim", [false]));
    store(
      "memory/extraction/stances.weights.json",
      await trainPair(actor, "stances-training.jsonl", "stance", STANCES),
    );
    store("memory/extraction/facts.weights.json", await trainPair(actor, "facts-training.jsonl", "lasting", [true]));
  }
}
