import { z } from "zod";
import { meaningModel } from "@/lib/models/meaning";
import { vectorFeatures } from "@/lib/search/linear-model";
import { dataFile, readJsonLines } from "../workbench";
import { fitLinear } from "./fit";
import { store } from "./training";

const text = z.string();

/** Fits what tells advice, and "the sources do not say", from claims outside English. The vectors carry the English examples over. */
export async function trainSentenceKinds(): Promise<void> {
  const others = readJsonLines(
    dataFile("sentences-languages-training.jsonl"),
    z.object({ text, kind: z.enum(["claim", "advice", "declines"]) }),
  ).map(({ text, kind }) => ({
    text,
    targets: [kind === "declines" ? null : Number(kind === "advice"), Number(kind === "declines")],
  }));
  const examples = [
    ...readJsonLines(dataFile("sentences-training.jsonl"), z.object({ text, claim: z.boolean() })).map(
      ({ text, claim }) => ({ text, targets: claim ? [0, 0] : [1, null] }),
    ),
    ...readJsonLines(dataFile("answers-training.jsonl"), z.object({ text, lacks: z.boolean() })).map(
      ({ text, lacks }) => ({ text, targets: [null, Number(lacks)] }),
    ),
    // They are few, so they count twice.
    ...others,
    ...others,
  ];
  const vectors = await meaningModel()(examples.map(({ text }) => text));
  if (!vectors) throw new Error("The multilingual embedder could not be loaded. `npm run export-models` makes it.");
  const rows = examples.map(({ targets }, at) => ({ targets, features: vectorFeatures(vectors[at] ?? []) }));
  store("turn/verify/kinds.weights.json", fitLinear(rows, { exclusive: 0, penalty: 0.02, leastExamples: 1 }));
}
