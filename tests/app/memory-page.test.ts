import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { browserPath, enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";

describe.skipIf(!browserPath)("memory, in a browser", () => {
  let app;
  let browser;
  beforeAll(async () => {
    [app, browser] = await Promise.all([launch(isolated(await anyDatabase())), openBrowser()]);
  });
  afterAll(() => Promise.all([browser.close(), app.stop()]));

  const memoriesOf = (page) =>
    page.evaluate(async () => (await (await fetch("/api/v1/memories")).json()).memories.map(({ content }) => content));

  it("says what was remembered, with Undo, and which memories an answer was given", async () => {
    const { page, say, answer, problems } = await enter(browser, app, "Ada");
    await say("I live in Ghent.");
    await page.getByText("Remembered: I live in Ghent.").waitFor();
    await say("I moved to Porto.");
    await page
      .getByRole("status")
      .filter({ hasText: "Updated: I moved to Porto." })
      .getByRole("button", { name: "Undo" })
      .click();
    await page.getByText("Remembered: I live in Ghent.").waitFor();
    await say("Where do I live?");
    await answer.getByRole("button", { name: /From memory: I live in Ghent/ }).click();
    await page.getByRole("link", { name: "Open the message that it came from" }).waitFor();
    await page.keyboard.press("Escape");

    await page.getByRole("button", { name: "Pause memory" }).click();
    await page.getByRole("button", { name: /Memory paused/ }).waitFor();
    await say("Remember that I keep bees");
    await answer.getByText("have not kept it").waitFor();
    expect([await memoriesOf(page), problems]).toEqual([["I live in Ghent."], []]);
  });

  it("adds, searches, edits, pins, ranks, draws and forgets on the Memory page", async () => {
    const { page, problems } = await enter(browser, app, "Bo");
    const row = (text) => page.getByRole("list", { name: "Memories" }).locator("> li").filter({ hasText: text });
    const open = (name) => page.getByRole("tab", { name }).click();
    const expectAccessible = async () => expect(await violations(page, "main")).toEqual([]);
    await page.getByRole("link", { name: "Memory", exact: true }).click();
    for (const content of [
      "My sister is Mira.",
      "Mira is married to Jonas.",
      "Jonas works at Lamna.",
      "I like <b>figs</b>.",
    ]) {
      await page.getByLabel("New memory").fill(content);
      await page.keyboard.press("Enter");
      await row(content).waitFor();
    }
    await page.getByLabel("Search memories").fill("works");
    await row("figs").waitFor({ state: "detached" });
    await row("Lamna").getByRole("button", { name: "Edit" }).click();
    await page.getByRole("textbox", { name: "Memory", exact: true }).fill("Jonas works at Contoso.");
    await page.keyboard.press("Enter");
    await row("Contoso").getByRole("button", { name: "Pin" }).click();
    await row("Contoso").getByRole("button", { name: "Unpin" }).waitFor();
    await row("Contoso").getByRole("button", { name: "Details" }).click();
    await page.getByRole("list", { name: "History" }).getByText("Jonas works at Lamna.").waitFor();
    await expectAccessible();

    await open("Ranking");
    await page.getByLabel("Query").fill("Where does my sister's husband work?");
    await page.keyboard.press("Enter");
    const best = page.getByRole("list", { name: "Ranking" }).getByRole("listitem").first();
    expect(await best.innerText()).toMatch(
      /Jonas works at Contoso[\s\S]*0\.70 × [\d.]+ similarity[\s\S]*1\.00 importance/,
    );
    await open("Activity");
    await page.getByRole("figure", { name: "By kind" }).getByText("4").waitFor();
    await expectAccessible();
    await open("Graph");
    await page.locator("main svg").getByText("Jonas").click();
    await expectAccessible();
    await page.getByRole("link", { name: "Mira is married to Jonas." }).click();

    await row("married").getByRole("button", { name: "Forget" }).click();
    await page.getByRole("alertdialog").getByRole("button", { name: "Forget" }).click();
    await row("married").waitFor({ state: "detached" });
    await open("Settings");
    await page.getByLabel("Pause memory").check();
    await page.getByText("Memory is paused.").waitFor();
    await open("Review");
    await open("Settings");
    expect(await page.getByLabel("Pause memory").isChecked()).toBe(true);
    await open("Memories");
    await row("figs").waitFor();
    expect([await row("married").count(), (await memoriesOf(page)).length, problems]).toEqual([0, 3, []]);
  });

  it("offers Undo for a deleted thread, asks about its memories, and erases a profile", async () => {
    const { page, say } = await enter(browser, app, "Cy");
    await say("I keep bees.");
    await page.getByText("Remembered: I keep bees.").waitFor();
    await page.getByRole("button", { name: "Options for I keep bees." }).click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await page.getByLabel("Also forget what was remembered from it").check();
    await page.getByRole("button", { name: "Delete" }).click();
    await page.getByRole("heading", { name: "Hello, Cy" }).waitFor();
    await page.getByRole("button", { name: "Undo" }).click();
    await page.getByRole("navigation").getByRole("link", { name: "I keep bees." }).waitFor();
    expect(await memoriesOf(page)).toEqual(["I keep bees."]);

    await page.goto(`${app.url}/profile`, { waitUntil: "networkidle" });
    await page.getByRole("button", { name: "Erase profile" }).click();
    await page.getByRole("button", { name: "Erase everything" }).click();
    await page.getByLabel("What should it call you?").waitFor();
    expect(await page.getByRole("button", { name: "Cy" }).count()).toBe(0);
  });
});
