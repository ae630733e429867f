import { afterAll, afterEach, beforeEach, expect, it, vi } from "vitest";
import { LIMITS } from "@/lib/limits";
import { addMemory } from "@/lib/memory/memories";
import { sendMessage } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { stopRun } from "@/lib/runs/stop";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { contents } from "../support/memory";

runFootnote();
// With one slot, the reading of a message gives way to every answer.
const model = await modelDouble("openai", { like: "llama.cpp", slots: 1 });
const CHANGE = "finally swapped the Golf for a Tesla";
const { catchUpSeconds } = LIMITS;
let reading;

beforeEach(() => {
  model.reset();
  configure(model.settings);
  reading = Promise.withResolvers();
  const held = (reply) => () => reading.promise.then(() => reply);
  model.replies.extract = held({ wants: "", facts: [], about: "life" });
  model.replies.review = held({ why: "", note: "outdated", old: "Golf", new: "Tesla", now: "I drive a Tesla." });
});
afterEach(() => {
  reading.resolve();
  Object.assign(LIMITS, { catchUpSeconds });
});
afterAll(() => model.close());

/** A thread whose one message changes a memory, and has not been read for that. */
async function changing() {
  const actor = await newActor();
  await addMemory(actor, { content: "I drive a Golf." });
  const thread = await newThread(actor, { title: "Cars" });
  await thread.say(CHANGE);
  return thread;
}

const sourcesGiven = () => promptOf(model.calls("answer").at(-1)).match(/(?<=<source n[^>]*>\n).*/g);
const isWaiting = ({ id }) =>
  vi.waitUntil(async () => (await sql`select from messages where thread_id = ${id} and details ? 'awaitsJobs'`).count, {
    timeout: 30_000,
  });

it("gives an answer the waiting message that changes a memory, and no other, until it has been read", async () => {
  const { actor } = await changing();
  await (await newThread(actor)).say("Write a limerick about my sourdough starter, please.");
  await (await newThread(actor)).say("Which car do I drive?");
  await (await newThread(actor)).say("What car do I drive?");
  expect(sourcesGiven()).toEqual(["I drive a Golf.", CHANGE]);
  reading.resolve();
  await idle();
  await (await newThread(actor)).say("What car do I drive?");
  expect(sourcesGiven()).toEqual([expect.stringContaining("Tesla")]);
});

it("does not give it one that has been edited away", async () => {
  const thread = await changing();
  await thread.edit("What car do I drive?", (await thread.view()).messages[0].id);
  expect(sourcesGiven()).toEqual(["I drive a Golf."]);
});

it("reads waiting messages before it forgets, so that the new value goes too", async () => {
  const thread = await changing();
  const run = await sendMessage(thread.actor, thread.id, { text: "Forget what car I drive" });
  await isWaiting(thread);
  reading.resolve();
  const { text, notices } = await awaitTurn(thread.actor, run);
  expect([text, notices]).toEqual([expect.stringContaining("Tesla"), undefined]);
  await thread.say("yes");
  await idle();
  expect(await contents(thread.actor, "all")).toEqual([]);
});

it("says so if they cannot be read in time, and can be stopped meanwhile", async () => {
  const thread = await changing();
  await sendMessage(thread.actor, thread.id, { text: "Forget what car I drive" });
  await isWaiting(thread);
  await stopRun(thread.actor, thread.id);
  expect((await thread.view()).messages.at(-1)).toMatchObject({ status: "stopped" });
  expect(await contents(thread.actor)).toEqual(["I drive a Golf."]);

  Object.assign(LIMITS, { catchUpSeconds: 0 });
  expect((await thread.say("Forget what car I drive")).notices).toEqual([
    expect.stringContaining("1 message of yours could not be read"),
  ]);
});
