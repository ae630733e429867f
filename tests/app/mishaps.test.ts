import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { RESULTS, searchDouble } from "../doubles/search";
import { alive, browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

describe.skipIf(!browserPath)("reloads, double clicks and small screens, in Chromium", async () => {
  const [model, search] = await Promise.all([modelDouble("openai"), searchDouble()]);
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = isolated({ ...(await anyDatabase()), ...model.settings, SEARXNG_URL: search.url });
    [browser, app] = await Promise.all([openBrowser(), launch(settings)]);
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close(), search.close()]));
  const answered = (page, count) =>
    expect.poll(() => page.getByRole("button", { name: "Answer again", exact: true }).count()).toBe(count);
  const alerts = (page) => page.locator("p[role=alert]").allTextContents();

  it("makes one thread of a first message whose reply was lost, and keeps an edit and an Undo through a reload", async () => {
    const { page, say, box, button } = await enter(browser, app, "Ada");
    const lose = async (route) => {
      if (!route.request().postData()?.includes("haiku")) return route.continue();
      await route.fetch();
      await route.abort();
    };
    await page.route(`${app.url}/`, lose);
    await say("Write a haiku");
    await page.getByText("Footnote is not answering").waitFor();
    await page.unroute(`${app.url}/`);
    await page.reload();
    await expect.poll(() => box.inputValue()).toBe("Write a haiku");
    await box.press("Enter");
    await answered(page, 1);
    expect((await fromPage(page, "/threads")).threads).toHaveLength(1);

    await box.press("ArrowUp");
    await page.getByLabel("Edit your message").fill("Write a sonnet");
    await page.reload();
    expect(await page.getByLabel("Edit your message").inputValue()).toBe("Write a sonnet");
    await button("Cancel").click();

    await page
      .getByRole("button", { name: /^Options for / })
      .first()
      .click();
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await button("Delete").click();
    await page.waitForURL(`${app.url}/`);
    await page.reload();
    await button("Undo").click();
    await expect.poll(async () => (await fromPage(page, "/threads")).threads.length).toBe(1);
  });

  it("searches once for a double click, offers the query again after no results, and forgets by button", async () => {
    const { page, say, button } = await enter(browser, app, "Bo");
    search.results = [];
    await say("Search the web for the harbor regata");
    await button("Search").dblclick();
    await page.getByLabel("Words to search the web for").fill("harbour regatta");
    expect([await alerts(page), search.queries()]).toEqual([[], ["the harbor regata"]]);
    search.results = RESULTS;
    await button("Search again").click();
    await expect.poll(() => search.queries().at(-1)).toBe("harbour regatta");

    await fromPage(page, "/memories", "POST", { content: "My sister lives in Paris." });
    await say("Forget about Paris.");
    await button("Keep").waitFor();
    expect(await violations(page)).toEqual([]);
    await button("Forget").click();
    await expect.poll(async () => (await fromPage(page, "/memories")).memories).toEqual([]);
  });

  it("finds a thread before a command's hidden keyword, and says when a hit is on another branch", async () => {
    const { page, say, box, button } = await enter(browser, app, "Cy");
    await say("Write about tokens at the xylophone shop");
    await answered(page, 1);
    await box.press("ArrowUp");
    await page.getByLabel("Edit your message").fill("Write a limerick");
    await button("Send edit").click();
    await page.getByText("2 of 2").waitFor();
    await page.keyboard.press("ControlOrMeta+k");
    await page.getByRole("combobox").fill("tokens");
    await page.getByText("1 thread found.").waitFor();
    await page.keyboard.press("Enter");
    await page.getByText("another version of this thread").waitFor();
    await button("Undo").click();
    await page.getByText("2 of 2").waitFor();
  });

  it("keeps a secret that is shown once while another is revoked or made, and tells namesakes apart", async () => {
    const { page, button } = await enter(browser, app, "Dee");
    await fromPage(page, "/profiles", "POST", { name: "Dee" });
    await fromPage(page, "/keys", "POST", { name: "old" });
    await page.goto(`${app.url}/settings`, { waitUntil: "networkidle" });
    await button("Profile: Dee (1)").waitFor();
    await page.getByLabel("Name of the key").fill("new");
    await button("Create key").click();
    await button("Revoke new").waitFor();
    await button("Revoke old").click();
    await button("Revoke old").waitFor({ state: "detached" });
    expect(await page.getByText("It is not shown again").count()).toBe(1);

    await page.goto(`${app.url}/webhooks`, { waitUntil: "networkidle" });
    for (const count of [1, 2]) {
      await button("Create endpoint").click();
      await expect.poll(() => page.getByText("It is not shown again").count()).toBe(count);
    }
    const slack = await fromPage(page, "/webhooks", "POST", { source: "slack", secret: "from-slack" });
    expect((await fromPage(page, `/webhooks/${slack.id}/rotate`, "POST", {})).error.message).toContain(
      "makes its own secret",
    );
  });

  it("on a phone shows every attachment and error, has targets to tap, and closes the viewer on Back", async () => {
    const phone = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
    const { page, say, upload, button } = await enter(browser, app, "Eli", phone);
    const pdfs = await Promise.all(
      [KETTLE, ["Second."], ["Third."]].map(async (pages, n) => [`A rather long name ${n}.pdf`, await makePdf(pages)]),
    );
    await upload(...pdfs, ["notes.pdf", Buffer.from("no PDF")]);
    const list = page.getByRole("list", { name: "Documents in this thread" });
    await list.getByText("This file is not a PDF").waitFor();
    await expect.poll(() => list.getByText(/^\d pages?$/).count()).toBe(3);
    expect(await list.evaluate(({ scrollHeight, clientHeight }) => scrollHeight - clientHeight)).toBe(0);

    await say("How do I descale the kettle?");
    await answered(page, 1);
    const mark = page.getByRole("button", { name: /^Source 1:/ });
    const sizes = await Promise.all(
      [mark, button("Answer again"), button("Open the menu")].map((each) => each.boundingBox()),
    );
    expect(sizes.map(({ width, height }) => [width >= 24, height >= 44])).toEqual(Array(3).fill([true, true]));
    const url = page.url();
    await mark.tap();
    const viewer = page.getByRole("complementary", { name: "Source" });
    await viewer.waitFor();
    await page.goBack();
    await viewer.waitFor({ state: "detached" });
    expect(page.url()).toBe(url);
  });

  it("closes the viewer of a document that is deleted, and names an upload that a reload cut off", async () => {
    const { page, say, upload, button } = await enter(browser, app, "Flo");
    await upload(["kettle.pdf", await makePdf(KETTLE)]);
    await page.getByText(/^\d pages$/).waitFor();
    await say("How do I descale the kettle?");
    await answered(page, 1);
    await page.getByRole("button", { name: /^Source 1:/ }).click();
    const viewer = page.getByRole("complementary", { name: "Source" });
    await viewer.waitFor();
    await button("Options for kettle.pdf").click();
    await page.getByRole("menuitem", { name: "Delete everywhere" }).click();
    await button("Delete").click();
    await viewer.waitFor({ state: "detached" });

    await page.route("**/documents", (route) => route.request().method() === "GET" && route.continue());
    await upload(["slow.pdf", await makePdf(["Slow."])]);
    await page.getByText("Uploading").waitFor();
    const asked = page.waitForEvent("dialog").then(async (dialog) => [dialog.type(), await dialog.accept()][0]);
    await page.reload();
    await alive(page);
    expect(await asked).toBe("beforeunload");
    await page.getByText("A reload cut this upload off").waitFor();
  });
});
