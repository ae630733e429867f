import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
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

export function openBrowser() {
  return chromium.launch({
    executablePath: browserPath,
    args: ["--disable-quic", "--disable-background-networking", "--disable-component-update"],
  });
}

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
  const box = page.getByRole("textbox", { name: "Message" });
  return {
    page,
    problems,
    box,
    answer: page.getByRole("article", { name: "Footnote" }).last(),
    async say(text) {
      await page.getByText(/Quote mode|answers,/).waitFor(); // shown once the page has come alive
      await box.fill(text);
      await box.press("Enter");
    },
    async upload(...files) {
      await page.getByText(/Quote mode|answers,/).waitFor();
      await page
        .locator("input[type=file]")
        .setInputFiles(files.map(([name, buffer]) => ({ name, buffer, mimeType: "application/pdf" })));
    },
  };
}
