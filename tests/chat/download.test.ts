import { randomBytes } from "node:crypto";
import { globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, it } from "vitest";
import { downloadBuiltinModel } from "@/lib/lifecycle/model-settings";
import { cancelDownload } from "@/lib/models/builtin/download";
import { modelStatus, retryLocalModels } from "@/lib/models/status";
import { hubDouble } from "../doubles/hub";
import { scratchFolder } from "../support/environment";
import { configure, newThread, runFootnote } from "../support/in-process";

runFootnote();
const DEFAULT = "ggml-org/SmolLM3-3B-GGUF/SmolLM3-Q4_K_M.gguf";
const [WEIGHTS, SMALL, LARGE] = [400_000, 1_000, 2_000].map((size) => randomBytes(size));
let hub;
let folder;
beforeEach(async () => {
  hub = await hubDouble({
    [DEFAULT]: WEIGHTS,
    "acme/tiny-GGUF/tiny-Q4_K_M.gguf": SMALL,
    "acme/tiny-GGUF/tiny-Q8_0.gguf": LARGE,
  });
  folder = scratchFolder();
});
afterEach(() => cancelDownload().then(hub.close));

/** With the built-in model chosen, so that no Ollama is looked for. */
const BUILTIN = { provider: "builtin", id: "any" };
const start = (settings = {}) =>
  configure({
    HF_ENDPOINT: hub.url,
    FOOTNOTE_MODELS_DIR: folder,
    EMBEDDING_PROVIDER: "none",
    MODEL_PROVIDER: "",
    ...settings,
  });
const chat = async () => (await modelStatus(BUILTIN)).local.find(({ task }) => task === "chat");
const onDisk = () => globSync("**/*.gguf*", { cwd: folder });
const answer = async () => (await (await newThread(undefined, { model: BUILTIN })).say("hello")).text;

it("offers the model with its size, and asks the hub nothing until then", async () => {
  start();
  expect(await modelStatus(BUILTIN)).toMatchObject({
    provider: "none",
    download: { model: "SmolLM3-3B", bytes: 1_915_305_312 },
  });
  expect(await answer()).toContain("can only quote");
  expect([await chat(), hub.requests]).toEqual([undefined, []]);
});

it("shows progress, answers in quotes meanwhile, and leaves nothing when cancelled", async () => {
  start();
  hub.script.push({ bytes: 100_000, stall: true });
  downloadBuiltinModel();
  await expect.poll(chat).toMatchObject({ state: "loading", downloaded: 0.25 });
  expect(await answer()).toContain("can only quote");
  await cancelDownload();
  expect([await chat(), onDisk()]).toEqual([undefined, []]);
});

it("takes over from an Ollama that was named and has never answered, once it is there", async () => {
  start();
  expect(await modelStatus()).toMatchObject({ provider: "ollama", error: expect.any(String) });
  downloadBuiltinModel();
  await expect.poll(() => modelStatus()).toMatchObject({ provider: "builtin", error: undefined });
});

it("goes on from where it was, after a restart and after a dropped connection", async () => {
  mkdirSync(dirname(join(folder, DEFAULT)), { recursive: true });
  writeFileSync(join(folder, `${DEFAULT}.part`), WEIGHTS.subarray(0, 50_000));
  hub.script.push({ bytes: 100_000 });
  start();
  await expect.poll(chat).toMatchObject({ state: "ready" });
  expect(hub.transfers().map(({ headers }) => headers.range)).toEqual(["bytes=50000-", "bytes=150000-"]);
  expect(readFileSync(join(folder, DEFAULT)).equals(WEIGHTS)).toBe(true);
  expect(await modelStatus(BUILTIN)).toMatchObject({ provider: "builtin", download: undefined });
});

it.each([
  [{ claimedBytes: 1e15 }, /needs .* GB of disk space, and .* is free/, 0],
  [{ damaged: true }, /arrived damaged/, 1],
])("says why it failed, keeps no file, and can be tried again: %j", async (fault, reason, transfers) => {
  Object.assign(hub, fault);
  start({ MODEL_PROVIDER: "builtin" });
  await expect.poll(chat).toMatchObject({ state: "failed", error: expect.stringMatching(reason) });
  expect([onDisk(), hub.transfers().length]).toEqual([[], transfers]);
  expect(await answer()).toContain("can only quote");
  Object.assign(hub, { claimedBytes: undefined, damaged: false });
  retryLocalModels();
  await expect.poll(chat).toMatchObject({ state: "ready" });
});

it.each([
  ["acme/tiny-GGUF", "tiny-Q4_K_M.gguf"],
  ["hf:acme/tiny-GGUF:q8_0", "tiny-Q8_0.gguf"],
  ["acme/tiny-GGUF/tiny-Q8_0.gguf", "tiny-Q8_0.gguf"],
  ["https://huggingface.co/acme/tiny-GGUF/blob/main/tiny-Q8_0.gguf", "tiny-Q8_0.gguf"],
])("takes CHAT_MODEL=%s from the hub", async (CHAT_MODEL, file) => {
  start({ MODEL_PROVIDER: "builtin", CHAT_MODEL });
  await expect.poll(chat).toMatchObject({ state: "ready" });
  expect(onDisk()).toEqual([join("acme", "tiny-GGUF", file)]);
});

it.each([
  ["acme/tiny-GGUF:Q2_K", /no single GGUF file in Q2_K/],
  ["acme/other/model.gguf", /status 404.*CHAT_MODEL/],
  ["/nowhere/model.gguf", /no file at the path in CHAT_MODEL/],
])("says what is wrong with CHAT_MODEL=%s", async (CHAT_MODEL, reason) => {
  start({ MODEL_PROVIDER: "builtin", CHAT_MODEL });
  await expect.poll(chat).toMatchObject({ state: "failed", error: expect.stringMatching(reason) });
});

it("answers in quotes, and says why, when the file is no model", async () => {
  writeFileSync(join(folder, "mine.gguf"), SMALL);
  start({ CHAT_MODEL: join(folder, "mine.gguf"), MODEL_IDLE_SECONDS: "1" });
  expect(await modelStatus()).toMatchObject({ provider: "builtin", model: "mine" });
  expect(await answer()).toContain("can only quote");
  expect(await chat()).toMatchObject({ state: "failed", error: expect.stringContaining("whole GGUF") });
});
