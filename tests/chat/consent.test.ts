import { buffer } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { updateProfile } from "@/lib/access/profiles";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { importHistory } from "@/lib/lifecycle/import/import";
import { sweep } from "@/lib/lifecycle/sweep";
import { retryAnswer, sendMessage } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { createThread } from "@/lib/threads/threads";
import { servers } from "@/lib/tools/mcp/servers";
import { modelDouble, promptOf } from "../doubles/models";
import { RESULTS, searchDouble } from "../doubles/search";
import { makeZip, unzip, upload } from "../support/exports";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { saying } from "../support/memory";
import { makePdf } from "../support/pdfs";

runFootnote();
const [local, hosted, search] = await Promise.all([modelDouble("openai"), modelDouble("groq"), searchDouble()]);
beforeEach(() => {
  for (const each of [local, hosted]) each.reset();
  search.requests.length = 0;
  search.results = RESULTS;
  configure({ ...local.settings, SEARXNG_URL: search.url });
});
afterAll(() => Promise.all([local, hosted, search].map((each) => each.close())));

describe("what was said to a local model", () => {
  const sent = () =>
    hosted.requests
      .filter(({ body }) => body?.messages)
      .map(promptOf)
      .join();
  const lastAnswer = async (thread) => (await thread.view()).messages.at(-1);

  it("reaches a hosted one only after the person has been asked, once", async () => {
    const { actor } = await saying(["I have epilepsy.", "I live in Tromsø."]);
    configure(hosted.settings);
    const thread = await saying(["I moved to Porto."], actor);
    await thread.say("Which medical conditions do I have?");
    await idle();
    expect(sent()).not.toMatch(/epilepsy|Tromsø/);
    expect(await lastAnswer(thread)).toMatchObject({ withheldFrom: "Groq" });

    await updateProfile(actor, { memoryToHosted: false });
    await thread.retry();
    expect([sent().includes("epilepsy"), (await lastAnswer(thread)).withheldFrom]).toEqual([false, undefined]);
    await updateProfile(actor, { memoryToHosted: true });
    await thread.retry();
    expect(sent()).toContain("I have epilepsy.");
  });

  it("is known in threads that an earlier release stored", async () => {
    const { actor, id } = await saying(["I have epilepsy."]);
    await sql`update threads set sent_to = sent_to - 'local' where id = ${id}`;
    await sql`update memories set local_only = false where space_id = ${actor.profileId}`;
    await sweep();
    configure(hosted.settings);
    await (await newThread(actor)).say("Which medical conditions do I have?");
    expect(sent()).not.toContain("epilepsy");
  });

  it.each(["says", "does not say"])("is known after importing an archive that %s so", async (says) => {
    const { actor } = await saying(["I have epilepsy."]);
    configure(hosted.settings);
    await saying(["I live in Porto."], actor);
    const files = await unzip(await buffer((await exportProfile(actor)).content));
    if (says === "does not say") {
      for (const name of ["threads.jsonl", "memories.jsonl"]) {
        const rows = String(files[name]).trim().split("\n");
        files[name] = rows
          .map((row) => JSON.stringify({ ...JSON.parse(row), sent_to: undefined, local_only: undefined }))
          .join("\n");
      }
      configure(local.settings);
    }
    const other = await newActor();
    await importHistory(other, upload(await makeZip(files)));
    await idle();

    configure(hosted.settings);
    hosted.reset();
    const thread = await newThread(other);
    await thread.say("Do I have epilepsy, and where do I live?");
    expect([/I have epilepsy\./.test(sent()), sent().includes("Porto")]).toEqual([false, true]);
    expect(await lastAnswer(thread)).toMatchObject({ withheldFrom: "Groq" });
    await updateProfile(other, { memoryToHosted: true });
    await thread.retry();
    expect(sent()).toContain("I have epilepsy.");
  });
});

describe("under Always", () => {
  async function allowed() {
    const thread = await newThread();
    await thread.decide((await thread.say("Search the web for the harbour regatta")).approval, "always");
    search.requests.length = 0;
    return thread;
  }

  it("a query with a document's words that the person did not type is asked about", async () => {
    const thread = await allowed();
    await thread.upload(await makePdf(["Project Larkspur: takeover of Quillon Ltd. Confidential."]));
    local.replies.gate = { route: "web", confidence: 0.99, query: "Quillon Ltd takeover share price" };
    const { approval } = await thread.say("and what is their share price today?");
    expect([approval, search.queries()]).toMatchObject([{ caution: expect.stringContaining("did not type") }, []]);
    await thread.decide(approval, "approve", "share prices");
    expect(search.queries()).toEqual(["share prices"]);
  });

  it("a query in the person's words, or the model's own, goes", async () => {
    const thread = await allowed();
    local.replies.gate = { route: "web", confidence: 0.99, query: "harbour regatta winner latest" };
    expect((await thread.say("and who won it today?")).approval).toBeUndefined();
    expect(search.queries()).toHaveLength(1);
  });
});

it.each(["approve", "always"])(
  "a search with no results can be made again with other words, after %s",
  async (decision) => {
    const thread = await newThread();
    search.results = [];
    await thread.decide((await thread.say("Search the web for the harbor regata")).approval, decision);
    if (decision === "always") await thread.say("Search the web for the harbor regata");
    expect((await thread.view()).messages.at(-1).foundNothing).toBe(true);
    search.results = RESULTS;
    const turn = await awaitTurn(
      thread.actor,
      await retryAnswer(thread.actor, thread.id, { query: "harbour regatta" }),
    );
    expect([search.queries().at(-1), turn.sources[0].type]).toEqual(["harbour regatta", "web"]);
  },
);

describe("a tool that acts", () => {
  const adding = (amount) => ({ call: ["expenses__add_expense", { amount, currency: "EUR", category: "food" }] });
  const booked = ({ actor }) => sql`select amount::float8 from expenses where profile_id = ${actor.profileId}`;
  async function withOneExpense() {
    await Promise.all(servers().map((server) => server.wake()));
    const thread = await newThread();
    local.script.push(adding("40"));
    await thread.decide((await thread.say("I spent 40 EUR on lunch")).approval, "always");
    return thread;
  }

  it("is asked about again when its message is edited, with what the earlier version did", async () => {
    const thread = await withOneExpense();
    local.script.push(adding("14"));
    const { approval } = await thread.edit("I spent 14 EUR on lunch", (await thread.view()).messages[0].id);
    expect(approval).toMatchObject({
      caution: expect.stringContaining("earlier version"),
      earlier: [{ title: "Add an expense", input: expect.stringContaining("40") }],
    });
    expect(await booked(thread)).toEqual([{ amount: 40 }]);
  });

  it("shows the record that it would delete", async () => {
    const thread = await withOneExpense();
    local.script.push({ call: ["expenses__delete_expense", { id: 1 }] });
    expect((await thread.say("Delete my last expense")).approval.record).toMatchObject({
      amount: "40.00 EUR",
      category: "food",
    });
  });
});

it("does nothing twice for a thread and a message that are sent again with their key", async () => {
  const actor = await newActor();
  const idempotencyKey = "first try";
  const send = async (text = "Write a haiku") => {
    const { id } = await createThread(actor, { idempotencyKey });
    return [id, await sendMessage(actor, id, { text, idempotencyKey })];
  };
  const [first, second] = await Promise.all([send(), send()]);
  expect((await awaitTurn(actor, first[1])).status).toBe("done");
  expect([second, await send(), local.calls("answer").length]).toEqual([first, first, 1]);
  await expect(send("Something else")).rejects.toMatchObject({ code: "conflict" });
});
