import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { loopback } from "../doubles/loopback";
import { modelDouble } from "../doubles/models";
import { browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { addScan, drawPdf } from "../support/hard-pdfs";
import { launch } from "../support/launch";
import { attached, multipart, textPart } from "../support/mail";

describe.skipIf(!browserPath)("web pages, Markdown and mail in the viewer", async () => {
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  const elsewhere = await loopback((_, response) => response.end());
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = { ...(await anyDatabase()), ...model.settings };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close(), elsewhere.close()]));

  const FACT = "The spare key to the boathouse is kept under the blue anchor.";
  const ACTIVE = `<script>window.ran = true; fetch("${elsewhere.url}/script")</script>
<style>body { visibility: hidden; background: url(${elsewhere.url}/style) }</style>
<link rel="stylesheet" href="${elsewhere.url}/sheet"><iframe src="${elsewhere.url}/frame"></iframe>

<p><img src="${elsewhere.url}/picture" onerror="window.ran = true"><a href="javascript:window.ran = true">Open</a>
&lt;img src="${elsewhere.url}/text"&gt;</p>

<p>${FACT}</p>`;

  /** Uploads a file, asks about it, and opens the citation. */
  async function cite(name, content, question, fact, source = /^Source 1/) {
    const person = await enter(browser, app, name.replace(".", " "));
    const { page, upload, say, answer } = person;
    await upload([name, Buffer.from(content)]);
    const document = async () => (await fromPage(page, "/documents")).documents[0];
    await expect.poll(async () => (await document())?.status, { timeout: 90_000 }).toBe("ready");
    model.script.push({ text: fact });
    await say(question);
    await answer.getByRole("button", { name: source }).first().click();
    const shown = page.getByRole("region", { name: "Document" });
    await shown.locator("mark").first().waitFor();
    return { ...person, shown, id: (await document()).id };
  }

  it.each([
    ["page.html", ACTIVE],
    ["notes.md", `![A picture](${elsewhere.url}/markdown)\n\n${ACTIVE}`],
    ["mail.eml", multipart("mixed", [textPart(ACTIVE, "html"), attached("a.html", ACTIVE.replace(FACT, ""))])],
  ])("runs and fetches nothing of %s, when it is cited or its file is opened", async (name, content) => {
    const { page, shown, id, problems } = await cite(name, content, "Where is the spare key to the boathouse?", FACT);
    expect((await shown.locator("mark").allTextContents()).join(" ")).toContain(FACT);
    expect(await shown.locator("script, style, link, iframe, img, a[href^=javascript]").count()).toBe(0);
    expect(await shown.innerText()).toContain("<img src=");
    expect(await violations(page, "aside[aria-label=Source]")).toEqual([]);

    const address = page.url();
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.evaluate((id) => location.assign(`/api/v1/documents/${id}/file`), id),
    ]);
    expect(download.suggestedFilename()).toBe(name);
    expect(page.url()).toBe(address);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
    expect([...elsewhere.requests, ...problems]).toEqual([]);
  });

  it("reads a scan that is attached to a message, and cites it by its name", async () => {
    const fact = "The winch was found to be badly damaged by rust.";
    const scan = await drawPdf((pdf) => addScan(pdf, ["The inspector visited the boathouse on Tuesday.", fact]));
    const message = multipart("mixed", [textPart("Here is the report."), attached("report.pdf", scan)]);
    const { shown } = await cite("scan.eml", message, "What was wrong with the winch?", fact, /report\.pdf, page 1/);
    expect((await shown.locator("mark").allTextContents()).join(" ")).toContain(fact);
  });
});
