import { z } from "zod";
import type { Actor } from "@/lib/db/client";
import { languageOf } from "@/lib/language/detect";
import { ANY_LANGUAGE, embeddingModel, embedQuery, multilingualModel } from "@/lib/models/embedder";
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
  type MessageWeights,
  messageFeatures,
  pairFor,
  TRAITS,
} from "@/lib/turn/understand/classifier";
import shipped from "@/lib/turn/understand/classifier.weights.json";
import { dataFile, loadMultilingual, openWorkbench, percent, readJsonLines, withProgress } from "../workbench";
import { fitLinear } from "./fit";
import { type LabelledMessage, messageSchema, readLanguages } from "./messages";
import { crossValidate, FOLDS, store, WRITTEN_IN } from "./training";

type Labelled = LabelledMessage & { task: Kind; language: string; vector: number[]; multilingual: number[] };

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

/** A request to remember is found before this classifier is asked. One that is missed there is a statement. */
function withVectors(actor: Actor, messages: LabelledMessage[], trains: boolean): Promise<Labelled[]> {
  return withProgress("Embedding", messages, async (message, at) => {
    const language = languageOf(message.text);
    const vectorFor = async (asked: string): Promise<number[]> =>
      (await embedQuery(actor, message.text, asked))?.vectors[0] ?? [];
    // What English examples teach carries over to other languages, and half of them are enough.
    const isShared = language !== "en" || (trains && at % 2 === 0);
    const [vector, multilingual] = await Promise.all([
      language === "en" ? vectorFor("en") : [],
      isShared ? vectorFor(ANY_LANGUAGE) : [],
    ]);
    return {
      ...message,
      task: message.task === "remember" ? "statement" : message.task,
      language,
      vector,
      multilingual,
    };
  });
}

function train(messages: Labelled[]): MessageWeights {
  const targetsOf = (message: Labelled): (number | null)[] => [
    ...KINDS.map((kind) => Number(kind === message.task)),
    ...TRAITS.map((trait) => (applies(trait, message) ? Number(message.traits.includes(trait)) : null)),
  ];
  const exclusive = KINDS.length;
  const words = messages.map((each) => ({
    features: messageFeatures(each.text, WRITTEN_IN),
    targets: targetsOf(each),
  }));
  const onVectors = (field: "vector" | "multilingual", model = ""): PairedWeights["vector"] => {
    const examples = messages
      .filter((each) => each[field].length)
      .map((each) => ({ features: vectorFeatures(each[field]), targets: targetsOf(each) }));
    return { model, ...fitLinear(examples, { exclusive, penalty: 0.05, leastExamples: 1 }) };
  };
  return {
    words: fitLinear(words, { exclusive, penalty: 0.1, leastExamples: 4 }),
    vector: onVectors("vector", embeddingModel()),
    multilingual: onVectors("multilingual", multilingualModel()),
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

function report(title: string, tested: [Labelled, MessageWeights][], misses?: boolean): void {
  const results = (withVector: boolean): [Labelled, Classification][] =>
    tested.map(([each, weights]) => {
      const vector = each.language === "en" ? each.vector : each.multilingual;
      return [each, classifyWith(pairFor(weights, each.language), each.text, withVector ? vector : undefined)];
    });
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
  await loadMultilingual();
  if (!options.train && !options.folds) {
    const messages = await withVectors(actor, readJsonLines(dataFile("messages-held-out.jsonl"), messageSchema), false);
    return report(
      "Held out",
      messages.map((message) => [message, shipped]),
    );
  }
  const messages = await withVectors(actor, [...readLanguages().values()].flat(), true);
  if (options.folds) {
    const models = Array.from({ length: FOLDS }, (_, fold) => train(messages.filter((_, at) => at % FOLDS !== fold)));
    const tested = messages.map((each, at): [Labelled, MessageWeights] => [each, models[at % FOLDS] ?? shipped]);
    report("Cross-validated", tested, options.misses);
  }
  if (options.train) {
    store("turn/understand/classifier.weights.json", train(messages));
    store("turn/verify/declines.weights.json", trainOnWords("answers-training.jsonl", "lacks", true));
    store("turn/verify/advice.weights.json", trainOnWords("sentences-training.jsonl", "claim", false));
  }
}
