import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Double } from "@/bench/rig/double";
import { median, percentile, repeated } from "@/bench/rig/figures";
import { Person } from "@/bench/rig/person";
import { startProduct } from "@/bench/rig/product";
import { textPdf } from "@/bench/text-pages";
import { dataFile, readJsonLines } from "@/bench/workbench";

const ANSWERS = 12;
const SENTENCES = 10;
/** Milliseconds between words: as fast as the double can go, and about 100 words a second. */
const GAPS = [0, 10];

/** The longest that a light request waited while something else went on. */
async function longestStall<Result>(url: string, work: Promise<Result>): Promise<[Result, number]> {
  let [isOver, longest] = [false, 0];
  const ending = work.finally(() => {
    isOver = true;
  });
  while (!isOver) {
    const started = performance.now();
    await (await fetch(`${url}/icon.svg`)).arrayBuffer();
    longest = Math.max(longest, performance.now() - started);
    await sleep(25);
  }
  return [await ending, longest];
}

/** From an answer's last word to its marks. Half of the sentences are wrong, which takes longer to judge. */
export async function measureMarks(double: Double): Promise<void> {
  const pages: string[] = JSON.parse(readFileSync(dataFile("documents.json"), "utf8")).lease;
  const claims = readJsonLines(dataFile("claims-tuning.jsonl"), z.object({ pdf: z.string(), claim: z.string() }))
    .filter(({ pdf }) => pdf === "lease")
    .map(({ claim }) => claim);
  const product = await startProduct(double.settings);
  try {
    const person = await Person.at(product.url);
    await product.settled();
    const pdf = await textPdf(pages);
    const answer = async (n: number, gapMs: number): Promise<{ marks: number; first: number; stall: number }> => {
      const thread = await person.thread();
      await person.whenDocument(await person.upload(thread, new Uint8Array(pdf), "lease.pdf"), "ready");
      await product.settled();
      const chosen = Array.from({ length: SENTENCES }, (_, at) => claims[(n * 3 + at) % claims.length]);
      await double.script(chosen.join(" "), gapMs);
      const [heard, stall] = await longestStall(product.url, person.say(thread, "What are the terms of the lease?"));
      const sentences = heard.turn?.sentences ?? [];
      if (sentences.length < SENTENCES / 2 || sentences.some(({ verdict }) => verdict === "unchecked"))
        throw new Error("An answer was not checked. `npm run export-models` makes the model, if it does not download.");
      return { marks: heard.ended - heard.lastToken, first: heard.firstToken, stall };
    };
    console.log(
      `With the model still to be loaded, the marks came ${Math.round((await answer(0, 0)).marks)} ms after the last word.`,
    );
    const table: Record<string, object> = {};
    for (const gapMs of GAPS) {
      const runs = await repeated(ANSWERS, (n) => answer(n, gapMs));
      const marks = runs.map((run) => run.marks);
      table[`${gapMs} ms between words`] = {
        "marks, p50": median(marks),
        "marks, slowest": percentile(marks, 1),
        "first token, p50": median(runs.map(({ first }) => first)),
        "longest wait of another request, p50": median(runs.map(({ stall }) => stall)),
      };
    }
    console.log(`In ms, over ${ANSWERS} answers of ${SENTENCES} sentences:`);
    console.table(table);
  } finally {
    await product.stop();
  }
}
