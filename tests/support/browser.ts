import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
);
const usual = [
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
];

/** A path in TEST_CHROMIUM is taken at its word, so that CI fails, and does not skip, if the browser is missing. */
export const browserPath =
  process.env.TEST_CHROMIUM ?? [...onPath, ...usual, chromium.executablePath()].find((path) => existsSync(path));
if (!browserPath)
  console.warn("No Chromium or Chrome was found, so the browser tests are skipped. Install one, or set TEST_CHROMIUM.");

export function openBrowser(...args) {
  return chromium.launch({
    executablePath: browserPath,
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update", ...args],
  });
}

/** The composer names its model once the page has come alive. */
export const alive = (page) => page.getByRole("button", { name: /^Model: / }).waitFor();

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** What axe objects to in a page, or in a part of it. */
export async function violations(page, part = "html") {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(AXE);
  const found = await page.evaluate(
    async (part) => (await window.axe.run(part, { resultTypes: ["violations"] })).violations,
    part,
  );
  return found.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html}`);
}

/** Calls the HTTP API as the page's profile. */
export const fromPage = (page, path, method = "GET", body = undefined) =>
  page.evaluate(
    ([path, method, body]) => fetch(`/api/v1${path}`, { method, body }).then((reply) => reply.json()),
    [path, method, JSON.stringify(body)],
  );

/** A page, signed in as a new profile, that records script errors and any request that leaves the app. */
export async function enter(browser, app, name, options = {}) {
  const page = await (await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options })).newPage();
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on(
    "request",
    (request) => /^https?:/.test(request.url()) && !request.url().startsWith(app.url) && problems.push(request.url()),
  );
  await page.goto(app.url);
  await page.getByLabel("What should it call you?").fill(name);
  await page.getByRole("button", { name: "Start" }).click();
  await page.getByRole("heading", { name: `Hello, ${name}` }).waitFor();
  const box = page.getByRole("textbox", { name: "Message", exact: true });
  return {
    page,
    problems,
    box,
    button: (name) => page.getByRole("button", { name, exact: true }),
    answer: page.getByRole("article", { name: "Footnote" }).last(),
    async say(text) {
      await alive(page);
      await box.fill(text);
      await (options.hasTouch ? page.getByRole("button", { name: "Send" }).tap() : box.press("Enter"));
    },
    async upload(...files) {
      await alive(page);
      await page
        .locator("input[type=file]")
        .first()
        .setInputFiles(files.map(([name, buffer]) => ({ name, buffer, mimeType: "application/pdf" })));
    },
  };
}
