import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, it } from "vitest";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { ROOT } from "../support/environment";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";
import { longManual } from "../support/pdfs";

runFootnote();
const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
const search = await searchDouble();
beforeEach(() => {
  model.reset();
  configure({ ...model.settings, SEARXNG_URL: search.url, CRAG_STRONG_SCORE: "1" });
});
afterAll(() => Promise.all([model.close(), search.close()]));

/** The checkpoints that the first release's graph left at each kind of approval. */
const RELEASED = readFileSync(join(ROOT, "tests", "fixtures", "waiting-approvals.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** Puts a released checkpoint in place of the thread's own, with the ids of this thread's passage or call. */
async function asReleased(name, { id }, { sources, approval }) {
  await idle();
  const { checkpoint, metadata, blobs, writes } = RELEASED.find((each) => each.name === name);
  const checkpointId = JSON.parse(checkpoint).id;
  const bytes = (text) =>
    text &&
    Buffer.from(
      text.replace(/(?<="document","id":")[^"]+/, sources[0]?.id).replace(/(?<="callId":")\w+/, approval.callId),
    );
  await sql`delete from footnote_checkpoints.checkpoints where thread_id = ${id}`;
  await sql`delete from footnote_checkpoints.checkpoint_blobs where thread_id = ${id}`;
  await sql`delete from footnote_checkpoints.checkpoint_writes where thread_id = ${id}`;
  await sql`
    insert into footnote_checkpoints.checkpoints (thread_id, checkpoint_id, checkpoint, metadata)
    values (${id}, ${checkpointId}, ${checkpoint}::text::jsonb, ${metadata}::text::jsonb)`;
  for (const [channel, version, type, blob] of blobs)
    await sql`
      insert into footnote_checkpoints.checkpoint_blobs (thread_id, channel, version, type, blob)
      values (${id}, ${channel}, ${version}, ${type}, ${bytes(blob)})`;
  for (const [task, index, channel, type, blob] of writes)
    await sql`
      insert into footnote_checkpoints.checkpoint_writes (thread_id, checkpoint_id, task_id, idx, channel, type, blob)
      values (${id}, ${checkpointId}, ${task}, ${index}, ${channel}, ${type}, ${bytes(blob)})`;
  await sql`update approvals set checkpoint_id = ${checkpointId} where id = ${approval.id}`;
  return approval;
}

it.each([
  ["approve", "web"],
  ["decline", "direct"],
])("a search that waited before any answer goes on at %s", async (decision, route) => {
  const thread = await newThread();
  const approval = await asReleased(
    "searchBeforeAnswer",
    thread,
    await thread.say("Who won the harbour regatta today?"),
  );
  expect(await thread.decide(approval, decision)).toMatchObject({
    status: "done",
    route,
    text: expect.stringMatching(/^Here is/),
  });
});

it("a search that waited under an answer adds to that answer's passages", async () => {
  const thread = await newThread();
  await thread.upload(await longManual());
  const approval = await asReleased(
    "searchAfterAnswer",
    thread,
    await thread.say("What does the manual say about the warranty?"),
  );
  expect(await thread.decide(approval, "approve", "Halden kettle price")).toMatchObject({
    status: "done",
    route: "hybrid",
  });
  expect(promptOf(model.calls("answer").at(-1))).toContain("The warranty lasts three years");
  expect((await thread.say("thanks")).status).toBe("done");
});

it("a call that waited is run once, and its answer goes on", async () => {
  const thread = await newThread();
  model.script.push({ call: ["expenses__add_expense", { amount: "12.50", currency: "EUR", category: "Food" }] });
  const approval = await asReleased("tool", thread, await thread.say("Add an expense: lunch, 12.50 EUR"));
  expect(await thread.decide(approval, "approve")).toMatchObject({
    status: "done",
    text: "Here is the answer.",
    calls: [{ status: "done" }],
  });
  expect(await sql`select amount::text from expenses`).toEqual([{ amount: "12.500" }]);
});
