import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { loadStoredSettings } from "@/lib/db/stored-settings";
import { connect, disconnect, listConnections } from "@/lib/lifecycle/connections";
import { setDefaultModel } from "@/lib/lifecycle/model-settings";
import { listOffers } from "@/lib/models/catalogue";
import { modelStatus } from "@/lib/models/status";
import { readUsage } from "@/lib/models/usage";
import { settings } from "@/lib/settings";
import { updateThread } from "@/lib/threads/threads";
import { freePort, json, loopback } from "../doubles/loopback";
import { makerDouble } from "../doubles/makers";
import { KEY, modelDouble } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";

runFootnote();
const doubles = await Promise.all([
  modelDouble("groq"),
  modelDouble("ollama"),
  modelDouble("openai"),
  modelDouble("openai"),
  searchDouble(),
]);
const [groq, ollama, openai, another, search] = doubles;
afterAll(() => Promise.all(doubles.map((double) => double.close())));

/** Starts again with this environment. Without one, only Ollama is set up. */
async function restart(environment = {}) {
  const addresses = { GROQ_BASE_URL: groq.settings.GROQ_BASE_URL, TAVILY_BASE_URL: search.url };
  configure({ ...ollama.settings, ...addresses, EMBEDDING_PROVIDER: "none", ...environment });
  await loadStoredSettings();
}
beforeEach(async () => {
  for (const double of [groq, ollama, openai, another]) double.reset();
  search.requests.length = 0;
  await sql`delete from stored_settings`;
  await restart();
});

const stateOf = async (name) => (await listConnections()).connections.find((each) => each.name === name);
const chats = (double) => double.requests.filter(({ purpose }) => purpose);
const TINY = { provider: "ollama", id: "tiny:latest" };

describe("a key from Settings", () => {
  it("answers at once and after a restart, is stored encrypted, and never comes back", async () => {
    expect(await connect("groq", { key: ` ${KEY}\n` })).toEqual({ message: "Connected. It offers 2 chat models." });
    await (await newThread()).say("hello");
    expect([groq.calls("answer").length, ollama.calls("answer").length]).toEqual([1, 0]);

    const [{ sealed }] = await sql`select sealed from stored_settings`;
    const secret = join(settings().FOOTNOTE_DATA_DIR, "secret");
    const shown = JSON.stringify([await listConnections(), await modelStatus(), await listOffers()]);
    for (const text of [sealed, Buffer.from(sealed, "base64").toString(), shown, readFileSync(secret, "utf8")])
      expect(text).not.toContain(KEY);
    expect(statSync(secret).mode & 0o077).toBe(0);
    await idle();
    await restart();
    expect((await modelStatus()).provider).toBe("groq");
    await disconnect("groq");
    expect([(await modelStatus()).provider, await sql`select from stored_settings where name = 'groq'`]).toEqual([
      "ollama",
      [],
    ]);
  });

  it("leaves a conversation with the provider that it has had, when the default moves", async () => {
    const [begun, unused] = [await newThread(), await newThread()];
    await begun.say("Write about my diagnosis");
    await idle();
    await connect("groq", { key: KEY });
    await begun.say("thanks");
    await idle();
    expect([chats(groq), (await begun.view()).model]).toEqual([[], TINY]);
    await unused.say("hello");
    await idle();
    await disconnect("groq");
    expect((await unused.say("thanks")).error).toContain("Groq is not connected");
  });

  it("asks to be entered again under another secret", async () => {
    await connect("groq", { key: KEY });
    await restart({ FOOTNOTE_SECRET: "s".repeat(32) });
    expect([(await stateOf("groq")).state, settings().GROQ_API_KEY]).toEqual(["unreadable", undefined]);
    await connect("groq", { key: KEY });
    expect((await stateOf("groq")).state).toBe("stored");
  });

  it("yields to the environment, whose own key can be sent to no address from the page", async () => {
    await connect("groq", { key: KEY });
    await connect("openai", { address: `${openai.url}/v1`, key: KEY });
    await connect("tavily", { key: "tvly-stored" });
    await restart({ GROQ_API_KEY: "from-the-environment", OPENAI_API_KEY: "precious", SEARXNG_URL: search.url });
    expect(settings()).toMatchObject({
      GROQ_API_KEY: "from-the-environment",
      OPENAI_BASE_URL: undefined,
      TAVILY_API_KEY: undefined,
    });
    expect(await stateOf("groq")).toEqual({ name: "groq", state: "environment", lockedBy: "GROQ_API_KEY" });
    for (const name of ["groq", "openai", "tavily"])
      await expect(connect(name, { address: openai.url, key: KEY })).rejects.toMatchObject({ code: "conflict" });
  });

  it("does not take over a model that the environment names", async () => {
    await restart({ CHAT_MODEL: "tiny:latest" });
    await connect("groq", { key: KEY });
    expect(await modelStatus()).toMatchObject({ provider: "ollama", model: "tiny:latest" });
    await expect(setDefaultModel({ model: TINY })).rejects.toMatchObject({ code: "conflict" });
  });
});

describe("the check", () => {
  it("says what is wrong, keeps what worked before, and repeats nothing that the server said", async () => {
    const stranger = await loopback((_, response) => json(response, 400, { error: { message: "internal secret" } }));
    await connect("openai", { address: `${openai.url}/v1/`, key: KEY });
    const refusals = [
      ["groq", { key: "wrong" }, /key was refused/],
      ["groq", {}, /Enter the key/],
      ["groq", { key: "two words" }, /has a space/],
      ["openai", { address: `http://127.0.0.1:${await freePort()}` }, /Nothing answered/],
      ["openai", { address: stranger.url }, /^No list of models was found at this address. It usually ends in \/v1.$/],
      ["openai", { address: "file:///etc" }, /must be an address/],
      ["openai", { address: `http://me:word@127.0.0.1:${openai.port}` }, /cannot hold a password/],
      ["searxng", { address: stranger.url }, /no usable results/],
      ["constructor", {}, /must be one of/],
    ];
    for (const [name, values, reason] of refusals) await expect(connect(name, values)).rejects.toThrow(reason);
    await stranger.close();
    expect(await sql`select name from stored_settings`).toEqual([{ name: "openai" }]);
    expect((await stateOf("openai")).address).toBe(`${openai.url}/v1`);
  });

  it("takes Ollama's address as people write it", async () => {
    // MODEL_PROVIDER keeps the default address from being tried meanwhile.
    await restart({ OLLAMA_HOST: "", MODEL_PROVIDER: "none" });
    expect((await connect("ollama", { address: `127.0.0.1:${ollama.port}` })).message).toContain(
      "not used while MODEL_PROVIDER",
    );
    await restart({ OLLAMA_HOST: "" });
    expect(await modelStatus()).toMatchObject({ provider: "ollama", model: "tiny:latest" });
  });

  it("makes one search, and the provider that passes takes the other's place", async () => {
    await connect("tavily", { key: "tvly-stored" });
    await connect("searxng", { address: search.url });
    expect(search.queries()).toEqual(["dictionary", "dictionary"]);
    expect((await stateOf("tavily")).state).toBe("unset");
    expect((await (await newThread()).say("Search the web for the regatta")).approval.provider).toBe("SearXNG");
  });
});

describe("a thread's model", () => {
  beforeEach(() => connect("groq", { key: KEY }));

  it("is chosen from the chat models that the providers offer now", async () => {
    groq.models = ["qwen/new", "whisper-large-v3", "meta-llama/llama-prompt-guard"];
    const quotes = { provider: "none", models: [""] };
    expect(await listOffers()).toEqual([
      { provider: "groq", models: ["qwen/new"] },
      { provider: "ollama", models: ["tiny:latest"] },
      quotes,
    ]);
    await restart({ OLLAMA_HOST: `127.0.0.1:${await freePort()}` });
    expect((await listOffers())[1]).toMatchObject({ models: [], error: expect.stringContaining("ollama serve") });
    await restart({ MODEL_PROVIDER: "none" });
    expect(await listOffers()).toEqual([quotes]);
    await expect(newThread(undefined, { model: TINY })).rejects.toMatchObject({ code: "model_unavailable" });
  });

  it("keeps all of the thread's text with its provider: routing, titles, summaries and memory too", async () => {
    await restart({ CHAT_CONTEXT_TOKENS: "8192" });
    const thread = await newThread(undefined, { model: TINY });
    await thread.say("Who painted the ceiling of the old chapel?");
    for (let turn = 0; turn < 3; turn++) await thread.say(`Write about my garden. ${"It is green. ".repeat(250)}`);
    await idle();
    expect(new Set(chats(ollama).map(({ purpose }) => purpose))).toEqual(
      new Set(["gate", "answer", "title", "extract", "summary"]),
    );
    expect(chats(groq)).toEqual([]);

    await updateThread(thread.actor, thread.id, { model: { provider: "none" } });
    ollama.reset();
    expect((await thread.say("hello")).text).toContain("can only quote");
    await idle();
    expect([chats(groq), chats(ollama)]).toEqual([[], []]);
  });

  it("follows the default from Settings where none is chosen", async () => {
    await setDefaultModel({ model: TINY });
    await (await newThread()).say("hello");
    await idle();
    expect([chats(groq).length, ollama.calls("answer").length]).toEqual([0, 1]);
  });

  it("once retired or disconnected, is reported and never swapped, and another can answer the same message", async () => {
    const retired = { provider: "groq", id: "llama-3.3-70b-versatile" };
    const thread = await newThread(undefined, { model: retired });
    expect((await modelStatus(retired)).error).toBe(
      "Groq does not list llama-3.3-70b-versatile. Choose another model.",
    );
    expect((await thread.say("hello")).error).toMatch(/does not offer this model.*Choose another/);
    await idle();
    await disconnect("groq");
    expect((await thread.retry()).error).toBe("Groq is not connected. Choose another model.");
    expect((await thread.view()).messages[1].errorCode).toBe("model_unavailable");
    await idle();
    expect(chats(ollama)).toEqual([]);
    await updateThread(thread.actor, thread.id, { model: TINY });
    expect((await thread.retry()).status).toBe("done");
  });
});

describe("named connections", () => {
  const [first, second] = [openai, another].map(({ url }) => ({ address: `${url}/v1`, key: KEY }));
  const at = (provider) => ({ provider, id: "local-chat" });

  it("stand side by side, each with its own threads", async () => {
    await connect("Study", { preset: "llamacpp", ...first });
    await connect("Büro 2", second);
    expect(await stateOf("Study")).toEqual({
      name: "Study",
      preset: "llamacpp",
      state: "stored",
      address: first.address,
    });
    expect((await listOffers()).map(({ provider }) => provider)).toEqual(["Büro 2", "Study", "ollama", "none"]);
    await (await newThread(undefined, { model: at("Study") })).say("Write about my diagnosis");
    await idle();
    expect([openai.calls("answer").length, chats(another)]).toEqual([1, []]);
    await disconnect("Study");
    expect([await stateOf("Study"), (await stateOf("Büro 2")).state]).toEqual([undefined, "stored"]);
    for (const name of ["builtin", "a/b", "x".repeat(41)])
      await expect(connect(name, first)).rejects.toMatchObject({ code: "invalid_request" });
  });

  it.each([
    ["a named connection", at("Study"), (values) => connect("Study", values)],
    ["the default, in Settings", null, (values) => connect("openai", values)],
    [
      "the default, in the environment",
      null,
      ({ address }) => restart({ OPENAI_BASE_URL: address, OPENAI_API_KEY: KEY }),
    ],
  ])("ask before a thread's history goes to a new address of %s", async (_, model, move) => {
    await move(first);
    const thread = await newThread(undefined, { model });
    await thread.say("Write about my diagnosis");
    await idle();
    await move(second);
    await updateThread(thread.actor, thread.id, { pinned: true });
    expect((await thread.say("I have told my sister about it.")).error).toMatch(/has a new address.*Choose a model/);
    await idle();
    expect(chats(another)).toEqual([]);
    const { model: held } = await thread.view();
    expect((await modelStatus(held)).error).toContain("has a new address");

    await move(first);
    expect((await thread.retry()).status).toBe("done");
    await idle();
    await move(second);
    await updateThread(thread.actor, thread.id, { model });
    expect((await thread.retry()).status).toBe("done");
    expect(another.calls("answer")).toHaveLength(1);
  });

  it("check a key with a server whose list of models is public", async () => {
    const router = await modelDouble("openai", { like: "openrouter" });
    const values = { preset: "openrouter", address: `${router.url}/v1` };
    await expect(connect("OpenRouter", values)).rejects.toThrow("Enter the key");
    await expect(connect("OpenRouter", { ...values, key: "wrong" })).rejects.toThrow("key was refused");
    expect((await connect("OpenRouter", { ...values, key: KEY })).message).toContain("Connected");
    await router.close();
  });

  it("take Anthropic's key, and leave one in the environment unused until it is chosen", async () => {
    const anthropic = await makerDouble("anthropic");
    await restart({ ANTHROPIC_BASE_URL: anthropic.url, ANTHROPIC_API_KEY: KEY });
    expect((await modelStatus()).provider).toBe("ollama");
    expect((await listOffers())[0]).toEqual({ provider: "anthropic", models: ["claude-sonnet-4-5-20250929"] });
    await restart({ ANTHROPIC_BASE_URL: anthropic.url });
    await expect(connect("anthropic", { key: "wrong" })).rejects.toThrow("key was refused");
    await connect("anthropic", { key: KEY });
    expect((await modelStatus()).provider).toBe("anthropic");
    expect((await connect("Proxy", { address: `${anthropic.url}/v1`, key: KEY })).message).toContain("1 chat model");
    await anthropic.close();
  });
});

it("never says that a model answers when its server does not list it", async () => {
  await restart({ ...openai.settings, CHAT_MODEL: "gone" });
  expect(await modelStatus()).toMatchObject({ listed: false, error: expect.stringContaining("does not list gone") });
  await restart({ ...openai.settings, OPENAI_BASE_URL: `${openai.url}/elsewhere`, CHAT_MODEL: "local-chat" });
  expect((await modelStatus()).listed).toBeUndefined();
  await restart(openai.settings);
  expect((await modelStatus()).listed).toBe(true);
});

it("C10: says why a provider will not answer, before anything is asked", async () => {
  await restart({ GROQ_API_KEY: "revoked" });
  expect((await modelStatus()).error).toMatch(/refused the request.*Check GROQ_API_KEY/);
  await restart({ GROQ_API_KEY: KEY, GROQ_BASE_URL: `http://127.0.0.1:${await freePort()}` });
  expect((await modelStatus()).error).toContain("Groq could not be reached");
});

it("adds up a person's own tokens by their own day and by model", async () => {
  const [actor, other] = [await newActor(), await newActor()];
  const midnight = new Date().setUTCHours(0, 0, 0, 0) - 86_400_000;
  const call = ({ profileId }, model, hours, tokens) =>
    sql`insert into calls (profile_id, purpose, provider, model, outcome, milliseconds, input_tokens, output_tokens, created_at)
        values (${profileId}, 'answer', 'groq', ${model}, 'done', 1, ${tokens}, ${tokens && 1}, ${new Date(midnight + hours * 3_600_000)})`;
  for (const row of [
    [actor, "a", 1, 10],
    [actor, "a", 2, 20],
    [actor, "a", 3, null],
    [actor, "a", -1, 40],
    [actor, "b", 1, 5],
    [actor, "a", -24 * 40, 7],
    [other, "a", 1, 99],
  ])
    await call(...row);
  const rows = async (offset) =>
    (await readUsage(actor, { offset })).map(({ day, model, calls, inputTokens, outputTokens }) => [
      (Date.parse(day) - midnight) / 86_400_000,
      model,
      calls,
      inputTokens,
      outputTokens,
    ]);
  expect(await rows(0)).toEqual([
    [0, "a", 2, 30, 2],
    [0, "b", 1, 5, 1],
    [-1, "a", 1, 40, 1],
  ]);
  expect(await rows(120)).toEqual([
    [0, "a", 3, 70, 3],
    [0, "b", 1, 5, 1],
  ]);
});
