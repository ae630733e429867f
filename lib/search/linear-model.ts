/** A linear model over a text's words or its embedding. `bench/classifier` fits the weights. */

export interface LinearWeights {
  /** In hundredths, for each output. */
  bias: number[];
  /** By word feature, or by the position in a vector. */
  weights: Record<string, number[]>;
}

/** Two models with the same outputs. */
export interface PairedWeights {
  words: LinearWeights;
  /** Fits the vectors of one embedding model only. */
  vector: LinearWeights & { model: string };
}

export type Features = [name: string, value: number][];

/** Chinese and Japanese go by characters. */
const TOKEN = /[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\p{M}])+|\p{N}+|[?？؟!:%$€£+*/=×^]/gu;
const MOST_TOKENS = 80;

/** A year stands for how long ago it was, so that the weights do not age. */
function normalised(token: string, thisYear: number): string {
  if (/^(1[5-9]|20)\d\d$/.test(token)) return Number(token) < thisYear - 1 ? "<past year>" : "<recent year>";
  return /^\p{N}/u.test(token) ? "<number>" : token.replace(/[？؟]/, "?");
}

/** Words, pairs of words, the first letters of long words (which survive most misspellings), and the length. */
export function wordFeatures(text: string, thisYear: number = new Date().getFullYear()): Features {
  const found = text.slice(0, 1_000).toLowerCase().replace(/['’]/g, "").match(TOKEN) ?? [];
  const tokens = found.slice(0, MOST_TOKENS).map((token) => normalised(token, thisYear));
  const names = new Set([
    ...tokens,
    ...[...tokens, "<end>"].map((token, at) => `${tokens[at - 1] ?? "<start>"} ${token}`),
    ...tokens.filter((token) => /^\p{L}{5}/u.test(token)).map((token) => `${token.slice(0, 4)}-`),
    `<length ${Math.round(Math.log2(tokens.length + 1))}>`,
  ]);
  return [...names].map((name) => [name, names.size ** -0.25]);
}

/** The same kinds of feature for some of a text's words, under a name for where they stand. */
export function bagOf(place: string, words: string[], share = 1): Features {
  const lowered = words.map((word) => word.toLowerCase());
  const names = new Set([
    ...lowered,
    ...lowered.slice(1).map((word, at) => `${lowered[at]} ${word}`),
    ...lowered.filter((word) => word.length > 4).map((word) => `${word.slice(0, 4)}-`),
  ]);
  return [...names].map((name) => [`${place}: ${name}`, share * names.size ** -0.25]);
}

export const vectorFeatures = (vector: number[]): Features => vector.map((value, at) => [String(at), value]);

export function logitsOf({ bias, weights }: LinearWeights, features: Features): number[] {
  const logits = [...bias];
  for (const [name, value] of features) {
    if (!Object.hasOwn(weights, name)) continue;
    for (const [output, weight] of (weights[name] ?? []).entries())
      logits[output] = (logits[output] ?? 0) + weight * value;
  }
  return logits.map((logit) => logit / 100);
}

/** The two models err on different texts, so their logits are added. */
const SHARE = { words: 0.55, vector: 0.6 };

export function pairedLogitsOf(
  weights: Record<keyof PairedWeights, LinearWeights>,
  words: Features,
  vector?: number[],
): number[] {
  const byWords = logitsOf(weights.words, words);
  if (!vector) return byWords;
  return logitsOf(weights.vector, vectorFeatures(vector)).map(
    (logit, at) => SHARE.vector * logit + SHARE.words * (byWords[at] ?? 0),
  );
}

export const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

export function softmax(logits: number[]): number[] {
  const highest = Math.max(...logits);
  const shares = logits.map((logit) => Math.exp(logit - highest));
  const total = shares.reduce((sum, share) => sum + share);
  return shares.map((share) => share / total);
}
