import { createCanvas } from "@napi-rs/canvas";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { mcpDouble } from "../doubles/mcp";
import { modelDouble } from "../doubles/models";
import { alive, browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated } from "../support/environment";
import { launch, newProfile } from "../support/launch";
import { manimPath, sceneOf } from "../support/manim";
import { mcpConfig, told } from "../support/mcp";

/** Half a second of silence: 8,000 samples a second, one byte each. */
function wav() {
  const head = "52494646c40f000057415645666d74201000000001000100401f0000401f00000100080064617461a00f0000";
  return Buffer.concat([Buffer.from(head, "hex"), Buffer.alloc(4_000, 128)]).toString("base64");
}

describe.skipIf(!browserPath)("tools, in Chromium", async () => {
  const [model, notes] = await Promise.all([modelDouble("openai"), mcpDouble()]);
  let [browser, app] = [];
  beforeAll(async () => {
    const settings = {
      ...(await anyDatabase()),
      ...model.settings,
      ...mcpConfig({ notes: { url: notes.url }, broken: { command: "no-such-program" } }),
      EMBEDDING_PROVIDER: "none",
      MANIM_EXECUTABLE: manimPath ?? "",
    };
    [browser, app] = await Promise.all([openBrowser(), launch(isolated(settings))]);
  });
  afterEach(async () => {
    for (const context of browser.contexts()) await context.close();
    model.reset();
    notes.calls = [];
  });
  afterAll(() => Promise.all([browser.close(), app.stop(), model.close(), notes.close()]));

  async function restart(page) {
    await app.crash();
    app = await launch(app.settings);
    await page.reload();
    await alive(page);
  }

  it("an approval outlives a crash and runs once, and a call that a crash cuts off is not run again", async () => {
    const { page, say, answer, button, problems } = await enter(browser, app, "Ada");
    const note = { to: "Noor", text: "<b>Late</b>\u202e\u{e0041}" };
    model.script.push({
      calls: [
        ["notes__send_note", note],
        ["notes__hang", {}],
      ],
    });
    await say("Send a note to Noor");
    const card = page.getByRole("group", { name: "Tool approval" });
    await card.getByText("<b>Late</b>⟨U+202E⟩⟨U+E0041⟩").waitFor();
    expect(await violations(page)).toEqual([]);

    await restart(page);
    await button("Allow").dblclick();
    await card.getByText("No input.").waitFor();
    expect(notes.calls).toEqual([["send_note", note]]);
    await button("Always allow this tool").click();
    await expect.poll(notes.names).toContain("hang");

    await restart(page);
    await answer.getByText("Outcome unknown").waitFor();
    model.script.push({ call: ["notes__hang", {}] }, { text: "I cannot tell whether it ran." });
    await button("Retry").click();
    await answer.getByText("I cannot tell whether it ran.").waitFor();
    expect([notes.names().filter((name) => name !== "cancelled"), problems]).toEqual([["send_note", "hang"], []]);

    await page.getByRole("link", { name: "Settings" }).click();
    await button("Revoke hang").click();
    await page.getByText("None. Footnote asks").waitFor();
  });

  it("every kind of result shows, stays inert, and is its owner's alone until the thread goes", async () => {
    const { page, say, answer, button, problems } = await enter(browser, app, "Bo", {
      viewport: { width: 390, height: 800 },
      colorScheme: "dark",
    });
    const html = "<img src=x onerror=alert(1)>";
    notes.result = {
      content: [
        { type: "text", text: html },
        { type: "image", mimeType: "image/png", data: createCanvas(40, 30).toBuffer("image/png").toString("base64") },
        { type: "audio", mimeType: "audio/wav", data: wav() },
        { type: "resource", resource: { uri: "note://page.html", mimeType: "text/html", blob: btoa(html) } },
        { type: "resource_link", uri: "javascript:alert(1)", name: "Agenda" },
      ],
      structuredContent: { notes: [{ from: "Noor", unreadFor: 3 }] },
    };
    model.script.push({ call: ["notes__read_note", {}] }, { text: "That is all." });
    await say("Read my newest note");
    await button("Allow").click();
    await answer.getByText("That is all.").waitFor();
    await answer.getByText(html).waitFor();
    await answer.getByRole("columnheader", { name: "Unread for" }).waitFor();
    await expect.poll(() => answer.locator("img").evaluate((image) => image.naturalWidth)).toBe(40);
    await expect.poll(() => answer.locator("audio").evaluate((sound) => sound.duration)).toBe(0.5);
    expect(await answer.getByRole("link").allTextContents()).toEqual(["image.png", "audio.wav", "page.html"]);
    expect([await violations(page), await page.evaluate(() => document.documentElement.scrollWidth)]).toEqual([
      [],
      390,
    ]);

    const path = await answer.getByRole("link", { name: "page.html" }).getAttribute("href");
    expect((await page.request.get(app.url + path)).headers()).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": expect.stringMatching(/^attachment/),
    });
    expect((await (await newProfile(app)).get(path.replace("/api/v1", ""))).http).toBe(404);
    expect(problems).toEqual([]);
    await fromPage(page, `/threads/${page.url().split("/").at(-1)}`, "DELETE");
    expect((await page.request.get(app.url + path)).status()).toBe(404);
  });

  it.skipIf(!manimPath)(
    "a scene's error goes back to the model, and the next one plays, also after a reload",
    async () => {
      const { page, say, answer, button } = await enter(browser, app, "Cy");
      const render = (shape) => ({
        call: ["manim__render_animation", { code: sceneOf("Round", `self.play(Create(${shape}()))`) }],
      });
      model.script.push(render("Circel"), render("Circle"), { text: "Here it is." });
      await say("Make an animation of a circle");
      const card = page.getByRole("group", { name: "Tool approval" });
      for (const shape of ["Circel", "Circle"]) {
        await card.locator("pre", { hasText: `Create(${shape}())` }).waitFor();
        await button("Allow").click();
      }
      await answer.getByText("Here it is.").waitFor();
      expect(told(model)[0]).toMatch(/NameError.*Circel/);
      await page.reload();
      await alive(page);
      const played = await answer.locator("video").evaluate(async (video) => {
        await video.play();
        await new Promise((resolve) => video.addEventListener("ended", resolve));
        return [video.videoWidth, video.currentTime];
      });
      expect(played).toEqual([1280, 1]);
    },
  );

  it("Settings shows each server's state, and its switches take effect", async () => {
    const { page } = await enter(browser, app, "Di");
    await page.getByRole("link", { name: "Settings" }).click();
    await page
      .getByRole("listitem", { name: "broken" })
      .getByText(/not found/)
      .waitFor();
    const row = page.getByRole("listitem", { name: "notes" });
    await row.getByText("5 tools").click();
    await row.getByRole("switch", { name: "shred_notes" }).click();
    await row.getByText("4 of 5 tools").waitFor();
    expect(await violations(page)).toEqual([]);

    const api = await newProfile(app);
    model.script.push({
      calls: [
        ["notes__shred_notes", {}],
        ["notes__read_note", {}],
      ],
    });
    const { approval, calls } = await api.say(await api.thread(), "Shred my notes");
    expect([calls[0].status, approval]).toMatchObject([
      "failed",
      { kind: "tool", tool: "notes__read_note", input: {} },
    ]);
    const decide = async () => (await api.post(`/approvals/${approval.id}`, { decision: "decline" })).http;
    expect([await decide(), await decide(), notes.calls]).toEqual([200, 409, []]);
  });
});
