import fs from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { DEFAULT_MODELS } from "@/lib/models/local/default-models";
import { loadEngine } from "@/lib/models/local/engines";
import { loopback } from "../doubles/loopback";
import { modelDouble, promptOf } from "../doubles/models";
import { browserPath, enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated, scratchFolder } from "../support/environment";
import { drawPdf } from "../support/hard-pdfs";
import { configure } from "../support/in-process";
import { launch, newProfile } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

const { TEST_ENTAILMENT_MODELS } = process.env;

describe.skipIf(!TEST_ENTAILMENT_MODELS)("the check, with the real entailment model", async () => {
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  let app;
  let api;
  beforeAll(async () => {
    const models = { FOOTNOTE_MODELS_DIR: TEST_ENTAILMENT_MODELS, ENTAILMENT_MODEL: "", EMBEDDING_PROVIDER: "none" };
    app = await launch(isolated({ ...(await anyDatabase()), ...model.settings, ...models }));
    api = await newProfile(app);
  });
  beforeEach(() => model.reset());
  afterAll(() => Promise.all([app.stop(), model.close()]));

  const TERMS = [
    "Boats may moor at the east quay. The harbour master inspects each boat before its fee is paid.",
    "Orrin Marine pays the harbour a fee of £310 a month. Fishing from the quay is not allowed. Berths cost £4,200 in 2024 and £4,650 in 2025.",
  ];

  it.each([
    ["Nobody is permitted to fish off the quay.", "supported", 1, "Fishing from the quay is not allowed."],
    [
      "The fee is paid after the boat has been inspected.",
      "supported",
      0,
      "The harbour master inspects each boat before its fee is paid.",
    ],
    ["Berths became £450 dearer in 2025.", "supported", 1, expect.stringContaining("£4,650")],
    ["The cost of berths fell by £450 in 2025.", "contradicted", 1, expect.stringContaining("£4,650")],
    ["Fishing from the quay is allowed.", "contradicted", 1, "Fishing from the quay is not allowed."],
    [
      "The harbour pays Orrin Marine a fee of £310 a month.",
      "contradicted",
      1,
      expect.stringContaining("Orrin Marine pays"),
    ],
    [
      "The harbour master inspects each boat after its fee is paid.",
      "contradicted",
      0,
      expect.stringContaining("before"),
    ],
    ["Boats must moor at the east quay.", "unsupported", undefined, undefined],
    ["The lighthouse was built of granite.", "unsupported", undefined, undefined],
  ])("finds %j %s", async (claim, verdict, source, quote) => {
    const { sentences } = await api.post("/check", { text: `Thank you for your patience. ${claim}`, sources: TERMS });
    expect(sentences.map((each) => [each.start, each.end, each.verdict, each.source, each.quote])).toEqual([
      [29, 29 + claim.length, verdict, source, quote],
    ]);
  });

  it("downloads the model with progress, and then loads it with no request and no copy of its weights", async () => {
    const hub = await loopback((request, response) => {
      const file = join(TEST_ENTAILMENT_MODELS, request.path.replace("/resolve/main", ""));
      if (!fs.existsSync(file)) return response.writeHead(404).end();
      response.writeHead(200, { "content-length": fs.statSync(file).size }).end(fs.readFileSync(file));
    });
    onTestFinished(hub.close);
    configure({ HF_ENDPOINT: hub.url, FOOTNOTE_MODELS_DIR: scratchFolder() });
    const progress = [];
    await loadEngine("entail", DEFAULT_MODELS.entail.name, (share) => progress.push(share));
    expect(progress.some((share) => share > 0.2 && share < 0.8)).toBe(true);

    const asked = hub.requests.length;
    const read = vi.spyOn(fs, "createReadStream");
    onTestFinished(() => read.mockRestore());
    const engine = await loadEngine("entail", DEFAULT_MODELS.entail.name, () => {});
    const work = { type: "entail", premise: "Rex is a dog.", hypothesis: "Rex is an animal." };
    expect((await engine(work)).entailment.entails).toBeGreaterThan(0.9);
    expect(new Set(read.mock.calls.map(([path]) => path.split(".").at(-1)))).toEqual(new Set(["json"]));
    expect(hub.requests).toHaveLength(asked);
  });

  it("supports what the calculator worked out, in a later turn too", async () => {
    const thread = await api.thread();
    await api.upload(thread, await makePdf(TERMS));
    model.script.push(
      { call: ["calculator", { expression: "310 * 12 / 52" }] },
      { text: "The fee comes to £71.54 a week." },
      { text: "Orrin Marine pays the harbour £71.54 a week. It pays the harbour £83.20 a week." },
    );
    const first = await api.say(thread, "Calculate Orrin Marine's harbour fee for 1 week");
    const later = await api.say(thread, "What fee does Orrin Marine pay the harbour?");
    expect([first, later].map(({ sentences }) => sentences.map(({ verdict }) => verdict === "supported"))).toEqual([
      [true],
      [true, false],
    ]);
  });

  describe.skipIf(!browserPath)("in Chromium", () => {
    let browser;
    beforeAll(async () => {
      browser = await openBrowser();
    });
    afterAll(() => browser.close());

    it("shows a contradiction beside its source, rewrites it in one click, and highlights a citation's sentence", async () => {
      const { page, upload, say, answer, button, problems } = await enter(browser, app, "Bo");
      await upload(["kettle.pdf", await makePdf(KETTLE)]);
      await page.getByText("4 pages", { exact: true }).waitFor();
      model.script.push(
        {
          text: "The warranty runs for **three years** [1]. It covers damage from limescale [3]. The handle is made of oak.",
        },
        { text: "It does not cover damage from limescale." },
      );
      await say("What does the kettle's warranty cover?");
      const card = answer.getByRole("region", { name: "Contradicted sentence" });
      expect(await card.innerText()).toMatch(
        /It covers damage from limescale\..*page 3.*It does not cover damage from limescale or/s,
      );
      await answer.getByText("1 of 3 sentences confirmed, 1 contradicted").click();
      await answer.getByText("Not confirmed. Nothing found in the sources bears this out.").waitFor();
      expect(await answer.locator("u").allTextContents()).toEqual([
        "It covers damage from limescale",
        ".",
        "The handle is made of oak.",
      ]);
      expect(await violations(page)).toEqual([]);

      await button("Rewrite it").click();
      await answer.getByText("2 of 3 sentences confirmed", { exact: true }).waitFor();
      expect(await answer.locator(".prose").innerText()).toMatch(
        /three years.*It does not cover damage from limescale\..*oak/s,
      );
      expect(promptOf(model.calls("answer").at(-1))).toContain(
        "<sentence>\nIt covers damage from limescale.\n</sentence>",
      );

      await answer.getByRole("button", { name: "Source 1: kettle.pdf, page 3" }).first().click();
      await page.getByText("The passage as text").click();
      expect(
        await page.getByRole("complementary", { name: "Source" }).locator("blockquote mark").allTextContents(),
      ).toEqual(["The warranty lasts three years from the date of purchase."]);
      expect(problems).toEqual([]);
    });

    it("checks a draft with no chat model, and highlights the cell that bears a figure out", async () => {
      const { page, upload, box, answer, button } = await enter(browser, app, "Cy");
      const rows = [
        ["Berth", "Summer", "Winter"],
        ["North pontoon", "4,200", "2,150"],
        ["South pontoon", "3,800", "1,975"],
      ];
      const table = drawPdf((pdf) => {
        const sheet = pdf.addPage([600, 800]);
        for (const [y, row] of rows.entries())
          for (const [x, cell] of row.entries())
            sheet.drawText(cell, { x: [60, 300, 480][x], y: 700 - 20 * y, size: 11 });
      });
      await upload(["fees.pdf", await table]);
      await page.getByText("1 page", { exact: true }).waitFor();
      await box.fill(
        "Dear Ada,\n\nThe south pontoon costs 3,800 in summer [1]. The north pontoon costs 1,975 in winter.",
      );
      await button("Check this").click();
      await answer.getByText("1 of 2 sentences confirmed, 1 contradicted").waitFor();
      expect([await answer.locator(".prose").innerText(), model.calls("answer")]).toEqual([
        expect.stringContaining("in summer [1]."),
        [],
      ]);

      await answer.getByRole("button", { name: "Source 1: fees.pdf, page 1" }).click();
      const marks = page.getByRole("region", { name: "PDF" }).locator("mark");
      const [mark, sheet] = [await marks.boundingBox(), await page.locator("canvas").boundingBox()];
      const [left, right] = [mark.x, mark.x + mark.width].map((x) => (600 * (x - sheet.x)) / sheet.width);
      expect([left, right, (800 * (mark.y + mark.height / 2 - sheet.y)) / sheet.height]).toEqual([
        expect.closeTo(300, -1),
        expect.closeTo(328, -1),
        expect.closeTo(136, -1),
      ]);
    });
  });
});
