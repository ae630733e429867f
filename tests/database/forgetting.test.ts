import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { getProfile, listProfiles, updateProfile } from "@/lib/access/profiles";
import { deleteThread, eraseProfile, removeDeletedThread, restoreThread } from "@/lib/lifecycle/erasure";
import { previewRetention } from "@/lib/lifecycle/retention";
import { sweep } from "@/lib/lifecycle/sweep";
import { extractMemories } from "@/lib/memory/extraction/extract";
import { forgetMemory, undoMemory } from "@/lib/memory/forget";
import { addMemory, listMemories } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { readEntityGraph } from "@/lib/memory/relations";
import { readThreadMemories } from "@/lib/memory/thread-memories";
import { viewThread } from "@/lib/runs/views";
import { listThreads } from "@/lib/threads/listing";
import { updateThread } from "@/lib/threads/threads";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();
const model = await modelDouble("openai");
beforeEach(() => {
  model.reset();
  configure();
});
afterAll(() => model.close());

const contents = async (actor, status) => (await listMemories(actor, { status })).map(({ content }) => content);
const recalled = async (actor, query) => JSON.stringify(await recall(actor, { query }));
async function saying(texts, owner) {
  const thread = await newThread(owner);
  for (const text of texts) await thread.say(text);
  await idle();
  return thread;
}

/** The tables, of ours and of the libraries, in which some row holds a text. */
async function tablesHolding(text) {
  const tables = await sql`select schemaname, tablename from pg_tables where schemaname like 'footnote%'`;
  const holding = [];
  for (const { schemaname, tablename } of tables) {
    const [{ found }] = await sql`
      select query_to_xml(format('select 1 from %I.%I t where strpos(t::text, %L) > 0 limit 1', ${schemaname}::text, ${tablename}::text, ${text}::text), false, true, '')::text <> '' as found`.catch(
      () => [{}],
    );
    if (found !== false) holding.push(tablename);
  }
  return holding;
}

describe("forgetting a memory", () => {
  it("M6: leaves it in no search, prompt, summary or graph, and it is not extracted again", async () => {
    configure(model.settings);
    model.replies.summary = (request) => ({
      summary: promptOf(request).includes("Tromsø") ? "They live in Tromsø." : "Chat.",
    });
    const thread = await saying(["I live in Tromsø", ...Array(13).fill("thanks")]);
    expect(await sql`select text from summaries where thread_id = ${thread.id}`).toEqual([
      { text: "They live in Tromsø." },
    ]);
    const [{ id, source }] = await listMemories(thread.actor);

    await forgetMemory(thread.actor, id);
    model.requests.length = 0;
    await thread.say("Where do I live?");
    await extractMemories(thread.actor, source.messageId);
    await idle();
    expect(model.calls("answer")).toHaveLength(1);
    expect(model.requests.map(promptOf).join()).not.toContain("Tromsø");
    expect(await recalled(thread.actor, "Tromsø")).not.toContain("Tromsø");
    expect([await contents(thread.actor, "all"), (await readEntityGraph(thread.actor)).entities]).toEqual([[], []]);
  });

  it("takes its earlier values with it and, if asked, the text of its messages", async () => {
    const thread = await saying(["I work at Quillon.", "I work at Zephyrine now.", "I play the oboe."]);
    await thread.say("Where do I work?");
    await idle();
    expect(await tablesHolding("Zephyrine")).toContain("messages");
    await forgetMemory(thread.actor, (await listMemories(thread.actor, { q: "Zephyrine" }))[0].id, {
      messages: "delete",
    });
    expect([await tablesHolding("Zephyrine"), await tablesHolding("Quillon")]).toEqual([[], []]);
    const { messages } = await viewThread(thread.actor, thread.id);
    expect(messages.map(({ text, erased }) => (erased ? "" : text))).toEqual([
      "",
      "",
      "",
      "",
      "I play the oboe.",
      "Noted.",
      "Where do I work?",
      "",
    ]);
  });

  it("also takes out of recall a message that said the same and made no memory", async () => {
    const thread = await saying([
      "So the doctor told me today that I have epilepsy, which is scary.",
      "Epilepsy was described by Hippocrates",
    ]);
    await forgetMemory(thread.actor, (await addMemory(thread.actor, { content: "I have epilepsy." })).id);
    expect(
      await recall(thread.actor, { query: "epilepsy" }).then((hits) =>
        hits.flatMap(({ text }) => (/epilepsy/i.test(text) ? text : [])),
      ),
    ).toEqual(["Epilepsy was described by Hippocrates"]);
  });

  it("on request spares a memory that says more, and reaches a former value", async () => {
    const thread = await saying(["I'm allergic to kiwi and shellfish.", "I work at Northwind.", "I work at Contoso."]);
    for (const text of ["Forget that I'm allergic to kiwi", "forget that I worked at Northwind"])
      await thread.say(text);
    await thread.say("yes");
    expect((await contents(thread.actor, "all")).sort()).toEqual([
      "I work at Contoso.",
      "I'm allergic to kiwi and shellfish.",
    ]);
  });

  it("can be asked for in a thread, and waits if it is not plain which is meant", async () => {
    const thread = await saying(["My sister is Mira.", "My sister lives in Oslo.", "I am allergic to kiwi."]);
    expect((await thread.say("Forget what I told you about my sister")).text).toContain("forgotten nothing yet");
    expect((await thread.say("Forget that I'm allergic to kiwi")).text).toContain("I’ve forgotten that");
    await idle();
    expect(await contents(thread.actor)).toHaveLength(2);
    expect(await recalled(thread.actor, "kiwi allergy")).not.toContain("kiwi");
  });
});

it("Undo takes back what was just remembered, and what it replaced stands again", async () => {
  const thread = await saying(["I live in Ghent.", "I moved to Porto.", "I live in Porto."]);
  const { remembered, pending } = await readThreadMemories(thread.actor, thread.id);
  expect([pending, remembered]).toMatchObject([
    false,
    [{ content: "I moved to Porto.", replaced: "I live in Ghent." }],
  ]);
  await undoMemory(thread.actor, remembered[0].id);
  await extractMemories(thread.actor, remembered[0].messageId);
  await idle();
  expect(await contents(thread.actor, "all")).toEqual(["I live in Ghent."]);
  expect(await recall(thread.actor, { query: "Where do I live?", types: ["memory"] })).toMatchObject([
    { text: "I live in Ghent." },
  ]);
  expect(await recalled(thread.actor, "Porto")).not.toContain("Porto");
});

describe("deleting a thread", () => {
  const overdue = ({ id }) => sql`update threads set deleted_at = deleted_at - interval '31 seconds' where id = ${id}`;

  it("with its memories leaves what another thread said before", async () => {
    const { actor } = await saying(["I work at Northwind."]);
    await deleteThread(actor, (await saying(["I work at Contoso.", "I work at Fabrikam."], actor)).id, {
      memories: "forget",
    });
    expect([await contents(actor, "all"), await contents(actor)]).toEqual([
      ["I work at Northwind."],
      ["I work at Northwind."],
    ]);
  });

  it("while its memory is being forgotten holds up neither", async () => {
    const thread = await saying(["I keep bees."]);
    const [{ id }] = await listMemories(thread.actor);
    const forgetting = forgetMemory(thread.actor, id, { messages: "delete" }).catch(({ code }) =>
      expect(code).toBe("not_found"),
    );
    await Promise.all([forgetting, deleteThread(thread.actor, thread.id, { memories: "forget" })]);
    expect([await contents(thread.actor, "all"), await listThreads(thread.actor)]).toEqual([[], []]);
  });

  it("hides it at once, and Undo brings it back whole", async () => {
    const thread = await saying(["The gate code at Larkfield changes in spring"]);
    const before = await viewThread(thread.actor, thread.id);
    await deleteThread(thread.actor, thread.id, { undo: true });
    await removeDeletedThread(thread.actor, thread.id);
    expect(await listThreads(thread.actor)).toEqual([]);
    expect(await recalled(thread.actor, "Larkfield")).toBe("[]");
    await expect(thread.say("hello")).rejects.toMatchObject({ code: "not_found" });

    await restoreThread(thread.actor, thread.id);
    expect(await viewThread(thread.actor, thread.id)).toEqual(before);
    expect(await recalled(thread.actor, "Larkfield")).toContain("gate code");
  });

  it.each([
    ["keep", ["I collect fossils.", "I play the oboe."]],
    ["forget", ["I play the oboe."]],
  ])("removes its rows when the time is over, and does %s the memories that only it made", async (memories, left) => {
    const thread = await saying(["I collect fossils.", "I play the oboe.", ...Array(4).fill("hello ".repeat(150))]);
    await saying(["I play the oboe."], thread.actor);
    const { messages } = await viewThread(thread.actor, thread.id);
    expect(await tablesHolding(thread.id)).toEqual(expect.arrayContaining(["messages", "summaries", "checkpoints"]));
    expect(await tablesHolding(messages[0].id)).toContain("vectors");

    await deleteThread(thread.actor, thread.id, { undo: true, memories });
    await overdue(thread);
    await removeDeletedThread(thread.actor, thread.id);
    const others = (tables) => tables.filter((name) => !name.startsWith("job"));
    expect([others(await tablesHolding(thread.id)), others(await tablesHolding(messages[0].id))]).toEqual([[], []]);
    expect((await contents(thread.actor)).sort()).toEqual(left);
    await expect(restoreThread(thread.actor, thread.id)).rejects.toMatchObject({ code: "not_found" });
  });
});

it("M7: two people's facts about one company stay apart, and erasing one leaves the other whole", async () => {
  const [leaving, staying] = [
    await saying(["I work at Lamna as a courier."]),
    await saying(["I work at Lamna as a chemist."]),
  ];
  await leaving.upload(await makePdf(KETTLE));
  expect(await recalled(staying.actor, "Lamna")).not.toContain("courier");
  const before = [
    await listMemories(staying.actor),
    await viewThread(staying.actor, staying.id),
    await readEntityGraph(staying.actor),
  ];

  await eraseProfile(leaving.actor);
  for (const trace of [leaving.actor.profileId, leaving.id, "courier"]) expect(await tablesHolding(trace)).toEqual([]);
  expect((await listProfiles()).map(({ id }) => id)).toContain(staying.actor.profileId);
  expect([
    await listMemories(staying.actor),
    await viewThread(staying.actor, staying.id),
    await readEntityGraph(staying.actor),
  ]).toEqual(before);
  expect(await recalled(staying.actor, "Lamna")).toContain("chemist");
});

it.each([
  ["a thread", (thread, memoryPaused) => updateThread(thread.actor, thread.id, { memoryPaused })],
  ["a profile", (thread, memoryPaused) => updateProfile(thread.actor, { memoryPaused })],
])(
  "while memory is paused for %s it is neither read nor written, and that time is never recalled",
  async (_, pause) => {
    const thread = await newThread();
    await addMemory(thread.actor, { content: "I live in Ghent." });
    await pause(thread, true);
    await thread.say("I collect fossils.");
    expect((await thread.say("Remember that my locker is 12")).text).toContain("have not kept it");
    expect((await thread.say("Where do I live?")).sources).toEqual([]);
    await pause(thread, false);
    expect((await thread.say("Where do I live?")).sources).toHaveLength(1);
    await idle();
    expect(await contents(thread.actor, "all")).toEqual(["I live in Ghent."]);
    expect(await recalled(thread.actor, "fossils and lockers")).not.toMatch(/fossils|locker/);
  },
);

it("retention is off by default, and when set deletes only what is old, unused and unpinned", async () => {
  const actor = await newActor();
  const [old, recent] = [await saying(["hello"], actor), await saying(["hello"], actor)];
  await sql`update threads set updated_at = now() - interval '40 days' where id = ${old.id}`;
  const longAgo = new Date(Date.now() - 40 * 86_400_000);
  for (const memory of [
    { content: "I play the oboe." },
    { content: "I keep bees.", pinned: true },
    { content: "I live in Ghent." },
  ])
    await addMemory(actor, memory, longAgo);
  await recent.say("Where do I live?");
  const left = async () => {
    await sweep();
    await idle();
    return [(await listThreads(actor)).length, (await contents(actor)).sort()];
  };
  expect(await getProfile(actor)).toMatchObject({ keepThreadsDays: null, keepMemoriesDays: null });
  expect(await left()).toEqual([2, ["I keep bees.", "I live in Ghent.", "I play the oboe."]]);
  expect(await previewRetention(actor, { threads: 30, memories: 30 })).toEqual({ threads: 1, memories: 1 });
  await updateProfile(actor, { keepThreadsDays: 30, keepMemoriesDays: 30 });
  expect(await left()).toEqual([1, ["I keep bees.", "I live in Ghent."]]);
});
