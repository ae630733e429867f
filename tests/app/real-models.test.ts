import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { z } from "zod";
import { askFastModel } from "@/lib/models/ask";
import { answeringModel } from "@/lib/models/choose";
import { modelStatus } from "@/lib/models/status";
import { streamReply } from "@/lib/models/stream-reply";
import { transcripts } from "@/lib/models/transcripts";
import { scratchFolder } from "../support/environment";
import { configure, newActor, newThread, runFootnote } from "../support/in-process";
import { MODEL_SERVERS, WINDOW } from "../support/model-servers";

const { TEST_GGUF, TEST_LLAMA_SERVER, TEST_OLLAMA, TEST_GGUF_CALLS_TOOLS } = process.env;
const socket = join(scratchFolder(), "model");
const builtin = async () => ({
  stop() {},
  settings: {
    MODEL_PROVIDER: "builtin",
    CHAT_MODEL: TEST_GGUF,
    CHAT_CONTEXT_TOKENS: String(WINDOW),
    MODEL_IDLE_SECONDS: "5",
    FOOTNOTE_MODEL_SOCKET: socket,
  },
});
const SERVERS = Object.entries({
  builtin,
  "llama-server": TEST_LLAMA_SERVER && MODEL_SERVERS["llama-server"],
  ollama: TEST_OLLAMA && MODEL_SERVERS.ollama,
}).filter(([, start]) => start);
const ignore = () => {};

async function reply(
  content,
  { signal = new AbortController().signal, onText = ignore, outputTokens = 8, tools = [] } = {},
) {
  return streamReply({
    actor: await newActor(),
    model: await answeringModel(null),
    instructions: "Be brief.",
    messages: [{ role: "user", content }],
    tools,
    mayBeEmpty: false,
    outputTokens,
    signal,
    ready: Promise.resolve(),
    sink: { text: onText, reasoning: ignore, retract: ignore },
    onWait: ignore,
  });
}

const askForJson = async (task = {}) =>
  askFastModel({
    actor: await newActor(),
    choice: null,
    purpose: "test",
    urgency: "patient",
    outputTokens: 40,
    // Nothing but the schema says what the JSON looks like.
    instructions: "Answer the question.",
    prompt: () => "Is snow cold?",
    schema: z.object({ verdict: z.enum(["aye", "nay"]), sure: z.boolean() }),
    ...task,
  });

describe.skipIf(!TEST_GGUF)("a real model", { timeout: 600_000 }, () => {
  runFootnote({ jobs: false });

  describe.each(SERVERS)("%s", (name, start) => {
    let server;
    beforeAll(async () => {
      server = await start();
      configure({ ...server.settings, EMBEDDING_PROVIDER: "none" });
    });
    afterAll(() => server.stop());

    it("answers a turn, and has its window and speed known", async () => {
      const turn = await (await newThread(undefined, { memoryPaused: true })).say(
        "Write the name of the capital of France.",
      );
      expect(turn).toMatchObject({ status: "done", text: expect.stringContaining("Paris") });
      expect(await modelStatus()).toMatchObject({
        listed: true,
        profile: { window: WINDOW, speed: { read: expect.any(Number) } },
      });
    });

    it("holds a reply to a schema", async () => {
      expect(await askForJson()).toEqual({ verdict: expect.stringMatching(/^(aye|nay)$/), sure: expect.any(Boolean) });
    });

    it.runIf(TEST_GGUF_CALLS_TOOLS && name !== "builtin")("calls a tool", async () => {
      const turn = await (await newThread(undefined, { memoryPaused: true })).say(
        "Use the calculator tool to work out 1234 * 5678.",
      );
      expect(turn.calls, turn.text).toMatchObject([{ name: "calculator", status: "done" }]);
      expect(turn.text).toMatch(/7,?006,?652/);
    });

    it("is stopped in mid-answer, and is free for the next", async () => {
      const stop = new AbortController();
      const stopped = reply("Write a very long story.", {
        signal: stop.signal,
        onText: () => stop.abort("stopped"),
        outputTokens: 1_500,
      });
      await expect(stopped).rejects.toBe("stopped");
      expect((await reply("Write a very long story.")).cutShort).toBe("tokens");
    });

    it("refuses an overlong prompt, and cuts nothing silently", async () => {
      await expect(reply("lorem ipsum ".repeat(WINDOW))).rejects.toMatchObject({ code: "prompt_too_large" });
    });

    describe.runIf(name === "builtin")("in its own process", () => {
      const NOTES = "The ferry leaves at nine, and the harbour closes at dusk. ".repeat(12);
      const cached = async (content) => (await reply(content)).usage.inputTokenDetails.cacheReadTokens;

      it("keeps a prompt's start in its cache, across a call for JSON", async () => {
        expect(await cached(`${NOTES} When does the ferry leave?`)).toBeLessThan(100);
        await askForJson();
        expect(await cached(`${NOTES} When does the harbour close?`)).toBeGreaterThan(140);
      });

      it("loads a task's examples from disk after another task, and answers as it did", async () => {
        const calls = [];
        const listen = (call) => calls.push(call);
        transcripts.subscribe(listen);
        const examples = [[`${NOTES} Is fire cold?`, '{"verdict":"nay","sure":true}']];
        for (const task of [{ examples }, {}, { examples }]) await askForJson(task);
        transcripts.unsubscribe(listen);
        const [first, , again] = calls;
        expect(again.usage.inputTokenDetails.cacheReadTokens).toBeGreaterThan(140);
        expect(again.reply).toBe(first.reply);
      });

      it("is unloaded when idle, and loaded again when needed", async () => {
        await expect.poll(() => existsSync(socket)).toBe(false);
        expect(await cached(`${NOTES} When does the ferry leave?`)).toBe(0);
      });
    });
  });
});
