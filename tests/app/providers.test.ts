import { afterAll, afterEach, describe, expect, it } from "vitest";
import { addMemory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { modelStatus } from "@/lib/models/status";
import { retryAnswer, sendMessage } from "@/lib/modes/turns";
import { awaitTurn, followRun } from "@/lib/runs/follow";
import { stopRun } from "@/lib/runs/stop";
import { viewThread } from "@/lib/runs/views";
import { searchWeb } from "@/lib/tools/web-search/search";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { freePort, loopback } from "../doubles/loopback";
import { KEY, modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { filler, KETTLE, makePdf } from "../support/pdfs";

runFootnote();
const open = [];
afterEach(idle);
afterAll(() => Promise.all(open.map((double) => double.close())));

async function use(provider, settings = {}, options = {}) {
  const double = await modelDouble(provider, options);
  open.push(double);
  configure({ ...double.settings, EMBEDDING_PROVIDER: "none", ...settings });
  return double;
}

describe.each(["groq", "openai", "azure", "ollama"])("%s", (provider) => {
  it("is detected, routes, streams an answer, and has its calls logged without their text", async () => {
    const model = await use(provider);
    model.replies.answer = "<think>hm</think>\nThe sky scatters blue light.";
    const thread = await newThread();
    expect(await thread.say("Why is the sky blue?")).toMatchObject({
      status: "done",
      route: "direct",
      text: "The sky scatters blue light.",
    });
    await idle();
    const calls = await sql`select * from calls where profile_id = ${thread.actor.profileId} order by id`;
    expect(calls).toMatchObject(
      ["gate", "answer", "title"].map((purpose) => ({
        purpose,
        provider,
        outcome: "done",
        inputTokens: expect.any(Number),
      })),
    );
    expect(JSON.stringify(calls)).not.toContain("sky");
  });

  it("is reached by Stop", async () => {
    const model = await use(provider);
    model.script.push({ text: "more ".repeat(2000), delay: 20 });
    const { actor, id } = await newThread();
    await sendMessage(actor, id, { text: "Write a saga" });
    await expect.poll(() => model.calls("answer").length).toBe(1);
    await stopRun(actor, id);
    await expect.poll(() => model.calls("answer")[0].hungUp).toBe(true);
  });

  it("is tried again after a transient failure", async () => {
    const model = await use(provider);
    model.script.push({ status: 503, body: { error: "busy" } }, { text: "", cut: true });
    expect(await (await newThread()).say("hello")).toMatchObject({ status: "done", text: "Here is the answer." });
    expect(model.calls("answer")).toHaveLength(3);
  });

  it.each([true, "error"])("keeps the partial answer when the stream breaks (%s), and can be retried", async (cut) => {
    const model = await use(provider);
    model.script.push({ text: "Half of an", cut });
    const thread = await newThread();
    expect(await thread.say("hello")).toMatchObject({
      status: "failed",
      text: "Half of an",
      error: expect.stringContaining("Try again"),
    });
    expect((await awaitTurn(thread.actor, await retryAnswer(thread.actor, thread.id))).status).toBe("done");
  });

  it("says what to do about a model that it does not have, and loses no message", async () => {
    await use(provider, { CHAT_MODEL: "retired" });
    const thread = await newThread();
    expect(await thread.say("hello")).toMatchObject({
      status: "failed",
      error: expect.stringMatching(/does not offer this model.*CHAT_MODEL/),
    });
    expect((await viewThread(thread.actor, thread.id)).messages[0].text).toBe("hello");
  });
});

it("names the setting for a refused key, without repeating the key or the request", async () => {
  const model = await use("groq", { GROQ_API_KEY: "gsk_wrong_secret" });
  const { error } = await (await newThread()).say("hello");
  expect(error).toContain("GROQ_API_KEY");
  expect(error).not.toContain("gsk_wrong_secret");
  expect(model.requests.filter(({ body }) => body?.stream)).toHaveLength(1);
});

it("reports a configured provider that is down, and sends the text to no other", async () => {
  const other = await use("ollama", { OPENAI_BASE_URL: `http://127.0.0.1:${await freePort()}/v1` });
  expect((await (await newThread()).say("hello")).error).toMatch(/could not be reached.*OPENAI_BASE_URL/);
  expect((await modelStatus()).error).toMatch(/could not be reached/);
  expect(other.requests).toEqual([]);
});

it.each([
  ["ollama", "OLLAMA_HOST", "", 404, "<h1>File not found</h1>"],
  ["ollama", "OLLAMA_HOST", "", 200, "<!doctype html><title>Another app</title>"],
  ["ollama", "OLLAMA_HOST", "tiny", 404, "404 page not found"],
  ["openai", "OPENAI_BASE_URL", "", 404, "Cannot GET /models"],
  ["openai", "OPENAI_BASE_URL", "", 200, '{"hello":"world"}'],
  ["openai", "OPENAI_BASE_URL", "tiny", 404, '{"detail":"Not Found"}'],
  ["groq", "GROQ_BASE_URL", "", 404, ""],
  ["azure", "AZURE_OPENAI_ENDPOINT", "tiny", 404, '{"error":{"code":"404","message":"Resource not found"}}'],
])(
  "blames a wrong address for %s on %s, and not on the model '%s' (%i %s)",
  async (provider, setting, model, status, body) => {
    const stranger = await loopback((_, response) => response.writeHead(status).end(body));
    open.push(stranger);
    await use(provider, { [setting]: stranger.url, CHAT_MODEL: model });
    expect((await (await newThread()).say("hello")).error).toMatch(new RegExp(`not found at its address.*${setting}`));
  },
);

it.each([{ detail: "Model not found" }, { error: { message: "No endpoints found for acme/old" } }])(
  "takes a 404 with %j for a missing model",
  async (body) => {
    (await use("openai")).script.push({ status: 404, body });
    expect((await (await newThread()).say("hello")).error).toContain("does not offer this model");
  },
);

it("understands Gemini's errors, which come in an array", async () => {
  const model = await use("openai");
  model.script.push({
    status: 400,
    body: [
      { error: { code: 400, message: "API key not valid. Please pass a valid API key.", status: "INVALID_ARGUMENT" } },
    ],
  });
  expect((await (await newThread()).say("hello")).error).toContain("OPENAI_API_KEY");
});

it("uses Azure's v1 API when no version is set, and Chat Completions for a deployment that has no Responses API", async () => {
  const model = await use("azure", { AZURE_OPENAI_API_VERSION: "" });
  expect((await (await newThread()).say("hello")).status).toBe("done");
  expect(model.requests.slice(0, 2)).toMatchObject(
    ["responses", "chat/completions"].map((route) => ({ path: `/openai/v1/${route}`, headers: { "api-key": KEY } })),
  );
});

it("C4: sets Ollama's window and trims the prompt itself, keeping the system prompt", async () => {
  const model = await use("ollama", {}, { window: 2048 });
  const turn = await (await newThread()).say(`Proofread this: ${"lorem ipsum ".repeat(3000)}`);
  expect(turn).toMatchObject({ status: "done", notices: [expect.stringContaining("left out")] });
  expect(model.calls("answer")).toMatchObject([
    { body: { model: "tiny:latest", truncate: false, options: { num_ctx: 2048 } } },
  ]);
  expect(promptOf(model.calls("answer")[0])).toMatch(/^You are Footnote/);
});

describe("Groq's free tier", () => {
  it("answers five PDF questions in a row, and shows its waits", async () => {
    // The allowance is the real 8,000 tokens. Only the minute in which it refills is shortened.
    const model = await use("groq", {}, { tokensPerMinute: 8_000, minuteMs: 10_000 });
    const thread = await newThread();
    await thread.upload(await makePdf(filler(30)));
    const steps = [];
    for (const topic of ["harbour dredging", "staff rotas", "ferry timetables", "fuel storage", "customs forms"]) {
      const runId = await sendMessage(thread.actor, thread.id, {
        text: `According to the PDF, when did the committee review ${topic}?`,
      });
      const events = await Array.fromAsync(followRun(thread.actor, runId));
      expect(events.find(({ type }) => type === "data-turn").data).toMatchObject({
        route: "documents",
        text: "Here is the answer [1].",
      });
      steps.push(...events.filter(({ type }) => type === "data-step").map(({ data }) => data));
    }
    expect(model.refusals).toBeGreaterThan(0);
    expect(steps).toContainEqual({ label: expect.stringContaining("rate limit"), until: expect.any(Number) });
  });

  it("packs again, smaller, when an account's allowance is lower still", async () => {
    await use("groq", {}, { tokensPerMinute: 2_500, minuteMs: 2_000 });
    expect((await (await newThread()).say(`Proofread this: ${"lorem ipsum ".repeat(3000)}`)).status).toBe("done");
  });

  it("does not wait out a daily limit", async () => {
    const model = await use("groq");
    model.script.push({
      status: 429,
      body: { error: { message: "tokens per day", code: "rate_limit_exceeded" } },
      headers: { "retry-after": "3600" },
    });
    expect((await (await newThread()).say("hello")).error).toContain("about 60 minutes");
  });
});

it.each(["ollama", "openai", "azure"])("embeds through %s", async (provider) => {
  await use(provider, { EMBEDDING_PROVIDER: provider, AZURE_OPENAI_EMBEDDING_DEPLOYMENT: "vectors" });
  const thread = await newThread();
  await thread.upload(await makePdf(KETTLE));
  await addMemory(thread.actor, { content: "I collect antique maps." });
  expect((await searchThread(thread.actor, thread.id, { query: "warranty" })).passages[0].page).toBe(3);
  expect(await recall(thread.actor, { query: "antique maps" })).toHaveLength(1);
  expect(
    await sql`select from vectors where space_id = ${thread.actor.profileId} and starts_with(model, ${provider})`,
  ).toHaveLength(5);
});

it("gives EmbeddingGemma its prefixes, under a name that sets vectors made without them apart", async () => {
  const model = await use("ollama", { EMBEDDING_PROVIDER: "ollama", EMBEDDING_MODEL: "embeddinggemma" });
  const actor = await newActor();
  await addMemory(actor, { content: "I collect antique maps." });
  await recall(actor, { query: "antique maps" });
  expect(model.requests.flatMap(({ body }) => body?.input ?? [])).toEqual(
    expect.arrayContaining([
      "title: none | text: I collect antique maps.",
      "task: search result | query: antique maps",
    ]),
  );
  expect(await sql`select distinct model from vectors where space_id = ${actor.profileId}`).toEqual([
    { model: "ollama:embeddinggemma+prefix" },
  ]);
});

describe("web search", async () => {
  const search = await searchDouble();
  open.push(search);
  const tavily = { TAVILY_BASE_URL: search.url, TAVILY_API_KEY: KEY };
  const searxng = { SEARXNG_URL: search.url };
  const find = async (settings, query = "regatta") => {
    configure(settings);
    search.requests.length = 0;
    return searchWeb(await newActor(), query, new AbortController().signal);
  };

  it("sends Tavily its key, or asks for keyless mode", async () => {
    await find(tavily);
    expect(search.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(await find({ TAVILY_BASE_URL: search.url })).toHaveLength(2);
  });

  it("sends SearXNG no commands", async () => {
    await find(searxng, "!!g regatta :fr <3 wow!");
    expect(search.queries()).toEqual(["g regatta fr 3 wow!"]);
  });

  it("tries again after a server error", async () => {
    search.script.push({ status: 502, body: {} });
    expect(await find(searxng)).toHaveLength(2);
  });

  it.each([
    [/TAVILY_API_KEY/, tavily, 401, { detail: { error: "Unauthorized" } }],
    [/plan's limit/, tavily, 432, { detail: { error: "Plan limit" } }],
    [
      /keyless/,
      { TAVILY_BASE_URL: search.url },
      429,
      { error: { code: "limit", message: "Shared limit", retry_after_seconds: 60 } },
    ],
    [/search\.formats/, searxng, 403, {}],
    [/engines did not answer/, searxng, 200, { results: [], unresponsive_engines: [["brave", "timeout"]] }],
  ])("says what to do, and does not try again: %s", async (advice, settings, status, body) => {
    search.script.push({ status, body });
    await expect(find(settings)).rejects.toThrow(advice);
    expect(search.requests).toHaveLength(1);
  });
});
