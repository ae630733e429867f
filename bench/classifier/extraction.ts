import { z } from "zod";
import { revisionVector, revisionWords, STANCES } from "@/lib/memory/extraction/classifiers";
import { embeddingModel, embedQuery } from "@/lib/models/embedder";
import {
  type Features,
  type LinearWeights,
  type PairedWeights,
  pairedLogitsOf,
  vectorFeatures,
  wordFeatures,
} from "@/lib/search/linear-model";
import { dataFile, openWorkbench, readJsonLines, withProgress } from "../workbench";
import { fitLinear } from "./fit";
import { trainSpans } from "./spans";
import { crossValidate, store, WRITTEN_IN } from "./training";

/** Fits the classifiers that check what a chat model extracts. */

interface Example {
  words: Features;
  vector: number[];
  targets: number[];
}

/** What a message does to a note shows its stance too, unless it is about something else. */
const STANCE_OF = {
  corrects: "corrects",
  replaces: "changes",
  ends: "changes",
  adds: "tells",
  repeats: "tells",
  temporary: "tells",
  past: "tells",
  fiction: "fiction",
  other: undefined,
} as const;
const DOES = Object.keys(STANCE_OF) as (keyof typeof STANCE_OF)[];

function fitBoth(examples: Example[]): PairedWeights {
  const outputs = examples[0]?.targets.length ?? 0;
  const fitTo = (featuresOf: (example: Example) => Features): LinearWeights =>
    fitLinear(
      examples.map((each) => ({ features: featuresOf(each), targets: each.targets })),
      { exclusive: outputs > 1 ? outputs : 0, penalty: 0.2, leastExamples: 3 },
    );
  return {
    words: fitTo(({ words }) => words),
    vector: { model: embeddingModel() ?? "", ...fitTo(({ vector }) => vectorFeatures(vector)) },
  };
}

export async function trainExtraction({ folds }: { folds?: boolean }): Promise<void> {
  const actor = await openWorkbench();
  const read = <Shape extends z.ZodRawShape>(name: string, shape: Shape): z.output<z.ZodObject<Shape>>[] =>
    readJsonLines(dataFile(`${name}-training.jsonl`), z.object(shape));
  const facts = read("facts", { text: z.string(), lasting: z.boolean() });
  const revisions = read("revisions", { note: z.string(), message: z.string(), does: z.enum(DOES) });
  const stances = [
    ...read("stances", { text: z.string(), stance: z.enum(STANCES) }),
    ...revisions.map(({ message, does }) => ({ text: message, stance: STANCE_OF[does] })),
  ];

  trainSpans(
    facts.map(({ text }) => text),
    stances.flatMap(({ text, stance }) => (stance === "fiction" ? [] : text)),
    folds,
  );

  const texts = new Set([...facts, ...stances].map(({ text }) => text).concat(revisions.map(({ note }) => note)));
  const vectors = new Map(
    await withProgress(
      "Embedding",
      [...texts],
      async (text) => [text, (await embedQuery(actor, text))?.vectors[0]] as const,
    ),
  );
  const vectorOf = (text: string): number[] => vectors.get(text) ?? [];
  const exampleOf = (text: string, targets: boolean[]): Example => ({
    words: wordFeatures(text, WRITTEN_IN),
    vector: vectorOf(text),
    targets: targets.map(Number),
  });
  const sets = {
    facts: facts.map(({ text, lasting }) => exampleOf(text, [lasting])),
    stances: stances.flatMap(({ text, stance }) =>
      stance
        ? exampleOf(
            text,
            STANCES.map((each) => each === stance),
          )
        : [],
    ),
    revisions: revisions.map(({ note, message, does }) => ({
      words: revisionWords(message, note, WRITTEN_IN),
      vector: revisionVector(vectorOf(message), vectorOf(note)),
      targets: [Number(STANCE_OF[does] === "corrects" || STANCE_OF[does] === "changes")],
    })),
  };
  for (const [name, examples] of Object.entries(sets)) {
    if (folds)
      crossValidate(name, examples, fitBoth, (weights, { words, vector }) => pairedLogitsOf(weights, words, vector));
    store(`memory/extraction/${name}.weights.json`, fitBoth(examples));
  }
}
