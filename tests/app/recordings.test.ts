import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { loopback } from "../doubles/loopback";
import { alive, browserPath, enter, fromPage, openBrowser, violations } from "../support/browser";
import { anyDatabase, isolated, scratchFolder } from "../support/environment";
import { launch, newProfile } from "../support/launch";
import { converted, english, french, music, RATE, silence, wavOf } from "../support/sounds";

const { TEST_SPEECH_MODELS } = process.env;

describe.skipIf(!TEST_SPEECH_MODELS)("speech, with a real Whisper", () => {
  let [app, api, hub] = [];
  /** Unless it is set, the hub has nothing. Half way through each file of weights, it waits for this. */
  let halfway;
  beforeAll(async () => {
    hub = await loopback(async ({ path }, response) => {
      const file = join(TEST_SPEECH_MODELS, path.replace("/resolve/main", ""));
      if (!halfway || !existsSync(file)) return response.writeHead(404).end();
      const bytes = readFileSync(file);
      response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, bytes.length >> 1));
      if (path.endsWith(".onnx")) await halfway;
      response.end(bytes.subarray(bytes.length >> 1));
    });
    const models = { HF_ENDPOINT: hub.url, FOOTNOTE_MODELS_DIR: scratchFolder(), EMBEDDING_PROVIDER: "none" };
    app = await launch(isolated({ ...(await anyDatabase()), ...models }));
    api = await newProfile(app);
  });
  afterAll(() => Promise.all([app.stop(), hub.close()]));

  const dictate = async (body, type = "audio/pcm") => {
    const headers = { "x-profile": api.profileId, "content-type": type };
    const response = await fetch(`${app.url}/api/v1/dictation`, { method: "POST", headers, body });
    return { ...(await response.json()), http: response.status };
  };
  const watch = (id) => expect.poll(() => api.get(`/documents/${id}`), { timeout: 110_000 });
  /** Music, a sentence, and silence. Then from 0:57 a sentence that runs over the full minute, and from 1:12 another. */
  function voicemail() {
    const sound = silence(80);
    const pieces = {
      0: music(12),
      13: english("vm-mailboxfull"),
      57: english("queue-periodic-announce"),
      72: english("vm-invalid-password"),
    };
    for (const [second, piece] of Object.entries(pieces)) piece.copy(sound, second * RATE * 2);
    return wavOf(sound);
  }

  it("keeps a recording while the model cannot be fetched, shows its download, and then transcribes with times", async () => {
    const thread = await api.thread();
    const { id } = await api.upload(thread, converted(voicemail(), "call.m4a"), "call.m4a");
    await watch(id).toMatchObject({
      status: "failed",
      error: expect.stringMatching(/speech model could not be fetched: [^/]+config.json[^/]+ The file is kept/),
    });
    expect(await dictate(silence(1))).toMatchObject({ http: 409, error: { code: "model_unavailable" } });

    const gate = Promise.withResolvers();
    halfway = gate.promise;
    onTestFinished(gate.resolve);
    await api.post(`/documents/${id}/retry`);
    await watch(id).toSatisfy(({ ocrDownload }) => ocrDownload?.bytes > 0.3 * ocrDownload?.totalBytes);
    gate.resolve();
    await watch(id).toMatchObject({ status: "ready", view: "recording", pages: 2, unreadPages: [] });

    const { lines } = await api.get(`/documents/${id}/transcript`);
    const startOf = (words) => lines.find(({ text }) => words.test(text))?.from;
    expect(lines[0].text).toMatch(/^Sorry/i);
    expect(Math.abs(startOf(/accept more messages/) - 13)).toBeLessThan(1.5);
    expect(startOf(/representatives are currently busy/)).toBeCloseTo(57, 0);
    expect(Math.abs(startOf(/does not meet the minimum requirements/) - 72)).toBeLessThan(1.5);
    expect(lines.map(({ text }) => text).join(" ")).toMatch(/answered by the next available representative/);
    expect((await api.say(thread, "What does the password not meet?")).text).toMatch(/minimum requirements/);
  }, 240_000);

  it("invents no words for music", async () => {
    const { id } = await api.upload(await api.thread(), converted(wavOf(music(20)), "tune.mp3"), "tune.mp3");
    await watch(id).toMatchObject({ status: "failed", error: "No speech was heard in this recording." });
  });

  it("takes dictation in the language that is spoken", async () => {
    await api.put("/dictation");
    expect(await dictate(french("vm-nobodyavail"))).toMatchObject({
      language: "fr",
      text: expect.stringMatching(/personne n.est en mesure/i),
    });
    expect(await dictate(silence(3))).toEqual({ http: 200, text: "", language: null });
  });

  it("refuses dictation that is too long, in another format, or from nobody", async () => {
    expect(await dictate(silence(301))).toMatchObject({
      http: 413,
      error: { message: expect.stringMatching(/5 minutes/) },
    });
    expect((await dictate(silence(1), "audio/webm")).http).toBe(400);
    expect((await dictate(wavOf(silence(1)))).http).toBe(400);
    expect((await fetch(`${app.url}/api/v1/dictation`, { method: "POST", body: silence(1) })).status).toBe(401);
  });

  describe.skipIf(!browserPath)("in a browser", () => {
    let browser;
    beforeAll(async () => {
      const file = join(scratchFolder(), "microphone.wav");
      writeFileSync(file, wavOf(Buffer.concat([silence(1), english("vm-mailboxfull")])));
      browser = await openBrowser(
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        `--use-file-for-fake-audio-capture=${file}`,
      );
    });
    afterAll(() => browser.close());

    it("opens a citation at its words, with the player set to their time and not playing", async () => {
      const { page, upload, say, answer, problems } = await enter(browser, app, "Bea");
      await upload(["call.ogg", converted(voicemail(), "call.ogg", "-c:a libopus")]);
      await page
        .getByText(/^2 minutes$/)
        .first()
        .waitFor({ timeout: 110_000 });
      await say("What does the password not meet?");
      await answer
        .getByRole("button", { name: /^Source 1: call.ogg, at / })
        .first()
        .click();
      const transcript = page.getByRole("region", { name: "Transcript" });
      await transcript.locator("mark").filter({ hasText: "minimum requirements" }).waitFor();
      const player = () =>
        page
          .locator("audio")
          .evaluate(({ currentTime, paused, readyState }) => ({ currentTime, paused, canPlay: readyState > 2 }));
      await expect.poll(player).toMatchObject({ paused: true, canPlay: true });
      expect(Math.abs((await player()).currentTime - 72)).toBeLessThan(2);
      await transcript.getByRole("button", { name: /^Go to 0:5[67]$/ }).click();
      expect(Math.abs((await player()).currentTime - 57)).toBeLessThan(1);
      expect([...(await violations(page)), ...problems]).toEqual([]);
    }, 240_000);

    it("remembers a recording, which the Memory page finds by its words and can play", async () => {
      const { page, upload, say, answer } = await enter(browser, app, "Dee");
      await upload(["note.wav", wavOf(english("vm-mailboxfull"))]);
      await page.getByRole("button", { name: "Options for note.wav" }).waitFor();
      await say("remember this");
      await answer.getByText("I’ll remember that").waitFor({ timeout: 110_000 });
      expect((await fromPage(page, "/memories?q=messages")).memories).toMatchObject([
        { content: "Recording: note.wav" },
      ]);
      await page.goto(`${app.url}/memory`);
      await page.getByText(/accept more messages/).waitFor();
      await expect.poll(() => page.getByLabel("note.wav").evaluate(({ duration }) => duration)).toBeGreaterThan(2);
    }, 240_000);

    it("adds dictated words to the draft and sends nothing, and lets go of the microphone when cancelled", async () => {
      const { page, box, button, problems } = await enter(browser, app, "Cy");
      await alive(page);
      await page.evaluate(() => {
        const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async (wanted) => (window.stream = await ask(wanted));
      });
      const sent = [];
      page.on("request", (request) => request.method() === "POST" && sent.push(new URL(request.url()).pathname));
      const bar = page.getByRole("group", { name: "Dictation" });
      await box.fill("Note:");
      await button("Dictate").click();
      await button("Done").waitFor();
      expect(await violations(page)).toEqual([]);
      await page.keyboard.press("Escape");
      await expect.poll(() => page.evaluate(() => window.stream.active)).toBe(false);

      await button("Dictate").click();
      // The file plays round and round, so any longer recording has the sentence too.
      await bar.getByText(/^0:(0[7-9]|[1-5]\d)$/).waitFor();
      await page.keyboard.press("Enter");
      await expect.poll(() => box.inputValue()).toMatch(/^Note: .*accept more messages/);
      expect([sent, problems, await page.evaluate(() => window.stream.active)]).toEqual([
        ["/api/v1/dictation"],
        [],
        false,
      ]);

      await page.evaluate(() => {
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException("", "NotAllowedError"));
      });
      await button("Dictate").click();
      await bar.getByText(/microphone is blocked. Allow it for this site/).waitFor();
    });
  });
});
