import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { alive, browserPath, enter, fromPage, openBrowser } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch } from "../support/launch";
import { KETTLE, makePdf } from "../support/pdfs";

describe.skipIf(!browserPath)("a conversation, in Chromium", async () => {
  const [search, model] = await Promise.all([searchDouble(), modelDouble("groq")]);
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = {
      ...(await anyDatabase()),
      ...model.settings,
      SEARXNG_URL: search.url,
      EMBEDDING_PROVIDER: "none",
    };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    model.reset();
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), search.close(), model.close()]));

  const counting = (delay) => ({ text: Array.from({ length: 3000 }, (_, n) => `w${n}`).join(" "), delay });
  const wordsIn = async (answer) => (await answer.locator(".prose").textContent()).trim().split(" ").slice(0, -1);
  const grows = async (answer) => answer.getByText(`w${(await wordsIn(answer)).length + 10} `).waitFor();
  const expectWhole = async (answer) => {
    const words = await wordsIn(answer);
    expect(words.length).toBeGreaterThan(5);
    expect(words).toEqual(words.map((_, n) => `w${n}`));
  };

  it("C1, C2: goes on through a reload, a second tab and a lost connection with nothing doubled, and Stop reaches the model", async () => {
    const { page, say, answer, button, problems } = await enter(browser, app, "Ada");
    await say("hello");
    await button("Answer again").waitFor();
    const second = await page.context().newPage();
    await second.goto(page.url());
    await alive(second);
    const secondAnswer = second.getByRole("article", { name: "Footnote" }).nth(1);

    model.script.push(counting(60));
    await say("Write a list");
    await grows(secondAnswer);
    await page.reload();
    await grows(answer);
    await page.context().setOffline(true);
    await answer.getByText("Reconnecting").waitFor();
    await page.context().setOffline(false);
    await grows(answer);
    await expectWhole(answer);

    await button("Stop").click();
    for (const each of [answer, secondAnswer]) {
      await each.getByText("Stopped").waitFor();
      await expectWhole(each);
    }
    await expect.poll(() => model.calls("answer").at(-1).hungUp).toBe(true);
    expect(problems).toEqual([]);
  });

  it("shows bold beside Chinese punctuation, while an answer streams and when it is finished", async () => {
    const { page, say, answer, button } = await enter(browser, app, "Mei");
    const sentence = "押金是**三个月房租（含税）**在签约时支付。";
    const expectBold = async () => {
      expect(await answer.locator("strong").first().textContent()).toBe("三个月房租（含税）");
      expect(await answer.locator(".prose").textContent()).not.toContain("*");
    };
    model.script.push({ text: `${sentence} ${counting().text}`, delay: 60 });
    await say("Write a list");
    await answer.getByText("w3 ").waitFor();
    await expectBold();
    await button("Stop").click();
    await answer.getByText("Stopped").waitFor();

    model.script.push({ text: sentence });
    await say("Write a sentence");
    await answer.getByText(/支付。$/).waitFor();
    await button("Stop").waitFor({ state: "hidden" });
    await page.reload();
    await expectBold();
  });

  it("follows a stream until the person scrolls up, and stays usable when they keep leaving and returning", async () => {
    const { page, say, answer, box, button } = await enter(browser, app, "Bo", {
      viewport: { width: 900, height: 450 },
    });
    model.script.push({ text: "on\n\n".repeat(3000), delay: 60 });
    await say("Write a saga");
    const place = () =>
      answer.evaluate((article) => {
        const { scrollTop, scrollHeight, clientHeight } = article.closest(".overflow-y-auto");
        return { top: scrollTop, below: scrollHeight - scrollTop - clientHeight };
      });
    await expect.poll(async () => (await place()).top).toBeGreaterThan(400);
    await page.mouse.move(600, 200);
    await page.mouse.wheel(0, -30);
    await button("Go to the latest message").waitFor();
    const held = await place();
    await expect.poll(async () => (await place()).below).toBeGreaterThan(held.below + 200);
    expect((await place()).top).toBe(held.top);
    await button("Go to the latest message").click();
    await expect.poll(async () => (await place()).top).toBeGreaterThan(held.top + held.below + 600);

    // A browser has six connections to a server.
    for (let visit = 0; visit < 7; visit++) {
      await page.getByRole("link", { name: "Documents" }).click();
      await page.getByRole("heading", { name: "Documents" }).waitFor();
      await page.goBack();
      await answer.waitFor();
    }
    await box.press("Escape");
    await answer.getByText("Stopped").waitFor();
  });

  it("edits and answers again by keyboard, with arrows between the versions, and tells a screen reader", async () => {
    const { page, say, answer, box, button, problems } = await enter(browser, app, "Cy");
    model.script.push({ text: "Owls hoot." }, { text: "Wrens sing." }, { text: "Wrens trill." });
    await say("Write of owls");
    await button("Answer again").waitFor();
    await box.press("ArrowUp");
    await page.getByLabel("Edit your message").fill("Write of wrens");
    await page.keyboard.press("Enter");
    await page.getByRole("status").getByText("Footnote says: Wrens sing.").waitFor();
    expect(promptOf(model.calls("answer").at(-1))).not.toMatch(/owls/i);
    expect(await page.evaluate(() => document.activeElement.id)).toBe("composer");
    expect(await answer.getByText("Private reasoning.").isVisible()).toBe(false);
    await answer.getByText("Reasoning", { exact: true }).press("Enter");
    await answer.getByText("Private reasoning.").waitFor();

    await button("Answer again").press("Enter");
    await answer.getByText("2 of 2").waitFor();
    await answer.getByRole("button", { name: "Previous version" }).press("Enter");
    await answer.getByText("Wrens sing.").waitFor();
    await button("Previous version").first().press("Enter");
    await answer.getByText("Owls hoot.").waitFor();
    expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Previous version");
    await page.reload();
    expect(await page.getByRole("article").locator("p:visible").allInnerTexts()).toEqual([
      "Write of owls",
      "Owls hoot.",
    ]);
    expect(problems).toEqual([]);
  });

  it("C6: keeps a draft for each thread, sends nothing on an IME's Enter, and takes a pasted or dropped PDF", async () => {
    const { page, say, box, button } = await enter(browser, app, "Di");
    await say("hello");
    await button("Answer again").waitFor();
    await box.fill("にほん");
    await box.dispatchEvent("keydown", { key: "Enter", isComposing: true });
    await box.dispatchEvent("compositionend");
    await box.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
    await box.press("Shift+Enter");
    await page.keyboard.press("Control+Shift+O");
    await page.getByRole("heading", { name: "Hello, Di" }).waitFor();
    expect(await box.inputValue()).toBe("");
    await box.fill("Another draft");
    await page.goBack();
    await page.reload();
    await expect.poll(() => box.inputValue()).toBe("にほん\n");
    expect(model.calls("answer")).toHaveLength(1);

    await alive(page);
    for (const [pages, type] of ["paste", "drop"].entries()) {
      await box.evaluate(
        (element, [type, bytes]) => {
          const data = new DataTransfer();
          data.items.add(new File([new Uint8Array(bytes)], `${type}.pdf`, { type: "application/pdf" }));
          const init = { bubbles: true, cancelable: true, clipboardData: data, dataTransfer: data };
          element.dispatchEvent(type === "paste" ? new ClipboardEvent(type, init) : new DragEvent(type, init));
        },
        [type, [...(await makePdf(KETTLE.slice(0, pages + 2)))]],
      );
      await page.getByText(`${pages + 2} pages`, { exact: true }).waitFor();
    }
  });

  it("C7: shows tables, code, formulas and right-to-left text, leaves prices alone, and copies with sources", async () => {
    const { page, say, answer, button } = await enter(browser, app, "Ed", {
      permissions: ["clipboard-read", "clipboard-write"],
    });
    const text =
      "$5 now and $10 later [1], or $x^2$.\n\n| a | b |\n|---|---|\n| tea | ~x<br>~y |\n\n```js\nreturn list[1];\n```\n\n$$y = 2$$\n\n- مرحبا";
    model.script.push({ text });
    await say("Search the web for the harbour regatta");
    await button("Search").click();
    await button("Answer again").waitFor();
    await answer.locator("pre .hljs-keyword", { hasText: "return" }).waitFor();
    await answer.locator(".katex-display").waitFor();
    expect(await answer.locator(".katex annotation").allTextContents()).toEqual(["x^2", "y = 2"]);
    expect(await answer.locator("td, pre").allInnerTexts()).toEqual(["tea", "~x\n~y", "return list[1];"]);
    expect(await answer.locator(".prose p").first().textContent()).toMatch(/^\$5 now and \$10 later/);
    expect(
      await answer
        .locator(".prose :is(p, li)")
        .evaluateAll((all) => all.map((each) => getComputedStyle(each).direction)),
    ).toEqual(["ltr", "rtl"]);

    const copied = async (name) => {
      await button(name).click();
      await button("Copied").first().waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    };
    expect(await copied("Copy code")).toBe("return list[1];");
    const [withSources, marks] = (await copied("Copy with sources")).split(/\n\n(?=0 of \d sentences confirmed)/);
    expect([withSources, marks]).toEqual([
      `${text}\n\n[1] Harbour regatta results, https://news.example/regatta`,
      expect.stringContaining("- Not confirmed: “$5 now and $10 later"),
    ]);
  });

  it("C5: holds one page of 1,000 messages, loads more on scrolling, and opens a search at its message", async () => {
    const { page, say, answer, problems } = await enter(browser, app, "Flo");
    const messages = Array.from({ length: 1000 }, (_, n) => ({
      externalId: String(n),
      role: n % 2 ? "assistant" : "user",
      text: n === 301 ? "The zeppelin lands at noon." : `Line ${n}.`,
      at: new Date(Date.UTC(2025, 0, 1, 0, n)).toISOString(),
    }));
    await fromPage(page, "/import", "POST", { threads: [{ externalId: "long", title: "Long", messages }] });
    const [late, laterPage] = [Promise.withResolvers(), /[?&]after=[\da-f]{8}-/];
    await page.route(laterPage, (route) => late.promise.then(() => route.continue()));
    const asked = page.waitForRequest(laterPage);
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill("zeppelin");
    await page.getByRole("option", { name: /Long.*The zeppelin lands at noon/ }).waitFor();
    await page.keyboard.press("Enter");
    await expect
      .poll(() => page.evaluate(() => document.activeElement.textContent))
      .toBe("The zeppelin lands at noon.");
    const articles = page.locator("article");
    expect(await articles.count()).toBeLessThan(100);

    // A page of the middle that is still on its way must not lead back there.
    await articles.last().scrollIntoViewIfNeeded();
    const request = await asked;
    await say("Write an ending");
    await answer.getByText("Here is the answer").waitFor();
    late.resolve();
    await (await request.response()).finished();
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 200)));
    expect(await answer.innerText()).toContain("Here is the answer");
    expect([await articles.count(), page.url().includes("#")]).toEqual([20, false]);
    const first = page.getByText("Line 982.");
    const top = await first.evaluate((line) => {
      line.closest(".overflow-y-auto").scrollTop = 0;
      return line.getBoundingClientRect().top;
    });
    await page.getByText("Line 962.").waitFor();
    expect(Math.abs((await first.boundingBox()).y - top)).toBeLessThan(2);
    expect(problems).toEqual([]);
  });

  it("offers Retry after a failure, and a choice for a retired model, which the thread then keeps", async () => {
    const { page, say, answer, button } = await enter(browser, app, "Gil");
    model.script.push({ status: 401, body: { error: { message: "Invalid API Key", code: "invalid_api_key" } } });
    await say("hello");
    await answer.getByText("Check GROQ_API_KEY").waitFor();
    model.models = ["qwen/new", "openai/gpt-oss-20b"];
    await button("Retry").click();
    await answer.getByText("does not offer this model").waitFor();
    await button("Choose a model").click();
    await page.getByRole("option", { name: "qwen/new" }).waitFor();
    expect(await page.getByRole("option").allInnerTexts()).toEqual([
      "openai/gpt-oss-20b",
      "qwen/new",
      "Quote mode",
      "Use the default",
    ]);
    await page.keyboard.type("qwen");
    await expect.poll(() => page.getByRole("option").count()).toBe(1);
    await page.keyboard.press("Enter");
    await answer.getByText("Here is the answer.").waitFor();
    await page.reload();
    await button("Model: qwen/new").waitFor();
    expect(model.calls("answer").at(-1).body.model).toBe("qwen/new");
  });

  it("C3, C8: asks in a temporary chat too, which outlives a reload, and is deleted when it is left", async () => {
    const { page, say, answer, box, button } = await enter(browser, app, "Hal");
    search.requests.length = 0;
    await button("Temporary chat").click();
    await page.getByRole("heading", { name: "Temporary chat" }).waitFor();
    await say("Search the web for the regatta");
    await button("Don’t search").waitFor();
    await page.reload();
    await say("Write of owls");
    await answer.getByText("Here is the answer.").waitFor();
    await box.fill("An unsent secret");
    expect([
      search.queries(),
      await button("Don’t search").count(),
      await page.evaluate(() => localStorage.length),
    ]).toEqual([[], 0, 0]);
    expect(await page.getByRole("navigation").getByRole("listitem").count()).toBe(0);
    const thread = `/threads/${page.url().split("/").at(-1)}`;
    await page.getByRole("link", { name: "New thread" }).click();
    await expect.poll(async () => (await fromPage(page, thread)).error?.code).toBe("not_found");
    await button("Undo").click();
    await answer.getByText("Here is the answer.").waitFor();
    await alive(page);
    await page.getByRole("link", { name: "New thread" }).click();
    await button("Undo").waitFor();
    await page.goBack();
    await page.getByRole("heading", { name: "This thread is not here" }).waitFor();
  });

  it("loses and doubles no message on a bad connection, and outlives code that cannot be fetched", async () => {
    const { page, say, answer, box, button, problems } = await enter(browser, app, "Jo");
    const asked = () => page.getByRole("article", { name: "You" }).allInnerTexts();
    const nextAction = (handle) =>
      page.route((url) => !url.pathname.startsWith("/api") && !url.pathname.startsWith("/_next"), handle, { times: 1 });
    const held = Promise.withResolvers();
    await alive(page);
    await nextAction((route) => held.promise.then(() => route.continue()));
    await say("Write one");
    await say("Write two");
    held.resolve();
    await expect.poll(asked).toEqual(["Write one", "Write two"]);
    await answer.getByText("Here is the answer.").waitFor();
    expect((await fromPage(page, "/threads")).threads).toHaveLength(1);

    await nextAction(async (route) => {
      await route.fetch();
      await route.abort();
    });
    await say("Write three");
    await expect.poll(() => page.evaluate(() => localStorage.length)).toBe(0);
    await expect.poll(asked).toEqual(["Write one", "Write two", "Write three"]);
    expect(await box.inputValue()).toBe("");

    await nextAction(() => {});
    await say("Write four");
    await page.reload();
    await expect.poll(() => box.inputValue()).toBe("Write four");
    expect(problems).toEqual([]);

    await page.route("**/_next/static/**", (route) => route.abort());
    model.script.push({ text: "If a <b then $x^2$ and argv[1]" });
    await say("Write five");
    await answer.getByText("If a <b then x^2 and argv[1]").waitFor();
    await page.unrouteAll();
    await answer.locator(".katex").waitFor();
    model.script.push(counting(40));
    await box.fill("Write six");
    await button("Send").dblclick({ delay: 100 });
    await answer.getByText("w20 ").waitFor();
    await box.press("Escape");
  });

  it("shows the partial answer after a crash, marked as interrupted, with Retry", async () => {
    const { say, answer, button } = await enter(browser, app, "Ivy");
    model.script.push(counting(40));
    await say("Write a list");
    await answer.getByText("w40 ").waitFor();
    await app.crash();
    await answer.getByText("Reconnecting").waitFor();
    app = await launch(app.settings);
    await answer.getByText("Interrupted.").waitFor();
    await expectWhole(answer);
    await button("Retry").click();
    await answer.getByText("Here is the answer.").waitFor();
    await answer.getByText("2 of 2").waitFor();
  });
});
