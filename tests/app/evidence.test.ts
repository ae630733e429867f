import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { browserPath, enter, openBrowser } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { addScan, drawPdf, protectedPdf } from "../support/hard-pdfs";
import { launch } from "../support/launch";
import { filler, KETTLE, longManual, makePdf } from "../support/pdfs";

describe.skipIf(!browserPath)("evidence, in Chromium", async () => {
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  let browser;
  let app;
  beforeAll(async () => {
    browser = await openBrowser();
    app = await launch(isolated({ ...(await anyDatabase()), ...model.settings }));
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close()]));

  /** The share of the page's dark pixels that lie under a highlight. */
  async function inkUnderMarks(page) {
    await page.locator("canvas ~ mark").first().waitFor();
    return page.locator("canvas").evaluate((canvas) => {
      const frame = canvas.getBoundingClientRect();
      const scale = canvas.width / frame.width;
      const ink = (...area) =>
        canvas
          .getContext("2d")
          .getImageData(...area)
          .data.filter((value, index) => index % 4 === 0 && value < 128).length;
      const marks = [...document.querySelectorAll("canvas ~ mark")].map((mark) => mark.getBoundingClientRect());
      const covered = marks.map(({ x, y, width, height }) =>
        ink((x - frame.x) * scale, (y - frame.y) * scale, width * scale, height * scale),
      );
      return covered.reduce((a, b) => a + b) / ink(0, 0, canvas.width, canvas.height);
    });
  }

  it("previews a citation, opens its page with the sentence highlighted, and pages, zooms and downloads", async () => {
    const { page, upload, say, answer, problems } = await enter(browser, app, "Ada");
    await upload(["kettle.pdf", await longManual()]);
    await page.getByText("20 pages", { exact: true }).waitFor();
    model.script.push({
      text: "The warranty lasts three years [1]. It pays $5 now and $10 later [1].\n\nSo \\(t = 3\\):\n\n$$\n\\sqrt[3]{x}\n$$",
    });
    await say("How long does the warranty last?");
    await answer.getByRole("button", { name: /Not confirmed. “5” is not/ }).waitFor();
    await expect
      .poll(() => answer.locator(".katex annotation").allTextContents())
      .toEqual(["t = 3", expect.stringContaining("\\sqrt[3]{x}")]);
    expect(await answer.innerText()).toContain("$5 now and $10 later");

    const citation = answer.getByRole("button", { name: "Source 1: kettle.pdf, page 3" }).first();
    await citation.focus();
    expect(await page.getByRole("tooltip").innerText()).toContain("from the date of purchase");
    await citation.click();
    // One of the page's two sentences.
    expect(await inkUnderMarks(page)).toSatisfy((share) => share > 0.3 && share < 0.55);
    const { width } = await page.locator("canvas").boundingBox();
    await page.getByRole("button", { name: "Zoom in" }).click();
    await expect.poll(async () => (await page.locator("canvas").boundingBox()).width / width).toBeCloseTo(1.5, 1);
    await page.getByRole("button", { name: "Next page" }).click();
    await page.getByRole("button", { name: "4 of 20" }).waitFor();
    expect(await page.locator("canvas ~ mark").count()).toBe(0);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Download" }).click(),
    ]);
    expect(download.suggestedFilename()).toBe("kettle.pdf");

    await answer.getByRole("button", { name: "How this was answered" }).click();
    expect(await answer.getByRole("region", { name: "How this was answered" }).innerText()).toMatch(
      /From your documents[\s\S]*warranty last[\s\S]*Strong[\s\S]*page 3\s+[01]\.\d\d\s+\[1\][\s\S]*dropped/,
    );
    expect(problems).toEqual([]);
  });

  it("opens a citation of pasted text at its passage, with a link to the message", async () => {
    const { page, say, answer, problems } = await enter(browser, app, "Em");
    const fact = "The spare key to the boathouse is kept under the blue anchor.";
    const paste = [...filler(20), fact, ...filler(20)].join("\n\n");
    model.script.push({ text: fact });
    await say(`${paste}\n\nWhere is the spare key to the boathouse?`);
    await answer
      .getByRole("button", { name: /^Source \d+: Text that you pasted/ })
      .first()
      .click();
    const panel = page.getByRole("complementary", { name: "Source" });
    const passage = await panel.getByRole("blockquote").innerText();
    expect(passage).toContain(fact);
    expect(passage.length).toBeLessThan(paste.length / 10);
    const link = await panel.getByRole("link", { name: "Open the message" }).getAttribute("href");
    expect(await page.locator(`[id="${link.split("#")[1]}"]`).innerText()).toContain("Where is the spare key");
    expect(problems).toEqual([]);
  });

  it("shows a 15 MB upload at once, with progress, and answers meanwhile", async () => {
    const { page, upload, say, answer } = await enter(browser, app, "Di");
    await say("hello");
    await answer.getByText("Here is the answer.").waitFor();
    const network = await page.context().newCDPSession(page);
    const limit = (uploadThroughput) =>
      network.send("Network.emulateNetworkConditions", {
        offline: false,
        latency: 0,
        downloadThroughput: -1,
        uploadThroughput,
      });
    await limit(300_000);
    await upload(["big.pdf", await makePdf(KETTLE, { padding: 15 * 2 ** 20 })]);
    await page.getByText(/Uploading [1-9]/).waitFor();
    model.script.push({ text: "You are welcome." });
    await say("thanks");
    await answer.getByText("You are welcome.").waitFor();
    expect(await page.getByText(/Uploading/).count()).toBe(1);
    await limit(-1);
    await page.getByText("4 pages", { exact: true }).waitFor();
  });

  it("highlights on a scanned page, on a phone", async () => {
    const { page, upload, say, answer } = await enter(browser, app, "Bo", {
      viewport: { width: 390, height: 760 },
      isMobile: true,
      hasTouch: true,
      deviceScaleFactor: 2,
    });
    await upload([
      "letter.pdf",
      await drawPdf((pdf) =>
        addScan(pdf, ["The slipway winch is badly corroded.", "It must be replaced before the winter."]),
      ),
    ]);
    await page.getByText("1 page", { exact: true }).waitFor();
    model.script.push({ text: "The slipway winch is badly corroded [1]." });
    await say("What is wrong with the slipway winch?");
    // Until its sentence is checked, a citation opens the whole passage.
    await answer.getByRole("button", { name: "Copy with sources" }).waitFor();
    await answer.getByRole("button", { name: /^Source 1/ }).tap();
    // One of the page's two lines.
    expect(await inkUnderMarks(page)).toSatisfy((share) => share > 0.4 && share < 0.6);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });

  it("asks for a password, and lets the library rename, reuse and delete the document", async () => {
    const { page, upload, say, answer } = await enter(browser, app, "Cy");
    await upload(["pay.pdf", protectedPdf("The salary review is in March.", "sesame")]);
    await page.getByLabel("Password for pay.pdf").fill("sesame");
    await page.keyboard.press("Enter");
    await page.getByText("1 page", { exact: true }).waitFor();

    await page.getByRole("link", { name: "Documents" }).click();
    await page.getByRole("heading", { name: "Documents" }).waitFor();
    await page.getByRole("button", { name: "Options for pay.pdf" }).click();
    await page.getByRole("menuitem", { name: "Rename" }).click();
    await page.getByLabel("Document name").fill("Pay");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Ask about Pay", exact: true }).click();
    await say("When is the salary review?");
    await answer.getByRole("button", { name: "Source 1: Pay, page 1" }).click();
    await page.getByLabel(/Enter this PDF/).fill("sesame");
    await page.keyboard.press("Enter");
    expect(await inkUnderMarks(page)).toBeGreaterThan(0.9);

    await page.getByRole("button", { name: "Options for Pay" }).click();
    await page.getByRole("menuitem", { name: "Delete everywhere" }).click();
    await page.getByRole("button", { name: "Delete" }).click();
    await page.getByRole("list", { name: "Documents in this thread" }).waitFor({ state: "detached" });
    await page.getByRole("link", { name: "Documents" }).click();
    await page.getByText("Nothing yet").waitFor();
  });
});
