import { type Features, type LinearWeights, sigmoid, softmax } from "@/lib/search/linear-model";

export interface Example {
  features: Features;
  /** 0 or 1 for each output, or null where the example says nothing of it. */
  targets: (number | null)[];
}

export interface Fitting {
  /** How many of the first outputs exclude each other. Each of the rest is a yes or a no. */
  exclusive: number;
  /** The weight of the L2 penalty, against the loss summed over all examples. */
  penalty: number;
  /** A feature that fewer examples have is left out. */
  leastExamples: number;
}

const ADAM = { steps: 150, rate: 0.3, mean: 0.9, square: 0.99 };

interface Row {
  targets: Example["targets"];
  /** For each feature: where its weights start, and its value. */
  starts: Int32Array;
  values: Float64Array;
}

const at = (list: Float64Array, index: number): number => list[index] as number;

function addGradient(
  gradient: Float64Array,
  weights: Float64Array,
  { targets, starts, values }: Row,
  exclusive: number,
): void {
  const outputs = targets.length;
  const sums = new Float64Array(outputs);
  for (let k = 0; k < starts.length; k++) {
    const start = starts[k] as number;
    const value = at(values, k);
    for (let o = 0; o < outputs; o++) sums[o] = at(sums, o) + at(weights, start + o) * value;
  }
  const logits = [...sums];
  const predicted = [
    ...(exclusive ? softmax(logits.slice(0, exclusive)) : []),
    ...logits.slice(exclusive).map(sigmoid),
  ];
  const errors = new Float64Array(predicted.map((probability, o) => probability - (targets[o] ?? probability)));
  for (let k = 0; k < starts.length; k++) {
    const start = starts[k] as number;
    const value = at(values, k);
    for (let o = 0; o < outputs; o++) gradient[start + o] = at(gradient, start + o) + at(errors, o) * value;
  }
}

/** Logistic regression, by Adam on the whole batch, so that the same examples always give the same weights. */
export function fitLinear(examples: Example[], { exclusive, penalty, leastExamples }: Fitting): LinearWeights {
  const outputs = examples[0]?.targets.length ?? 0;
  const uses = new Map<string, number>();
  for (const { features } of examples) for (const [name] of features) uses.set(name, (uses.get(name) ?? 0) + 1);
  const names = [...uses].flatMap(([name, count]) => (count >= leastExamples ? name : [])).sort();
  // Row 0 is the bias.
  const rowOf = new Map(names.map((name, at) => [name, (at + 1) * outputs]));
  const rows = examples.map(({ features, targets }) => {
    const known = features.filter(([name]) => rowOf.has(name));
    return {
      targets,
      starts: Int32Array.from([0, ...known.map(([name]) => rowOf.get(name) ?? 0)]),
      values: Float64Array.from([1, ...known.map(([, value]) => value)]),
    };
  });
  const zeros = (): Float64Array => new Float64Array((names.length + 1) * outputs);
  const [weights, mean, square] = [zeros(), zeros(), zeros()];

  for (let step = 1; step <= ADAM.steps; step++) {
    const gradient = weights.map((weight, index) => (index < outputs ? 0 : penalty * weight));
    for (const row of rows) addGradient(gradient, weights, row, exclusive);
    for (let index = 0; index < weights.length; index++) {
      const slope = at(gradient, index);
      mean[index] = ADAM.mean * at(mean, index) + (1 - ADAM.mean) * slope;
      square[index] = ADAM.square * at(square, index) + (1 - ADAM.square) * slope ** 2;
      const size = Math.sqrt(at(square, index) / (1 - ADAM.square ** step)) + 1e-8;
      weights[index] = at(weights, index) - (ADAM.rate * at(mean, index)) / (1 - ADAM.mean ** step) / size;
    }
  }
  const row = (start: number): number[] =>
    Array.from(weights.subarray(start, start + outputs), (weight) => Math.round(100 * weight) || 0);
  return { bias: row(0), weights: Object.fromEntries([...rowOf].map(([name, start]) => [name, row(start)])) };
}
