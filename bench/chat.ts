import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, Page } from "playwright-core";
import { answerText, threadOf } from "./chat-history";
import { startProduct } from "./product";
import { median } from "./workbench";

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

async function repeated(measure: () => Promise<number>): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) times.push(await measure());
  return `p50 ${median(times)} ms, slowest ${Math.round(Math.max(...times))} ms`;
}

/** Checked on every frame. Playwright's own waits back off, which would add to the time. */
const until = (page: Page, selector: string, text = ""): Promise<unknown> =>
  page.waitForFunction(
    ([wanted = "", words = ""]) => [...document.querySelectorAll(wanted)].at(-1)?.textContent.includes(words),
    [selector, text],
  );

/** The composer names its model only once the page has come alive and heard from the server. */
const ALIVE = 'button[aria-label^="Model: "]';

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

async function scrollThrough(page: Page, label: RegExp): Promise<void> {
  const more = page.locator("button", { hasText: label });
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
    const open = async (page: Page): Promise<void> => {
      await page.goto(`${product.url}/t/${long.id}`, { waitUntil: "commit" });
      await until(page, "article", `Answer ${messages / 2}.`);
      await until(page, ALIVE);
    };

    const page = await newPage();
    console.log(`A thread of ${messages} messages, among ${threads} threads`);
    console.log(`  The server's first page: ${Math.round(await timed(() => open(page)))} ms`);
    const cold = await repeated(async () => {
      const fresh = await newPage();
      const time = await timed(() => open(fresh));
      await fresh.context().close();
      return time;
    });
    console.log(`  Open and ready, with an empty cache: ${cold}`);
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
    await send(Array.from({ length: 80 }, (_, n) => answerText(n)).join("\n\n"), 10);
    console.log(`  A keystroke while an answer streams: ${await keystrokes(page)}`);
    await scrollThrough(page, /^(Earlier messages|Loading…)$/);
    await page.locator('[aria-label="Go to the latest message"]').click();
    console.log(
      `  The same, with all ${await page.locator("article").count()} messages scrolled into the page: ${await keystrokes(page)}`,
    );
    await page.keyboard.press("Escape");

    console.log(`The list of ${threads} threads`);
    const read = (query: string): Promise<string> => repeated(() => timed(() => call(`/v1/threads?${query}`)));
    console.log(`  One page: ${await read("limit=60")}`);
    console.log(`  Search by title: ${await read("limit=30&in=titles&q=4321")}`);
    console.log(`  Search for a common word: ${await read("limit=30&q=granite")}`);
    console.log(`  Search for a word that is nowhere: ${await read("limit=30&q=zeppelin")}`);
  } finally {
    await Promise.all([browser.close(), product.stop(), model.close()]);
  }
}
