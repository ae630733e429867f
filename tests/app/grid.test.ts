import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { modelDouble } from "../doubles/models";
import { browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { sheetRows, xlsx } from "../support/workbooks";

describe.skipIf(!browserPath)("a sheet in the viewer", async () => {
  const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = { ...(await anyDatabase()), ...model.settings, EMBEDDING_PROVIDER: "none" };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close()]));

  it("opens at the cited cells of a later part, under its header, without drawing every row", async () => {
    const rows = Array.from({ length: 4_000 }, (_, n) => [
      `A${n}`,
      "a crate of ordinary things",
      "Leeds",
      n,
      "&lt;b&gt;",
    ]);
    rows[3_500] = ["A3500", "a brass sextant", "Tromsø", 12, ""];
    const sheet = sheetRows([["Stock"], ["Code", "Thing", "Store", "Count", "Remark"], ...rows]);
    const { page, upload, say, answer, problems } = await enter(browser, app, "Ada");
    await upload(["stock.xlsx", await xlsx([{ name: "Stores", rows: sheet }])]);
    const status = async () => (await fromPage(page, "/documents")).documents[0]?.status;
    await expect.poll(status, { timeout: 90_000 }).toMatch(/searchable|ready/);
    model.script.push({ text: "A brass sextant is in the store Tromsø." });
    await say("Which store has the brass sextant?");
    await answer
      .getByRole("button", { name: /^Source 1.*Stores, rows 3/ })
      .first()
      .click();

    const grid = page.getByRole("region", { name: "Cells" });
    const header = grid.getByRole("columnheader", { name: "Thing" });
    await header.waitFor();
    const cited = grid.locator("mark", { hasText: "a brass sextant" });
    const isInSight = async (cell) => {
      const [frame, box] = [await grid.boundingBox(), await cell.boundingBox()];
      return box.y >= frame.y && box.y + box.height <= frame.y + frame.height;
    };
    await expect.poll(async () => [await isInSight(cited), await isInSight(header)]).toEqual([true, true]);
    expect(
      await grid
        .getByRole("row", { name: /sextant/ })
        .getByRole("rowheader")
        .innerText(),
    ).toBe("3503");
    expect(await grid.locator("tr").count()).toBeLessThan(600);
    expect(await grid.locator("b").count()).toBe(0);
    expect(await violations(page, "aside[aria-label=Source]")).toEqual([]);

    await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight));
    await grid.getByRole("cell", { name: "A3999" }).waitFor();
    expect(problems).toEqual([]);
  });
});
