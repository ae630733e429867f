import { text } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { freePort } from "../doubles/loopback";
import { KEY, modelDouble } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { alive, browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

describe.skipIf(!browserPath)("the pages, in Chromium", async () => {
  const [search, model] = await Promise.all([searchDouble(), modelDouble("groq")]);
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = {
      ...(await anyDatabase()),
      MODEL_PROVIDER: "",
      EMBEDDING_PROVIDER: "none",
      GROQ_BASE_URL: model.settings.GROQ_BASE_URL,
      OLLAMA_HOST: `127.0.0.1:${await freePort()}`,
      TAVILY_BASE_URL: search.url,
    };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), search.close(), model.close()]));

  /** A profile with a chat model, whichever tests have run before. */
  async function connected(name, options) {
    const entered = await enter(browser, app, name, options);
    await fromPage(entered.page, "/connections/groq", "PUT", { key: KEY });
    return entered;
  }
  const imported = (title, daysAgo) => ({
    externalId: title,
    title,
    messages: [
      {
        externalId: "m",
        role: "user",
        text: `About ${title}`,
        at: new Date(Date.now() - daysAgo * 86_400_000).toISOString(),
      },
    ],
  });

  it("C10: the first minute goes from no model to an answer from a PDF, with a key that never comes back", async () => {
    const page = await (await browser.newContext()).newPage();
    const button = (name) => page.getByRole("button", { name, exact: true });
    const replies = [];
    page.on("response", (response) => replies.push(response.text().catch(() => "")));
    await page.goto(app.url);
    await page.getByText(/Ollama could not be reached.*ollama serve.*connect a provider in Settings/).waitFor();
    expect([await page.getByRole("textbox").count(), await violations(page)]).toEqual([1, []]);
    await page
      .locator("input[type=file]")
      .setInputFiles({ name: "kettle.pdf", mimeType: "application/pdf", buffer: await makePdf(KETTLE) });
    await page.getByLabel("What should it call you?").fill("Ada");
    await page.keyboard.press("Enter");
    await page.getByText("4 pages", { exact: true }).waitFor();

    await page.getByRole("main").getByRole("link", { name: "Settings" }).click();
    await button("Connect Groq").click();
    await page.getByLabel("API key", { exact: true }).fill("wrong");
    await page.keyboard.press("Enter");
    await page.getByText("The key was refused").waitFor();
    await page.getByLabel("API key", { exact: true }).fill(KEY);
    await page.keyboard.press("Enter");
    await page.getByText("openai/gpt-oss-120b answers, through Groq.").waitFor();
    await page.reload();
    await page.getByText("A key is stored.").waitFor();

    await page.getByRole("listitem").getByRole("link", { name: "New thread" }).click();
    await button("Model: openai/gpt-oss-120b").waitFor();
    model.script.push({ text: "Three years [3]." });
    await page.getByText("4 pages", { exact: true }).waitFor();
    await page.keyboard.type("How long does the warranty last?\n");
    await button("Source 1: kettle.pdf, page 3").waitFor();
    await page.keyboard.type("Search the web for the regatta\n");
    await button("Always in this thread").click();
    await button("Answer again").nth(1).waitFor();
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByRole("row", { name: /openai\/gpt-oss-120b Groq 2 / }).waitFor();
    await button("Revoke searching in A written title").click();
    await page.getByText("None. Footnote asks before every web search").waitFor();
    await page.close();
    expect((await Promise.all(replies)).join()).not.toContain(KEY);
  });

  it("groups, pages, pins, renames, archives, exports and deletes threads", async () => {
    const { page, button, problems } = await connected("Bo");
    const old = Array.from({ length: 70 }, (_, n) => imported(`Old ${n}`, 400 + n / 1000));
    await fromPage(page, "/import", "POST", {
      threads: [imported("Soup", 0), imported("Taxes", 4), imported("Bikes", 20), ...old],
    });
    await page.reload();
    await alive(page);
    const nav = page.getByRole("navigation");
    const choose = async (title, item) => {
      await button(`Options for ${title}`).click();
      await page.getByRole("menuitem", { name: item, exact: true }).click();
    };
    const top = async () => (await nav.locator("h2, li").allInnerTexts()).slice(0, 4);
    expect(await top()).toEqual(["Today", "Soup", "Previous 7 days", "Taxes"]);
    expect(await nav.getByRole("listitem").count()).toBe(40);
    await nav.getByText("Old 36").scrollIntoViewIfNeeded();
    await choose("Old 69", "Pin");
    await choose("Soup", "Archive");
    await choose("Taxes", "Rename");
    await page.getByLabel("Thread title").fill("Steuern/€");
    await page.keyboard.press("Enter");
    await expect.poll(top).toEqual(["Pinned", "Old 69", "Previous 7 days", "Steuern/€"]);

    const [download] = await Promise.all([page.waitForEvent("download"), choose("Steuern/€", "Export as Markdown")]);
    expect([download.suggestedFilename(), await text(await download.createReadStream())]).toEqual([
      "Steuern-€.md",
      "# Steuern/€\n\n## You\n\nAbout Taxes\n",
    ]);
    await choose("Bikes", "Delete");
    await button("Cancel").press("Escape");
    await expect.poll(() => page.evaluate(() => document.activeElement.ariaLabel)).toBe("Options for Bikes");
    await nav.getByText("Bikes").click();
    await page.getByRole("heading", { name: "Bikes" }).waitFor();
    for (const command of ["delete", "archived"]) {
      await page.keyboard.press("Control+k");
      await page.getByRole("combobox").fill(command);
      await page.keyboard.press("Enter");
      if (command === "delete")
        await button("Delete")
          .press("Enter")
          .then(() => page.waitForURL(`${app.url}/`));
    }
    await choose("Soup", "Unarchive");
    await page.getByText("Nothing is archived").waitFor();
    await expect.poll(() => nav.innerText()).toContain("Soup");
    expect(await nav.innerText()).not.toContain("Bikes");
    expect(problems).toEqual([]);
  });

  it("leaves nothing of a person on screen after a switch, in another tab or by Back, and erases a profile", async () => {
    const { page, say, box, button } = await connected("Cy");
    await say("Write about my secret plan");
    await button("Answer again").waitFor();
    await box.fill("secret draft");
    const second = await page.context().newPage();
    await second.goto(page.url());
    await alive(second);
    await button("Profile: Cy").click();
    await page.getByRole("menuitem", { name: "Add a profile" }).click();
    await page.getByLabel("What should it call you?").fill("Di");
    await button("Start").click();
    for (const tab of [page, second]) await tab.getByRole("heading", { name: "Hello, Di" }).waitFor();
    await page.evaluate(() => history.go(-2));
    await page.getByRole("heading", { name: "This thread is not here" }).waitFor();
    for (const tab of [page, second]) expect(await tab.content()).not.toMatch(/secret|A written title/);
    await second.close();

    await button("Profile: Di").click();
    await page.getByRole("menuitem", { name: "Cy" }).click();
    await page.getByRole("heading", { name: "Hello, Cy" }).waitFor();
    await page.goto(`${app.url}/profile`);
    await button("Erase profile").click();
    await button("Erase everything").click();
    await button("Di").waitFor();
    expect([await button("Cy").count(), await page.evaluate(() => localStorage.length)]).toEqual([0, 0]);
  });

  it("leaves HTML, scripts and remote images inert in an answer, a title and a file name, with a policy behind that", async () => {
    const { page, say, upload, answer, button, problems } = await connected("Ed");
    search.requests.length = 0;
    const tag = "<img src=x onerror=hacked=1>";
    model.replies.title = { title: tag };
    const bait = `![x](${search.url}/leak) <img src="${search.url}/leak"> [go](javascript:hacked=1) <script>hacked=1</script> $\\href{javascript:hacked=1}{x}\\includegraphics{${search.url}/leak}$ [3]`;
    model.script.push({ text: bait });
    await upload([`${tag}.pdf`, await makePdf(KETTLE)]);
    await page.getByText("4 pages", { exact: true }).waitFor();
    await say("How long does the warranty last?");
    await button(`Options for ${tag}`).waitFor();
    await answer.locator(".katex").waitFor();
    await answer.getByRole("list", { name: "Sources" }).getByText(`${tag}.pdf`).waitFor();
    await page.reload();
    await alive(page);
    expect([
      await page.locator("img").count(),
      await answer.locator("script, a").count(),
      await page.title(),
      problems,
    ]).toEqual([0, 0, `${tag} · Footnote`, []]);

    const refused = await page.evaluate(async (remote) => {
      const directives = new Set();
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => directives.add(effectiveDirective));
      const html = `<img src="${remote}" onerror="hacked=1"><script src="${remote}"></script><script>hacked=1</script>`;
      document.body.append(document.createRange().createContextualFragment(html));
      await new FontFace("remote", `url(${remote})`).load().catch(() => {});
      for (let wait = 0; directives.size < 4 && wait < 100; wait++)
        await new Promise((resolve) => setTimeout(resolve, 50));
      return [...directives].sort();
    }, `${search.url}/leak`);
    expect(refused).toEqual(["font-src", "img-src", "script-src-attr", "script-src-elem"]);
    expect([await page.evaluate(() => "hacked" in window), search.requests]).toEqual([false, []]);
    model.reset();
  });

  it("loads at most 300 KB of compressed JavaScript for a chat", async () => {
    const { page, say, button } = await connected("Flo");
    await say("hello");
    await button("Answer again").waitFor();
    await page.reload({ waitUntil: "networkidle" });
    const sizes = await page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .flatMap(({ name, encodedBodySize }) => (/\.m?js\b/.test(name) ? encodedBodySize : [])),
    );
    expect(Math.min(...sizes)).toBeGreaterThan(0);
    expect(sizes.reduce((total, size) => total + size)).toBeLessThanOrEqual(300_000);
  });

  it("has nothing serious for axe, and fits a phone, on every page and in both themes", async () => {
    const { page, say, upload, answer, button } = await connected("Gil");
    const check = async (state) => {
      for (const [colorScheme, width] of [
        ["dark", 360],
        ["light", 1280],
      ]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize({ width, height: 800 });
        await page.evaluate(() =>
          Promise.all(document.getAnimations().map(({ finished }) => finished.catch(() => {}))),
        );
        const serious = (await violations(page)).filter((violation) => /^(serious|critical)/.test(violation));
        const spills = await page.evaluate(() =>
          [document.documentElement, ...document.querySelectorAll("main .overflow-y-auto")].some(
            (each) => each.scrollWidth > each.clientWidth,
          ),
        );
        expect.soft({ serious, spills }, `${state}, ${colorScheme}`).toEqual({ serious: [], spills: false });
      }
    };
    await check("new thread");
    await upload(["kettle.pdf", await makePdf(KETTLE)]);
    await page.getByText("4 pages", { exact: true }).waitFor();
    model.script.push({
      text: `Three years [3].\n\n| a | b |\n|---|---|\n| ${"wide".repeat(30)} | 2 |\n\n\`\`\`js\nconst a = f("b", 1); // ${"c ".repeat(60)}\n\`\`\`\n\n$$${"x + ".repeat(40)}1$$\n\n- [x] done`,
    });
    model.script.push({ status: 404, body: { error: { message: "Gone", code: "model_not_found" } } });
    await say("How long does the warranty last?");
    await button("How this was answered").click();
    await answer.locator(".katex").waitFor();
    await check("answer");
    await say("hello");
    await button("Choose a model").waitFor();
    await say("Search the web for the regatta");
    await button("Don’t search").waitFor();
    await check("failure and approval");
    for (const [opener, opened] of [
      [/^Model: /, "listbox"],
      ["Thread options", "menu"],
      ["Search threads", "listbox"],
    ]) {
      await page.getByRole("button", { name: opener }).click();
      await page.getByRole(opened).locator("[role^=menuitem], [role=option]").first().waitFor();
      await check(String(opener));
      await page.keyboard.press("Escape");
    }
    for (const path of ["documents", "memory", "archive", "profile", "t/missing", "missing", "settings"]) {
      await page.goto(`${app.url}/${path}`);
      await page.getByText("Loading…").waitFor({ state: "hidden" });
      await check(path);
    }

    await page.getByRole("radio", { name: "Dark" }).check();
    await page.reload();
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(26, 24, 21)");
  });
});
