import { z } from "zod";
import { clausesOf } from "@/lib/memory/extraction/clause-features";
import { secretCandidates, wordsOf } from "@/lib/memory/secret-features";
import { namesSecret } from "@/lib/memory/secrets";
import { type LinearWeights, logitsOf } from "@/lib/search/linear-model";
import { dataFile, percent, readJsonLines } from "../workbench";
import { type Example, fitLinear } from "./fit";
import { FOLDS, store, withoutSmall } from "./training";

/** Fits the classifiers that judge a part of a text: whether a word is a secret, and whether a clause is borrowed. */

/** A clause is borrowed if this share of it is marked. */
const MARKED = 0.4;

function secretExamples(statement: string, message: string, secrets: string[]): Example[] {
  const secret = new Set(secrets.flatMap((each) => wordsOf(each.toLowerCase())));
  return secretCandidates(statement, message, namesSecret(message)).map(({ word, features }) => ({
    features,
    targets: [Number(secret.has(word.toLowerCase()))],
  }));
}

function clauseExamples(marked: string): Example[] {
  const stretches = marked.split(/[⟦⟧]/);
  const marks = stretches.map((stretch, at) => String(at % 2).repeat(stretch.length)).join("");
  return clausesOf(stretches.join("")).map(({ start, text, features }) => ({
    features,
    targets: [Number(marks.slice(start, start + text.length).replaceAll("0", "").length > text.length * MARKED)],
  }));
}

/** `texts` has each text's examples, which stay in one fold. */
function train(path: string, texts: Example[][], penalty: number, leastExamples: number, folds?: boolean): void {
  const fitted = (some: Example[][]): LinearWeights =>
    withoutSmall(fitLinear(some.flat(), { exclusive: 0, penalty, leastExamples }));
  const judged = Array.from({ length: folds ? FOLDS : 0 }, (_, fold) => {
    const weights = fitted(texts.filter((_, at) => at % FOLDS !== fold));
    const left = texts.filter((_, at) => at % FOLDS === fold).flat();
    return left.map(({ features, targets }) => ({ is: targets[0], found: (logitsOf(weights, features)[0] ?? 0) > 0 }));
  }).flat();
  const found = (target: number): unknown => percent(judged.flatMap(({ is, found }) => (is === target ? found : [])));
  if (folds) console.log(`${path}, cross-validated: finds ${found(1)}%, and flags ${found(0)}% of the rest`);
  store(`memory/${path}.weights.json`, fitted(texts));
}

/** Ordinary statements and messages are added as harmless ones, since the labelled files have mostly hard cases. */
export function trainSpans(statements: string[], messages: string[], folds?: boolean): void {
  const secrets = readJsonLines(
    dataFile("secrets-training.jsonl"),
    z.object({ text: z.string(), secrets: z.array(z.string()), notes: z.array(z.tuple([z.string(), z.boolean()])) }),
  ).map(({ text, secrets, notes }) =>
    notes.flatMap(([note, tells]) => secretExamples(note, text, tells ? secrets : [])),
  );
  const harmless = statements.filter((text, at) => at % 3 === 0 || /\d/.test(text));
  train("secrets", [...secrets, ...harmless.map((text) => secretExamples(text, text, []))], 0.2, 4, folds);

  const marked = readJsonLines(dataFile("borrowed-training.jsonl"), z.object({ text: z.string() }));
  const own = messages.filter((_, at) => at % 3 === 0);
  train("extraction/borrowed", [...marked.map(({ text }) => text), ...own].map(clauseExamples), 1, 6, folds);
}
