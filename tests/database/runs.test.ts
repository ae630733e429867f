import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { CHECKPOINT_TABLES, checkpointer } from "@/lib/db/checkpoints";
import { asActor, asServer } from "@/lib/db/client";
import { deleteThread } from "@/lib/lifecycle/erasure";
import { retryAnswer, sendMessage } from "@/lib/modes/turns";
import { awaitTurn, followRun } from "@/lib/runs/follow";
import { stopRun } from "@/lib/runs/stop";
import { liveRuns, openRun } from "@/lib/runs/store";
import { viewThread } from "@/lib/runs/views";
import { listThreads } from "@/lib/threads/listing";
import { appendMessage } from "@/lib/threads/messages";
import { updateThread } from "@/lib/threads/threads";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";

runFootnote();
const model = await modelDouble("openai");
const LONG = "Once upon a time there was a very long story. ".repeat(200);
beforeEach(() => {
  model.reset();
  configure({ ...model.settings, EMBEDDING_PROVIDER: "none" });
});
afterAll(() => model.close());

const messagesOf = async ({ actor, id }) => (await viewThread(actor, id)).messages;
const textOf = (events) => events.map(({ delta }) => delta ?? "").join("");

async function startLongAnswer(text = LONG) {
  const thread = await newThread();
  model.script.push({ text, delay: 20 });
  const runId = await sendMessage(thread.actor, thread.id, { text: "Write a story" });
  await expect.poll(async () => (await messagesOf(thread))[1].text).not.toBe("");
  return { thread, runId };
}

describe("a run", () => {
  it("is stopped at the model, and keeps its partial text", async () => {
    const { thread, runId } = await startLongAnswer();
    await stopRun(thread.actor, thread.id);
    const turn = await awaitTurn(thread.actor, runId);
    expect(turn.status).toBe("stopped");
    expect(turn.text.length > 0 && turn.text.length < LONG.length && LONG.startsWith(turn.text)).toBe(true);
    await expect.poll(() => model.calls("answer")[0].hungUp).toBe(true);
  });

  it("is stopped by the flag that another process sets", async () => {
    const { thread, runId } = await startLongAnswer();
    await sql`update runs set stop_requested = true where id = ${runId}`;
    expect((await awaitTurn(thread.actor, runId)).status).toBe("stopped");
  });

  it("goes on when its follower leaves, and replays whole from memory and from the database", async () => {
    const story = LONG.slice(0, 459);
    const { thread, runId } = await startLongAnswer(story);
    await followRun(thread.actor, runId).cancel();
    expect(textOf(await Array.fromAsync(followRun(thread.actor, runId)))).toBe(story);
    expect(liveRuns().has(runId)).toBe(false);
    const stored = await Array.fromAsync(followRun(thread.actor, runId));
    expect(textOf(stored)).toBe(story);
    expect(await Array.fromAsync(followRun(thread.actor, runId, 9))).toEqual(stored.slice(9));
  });

  it("cannot be followed by another profile", async () => {
    const { thread, runId } = await startLongAnswer();
    const events = await Array.fromAsync(followRun((await newThread()).actor, runId));
    expect(events.map(({ type }) => type)).toEqual(["error"]);
    await stopRun(thread.actor, thread.id);
  });

  it("is ended by a new message", async () => {
    const { thread } = await startLongAnswer();
    await thread.say("thanks");
    expect((await messagesOf(thread)).map(({ status }) => status)).toEqual(["done", "stopped", "done", "done"]);
  });

  it("loses none of several messages sent at once", async () => {
    const thread = await newThread();
    await Promise.all(["hi", "hello", "hey"].map(thread.say));
    const messages = await messagesOf(thread);
    expect(
      messages
        .filter(({ role }) => role === "user")
        .map(({ text }) => text)
        .sort(),
    ).toEqual(["hello", "hey", "hi"]);
    expect(messages.at(-1)).toMatchObject({ status: "done", text: "Here is the answer." });
  });

  it("is marked as interrupted once its process has been silent for a lease, and can be retried", async () => {
    const thread = await newThread();
    await asActor(thread.actor, async (tx) => {
      const id = await appendMessage(tx, thread.id, { parentId: null, role: "user", text: "hello", status: "done" });
      await openRun(tx, thread.id, id, { parentId: id });
      await tx`update runs set lease_until = now()`;
    });
    expect((await messagesOf(thread))[1]).toMatchObject({
      status: "interrupted",
      error: expect.stringContaining("stopped before"),
    });
    await awaitTurn(thread.actor, await retryAnswer(thread.actor, thread.id));
    expect((await messagesOf(thread)).map(({ text }) => text)).toEqual(["hello", "Here is the answer."]);
  });
});

describe("a message", () => {
  it("is refused over 100,000 characters, and nothing is stored", async () => {
    const thread = await newThread();
    await expect(thread.say("x".repeat(100_001))).rejects.toThrow(/at most 100,000 characters/);
    expect(await messagesOf(thread)).toEqual([]);
  });

  it("is stored whole at 100,000 characters, and visibly shortened for the model", async () => {
    configure({ ...model.settings, EMBEDDING_PROVIDER: "none", CHAT_CONTEXT_TOKENS: "8192" });
    const thread = await newThread();
    const text = `Proofread ${"word ".repeat(19_997)}ZEBRA`;
    const turn = await thread.say(text);
    expect(turn.notices).toEqual([expect.stringContaining("middle was left out")]);
    expect((await messagesOf(thread))[0].text).toBe(text);
    expect(promptOf(model.calls("answer")[0])).toMatch(/You are Footnote[\s\S]*Proofread word[\s\S]*ZEBRA$/);
  });

  it("may hold NUL and half an emoji, and so may the answer and the title", async () => {
    model.replies = { ...model.replies, answer: "a\0b \ud83d", title: { title: "t\0\ud83d" } };
    const thread = await newThread();
    await thread.say("Write\0 this \ud83d");
    await idle();
    expect((await messagesOf(thread)).map(({ text }) => text)).toEqual(["Write this �", "ab �"]);
    expect((await listThreads(thread.actor))[0].title).toBe("t�");
  });
});

describe("a thread", () => {
  it("keeps its start in a rolling summary, and its prompts within the window", async () => {
    configure({ ...model.settings, EMBEDDING_PROVIDER: "none", CHAT_CONTEXT_TOKENS: "2048" });
    model.replies.summary = (request) => ({
      summary: promptOf(request).includes("Bramble") ? "The hero is Bramble." : "Nothing yet.",
    });
    const thread = await newThread();
    await thread.say("Write a story whose hero is called Bramble");
    for (let part = 1; part <= 8; part++) {
      await thread.say(`Write part ${part}. ${"Make it vivid and full of weather. ".repeat(25)}`);
      await idle();
    }
    const prompt = promptOf(model.calls("answer").at(-1));
    expect(prompt).toMatch(/<summary>\nThe hero is Bramble\.[\s\S]*Write part 7/);
    expect(prompt).not.toContain("Write part 1.");
    expect(
      Math.max(...model.calls("answer").map((call) => promptOf(call).length / 4 + call.body.max_tokens)),
    ).toBeLessThan(2048);
  });

  it("is titled in the background, unless the person has named it", async () => {
    const untitled = await newThread();
    const named = await newThread(untitled.actor);
    await updateThread(named.actor, named.id, { title: "Mine" });
    await untitled.say("hello");
    await named.say("hello 100%");
    await idle();
    expect((await listThreads(named.actor)).map(({ title }) => title)).toEqual(["Mine", "A written title"]);
    expect((await listThreads(named.actor, { q: "%" })).map(({ title }) => title)).toEqual(["Mine"]);
  });

  it("is deleted with its run, its messages and its checkpoints", async () => {
    const thread = await newThread();
    await thread.say("hello");
    model.script.push({ text: LONG, delay: 20 });
    await sendMessage(thread.actor, thread.id, { text: "Write a story" });
    await expect.poll(async () => (await messagesOf(thread))[3].text).not.toBe("");
    await deleteThread(thread.actor, thread.id);
    await expect.poll(() => model.calls("answer")[1].hungUp).toBe(true);
    await idle();
    expect(await sql`select from messages where thread_id = ${thread.id}`).toHaveLength(0);
    expect(await sql`select from footnote_checkpoints.checkpoints where thread_id = ${thread.id}`).toHaveLength(0);
  });

  it("keeps nothing of a checkpoint that is saved after it was deleted", async () => {
    const thread = await newThread();
    await thread.say("hello");
    await idle();
    const saver = checkpointer();
    const { config, checkpoint, metadata } = await saver.getTuple({ configurable: { thread_id: thread.id } });
    await deleteThread(thread.actor, thread.id);
    await saver.put(config, checkpoint, metadata, checkpoint.channel_versions);
    await saver.putWrites(config, [["__error__", "stopped"]], "task");
    for (const table of CHECKPOINT_TABLES)
      expect(
        await asServer((tx) => tx`select from footnote_checkpoints.${tx(table)} where thread_id = ${thread.id}`),
      ).toHaveLength(0);
  });
});
