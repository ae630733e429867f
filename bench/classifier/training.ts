import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { LinearWeights } from "@/lib/search/linear-model";
import { settings } from "@/lib/settings";
import { percent } from "../workbench";

/** The year in which the examples were written, from which the years in them count. */
export const WRITTEN_IN = 2026;
export const FOLDS = 4;

/** With one target a model says yes or no, and with several it chooses among them. */
export function crossValidate<Example extends { targets: number[] }, Weights>(
  name: string,
  examples: Example[],
  fitted: (some: Example[]) => Weights,
  logitsFor: (weights: Weights, example: Example) => number[],
): void {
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
  console.log(`${name}, cross-validated: ${percent(outcomes.flat())}% of ${examples.length}`);
}

/** `least` is in hundredths. Smaller weights would double the files and change little. */
export function withoutSmall({ bias, weights }: LinearWeights, least = 6): LinearWeights {
  const large = Object.entries(weights).filter(([, each]) => each.some((weight) => Math.abs(weight) >= least));
  return { bias, weights: Object.fromEntries(large) };
}

export function store(path: string, weights: object): void {
  const json = JSON.stringify(weights).replace(/(\],)(?=")/g, "$1\n");
  writeFileSync(join(settings().FOOTNOTE_PACKAGE_DIR, "lib", path), `${json}\n`);
}
