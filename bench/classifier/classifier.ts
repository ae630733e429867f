import { z } from "zod";
import type { Actor } from "@/lib/db/client";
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
  groupOf,
  KINDS,
  type Kind,
  likeliest,
  type MessageWeights,
  messageFeatures,
  SHIPPED,
  TRAITS,
} from "@/lib/turn/understand/classifier";
import { dataFile, loadMultilingual, openWorkbench, percent, readJsonLines, withProgress } from "../workbench";
import { fitLinear } from "./fit";
import { type LabelledMessage, messageSchema, readLanguages } from "./messages";
import { crossValidate, FOLDS, store, WRITTEN_IN } from "./training";

type Labelled = LabelledMessage & { task: Kind; group: keyof MessageWeights; vector: number[] };

/** These traits are labelled for some kinds of message only. */
const ONLY_OF: Partial<Record<(typeof TRAITS)[number], Kind[]>> = {
  whole: ["summarise", "compare", "write", "personal", "forget"],
  allDocuments: ["summarise", "compare", "write", "list", "document"],
  general: ["question", "write"],
  past: ["personal"],
};

function applies(trait: (typeof TRAITS)[number], { task, traits, subject }: Labelled): boolean {
  // What is to be remembered is often a time or a place nearby, as fresh facts are.
  if (trait === "fresh" && subject) return false;
  // "This year's total" is no fresh fact in a report, and would teach that it is none anywhere.
  if (trait === "fresh")
    return traits.includes("general") || ["chat", "statement", "personal", "calculate"].includes(task);
  return ONLY_OF[trait]?.includes(task) ?? true;
}

/** A request to remember is found before this classifier is asked. One that is missed there is a statement. */
function withVectors(actor: Actor, messages: LabelledMessage[]): Promise<Labelled[]> {
  return withProgress("Embedding", messages, async (message) => ({
    ...message,
    task: message.task === "remember" ? "statement" : message.task,
    group: groupOf(message.text),
    vector: (await embedQuery(actor, message.text))?.vectors[0] ?? [],
  }));
}

/** What English examples teach carries over to other languages through the multilingual vectors, and a third of them are enough. */
function translatable(actor: Actor, messages: Labelled[]): Promise<Labelled[]> {
  const english = messages.filter(({ group }, at) => group === "english" && at % 3 === 0);
  return withProgress("Embedding", english, async (message) => ({
    ...message,
    vector: (await embedQuery(actor, message.text, ANY_LANGUAGE))?.vectors[0] ?? [],
  }));
}

function train(messages: Labelled[], carried: Labelled[]): MessageWeights {
  const targetsOf = (message: Labelled): (number | null)[] => [
    ...KINDS.map((kind) => Number(kind === message.task)),
    ...TRAITS.map((trait) => (applies(trait, message) ? Number(message.traits.includes(trait)) : null)),
  ];
  const exclusive = KINDS.length;
  const pairOf = (group: keyof MessageWeights, model = "", more: Labelled[] = []): PairedWeights => {
    const own = messages.filter((each) => each.group === group);
    const words = own.map((each) => ({ features: messageFeatures(each.text, WRITTEN_IN), targets: targetsOf(each) }));
    const vectors = [...own, ...more].map((each) => ({
      features: vectorFeatures(each.vector),
      targets: targetsOf(each),
    }));
    return {
      words: fitLinear(words, { exclusive, penalty: 0.1, leastExamples: group === "english" ? 5 : 3 }),
      vector: { model, ...fitLinear(vectors, { exclusive, penalty: 0.05, leastExamples: 1 }) },
    };
  };
  return {
    english: pairOf("english", embeddingModel()),
    multilingual: pairOf("multilingual", multilingualModel(), carried),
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
    tested.map(([each, weights]) => [
      each,
      classifyWith(weights[each.group], each.text, withVector ? each.vector : undefined),
    ]);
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
    const messages = await withVectors(actor, readJsonLines(dataFile("messages-held-out.jsonl"), messageSchema));
    return report(
      "Held out",
      messages.map((message) => [message, SHIPPED]),
    );
  }
  const messages = await withVectors(actor, [...readLanguages().values()].flat());
  const carried = await translatable(actor, messages);
  if (options.folds) {
    const models = Array.from({ length: FOLDS }, (_, fold) =>
      train(
        messages.filter((_, at) => at % FOLDS !== fold),
        carried,
      ),
    );
    const tested = messages.map((each, at): [Labelled, MessageWeights] => [each, models[at % FOLDS] ?? SHIPPED]);
    report("Cross-validated", tested, options.misses);
  }
  if (options.train) {
    const { english, multilingual } = train(messages, carried);
    store("turn/understand/classifier.weights.json", english);
    store("turn/understand/multilingual.weights.json", multilingual);
    store("turn/verify/declines.weights.json", trainOnWords("answers-training.jsonl", "lacks", true));
    store("turn/verify/advice.weights.json", trainOnWords("sentences-training.jsonl", "claim", false));
  }
}
