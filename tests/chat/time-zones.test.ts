import { Readable } from "node:stream";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { afterAll, beforeEach, expect, it } from "vitest";
import { getProfile, updateProfile } from "@/lib/access/profiles";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { importHistory } from "@/lib/lifecycle/import/import";
import { propose } from "@/lib/memory/keeper";
import { addMemory } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { readStatistics } from "@/lib/memory/statistics";
import { expensesServer } from "@/mcp-servers/expenses/server";
import { modelDouble } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { contents } from "../support/memory";

runFootnote();
const model = await modelDouble("groq");
beforeEach(() => configure());
afterAll(() => model.close());

/** 25 hours apart, so at any moment one of them is in another day than the server. */
const [EAST, WEST] = ["Pacific/Kiritimati", "Pacific/Pago_Pago"];

async function living(timeZone, ...messages) {
  const actor = await newActor();
  await updateProfile(actor, { timeZone });
  const threads = messages.map(([at, text]) => ({ messages: [{ role: "user", text, at }] }));
  if (threads.length)
    await importHistory(actor, { content: Readable.from([Buffer.from(JSON.stringify({ threads }))]) });
  await idle();
  return actor;
}

it.each(["Mars/Olympus", "", "+09:00", "Europe/Berlin'; --", 9])(
  "refuses the zone %j, and keeps the last",
  async (bad) => {
    const actor = await living("asia/tokyo");
    expect(() => updateProfile(actor, { timeZone: bad })).toThrow(/^timeZone: /);
    expect((await getProfile(actor)).timeZone).toBe("Asia/Tokyo");
  },
);

it.each([
  [EAST, "Tulips need frost."],
  [WEST, "Oaks grow slowly."],
])("recalls the yesterday of %s", async (timeZone, text) => {
  const actor = await living(
    timeZone,
    ["2025-06-16T12:00:00Z", "Oaks grow slowly."],
    ["2025-06-18T02:00:00Z", "Tulips need frost."],
  );
  for (const query of [
    "What did we talk about yesterday?",
    "Worüber haben wir gestern gesprochen?",
    "我们昨天聊了什么？",
  ]) {
    const [best] = await recall(actor, { query, types: ["message"] }, new Date("2025-06-18T10:30:00Z"));
    expect(best, query).toMatchObject({ text, parts: { time: 1 } });
  }
});

it.each([
  [EAST, null, "25 July"],
  [WEST, null, "23 July"],
  [WEST, 9 * 60, "24 July"],
])("dates a memory by %s, unless its message has the offset %s", async (timeZone, offset, day) => {
  const actor = await living(timeZone, ["2025-07-25T10:30:00Z", "Hello"]);
  const [source] = await sql`
    update messages set utc_offset = ${offset} where profile_id = ${actor.profileId} returning id, text, created_at, utc_offset`;
  await propose(actor, { kind: "episodic", content: "I graduated yesterday.", origin: "explicit", source });
  expect(await contents(actor)).toEqual([`I graduated on ${day} 2025.`]);
});

it.each([
  [EAST, "2025-03-03"],
  [WEST, "2025-03-01"],
])("tells the model today's date and a memory's as they are in %s", async (timeZone, said) => {
  const actor = await living(timeZone);
  await addMemory(actor, { content: "My bicycle is green." }, new Date("2025-03-02T10:30:00Z"));
  configure(model.settings);
  const today = () => new Date().toLocaleDateString("en-GB", { dateStyle: "full", timeZone });
  const before = today();
  const { sources } = await (await newThread(actor)).say("What colour is my bicycle?");
  const prompt = JSON.stringify(
    model.requests.findLast((request) => JSON.stringify(request).includes("You are Footnote")),
  );
  expect(prompt).toMatch(new RegExp(`Today is (${before}|${today()})`));
  expect(prompt).toContain(`said=\\"${said}\\"`);
  expect(new Date(sources[0].at)).toEqual(new Date("2025-03-02T10:30:00Z"));
});

it.each([
  [EAST, "+14:00"],
  [WEST, "-11:00"],
])("begins days and weeks in %s for expenses and statistics", async (timeZone, offset) => {
  const actor = await living(timeZone);
  const day = (back) => new Date(Date.now() - back * 86_400_000).toLocaleDateString("sv", { timeZone });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "test", version: "1" });
  await Promise.all([expensesServer(actor).connect(far), client.connect(near)]);
  const add = async (date) =>
    (await client.callTool({ name: "add_expense", arguments: { amount: 1, currency: "EUR", date } })).structuredContent;
  expect([(await add()).date, (await add("yesterday")).date]).toEqual([day(0), day(1)]);
  await client.close();

  const monday = day((new Date(day(0)).getUTCDay() + 6) % 7);
  const midnight = new Date(`${monday}T00:00${offset}`);
  await addMemory(actor, { content: "My bicycle is green." }, new Date(+midnight - 1));
  await addMemory(actor, { content: "I play the cello." }, midnight);
  expect((await readStatistics(actor)).weeks.slice(-2)).toMatchObject([{ held: 1 }, { week: monday, held: 2 }]);
});

it("an archive brings its zone to a profile that has none", async () => {
  for (const [own, kept] of [
    [null, EAST],
    [WEST, WEST],
  ]) {
    const actor = await living(own);
    await importHistory(actor, await exportProfile(await living(EAST)));
    expect((await getProfile(actor)).timeZone).toBe(kept);
  }
});
