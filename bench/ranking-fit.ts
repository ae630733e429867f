/** Fits the weights of a score that is a sum of terms, so that it puts a question's evidence first. */

export interface Ranking {
  set: string;
  /** Questions about one conversation are left out together. */
  conversation: string;
  /** How many messages are evidence, whether or not they are among the candidates. */
  evidence: number;
  candidates: { terms: number[]; relevant: boolean }[];
}

/** The weight of the L2 penalty, against the mean loss of a question. */
const PENALTY = 3e-4;
const NEWTON = { steps: 50, longest: 3, settled: 1e-4 };

const at = (list: ArrayLike<number>, index: number): number => list[index] as number;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const dot = (a: number[], b: number[]): number => a.reduce((sum, value, index) => sum + value * at(b, index), 0);

/** The mean over the sets of each one's mean, so that a large set counts no more than a small one. */
const meanOfSets = (rankings: Ranking[], measure: (ranking: Ranking) => number): number =>
  mean([...Map.groupBy(rankings, ({ set }) => set).values()].map((own) => mean(own.map(measure))));

/** Gauss-Jordan elimination, which needs no pivots for a positive definite matrix. Each row ends with its right side. */
function solve(rows: Float64Array[]): number[] {
  for (const [index, pivot] of rows.entries())
    for (const row of rows) {
      const factor = row === pivot ? 0 : at(row, index) / at(pivot, index);
      row.set(row.map((value, column) => value - factor * at(pivot, column)));
    }
  return rows.map((row, index) => at(row, rows.length) / at(row, index));
}

/** Adds a question's part of the Hessian to the rows, and of the gradient to their last column. */
function addDerivatives(
  rows: Float64Array[],
  weights: number[],
  { candidates, evidence }: Ranking,
  share: number,
): void {
  const found = candidates.filter(({ relevant }) => relevant).length;
  if (!found) return;
  const scores = candidates.map(({ terms }) => dot(terms, weights));
  const highest = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - highest));
  const total = odds.reduce((sum, each) => sum + each);
  const expected = weights.map(
    (_, term) =>
      dot(
        candidates.map(({ terms }) => at(terms, term)),
        odds,
      ) / total,
  );
  const size = weights.length;
  for (const [index, { terms, relevant }] of candidates.entries()) {
    const apart = terms.map((value, term) => value - at(expected, term));
    const mass = (share * found * at(odds, index)) / (evidence * total);
    for (let term = 0; term < size; term++) {
      const row = rows[term] as Float64Array;
      const scaled = mass * at(apart, term);
      for (let other = 0; other < size; other++) (row[other] as number) += scaled * (apart[other] as number);
      if (relevant) (row[size] as number) -= (share * at(apart, term)) / evidence;
    }
  }
}

/**
 * Minimises the cross-entropy between a softmax over each question's candidates and its evidence (ListNet), by Newton's
 * method. The loss is convex, so `start` changes only how long that takes.
 */
export function fitRanking(rankings: Ranking[], start: number[]): number[] {
  const sets = Map.groupBy(rankings, ({ set }) => set);
  let weights = start;
  for (let step = 0; step < NEWTON.steps; step++) {
    const rows = weights.map((weight, term) => {
      const row = new Float64Array(weights.length + 1);
      row[term] = PENALTY;
      row[weights.length] = PENALTY * weight;
      return row;
    });
    for (const own of sets.values())
      for (const ranking of own) addDerivatives(rows, weights, ranking, 1 / (sets.size * own.length));
    const change = solve(rows);
    const longest = Math.max(...change.map(Math.abs));
    weights = weights.map((weight, term) => weight - at(change, term) * Math.min(1, NEWTON.longest / longest));
    if (longest < NEWTON.settled) return weights;
  }
  throw new Error(`The fit did not settle in ${NEWTON.steps} steps.`);
}

/** The same order of candidates, with the best of a question scoring `best` on average. */
export function scaledTo(best: number, rankings: Ranking[], weights: number[]): number[] {
  const answered = rankings.filter(({ candidates }) => candidates.length);
  const now = meanOfSets(answered, ({ candidates }) => Math.max(...candidates.map(({ terms }) => dot(terms, weights))));
  if (!(now > 0))
    throw new Error("The questions' evidence is not among the messages found, so there is nothing to fit.");
  return weights.map((weight) => (weight * best) / now);
}

/** The share of a question's evidence that some weights put among the first few. */
export function recallAt(top: number, { candidates, evidence }: Ranking, weights: number[]): number {
  const ranked = candidates
    .map(({ terms, relevant }) => ({ relevant, score: dot(terms, weights) }))
    .sort((a, b) => b.score - a.score);
  return ranked.slice(0, top).filter(({ relevant }) => relevant).length / evidence;
}

/** For each conversation, what `fitTo` makes of all the others. */
export function leavingOneOut<Fitted>(rankings: Ranking[], fitTo: (others: Ranking[]) => Fitted): Map<string, Fitted> {
  const conversations = [...new Set(rankings.map(({ conversation }) => conversation))];
  return new Map(
    conversations.map((left) => [left, fitTo(rankings.filter(({ conversation }) => conversation !== left))]),
  );
}
