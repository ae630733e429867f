import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Double, tagged } from "@/bench/rig/double";
import { median } from "@/bench/rig/figures";
import { fact, madeUpPdf, questionAbout } from "@/bench/rig/made-up";
import { Person } from "@/bench/rig/person";
import { megabytesOf, processTree } from "@/bench/rig/processes";
import { startProduct } from "@/bench/rig/product";

const TURN_EVERY_MS = 3_000;
const [TURNS_PER_THREAD, THREADS_KEPT] = [20, 3];

function megabytesIn(folder: string): number {
  const sizes = readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
    (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0,
  );
  return Math.round(sizes.reduce((total, size) => total + size, 0) / 2 ** 20);
}

/** A thread a minute, each with a PDF, a memory and twenty turns. Old ones are deleted, so that what is stored stays level. */
export async function soak(double: Double, { minutes }: { minutes: number }): Promise<void> {
  const product = await startProduct(double.settings);
  try {
    const person = await Person.at(product.url);
    await product.settled();
    const kept: string[][] = [];
    const started = Date.now();
    let turns = 0;
    for (let minute = 1; Date.now() - started < minutes * 60_000; minute++) {
      const thread = await person.thread();
      const document = await person.upload(thread, await madeUpPdf(5, minute * 200));
      const memory = await person.call("/memories", { content: fact(minute) });
      kept.push([`/threads/${thread}`, `/documents/${document}`, `/memories/${memory.id}`]);
      const waits: number[] = [];
      for (let n = 0; n < TURNS_PER_THREAD; n++) {
        await sleep(Math.max(0, started + turns++ * TURN_EVERY_MS - Date.now()));
        const text = n % 4 === 3 ? questionAbout(minute * 200 + n) : tagged(`m${minute}x${n}`, 100).text;
        const { turn, firstToken } = await person.say(thread, text);
        if (!turn?.text || turn.error) throw new Error(`A turn failed in minute ${minute}: ${JSON.stringify(turn)}`);
        waits.push(firstToken);
        if (n % 5 === 0) await person.call("/recall", { query: questionAbout(n) });
      }
      if (minute % 5 === 0 || minute === 1) {
        const memoryOf = (program: string): string => `${program} ${megabytesOf(processTree(product.pidOf(program)))}`;
        console.log(
          `Minute ${minute}: ${["web", "worker", "database"].map(memoryOf).join(", ")} MB; disk ${megabytesIn(product.dataDir)} MB; first token ${median(waits)} ms`,
        );
      }
      if (kept.length > THREADS_KEPT)
        for (const path of kept.shift() ?? []) await person.call(path, undefined, "DELETE");
    }
    console.log(`${turns} turns, none failed. Warnings and errors in the log: ${product.problems.length}`);
    for (const line of product.problems.slice(0, 3)) console.log(line);
  } finally {
    await product.stop();
  }
}
