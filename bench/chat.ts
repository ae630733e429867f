import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import { answerText, threadOf } from "./chat-history";
import { median } from "./rig/figures";
import { startProduct } from "./rig/product";

interface ModelDouble {
  settings: Record<string, string>;
  script: { text: string; delay: number }[];
  close(): Promise<void>;
}

const ROUNDS = 7;
const TYPED = "The quick brown fox jumps over the lazy dog. ".repeat(4);

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const spread = (times: number[]): string => `p50 ${median(times)} ms, slowest ${Math.round(Math.max(...times))} ms`;

async function repeated(measure: () => Promise<number>): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return spread(times);
}

/** Checked on every frame. Playwright's own waits back off, which would add to the time. */
const until = (page: Page, selector: string, text = ""): Promise<unknown> =>
  page.waitForFunction(
    ([wanted = "", words = ""]) => [...document.querySelectorAll(wanted)].at(-1)?.textContent.includes(words),
    [selector, text],
  );

/** The composer takes the focus once the page has come alive, and can send. */
const ALIVE = "#composer:focus";

/** From each key's own timestamp to the first task after the frame that shows it. */
async function keystrokes(page: Page): Promise<string> {
  await page.locator("#composer").focus();
  const recording = await page.evaluateHandle(() => {
    const [delays, listening] = [[] as number[], new AbortController()];
    const record = ({ timeStamp }: Event): unknown =>
      requestAnimationFrame(() => setTimeout(() => delays.push(performance.now() - timeStamp)));
    addEventListener("keydown", record, listening);
    return { delays, listening };
  });
  await page.keyboard.type(TYPED, { delay: 70 });
  const delays = await recording.evaluate(({ delays, listening }) => {
    listening.abort();
    return delays.sort((a, b) => a - b);
  });
  if (!(await page.locator('[aria-busy="true"]').count())) throw new Error("The answer ended before the typing did.");
  await page.locator("#composer").fill("");
  const at = (share: number): number => Math.round(delays[Math.floor((delays.length - 1) * share)] ?? 0);
  return `p50 ${at(0.5)} ms, p95 ${at(0.95)} ms, slowest ${at(1)} ms`;
}

/** Scrolls one way until no more loads. */
async function scrollTo(page: Page, end: "first" | "last"): Promise<void> {
  const more = page.locator(
    end === "first" ? "main .contain-strict > * > button:first-child" : "main .contain-strict > * > * + button",
  );
  while (await more.count()) {
    await more.evaluateAll(([button]) => button?.scrollIntoView());
    await sleep(50);
  }
}

/** The pages in Chromium, against a loopback model, with a long thread and a long list of threads. */
export async function measureChat({ messages, threads }: { messages: number; threads: number }): Promise<void> {
  // The tests are not typed, and these casts keep the type check out of them.
  const model: ModelDouble = await (await import("@/tests/doubles/models" as string)).modelDouble("openai");
  const browser: Browser = await (await import("@/tests/support/browser" as string)).openBrowser();
  const product = await startProduct({
    ...model.settings,
    MODEL_PROVIDER: "openai",
    EMBEDDING_PROVIDER: "none",
    ENTAILMENT_MODEL: "none",
    RERANKER_MODEL: "none",
  });
  const headers: Record<string, string> = {};
  const call = async (route: string, body?: object) =>
    (
      await fetch(`${product.url}/api${route}`, {
        headers,
        ...(body && { method: "POST", body: JSON.stringify(body) }),
      })
    ).json();

  try {
    const profile: string = (await call("/v1/profiles", { name: "Benchmark" })).id;
    headers["x-profile"] = profile;
    const short = Array.from({ length: threads - 1 }, (_, n) => threadOf(`Thread ${n + 1}`, 10, n + 1));
    await call("/v1/import", { threads: [threadOf("The long one", messages, 0), ...short] });
    while ((await call("/health")).pendingJobs) await sleep(500);
    const [long] = (await call("/v1/threads?limit=1")).threads;
    const newPage = async (): Promise<Page> => {
      const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
      await context.addCookies([{ name: "footnote-profile", value: profile, url: product.url }]);
      return context.newPage();
    };
    const open = async (page: Page): Promise<{ shown: number; ready: number }> => {
      await page.goto(`${product.url}/t/${long.id}`, { waitUntil: "commit" });
      const ready = await page.waitForFunction((alive) => document.querySelector(alive) && performance.now(), ALIVE);
      await until(page, "article", `Answer ${messages / 2}.`);
      const shown = await page.evaluate(() => performance.getEntriesByName("first-contentful-paint")[0]?.startTime);
      return { shown: shown ?? Number.NaN, ready: Number(await ready.jsonValue()) };
    };

    const page = await newPage();
    await open(page);
    console.log(`A thread of ${messages} messages, among ${threads} threads`);
    for (const cached of [false, true]) {
      const times: Awaited<ReturnType<typeof open>>[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        const tab = cached ? await page.context().newPage() : await newPage();
        await sleep(1_000); // for the tab's own start
        times.push(await open(tab));
        await (cached ? tab : tab.context()).close();
      }
      const [shown, ready] = [spread(times.map(({ shown }) => shown)), spread(times.map(({ ready }) => ready))];
      console.log(`  In a new tab, with ${cached ? "a warm" : "an empty"} cache: shown ${shown}; can send ${ready}`);
    }
    const clicked = await repeated(async () => {
      await page.locator('nav a[href="/"]').click();
      await until(page, "h1", "Hello");
      const link = page.locator(`nav a[href="/t/${long.id}"]`);
      return timed(() => link.dispatchEvent("click").then(() => until(page, "article", `Answer ${messages / 2}.`)));
    });
    console.log(`  Open from the list: ${clicked}`);

    let turn = 0;
    const send = async (text: string, delay: number): Promise<number> => {
      const mark = `Reply ${++turn}.`;
      model.script.push({ text: `${mark} ${text}`, delay });
      await page.locator("#composer").fill("Write some more");
      return timed(() => page.keyboard.press("Enter").then(() => until(page, "article", mark)));
    };
    console.log(
      `  From Enter to the first words of an instant model: ${await repeated(() => send("", 0).finally(() => sleep(1_500)))}`,
    );
    await send(Array.from({ length: 120 }, (_, n) => answerText(n)).join("\n\n"), 10);
    console.log(`  A keystroke while an answer streams: ${await keystrokes(page)}`);
    await scrollTo(page, "first");
    await scrollTo(page, "last");
    await page.locator('[aria-label="Go to the latest message"]').click();
    console.log(
      `  The same, after scrolling to the first message and back, with ${await page.locator("article").count()} in the page: ${await keystrokes(page)}`,
    );
    await page.keyboard.press("Escape");

    console.log(`The list of ${threads} threads`);
    const read = (query: string): Promise<string> => repeated(() => timed(() => call(`/v1/threads?${query}`)));
    console.log(`  One page: ${await read("limit=40")}`);
    console.log(`  Search by title: ${await read("limit=30&in=titles&q=4321")}`);
    console.log(`  Search for a common word: ${await read("limit=30&q=granite")}`);
    console.log(`  Search for a word that is nowhere: ${await read("limit=30&q=zeppelin")}`);
  } finally {
    await Promise.all([browser.close(), product.stop(), model.close()]);
  }
}
