import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { embeddingModel, embedQuery } from "@/lib/models/embedder";
import {
  type LinearWeights,
  logitsOf,
  type PairedWeights,
  vectorFeatures,
  wordFeatures,
} from "@/lib/search/linear-model";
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
import { crossValidate, FOLDS, store, WRITTEN_IN } from "./training";

const messageSchema = z.object({ text: z.string(), task: z.enum(KINDS), traits: z.array(z.enum(TRAITS)).default([]) });
type Labelled = z.output<typeof messageSchema> & { vector: number[] };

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

function trainOnWords(file: string, field: string, label: boolean): LinearWeights {
  const examples = readJsonLines(dataFile(file), z.looseObject({ text: z.string() })).map((each) => ({
    features: wordFeatures(each.text, WRITTEN_IN),
    targets: [Number(each[field] === label)],
  }));
  const fitted = (some: typeof examples): LinearWeights =>
    fitLinear(some, { exclusive: 0, penalty: 0.05, leastExamples: 2 });
  crossValidate(file, examples, fitted, (weights, { features }) => logitsOf(weights, features));
  return fitted(examples);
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
    store("turn/verify/declines.weights.json", trainOnWords("answers-training.jsonl", "lacks", true));
    store("turn/verify/advice.weights.json", trainOnWords("sentences-training.jsonl", "claim", false));
  }
}
