import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@/lib/errors";
import { median, percentile, tenths, timed } from "../rig/figures";
import { fact, madeUpPdf, questionAbout } from "../rig/made-up";
import { FACTS_PER_PAGE, madeUpCsv, madeUpWordFile, madeUpWorkbook, orderNumber } from "../rig/made-up-office";
import { Person } from "../rig/person";
import { megabytesOf, processorSeconds, processTree } from "../rig/processes";
import { startProduct } from "../rig/product";

interface Kind {
  name: string;
  unit: string;
  size: number;
  make(size: number): Uint8Array<ArrayBuffer> | Promise<Uint8Array<ArrayBuffer>>;
  /** About something near the file's end, and the words that answer it. */
  ask(size: number): [query: string, answer: string];
}

const aboutOrder: Kind["ask"] = (rows) => [`Who placed order ${orderNumber(rows - 7)}?`, orderNumber(rows - 7)];
const KINDS: Kind[] = [
  {
    name: "report.docx",
    unit: "pages",
    size: 300,
    make: madeUpWordFile,
    ask: (pages) => [questionAbout(pages * FACTS_PER_PAGE - 7), fact(pages * FACTS_PER_PAGE - 7)],
  },
  { name: "sales.xlsx", unit: "rows", size: 100_000, make: madeUpWorkbook, ask: aboutOrder },
  { name: "sales.csv", unit: "rows", size: 100_000, make: madeUpCsv, ask: aboutOrder },
];
const TARGET = { seconds: 20, megabytes: 1_024 };

/** While the big file is embedded: someone else's small file, from its upload until it is fully indexed, and their searches. */
async function measureOthers(url: string): Promise<string> {
  const other = await Person.at(url);
  const thread = await other.thread();
  const pdf = await madeUpPdf(2);
  const indexed = await timed(async () => other.whenDocument(await other.upload(thread, pdf), "ready"));
  const searches: number[] = [];
  for (let n = 0; n < 9; n++)
    searches.push(await timed(() => other.call(`/threads/${thread}/search`, { query: questionAbout(n) })));
  return `someone else's 2 pages are fully indexed in ${tenths(indexed / 1_000)} s, and searched in ${median(searches)} ms at p50 and ${percentile(searches, 1)} ms at most`;
}

/** On a product of its own, so that no file pays for the one before. Resolves to the misses. */
async function measure({ name, unit, size: usual, make, ask }: Kind, times: number): Promise<string[]> {
  const size = usual * times;
  const bytes = await make(size);
  const product = await startProduct();
  let watching = true;
  try {
    await product.settled();
    const person = await Person.at(product.url);
    const thread = await person.thread();
    const memory = (): number => megabytesOf(processTree(product.launcher));
    const [idle, processor] = [memory(), processorSeconds(product.launcher)];
    let peak = idle;
    void (async () => {
      for (; watching; await sleep(250)) peak = Math.max(peak, memory());
    })();

    const started = performance.now();
    const seconds = (): number => tenths((performance.now() - started) / 1_000);
    const cost = (): string =>
      `with at most ${peak} MB, ${peak - idle} MB more than idle, and ${Math.round(processorSeconds(product.launcher) - processor)} s of processor time`;
    const what = `${name}, ${size.toLocaleString("en")} ${unit}, ${tenths(bytes.length / 2 ** 20)} MB`;
    const refusal = await person
      .upload(thread, bytes, name)
      .then((id) => person.whenDocument(id, "searchable"))
      .then(() => undefined, messageOf);
    if (refusal) {
      console.log(`${what}: refused in ${seconds()} s, ${cost()}. ${refusal}`);
      return times > 1 && refusal.includes("limit") ? [] : [`${what} was refused.`];
    }
    const read = seconds();
    const [query, answer] = ask(size);
    const isFound = JSON.stringify(await person.call(`/threads/${thread}/search`, { query, limit: 5 })).includes(
      answer,
    );
    const [searched, added] = [seconds(), peak - idle];
    watching = false;
    console.log(`${what}: searchable in ${read} s, and first searched by ${searched} s, ${cost()}`);
    console.log(`  While it is embedded, ${await measureOthers(product.url)}`);
    return [
      isFound ? "" : `The search of ${what} did not find its answer.`,
      searched > TARGET.seconds * times ? `${what} took more than ${TARGET.seconds * times} s.` : "",
      added > TARGET.megabytes * times ? `${what} took more than ${times} GB.` : "",
    ].filter(Boolean);
  } finally {
    watching = false;
    await product.stop();
  }
}

/** From the upload to the answer of the first search. Memory is that of all the product's processes. */
export async function measureBigFiles(): Promise<void> {
  const misses: string[] = [];
  for (const kind of KINDS) for (const times of [1, 10]) misses.push(...(await measure(kind, times)));
  if (misses.length) throw new Error(misses.join("\n"));
}
