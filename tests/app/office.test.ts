import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { browserPath, enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { makeDocx, makePptx, paragraph, root, shape, tree } from "../support/office";

describe.skipIf(!browserPath)("Office files, in Chromium", async () => {
  const model = await modelDouble("openai");
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = { ...(await anyDatabase()), ...model.settings, EMBEDDING_PROVIDER: "none" };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close()]));

  it("a citation opens its slide, on which no text is cut off or covered, even on a phone", async () => {
    const { page, say, upload, button, problems } = await enter(browser, app, "Ada");
    const long = "Far more words than this small box has room for. ".repeat(3);
    const shapes =
      shape("Ferries", { placeholder: 'type="title"' }) +
      shape("The lease of the ferry costs 2.4 million a year.", { at: [100, 250, 600, 200] }) +
      shape(long, { at: [900, 250, 600, 60] }) +
      shape("A label that lies over the box", { at: [1000, 260, 300, 40] }) +
      shape("Source: the treasurer", { at: [1500, 850, 100, 50] });
    const notes = root("p:notes", tree(shape("Pause here.", { placeholder: 'type="body"' })));
    const slides = [{ shapes: shape("Welcome") }, { shapes, related: { n: ["notesSlide", "notes.xml", notes] } }];
    await upload(["deck.pptx", await makePptx(slides)]);
    model.script.push({ text: "The lease of the ferry costs 2.4 million a year [2]." });
    await say("What does the lease of the ferry cost?");
    await button("Source 1: deck.pptx, slide 2").click();

    const slide = page.getByRole("figure", { name: "Slide 2" });
    await slide.locator("mark", { hasText: "2.4 million" }).waitFor();
    const boxesOf = (locator) => locator.evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
    const [lease, crowded] = await boxesOf(slide.getByText(/The lease|Far more/));
    expect(lease.right).toBeLessThan(crowded.left);
    expect(await violations(page, "figure")).toEqual([]);

    await page.setViewportSize({ width: 390, height: 800 });
    const [whole] = await boxesOf(slide);
    const texts = await boxesOf(slide.locator("p, h3"));
    const [spoken] = await boxesOf(page.getByLabel("Document", { exact: true }).getByText("Pause here."));
    const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    expect(texts).toHaveLength(5);
    expect(texts.filter((a) => texts.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    expect(texts.filter((a) => a.left < whole.left || a.right > whole.right || a.bottom > whole.bottom)).toEqual([]);
    expect(whole.right).toBeLessThanOrEqual(390);
    expect(spoken.top).toBeGreaterThan(whole.bottom);
    expect(problems).toEqual([]);
  });

  it("a Word file whose XML is broken is said to be damaged", async () => {
    const { page, upload } = await enter(browser, app, "Bo");
    await upload(["letter.docx", await makeDocx(`${paragraph("Dear Ada")}<w:p>`)]);
    await expect(
      page
        .getByText(/This Word file is damaged/)
        .first()
        .waitFor(),
    ).resolves.toBeUndefined();
  });
});
