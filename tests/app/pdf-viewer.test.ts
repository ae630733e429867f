import { degrees, type PDFDocument, StandardFonts } from "pdf-lib";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { addScan, drawPdf } from "../support/hard-pdfs";
import { launch } from "../support/launch";

describe.skipIf(!browserPath)("Find and selection in the viewer", async () => {
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = { ...(await anyDatabase()), ...model.settings };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close()]));

  const FACT = "The spare key to the boathouse is kept under the blue anchor.";
  /** Narrow letters, so that a word is far from where its share of the line would put it. */
  const BEFORE = "Till it is filled, I will lift it till it tilts: ";

  /** Uploads a file, opens a citation of it, and then Find. */
  async function open(name: string, content: Buffer) {
    const { page, upload, say, answer, problems } = await enter(browser, app, name.replace(".", " "));
    await upload([name, content]);
    const document = async () => (await fromPage(page, "/documents")).documents[0];
    await expect.poll(async () => (await document())?.status, { timeout: 90_000 }).toBe("ready");
    model.script.push({ text: FACT });
    await say("Where is the spare key to the boathouse?");
    await answer
      .getByRole("button", { name: /^Source 1/ })
      .first()
      .click();
    const panel = page.getByRole("complementary", { name: "Source" });
    const mark = panel.getByRole("region").locator("mark");
    await mark.first().waitFor();
    await page.keyboard.press("Control+f");
    const status = (text: string) => panel.locator("output").getByText(text, { exact: true }).waitFor();
    return { page, panel, mark, status, problems, id: (await document()).id };
  }

  it("finds words on every page of a PDF, scans too, and lets text be selected", async () => {
    let left = 0;
    const bytes = await drawPdf(async (pdf: PDFDocument) => {
      pdf.addPage([600, 800]).drawText(FACT, { x: 60, y: 700, size: 12 });
      pdf.addPage([600, 800]).drawText(`${BEFORE}Winch (No. 2) MOW WOW MOM.`, { x: 60, y: 700, size: 12 });
      left = 60 + (await pdf.embedFont(StandardFonts.Helvetica)).widthOfTextAtSize(BEFORE, 12);
      await addScan(pdf, ["She found the slipway winch badly corroded.", "A replacement must be fitted this year."]);
      const turned = pdf.addPage([600, 800]);
      turned.setRotation(degrees(90));
      turned.drawText("Grease the winch.", { x: 100, y: 80, size: 12, rotate: degrees(90) });
    });
    const { page, panel, mark, status, problems, id } = await open("yard.pdf", bytes);
    const placeOfMark = async (number: number): Promise<number[]> => {
      const sheet = await panel.getByRole("img", { name: `Page ${number}` }).boundingBox();
      const box = await mark.first().boundingBox();
      return [(box.x - sheet.x) / sheet.width, (box.y - sheet.y) / sheet.height];
    };
    const near = (...shares: number[]) => shares.map((share) => expect.closeTo(share, 1.6));

    await panel.locator(".pdf-text span").first().click({ clickCount: 3 });
    expect(await page.evaluate(() => getSelection()?.toString().trim())).toBe(FACT);

    await panel.getByLabel("Find in this document").fill("WINCH");
    await status("1 of 3");
    await expect.poll(() => placeOfMark(2)).toEqual(near(left / 600, 0.112));
    expect(await violations(page, "aside[aria-label=Source]")).toEqual([]);
    await page.keyboard.press("Enter");
    await status("2 of 3");
    await panel.getByText("This page has no text to select.").waitFor();
    expect((await placeOfMark(3))[1]).toBeCloseTo(0.188, 1.6);
    await panel.getByRole("button", { name: "Next match" }).click();
    await expect.poll(() => placeOfMark(4)).toEqual(near(0.179, 0.148));
    await panel.getByRole("button", { name: "Next match" }).click();
    await status("1 of 3");

    await panel.getByLabel("Find in this document").fill("w.nch");
    await status("No matches");
    await page.keyboard.press("Escape");
    expect([await panel.isVisible(), await panel.locator("search").count()]).toEqual([true, 0]);
    expect(await fromPage(page, `/documents/${id}/find?q=${encodeURIComponent("(no.   2")}`)).toMatchObject({
      matches: [{ page: 2 }],
      more: false,
      unread: 0,
    });
    expect(problems).toEqual([]);
  });

  it("finds words in a document that is shown as text", async () => {
    const { page, panel, mark, status } = await open(
      "yard.md",
      Buffer.from(`${FACT}\n\nThe warden’s hut. The Warden's boat.`),
    );
    await panel.getByLabel("Find in this document").fill("warden's");
    await status("1 of 2");
    await page.keyboard.press("Shift+Enter");
    await status("2 of 2");
    expect(await mark.allTextContents()).toEqual(["Warden's"]);
  });
});
