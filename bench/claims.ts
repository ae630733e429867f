import { readFileSync } from "node:fs";
import { z } from "zod";
import { entailmentModel } from "@/lib/models/entailment";
import { runLocalModelsInBackground } from "@/lib/models/local/local-model";
import { meaningModel } from "@/lib/models/meaning";
import { checkText } from "@/lib/turn/verify/check-text";
import { advises } from "@/lib/turn/verify/sentence-kinds";
import { isMarked } from "@/lib/turn/verify/verdicts";
import { trainSentenceKinds } from "./classifier/sentence-kinds";
import { dataFile, percent, readJsonLines } from "./workbench";

const text = z.string();
const claimSchema = z.object({ source: text, claim: text, passages: z.array(text), supported: z.boolean() });
type Labelled = z.output<typeof claimSchema> & { kind?: string };

function ownClaims(set: string): Labelled[] {
  const documents: Record<string, string[]> = JSON.parse(readFileSync(dataFile("documents.json"), "utf8"));
  const pair = z.object({ kind: text, passage: text, true: text, false: text });
  const claim = z.object({ pdf: text, page: z.number(), claim: text, supported: z.boolean() });
  const translated = z.object({ language: text, kind: text.optional(), source: text, claim: text, true: z.boolean() });
  return [
    ...readJsonLines(dataFile(`pairs-${set}.jsonl`), pair).flatMap(({ kind, passage, ...claims }) =>
      [true, false].map((supported) => ({
        source: `pairs, ${set}`,
        kind,
        claim: claims[`${supported}`],
        passages: [passage],
        supported,
      })),
    ),
    ...readJsonLines(dataFile(`claims-${set}.jsonl`), claim).map(({ pdf, page, ...item }) => ({
      ...item,
      source: `claims, ${set}`,
      passages: [documents[pdf]?.[page - 1] ?? ""],
    })),
    ...readJsonLines(dataFile(`pairs-languages-${set}.jsonl`), translated).map((item) => ({
      source: `other languages, ${set}`,
      kind: item.kind ?? item.language,
      claim: item.claim,
      passages: [item.source],
      supported: item.true,
    })),
  ];
}

type Outcome = "marked" | "contradicted" | "confirmed";

function report(name: string, results: Record<"supported" | Outcome, boolean>[]): void {
  const share = (supported: boolean, what: Outcome): number =>
    percent(results.filter((each) => each.supported === supported).map((each) => each[what]));
  const balanced = (100 - share(true, "marked") + share(false, "marked")) / 2;
  const marks = (supported: boolean): string =>
    `${share(supported, "marked")}% (${share(supported, "contradicted")}% as contradicted; ${share(supported, "confirmed")}% confirmed)`;
  console.log(
    `${name}: ${results.length} claims, balanced accuracy ${balanced.toFixed(1)}; marked of the true ${marks(true)}, of the others ${marks(false)}`,
  );
}

function reportAdvice(): void {
  const sentences = readJsonLines(dataFile("sentences-held-out.jsonl"), z.object({ text, claim: z.boolean() }));
  const taken = (claim: boolean): number =>
    percent(sentences.filter((each) => each.claim === claim).map((each) => advises(each.text)));
  console.log(`taken for advice, held-out: ${taken(false)}% of advice and courtesies, ${taken(true)}% of claims`);
}

/** A claim is marked if any of its sentences is unsupported or contradicted. */
export async function evaluateClaims(
  file: string | undefined,
  { tuning, misses, train }: { tuning?: boolean; misses?: boolean; train?: boolean },
): Promise<void> {
  runLocalModelsInBackground();
  if (train) return trainSentenceKinds();
  if (!(await entailmentModel()("It rains.", "It is wet.")))
    throw new Error("The entailment model could not be loaded. `npm run export-models` makes it.");
  if (!file && !((await entailmentModel()("Es regnet.", "Es ist nass.", "de")) && (await meaningModel()([]))))
    throw new Error("The multilingual models could not be loaded. `npm run export-models` makes them.");
  const claims: Labelled[] = file
    ? readJsonLines(file, claimSchema)
    : (tuning ? ["tuning"] : ["tuning", "held-out"]).flatMap(ownClaims);
  for (const [source, group] of Map.groupBy(claims, ({ source }) => source)) {
    const results = [];
    for (const item of group) {
      const { sentences } = await checkText({ text: item.claim, sources: item.passages });
      const marked = sentences.some(isMarked);
      const contradicted = sentences.some(({ verdict }) => verdict === "contradicted");
      const confirmed = sentences.length > 0 && sentences.every(({ verdict }) => verdict === "supported");
      results.push({ ...item, marked, contradicted, confirmed });
      if (misses && marked === item.supported && !source.endsWith("held-out"))
        console.log(`    ${item.supported}: ${item.claim} → ${sentences.map((each) => each.reason ?? each.verdict)}`);
    }
    report(source, results);
    for (const [kind, some] of Map.groupBy(results, ({ kind }) => kind)) if (kind) report(`  ${kind}`, some);
  }
  if (!file && !tuning) reportAdvice();
}
