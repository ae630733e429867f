import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { browserPath, enter, openBrowser } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { chatGpt, makeZip } from "../support/exports";
import { client, launch, newProfile } from "../support/launch";

let app;
beforeAll(async () => {
  app = await launch(isolated({ ...(await anyDatabase()), EMBEDDING_PROVIDER: "none" }));
});
afterAll(() => app.stop());

const LINES = { accept: "application/x-ndjson" };
const zip = await makeZip({
  "conversations.json": [chatGpt("sourdough", ["How warm should it be?", "About 24 degrees."])],
  "loaf.png": "x",
});

function form(...files) {
  const data = new FormData();
  for (const bytes of files) data.append("file", new File([bytes], "export.zip"));
  return data;
}
const linesOf = async (response) =>
  (await response.text())
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

describe("over HTTP", () => {
  it("takes a JSON body of more than 2 MB, once", async () => {
    const api = await newProfile(app);
    const messages = Array.from({ length: 40 }, (_, n) => ({
      externalId: n,
      role: "assistant",
      text: "word ".repeat(12_000),
    }));
    const body = { threads: [{ externalId: "long", title: "Long", messages }] };
    expect(await api.post("/import", body)).toMatchObject({ http: 200, threads: 1, messages: 40 });
    expect(await api.post("/import", body)).toMatchObject({ http: 200, threads: 0, messages: 0 });
  });

  it("streams progress and then the report, or the error", async () => {
    const api = await newProfile(app);
    const lines = await linesOf(await api.request("POST", "/import", form(zip), LINES));
    expect([lines[0], lines.at(-1)]).toMatchObject([
      { progress: { stage: "checking" } },
      { report: { threads: 1, messages: 2 } },
    ]);
    expect((await linesOf(await api.request("POST", "/import", form("[{"), LINES))).at(-1).error.message).toMatch(
      /breaks off/,
    );
    expect(await api.post("/import", form(zip.subarray(0, 99)), LINES)).toMatchObject({ http: 400 });
  });

  it("refuses a bad request with its cause, and stores nothing", async () => {
    const api = await newProfile(app);
    for (const [body, cause] of [
      [{}, /neither a list/],
      [{ threads: [{ messages: [{ role: "user" }] }] }, /threads.0.messages.0.text/],
      [form(), /field named "file"/],
      [form(zip, zip), /one file/],
    ])
      expect(await api.post("/import", body)).toMatchObject({
        http: 400,
        error: { message: expect.stringMatching(cause) },
      });
    expect((await api.get("/threads")).threads).toEqual([]);
    expect([(await client(app).post("/import", form(zip))).http, (await client(app).get("/export")).http]).toEqual([
      401, 401,
    ]);
  });
});

describe.skipIf(!browserPath)("in a browser", () => {
  it("imports a ZIP, shows its threads and report, and takes the profile to another", async () => {
    const browser = await openBrowser();
    try {
      const { page, problems } = await enter(browser, app, "Grace");
      const choose = async (name, buffer) => {
        const [chooser] = await Promise.all([
          page.waitForEvent("filechooser"),
          page.getByRole("button", { name: "Import a file" }).click(),
        ]);
        await chooser.setFiles({ name, buffer, mimeType: "application/zip" });
      };
      await page.goto(`${app.url}/profile`, { waitUntil: "networkidle" });
      await choose("half.zip", zip.subarray(0, 99));
      await page.getByText(/This ZIP is damaged/).waitFor();
      await choose("chatgpt.zip", zip);
      await page.getByText("Added 1 thread and 2 messages.").waitFor();
      await page.getByRole("row", { name: /other files.* 1/i }).waitFor();
      await page.getByRole("link", { name: "About sourdough" }).waitFor();

      const [download] = await Promise.all([
        page.waitForEvent("download"),
        page.getByRole("link", { name: "Export this profile" }).click(),
      ]);
      expect(download.suggestedFilename()).toMatch(/^footnote-.*\.zip$/);
      const other = await newProfile(app, "Ben");
      expect(await other.post("/import", form(readFileSync(await download.path())))).toMatchObject({
        threads: 1,
        messages: 2,
      });

      await other.patch("/profile", { tone: "Dry" });
      await choose("ben.zip", Buffer.from(await (await other.request("GET", "/export")).arrayBuffer()));
      await page.getByText("2 messages were here already.").waitFor();
      await expect.poll(() => page.getByLabel("Tone").inputValue()).toBe("Dry");
      expect(problems).toEqual([]);
    } finally {
      await browser.close();
    }
  });
});
