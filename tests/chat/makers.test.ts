import { afterAll, describe, expect, it } from "vitest";
import { modelStatus } from "@/lib/models/status";
import { makerDouble, SEAL } from "../doubles/makers";
import { modelDouble } from "../doubles/models";
import { configure, idle, newThread, runFootnote } from "../support/in-process";

runFootnote();
const open = [];
afterAll(() => Promise.all(open.map((double) => double.close())));

async function use(pending, settings = {}) {
  const double = await pending;
  open.push(double);
  configure({ ...double.settings, EMBEDDING_PROVIDER: "none", ...settings });
  return double;
}

describe.each(["openai", "azure", "anthropic", "gemini"])("%s, through its own API", (maker) => {
  it("calls a tool, gets its reasoning back with the result, and names the thread", async () => {
    const model = await use(makerDouble(maker));
    model.script.push({ call: ["calculator", { expression: "17 * 3" }] }, { text: "It is 51." });
    const thread = await newThread();
    expect(await thread.say("What is 17 * 3?")).toMatchObject({
      status: "done",
      text: "It is 51.",
      calls: [{ status: "done" }],
    });
    expect(JSON.stringify(model.answers()[1].body)).toContain(SEAL);
    if (/openai|azure/.test(maker)) expect(model.answers().map(({ body }) => body.store)).toEqual([false, false]);
    await idle();
    expect((await thread.view()).title).toBe("A written title");
    expect(await modelStatus()).toMatchObject({ error: undefined, profile: { tools: true } });
  });

  it("has an answer that stops in mid-air marked as broken off", async () => {
    (await use(makerDouble(maker))).script.push({ text: "The dose", cut: true });
    expect(await (await newThread()).say("Write a saga")).toMatchObject({
      status: "failed",
      text: "The dose",
      error: expect.stringMatching(/Try again/),
    });
  });
});

it("keeps to a dated Azure version until a model asks for the Responses API", async () => {
  const model = await use(makerDouble("azure"), { AZURE_OPENAI_API_VERSION: "2024-10-21" });
  expect((await (await newThread()).say("Write a saga")).status).toBe("done");
  expect(model.requests.slice(0, 2).map(({ path }) => path)).toEqual([
    "/openai/deployments/gpt-5.6/chat/completions",
    "/openai/v1/responses",
  ]);
});

describe("Gemini's 429", () => {
  const exhausted = (quotaId, limit, retryDelay) => ({
    status: 429,
    body: {
      error: {
        code: 429,
        status: "RESOURCE_EXHAUSTED",
        message: `You exceeded your current quota.\n* Quota exceeded for metric: requests, limit: ${limit}`,
        details: [{ violations: [{ quotaId }] }, { retryDelay }],
      },
    },
  });

  it.each([
    [exhausted("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", 0, "20s"), /no quota for this model.*limit: 0/],
    [exhausted("GenerateRequestsPerDayPerProjectPerModel-FreeTier", 20, "20s"), /today’s quota.*limit: 20/],
    [exhausted("GenerateRequestsPerMinutePerProjectPerModel-FreeTier", 5, "600s"), /limit: 5.*about 10 minutes/],
  ])("is not waited out where that cannot help, and gives its reason: %#", async (reply, reason) => {
    const model = await use(makerDouble("gemini"));
    model.script.push(reply);
    expect((await (await newThread()).say("hello")).error).toMatch(reason);
    expect(model.answers()).toHaveLength(1);
  });

  it("is waited out for a minute's quota", async () => {
    (await use(makerDouble("gemini"))).script.push(exhausted("GenerateRequestsPerMinute", 5, "0.2s"));
    expect((await (await newThread()).say("hello")).status).toBe("done");
  });
});

describe("Ollama", () => {
  const thinking = () => modelDouble("ollama", { capabilities: ["completion", "thinking"] });

  it("is asked to send a thinking model's reasoning apart", async () => {
    const model = await use(thinking());
    model.script.push({ reasoning: "They want a colour.", text: "Blue." });
    const thread = await newThread();
    await thread.say("Write one colour");
    expect((await thread.view()).messages[1]).toMatchObject({ text: "Blue.", reasoning: "They want a colour." });
    expect(model.calls("answer")[0].body.think).toBe(true);
    expect(model.calls("answer")[0].body.tools).toBeUndefined();
  });

  it("gives gpt-oss a level of thinking", async () => {
    const model = await use(thinking());
    model.models = ["gpt-oss:20b"];
    await (await newThread()).say("hello");
    expect(model.calls("answer")[0].body.think).toBe("low");
  });

  it("has a crash in its stream reported in its own words", async () => {
    (await use(modelDouble("ollama"))).script.push({ text: "Half of an", cut: "error" });
    expect((await (await newThread()).say("hello")).error).toContain("broke off (runner crashed)");
  });
});
