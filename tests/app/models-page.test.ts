import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { hubDouble } from "../doubles/hub";
import { freePort } from "../doubles/loopback";
import { KEY, modelDouble } from "../doubles/models";
import { browserPath, enter, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated, scratchFolder } from "../support/environment";
import { launch } from "../support/launch";

describe.skipIf(!browserPath)("getting a model, in Chromium", async () => {
  const hub = await hubDouble({ "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf": randomBytes(400_000) });
  const server = await modelDouble("openai", { like: "llama.cpp", window: 16_384 });
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = {
      ...(await anyDatabase()),
      MODEL_PROVIDER: "",
      EMBEDDING_PROVIDER: "none",
      HF_ENDPOINT: hub.url,
      FOOTNOTE_MODELS_DIR: scratchFolder(),
      OLLAMA_HOST: `127.0.0.1:${await freePort()}`,
    };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), hub.close(), server.close()]));

  it("offers the built-in model on the first screen, and downloads it only when asked", async () => {
    const page = await (await browser.newContext()).newPage();
    await page.goto(app.url);
    const download = page.getByRole("button", { name: "Download 1.9 GB" });
    await download.waitFor();
    const ways = page.getByRole("list", { name: "Ways to written answers" }).locator("strong");
    expect(await ways.allInnerTexts()).toEqual(["The built-in model", "Ollama", "A key"]);
    expect([hub.requests, await violations(page)]).toEqual([[], []]);

    hub.script.push({ bytes: 100_000, stall: true });
    await download.click();
    await page.getByText("Downloading the built-in chat model: 25%").waitFor();
    await page.getByRole("button", { name: "Cancel" }).click();
    await download.waitFor();
  });

  it("adds a server from a preset, and shows and changes its model's window", async () => {
    const { page, button, problems } = await enter(browser, app, "Ada");
    await page.getByRole("navigation").getByRole("link", { name: "Settings" }).click();
    await button("llama.cpp").click();
    await page.getByLabel("Address", { exact: true }).fill(server.settings.OPENAI_BASE_URL);
    await page.getByLabel("API key, if it needs one").fill(KEY);
    await button("Check and save").click();
    await page.getByText("local-chat answers, through llama.cpp.").waitFor();

    const window = page.getByLabel("Window, in tokens");
    await page.getByText("Its server reports this window.").waitFor();
    expect([await window.inputValue(), await violations(page)]).toEqual(["16384", []]);
    await window.fill("4096");
    await button("Set").click();
    await page.getByText("You chose this window. A reply can take 1,024 tokens of it.").waitFor();
    await button("Reset").click();
    await expect.poll(() => window.inputValue()).toBe("16384");
    expect(problems).toEqual([]);
  });
});
