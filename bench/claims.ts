import { readFileSync } from "node:fs";
import { z } from "zod";
import { findDoubts } from "@/lib/turn/verify/support";
import { dataFile, readJsonLines } from "./workbench";

const claimSchema = z.object({
  pdf: z.string(),
  page: z.number(),
  claim: z.string(),
  supported: z.boolean(),
  kind: z.string(),
});

function sampleDocuments(): Record<string, string[]> {
  return JSON.parse(readFileSync(dataFile("documents.json"), "utf8"));
}

export function evaluateClaims({ misses }: { misses?: boolean }): void {
  const documents = sampleDocuments();
  for (const set of ["tuning", "held-out"]) {
    const results = readJsonLines(dataFile(`claims-${set}.jsonl`), claimSchema).map((item) => {
      const [doubt] = findDoubts(`${item.claim} [1]`, [documents[item.pdf]?.[item.page - 1] ?? ""]);
      return { ...item, doubt, wrong: item.supported === (doubt !== undefined) };
    });
    const wrongIn = (group: typeof results): string =>
      `${group.filter(({ wrong }) => wrong).length} of ${group.length}`;
    console.log(
      `${set}: marked though supported ${wrongIn(results.filter(({ supported }) => supported))}; unmarked though unsupported ${wrongIn(results.filter(({ supported }) => !supported))}`,
    );
    console.log(
      `  ${[...Map.groupBy(results, ({ kind }) => kind)].map(([kind, group]) => `${kind} ${wrongIn(group)}`).join(", ")}`,
    );
    if (misses && set === "tuning")
      for (const { claim, kind, doubt } of results.filter(({ wrong }) => wrong))
        console.log(`  ${kind}: ${claim} ${doubt?.reason ?? ""}`);
  }
}
