import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { browserPath, enter, openBrowser } from "../support/browser";
import { freshDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { longManual } from "../support/pdfs";

describe.skipIf(!browserPath)("in Chromium", async () => {
  const search = await searchDouble();
  const model = await modelDouble("groq");
  let browser;
  let app;
  beforeAll(async () => {
    browser = await openBrowser();
    app = await launch(isolated({ ...(await freshDatabase()), SEARXNG_URL: search.url }));
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), search.close(), model.close()]));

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
    await page.getByText("Quote mode").waitFor();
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

  describe("with a chat model", () => {
    beforeAll(async () => {
      await app.stop();
      app = await launch({ ...app.settings, ...model.settings });
    });

    it("streams through a reload with nothing doubled, and Stop reaches the model", async () => {
      const { page, say, answer, problems } = await enter(browser, app, "Cy");
      model.script.push({ text: Array.from({ length: 3000 }, (_, n) => `w${n}`).join(" "), delay: 20 });
      await say("Write a list");
      await answer.getByText("w10 ").waitFor();
      await page.reload();
      const seen = (await answer.innerText()).split(" ").length;
      await answer.getByText(`w${seen + 60} `).waitFor();
      await page.getByRole("button", { name: "Stop" }).click();
      await answer.getByText("Stopped").waitFor();
      const words = (await answer.locator("p").first().innerText()).split(" ").slice(0, -1);
      expect(words).toEqual(words.map((_, n) => `w${n}`));
      await expect.poll(() => model.calls("answer").at(-1).hungUp).toBe(true);
      expect(problems).toEqual([]);
    });

    it("stays usable when one keeps leaving and returning to an answer, and follows a switch of profile in another tab", async () => {
      const { page, say, answer } = await enter(browser, app, "Flo");
      model.script.push({ text: "on and ".repeat(3000), delay: 50 });
      await say("Write a saga");
      for (let visit = 0; visit < 8; visit++) {
        await answer.getByText("on and").waitFor();
        await page.getByRole("link", { name: "Memory" }).click();
        await page.getByRole("heading", { name: "Memory" }).waitFor();
        await page.goBack();
      }
      await page.getByRole("button", { name: "Stop" }).click();
      await answer.getByText("Stopped").waitFor();

      const second = await page.context().newPage();
      await second.goto(`${app.url}/welcome`, { waitUntil: "networkidle" });
      await second.getByRole("button", { name: "Ada" }).click();
      await page.getByRole("heading", { name: "Hello, Ada" }).waitFor();
    });

    it("renders Markdown, and leaves HTML, scripts and remote images inert", async () => {
      const { say, answer, problems } = await enter(browser, app, "Di");
      const bait = `![x](${search.url}/leak) <img src="${search.url}/leak"> [go](javascript:alert(1)) <script>alert(1)</script>`;
      model.script.push({
        text: `**Bold**\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n\`\`\`js\nlist[1]\n\`\`\`\n\n${bait}`,
      });
      await say("Write a table");
      await answer.getByText("From the model’s own knowledge").waitFor();
      expect(await answer.locator("strong, td, pre").allInnerTexts()).toEqual(["Bold", "1", "2", "list[1]\n"]);
      expect(await answer.locator("img, script, a").count()).toBe(0);
      expect(problems).toEqual([]);
    });

    it("offers Retry after a failure, and titles, renames and deletes the thread", async () => {
      const { page, say, answer } = await enter(browser, app, "Ed");
      model.script.push({ status: 401, body: { error: { message: "Invalid API Key", code: "invalid_api_key" } } });
      await say("hello");
      await answer.getByText("Check GROQ_API_KEY").waitFor();
      await answer.getByRole("button", { name: "Retry" }).click();
      await answer.getByText("Here is the answer.").waitFor();

      await page.getByRole("button", { name: "Options for A written title" }).click();
      await page.getByRole("menuitem", { name: "Rename" }).click();
      await page.getByLabel("Thread title").fill("<b>Mine</b>");
      await page.keyboard.press("Enter");
      await page.getByRole("button", { name: "Options for <b>Mine</b>" }).click();
      await page.getByRole("menuitem", { name: "Delete" }).click();
      await page.getByRole("button", { name: "Delete" }).click();
      await page.getByText("None yet.").waitFor();
      await expect.poll(() => page.url()).toBe(`${app.url}/`);
    });
  });
});
