import { z } from "zod";
import { requestFeatures } from "@/lib/memory/requests";
import { embedQuery } from "@/lib/models/embedder";
import { type Features, vectorFeatures } from "@/lib/search/linear-model";
import { groupOf } from "@/lib/turn/understand/classifier";
import { chanceOfFigure, type FigureWeights, LIKELY_FIGURE } from "@/lib/turn/understand/figures";
import { dataFile, loadMultilingual, openWorkbench, percent, readJsonLines, withProgress } from "../workbench";
import { fitLinear } from "./fit";
import { readLanguages } from "./messages";
import { FOLDS, store, withoutSmall } from "./training";

const labelled = z.object({ text: z.string(), figure: z.boolean() });

interface Example extends z.output<typeof labelled> {
  kind: "about a figure" | "only seems to be" | "composed" | "ordinary";
  group: ReturnType<typeof groupOf>;
  vector: number[];
}

/** Those that were written for this are few beside the ordinary messages, of which only some are taken. */
const [REPEATS, EVERY] = [3, 7];

function fitted(examples: Example[]): FigureWeights {
  const all = examples.flatMap((each) =>
    Array<Example>(["ordinary", "composed"].includes(each.kind) ? 1 : REPEATS).fill(each),
  );
  const fitOn = (some: Example[], featuresOf: (each: Example) => Features, penalty: number) =>
    fitLinear(
      some.map((each) => ({ features: featuresOf(each), targets: [Number(each.figure)] })),
      { exclusive: 0, penalty, leastExamples: 2 },
    );
  const byMeaning = (group: Example["group"]) =>
    fitOn(
      all.filter((each) => each.group === group),
      ({ vector }) => vectorFeatures(vector),
      0.05,
    );
  return {
    words: withoutSmall(
      fitOn(all, ({ text }) => requestFeatures(text), 0.2),
      12,
    ),
    english: byMeaning("english"),
    multilingual: byMeaning("multilingual"),
  };
}

/** Fits what tells a question about a figure, and prints how it does on messages that are left out of the fit. */
export async function trainFigures(): Promise<void> {
  const actor = await openWorkbench();
  await loadMultilingual();
  const own = readJsonLines(dataFile("figures-training.jsonl"), labelled);
  const ordinary = [...readLanguages().values()]
    .flat()
    .filter(({ text }, at) => at % EVERY === 0 && !own.some((each) => each.text === text));
  const messages: Omit<Example, "group" | "vector">[] = [
    ...own.map((each) => ({
      ...each,
      kind: each.figure ? ("about a figure" as const) : ("only seems to be" as const),
    })),
    ...readJsonLines(dataFile("figures-composed.jsonl"), labelled).map((each) => ({
      ...each,
      kind: "composed" as const,
    })),
    ...ordinary.map(({ text }) => ({ text, figure: false, kind: "ordinary" as const })),
  ];
  const examples = await withProgress("Embedding", messages, async (each) => ({
    ...each,
    group: groupOf(each.text),
    vector: (await embedQuery(actor, each.text))?.vectors[0] ?? [],
  }));
  const scored = Array.from({ length: FOLDS }, (_, fold) => {
    const weights = fitted(examples.filter((_, at) => at % FOLDS !== fold));
    return examples
      .filter(({ kind }, at) => at % FOLDS === fold && kind !== "composed")
      .map(({ kind, text, group, vector }) => ({ kind, chance: chanceOfFigure(text, group, vector, weights) }));
  }).flat();
  console.table(
    [...Map.groupBy(scored, ({ kind }) => kind)].map(([kind, some]) => ({
      kind,
      messages: some.length,
      shown: percent(some.map(({ chance }) => chance >= LIKELY_FIGURE.toShow)),
      said: percent(some.map(({ chance }) => chance >= LIKELY_FIGURE.toSay)),
    })),
  );
  store("turn/understand/figures.weights.json", fitted(examples));
}
