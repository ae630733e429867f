import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { searchDouble } from "../doubles/search";
import { alive, browserPath, enter, openBrowser } from "../support/browser";
import { freshDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { longManual } from "../support/pdfs";

describe.skipIf(!browserPath)("in Chromium", async () => {
  const search = await searchDouble();
  let browser;
  let app;
  beforeAll(async () => {
    browser = await openBrowser();
    app = await launch(isolated({ ...(await freshDatabase()), SEARXNG_URL: search.url }));
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), search.close()]));

  it("does the main job with no key: cites a page, searches after a crash, and remembers for one profile", async () => {
    const { page, say, upload, answer, problems } = await enter(browser, app, "Ada");
    await upload(["kettle.pdf", await longManual()], ["notes.pdf", Buffer.from("just text")]);
    await page.getByText("This file is not a PDF").waitFor();
    await page.getByText("20 pages", { exact: true }).waitFor();
    await say("How long does the warranty last?");
    await answer.getByRole("button", { name: "Source 1: kettle.pdf, page 3" }).click();
    await page.getByRole("complementary", { name: "Source" }).locator("mark").first().waitFor();
    await page.keyboard.press("Escape");

    await say("Search the web for the regatta");
    const query = page.getByRole("textbox", { name: /Only these words go to SearXNG/ });
    await query.waitFor();
    await app.crash();
    app = await launch(app.settings);
    await page.reload();
    await alive(page);
    await query.fill("who won the harbour regatta");
    await page.getByRole("button", { name: "Search", exact: true }).dblclick();
    await answer.getByText("Harbour regatta results · news.example").waitFor();
    expect(search.queries()).toEqual(["who won the harbour regatta"]);

    await say("My dog is called Biscuit.");
    await answer.getByText("Noted.").waitFor();
    await expect
      .poll(() => page.evaluate(() => fetch("/api/v1/memories").then((reply) => reply.text())))
      .toContain("Biscuit");
    await page.getByRole("link", { name: "Memory" }).click();
    await page.getByText("Where you said it").waitFor();
    await page.getByRole("link", { name: "New thread" }).first().click();
    await page.getByRole("heading", { name: "Hello, Ada" }).waitFor();
    await say("What is my dog called?");
    await answer.getByRole("blockquote").getByText("Biscuit").waitFor();

    await page.getByRole("button", { name: "Profile: Ada" }).click();
    await page.getByRole("menuitem", { name: "Add a profile" }).click();
    await page.getByLabel("What should it call you?").fill("Bo");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Hello, Bo" }).waitFor();
    await say("What is my dog called?");
    await answer.getByText("I have nothing on that").waitFor();
    expect(await page.locator("body").innerText()).not.toMatch(/Biscuit|warranty/);
    expect(problems).toEqual([]);
  });
});
