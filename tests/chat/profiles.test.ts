import { afterAll, describe, expect, it } from "vitest";
import { setModelWindow } from "@/lib/lifecycle/model-settings";
import { listMemories } from "@/lib/memory/memories";
import { finishCallLog } from "@/lib/models/call-log";
import { modelStatus } from "@/lib/models/status";
import { sendMessage } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { stopRun } from "@/lib/runs/stop";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newThread, runFootnote } from "../support/in-process";
import { filler, makePdf } from "../support/pdfs";

runFootnote();
const open = [];
afterAll(() => Promise.all(open.map((double) => double.close())));

async function use(provider, options = {}) {
  const double = await modelDouble(provider, options);
  open.push(double);
  const restart = async () => {
    await finishCallLog();
    configure({ ...double.settings, EMBEDDING_PROVIDER: "none" });
  };
  await restart();
  return Object.assign(double, { restart });
}
const profile = async () => (await modelStatus()).profile;
const LONG = `Proofread this: ${"lorem ipsum ".repeat(4_000)}MIDDLE ${"dolor sit ".repeat(5_000)}`;

describe("the window", () => {
  it.each([
    ["openai", "llama.cpp"],
    ["openai", "lmstudio"],
    ["openai", "vllm"],
    ["openai", "openrouter"],
    ["ollama", undefined],
  ])("comes from the server: %s %s", async (provider, like) => {
    await use(provider, { like, window: 12_288 });
    expect(await profile()).toMatchObject({ window: 12_288, windowFrom: "server" });
  });

  it("is generous where the server gives none, for the reply too", async () => {
    const model = await use("openai");
    expect((await (await newThread()).say(LONG)).notices).toBeUndefined();
    expect(promptOf(model.calls("answer")[0])).toContain("MIDDLE");
    expect(model.calls("answer")[0].body.max_tokens).toBe(32_000);
  });

  it.each([
    ["This model's maximum context length is 8192 tokens. However, you requested 57000 tokens.", 8_192, 2],
    ["prompt is too long: 25000 tokens > 4096 maximum", 4_096, 2],
    ["Please reduce the length of the messages or completion.", 4_096, 8],
  ])("shrinks on refusal, and stays so after a restart: %s", async (message, window, mostCalls) => {
    const model = await use("openai");
    model.refuse = (request) =>
      promptOf(request).length / 4 + request.body.max_tokens > window && { body: { error: { message } } };
    expect((await (await newThread()).say(LONG)).status).toBe("done");
    expect(model.calls("answer").length).toBeLessThanOrEqual(mostCalls);
    await idle();
    await model.restart();
    const shrunk = await profile();
    expect(shrunk.windowFrom).toBe("refusal");
    expect(shrunk.window).toBeGreaterThan(window / 2);
    expect(shrunk.window).toBeLessThan(window * 1.2);
    await setModelWindow({ model: { provider: "openai", id: "local-chat" }, window: null });
    expect((await profile()).window).toBe(128_000);
  });

  it("can be changed for each model", async () => {
    const model = await use("ollama");
    model.models = ["tiny:latest", "other"];
    const tiny = { provider: "ollama", id: "tiny:latest" };
    await setModelWindow({ model: tiny, window: 65_536 });
    await (await newThread()).say("hello");
    expect(model.calls("answer")[0].body.options.num_ctx).toBe(65_536);
    expect((await modelStatus({ ...tiny, id: "other" })).profile).toMatchObject({
      window: 32_768,
      windowFrom: "default",
    });
    await setModelWindow({ model: tiny, window: 500_000 });
    expect(await profile()).toMatchObject({ window: 131_072, windowFrom: "settings" });
    await expect(setModelWindow({ model: tiny, window: 5 })).rejects.toThrow("from 1,024");
  });
});

it("offers llama.cpp tools only if its chat template can write calls, and else does a plain sum itself", async () => {
  await use("openai", { like: "llama.cpp" });
  expect((await profile()).tools).toBe(true);
  const model = await use("openai", { like: "llama.cpp", templateWritesCalls: false });
  const turn = await (await newThread()).say("What is 1234 * 5678?");
  expect([turn.calls, model.calls("answer")]).toMatchObject([[{ name: "calculator", status: "done" }], []]);
});

it("begins no call that a slow model cannot finish in time, nor fills its window, also after a restart", async () => {
  const model = await use("openai", { like: "llama.cpp" });
  model.script.push({ text: "Light is scattered by the air, and blue most of all.", delay: 300 });
  await (await newThread()).say("Why is the sky blue?");
  expect(model.calls("gate")).toHaveLength(1);
  await idle();
  await model.restart();
  expect((await profile()).speed.write).toBeLessThan(5);
  expect((await (await newThread()).say("Why is the sea salty?")).text).toBe("Here is the answer.");
  expect(model.calls("gate")).toHaveLength(1);

  const fresh = await use("openai", { like: "llama.cpp" });
  const thread = await newThread();
  await thread.upload(await makePdf(filler(60)));
  await thread.say("According to the PDF, when did the committee review fuel storage?");
  expect(promptOf(fresh.calls("answer")[0]).length).toBeLessThan(20_000);
});

describe("background calls", () => {
  const titleOf = async (thread) => (await thread.view()).title;

  it("give way to a waiting person on a server with one slot, and are made afterwards", async () => {
    const model = await use("openai", { like: "llama.cpp", slots: 1 });
    const { title, extract } = model.replies;
    model.replies.title = model.replies.extract = () => new Promise(() => {});
    const [first, second] = [await newThread(), await newThread(undefined, { title: "Saga", memoryPaused: true })];
    await first.say("Write about my garden, which I have kept for years");
    const begun = () => [...model.calls("title"), ...model.calls("extract")];
    await expect.poll(() => begun().length).toBe(2);

    Object.assign(model.replies, { title, extract });
    model.script.push({ text: "more ".repeat(250), delay: 20 });
    const run = await sendMessage(second.actor, second.id, { text: "Write a saga" });
    await expect.poll(() => begun().map(({ hungUp }) => hungUp)).toEqual([true, true]);
    await awaitTurn(second.actor, run);
    await expect.poll(() => titleOf(first)).toBe("A written title");
    await expect.poll(() => begun().length).toBe(4);
    expect(begun().flatMap(({ beside }) => beside)).not.toContain("answer");
  });

  it("go on beside an answer where the server has room", async () => {
    const model = await use("openai", { like: "vllm" });
    model.script.push({ text: "more ".repeat(20_000), delay: 20 });
    const [busy, other] = [await newThread(), await newThread()];
    await sendMessage(busy.actor, busy.id, { text: "Write a saga" });
    await expect.poll(() => model.calls("answer").length).toBe(1);
    await other.say("hello");
    await expect.poll(() => titleOf(other)).toBe("A written title");
    expect(model.calls("title").at(-1).beside).toContain("answer");
    await stopRun(busy.actor, busy.id);
  });

  it("hold up no others when they stall", async () => {
    const model = await use("openai");
    const stall = Promise.withResolvers();
    for (const purpose of ["title", "extract"]) {
      const usual = model.replies[purpose];
      model.replies[purpose] = async (request) =>
        promptOf(request).includes("swamp") ? stall.promise.then(() => usual) : usual;
    }
    const [stuck, other] = [await newThread(), await newThread()];
    await stuck.say("Write about my swamp");
    await expect.poll(() => model.calls("title").length + model.calls("extract").length).toBe(2);
    await other.say("I work at Norvik.");
    await expect.poll(() => titleOf(other)).toBe("A written title");
    await expect.poll(() => model.calls("extract").length).toBe(2);
    expect(await listMemories(other.actor, {})).toHaveLength(1);
    expect(await titleOf(stuck)).toBe("New thread");
    stall.resolve();
  });
});
