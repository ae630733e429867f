import { setTimeout as sleep } from "node:timers/promises";
import type { Double } from "@/bench/rig/double";
import { median, percentile, repeated, tenths, timed } from "@/bench/rig/figures";
import { fact, madeUpPdf, questionAbout } from "@/bench/rig/made-up";
import { Person } from "@/bench/rig/person";
import { startProduct } from "@/bench/rig/product";

/** One person does something heavy, again and again, while another's requests are timed. */

const REQUESTS = 150;
const PAUSE_MS = 15;
const PDFS = 100;

const ORDINARY = `## Findings\n\nThe **first** point is in [the report](https://example.com/r), and *another* is \`here\`.\n\n- one\n- two\n\n\`\`\`js\nconst a = 1 < 2;\n\`\`\`\n\n`;

async function threadWith(person: Person, title: string, answers: string[]): Promise<string> {
  const messages = answers.flatMap((text) => [
    { role: "user", text: text.slice(0, 100_000) },
    { role: "assistant", text },
  ]);
  await person.call("/import", { threads: [{ title, messages }] });
  return (await person.call<{ threads: { id: string }[] }>(`/threads?in=titles&q=${title}`)).threads[0]?.id ?? "";
}

async function lightRequests(person: Person): Promise<number[]> {
  return repeated(REQUESTS, async () => {
    await sleep(PAUSE_MS);
    return timed(() => person.call("/threads"));
  });
}

async function beside<Result>(
  heavy: () => Promise<unknown>,
  light: () => Promise<Result>,
): Promise<[Result, number[]]> {
  let isOver = false;
  const times: number[] = [];
  const working = (async () => {
    while (!isOver) times.push(await timed(heavy));
  })();
  const result = await light().finally(() => {
    isOver = true;
  });
  await working;
  return [result, times];
}

export async function measureFairness(double: Double): Promise<void> {
  const product = await startProduct({ ...double.settings, ENTAILMENT_MODEL: "none" });
  try {
    const [ada, bo] = [await Person.at(product.url), await Person.at(product.url)];
    const nested = await threadWith(ada, "nested", [">".repeat(100_000)]);
    const long = await threadWith(ada, "long", Array(10).fill(ORDINARY.repeat(100_000 / ORDINARY.length)));
    const cited = await ada.thread();
    await ada.whenDocument(await ada.upload(cited, await madeUpPdf(1)), "ready");
    const exporting = (id: string) => async () => (await ada.request(`/threads/${id}/export`)).arrayBuffer();
    const loads = {
      "exporting 100,000 >": exporting(nested),
      "exporting 1 MB of Markdown": exporting(long),
      "an answer of 40,000 cited characters": async () => {
        await double.script(Array.from({ length: 640 }, (_, n) => `${fact(n % 40).slice(0, -1)} [1].`).join(" "), 0);
        await ada.say(cited, questionAbout(3));
      },
    };
    await product.settled();
    await lightRequests(bo);
    const table: Record<string, object> = {};
    const row = (times: number[]) => ({
      p50: tenths(median(times.map((ms) => ms * 10)) / 10),
      p95: percentile(times, 0.95),
      slowest: percentile(times, 1),
    });
    table.alone = row(await lightRequests(bo));
    for (const [name, heavy] of Object.entries(loads)) {
      const [times, own] = await beside(heavy, () => lightRequests(bo));
      table[name] = { ...row(times), "the heavy one, p50": median(own) };
      await product.settled();
    }

    let page = 0;
    const onePage = async (): Promise<number> => {
      const [thread, pdf] = [await bo.thread(), await madeUpPdf(1, 100_000 + 40 * page++)];
      const time = await timed(async () => bo.whenDocument(await bo.upload(thread, pdf), "searchable"));
      await sleep(6_000); // until its reader has gone
      return time;
    };
    const usual = await repeated(3, onePage);
    const pdfs = await repeated(3 * PDFS, (n) => madeUpPdf(1, 40 * (n + 1)));
    const thread = await ada.thread();
    const behind: number[] = [];
    const batches: number[] = [];
    for (let round = 0; round < 3; round++) {
      const started = performance.now();
      await Promise.all(pdfs.slice(round * PDFS, (round + 1) * PDFS).map((pdf) => ada.upload(thread, pdf)));
      if (round === 0) table[`${PDFS} PDFs being read`] = row(await lightRequests(bo));
      behind.push(await onePage());
      await product.settled();
      batches.push(performance.now() - started);
    }
    console.log("Another person's list of threads, in ms, during:");
    console.table(table);
    console.log(
      `Their one page was searchable in ${median(usual)} ms alone, and in ${median(behind)} ms behind ${PDFS} PDFs, which took ${tenths(median(batches) / 1_000)} s in all.`,
    );
  } finally {
    await product.stop();
  }
}
