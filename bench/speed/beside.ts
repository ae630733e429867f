import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import type { Double } from "@/bench/rig/double";
import { median, repeated, tenths } from "@/bench/rig/figures";
import { threeHundredPages } from "@/bench/rig/made-up";
import { Person } from "@/bench/rig/person";
import { megabytesOf, processTree } from "@/bench/rig/processes";
import { startProduct } from "@/bench/rig/product";
import { percent, readJsonLines } from "@/bench/workbench";
import { scratchFolder } from "@/bin/own-database";
import { bareCall, questionsOn, writingRequest } from "./first-token";
import { installOpenWebUi, OPEN_WEBUI_VERSION, startOpenWebUi } from "./open-webui";

const TURNS = 15;
/** Of the PDFs, in the order of their names. */
const EVERY = 6;

interface Added {
  indexed(): Promise<unknown>;
  firstToken(text: string): Promise<number>;
  topPages(query: string): Promise<number[]>;
  questions?(): Promise<string[]>;
}

/** A running product, with its models loaded. */
export interface Contender {
  pid: number | undefined;
  firstToken(text: string): Promise<number>;
  /** Resolves when the PDF can be searched. */
  add(pdf: Uint8Array<ArrayBuffer>): Promise<Added>;
  settled(): Promise<unknown>;
  stop(): Promise<void>;
}

async function startFootnote(double: Double, FOOTNOTE_DATA_DIR: string): Promise<Contender> {
  const { url, launcher, settled, stop } = await startProduct({ ...double.settings, FOOTNOTE_DATA_DIR });
  const person = await Person.at(url);
  await settled();
  const chat = await person.thread();
  return {
    pid: launcher,
    settled,
    stop,
    firstToken: async (text) => (await person.say(chat, text)).firstToken,
    async add(pdf) {
      const thread = await person.thread();
      const id = await person.upload(thread, pdf);
      await person.whenDocument(id, "searchable");
      return {
        indexed: () => person.whenDocument(id, "ready"),
        questions: () => questionsOn(person, id, TURNS + 1),
        firstToken: async (text) => (await person.say(thread, text)).firstToken,
        async topPages(query) {
          const found = await person.call<{ passages: { page: number }[] }>(`/threads/${thread}/search`, {
            query,
            limit: 5,
          });
          return found.passages.map(({ page }) => page);
        },
      };
    },
  };
}

function sampleOf(folder: string): [path: string, questions: { question: string; pages: number[] }[]][] {
  const schema = z.object({ pdf: z.string(), question: z.string(), pages: z.array(z.number()) });
  const all = readJsonLines(join(folder, "questions.jsonl"), schema).filter(({ pages }) => pages.length);
  return [...Map.groupBy(all, ({ pdf }) => join(folder, "pdfs", pdf))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .filter((_, index) => index % EVERY === 0);
}

/** One after the other, so that each has the machine to itself. */
export async function measureBeside(double: Double, { documents }: { documents?: string }): Promise<void> {
  installOpenWebUi();
  const [pdf, sample] = [await threeHundredPages(documents), documents ? sampleOf(documents) : []];
  const table: Record<string, Record<string, number>> = {};
  let questions: string[] = [];
  const starts = { Footnote: startFootnote, [`Open WebUI ${OPEN_WEBUI_VERSION}`]: startOpenWebUi };
  for (const [name, start] of Object.entries(starts)) {
    const note = (row: string, value: number): void => {
      table[row] = { ...table[row], [name]: tenths(value) };
    };
    const folder = scratchFolder();
    const timedStart = async (row: string): Promise<Contender> => {
      const started = performance.now();
      const running = await start(double, folder);
      note(row, (performance.now() - started) / 1_000);
      return running;
    };
    await (await timedStart("First start, s")).stop();
    const contender = await timedStart("Later start, s");
    const firstTokens = async (ask: (n: number) => Promise<number>): Promise<number> =>
      median((await repeated(TURNS + 1, (n) => contender.settled().then(() => ask(n)))).slice(1));
    try {
      await sleep(20_000);
      note("Idle memory, MB", megabytesOf(processTree(contender.pid)));
      note("Bare call, ms", await firstTokens(() => bareCall(double)));
      note("First token, ms", await firstTokens((n) => contender.firstToken(writingRequest(n))));
      const started = performance.now();
      const added = await contender.add(pdf);
      note("300 pages searchable, s", (performance.now() - started) / 1_000);
      await added.indexed();
      note("300 pages with vectors, s", (performance.now() - started) / 1_000);
      questions = (await added.questions?.()) ?? questions;
      note("First token over 300 pages, ms", await firstTokens((n) => added.firstToken(questions[n] ?? "")));
      note("Memory after that, MB", megabytesOf(processTree(contender.pid)));

      const hits: boolean[] = [];
      for (const [path, asked] of sample) {
        const own = await contender.add(new Uint8Array(readFileSync(path))).catch(console.error);
        await own?.indexed();
        for (const { question, pages } of asked)
          hits.push(Boolean((await own?.topPages(question))?.some((page) => pages.includes(page))));
      }
      if (hits.length) note(`Page hit@5, ${hits.length} questions on ${sample.length} PDFs`, percent(hits));
    } finally {
      await contender.stop();
    }
  }
  console.table(table);
}
