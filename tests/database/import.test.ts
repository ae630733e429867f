import { readdirSync } from "node:fs";
import { beforeEach, describe, expect, it } from "vitest";
import { updateProfile } from "@/lib/access/profiles";
import { importHistory } from "@/lib/lifecycle/import/import";
import { forgetMemory } from "@/lib/memory/forget";
import { addMemory, listMemories } from "@/lib/memory/memories";
import { viewThread } from "@/lib/runs/views";
import { settings } from "@/lib/settings";
import { listThreads } from "@/lib/threads/listing";
import { chatGpt, makeZip, node, upload } from "../support/exports";
import { configure, idle, newActor, runFootnote, sql } from "../support/in-process";

runFootnote();
let actor;
beforeEach(async () => {
  configure({ EMBEDDING_PROVIDER: "none" });
  actor = await newActor();
});

const bring = (content, onProgress) => importHistory(actor, upload(content), onProgress);
const latest = async () => viewThread(actor, (await listThreads(actor))[0].id);
const shown = async () => (await latest()).messages.map(({ text }) => text);
const remembered = async (status) => {
  await idle();
  return (await listMemories(actor, { status })).map(({ content }) => content).sort();
};
const lines = (length) => Array.from({ length }, (_, n) => `Line ${n}`);

describe("the API's JSON", () => {
  const at = "2024-03-10T09:00:00.000Z";
  const file = (...texts) => ({
    threads: [
      {
        externalId: "t",
        title: "Chat",
        messages: texts.map((text) => ({ externalId: text, role: "user", name: "Ben", text, at })),
      },
    ],
  });

  it("keeps ids, speakers, times and order, and adds nothing the second time", async () => {
    expect(await bring(file(...lines(300)))).toMatchObject({ threads: 1, messages: 300 });
    expect(await bring(file(...lines(300)))).toMatchObject({ threads: 0, messages: 0, alreadyHere: 300 });
    const rows =
      await sql`select external_id, speaker, created_at from messages where profile_id = ${actor.profileId} order by created_at`;
    expect([...rows]).toEqual(
      lines(300).map((externalId) => ({ externalId, speaker: "Ben", createdAt: new Date(at) })),
    );
    expect(await shown()).toEqual(lines(300));
    expect(await listThreads(actor)).toMatchObject([{ title: "Chat", updatedAt: new Date(at) }]);
  });

  it("goes on with a thread when sent only what is new", async () => {
    await bring(file("One", "Two"));
    expect(await bring(file("Three"))).toMatchObject({ threads: 0, messages: 1 });
    expect(await shown()).toEqual(["One", "Two", "Three"]);
  });
});

describe("an export", () => {
  it("is read from shards in a folder of a ZIP64, with progress and a report", async () => {
    const zip = await makeZip(
      {
        "export/conversations-001.json": [chatGpt("b", ["Hi\0 \ud800"])],
        "export/conversations-000.json": [chatGpt("a", ["Hi", "Hello"]), chatGpt("empty", [])],
        "export/shared_conversations.json": "{",
        "export/photo.png": "not read",
        "__MACOSX/export/._conversations-000.json": "junk",
      },
      { forceZip64Format: true },
    );
    const progress = [];
    expect(await bring(zip, (step) => progress.push(step))).toMatchObject({
      threads: 2,
      messages: 3,
      skipped: [
        { reason: "otherFile", count: 2 },
        { reason: "emptyThread", count: 1 },
      ],
    });
    expect([progress[0], progress.at(-1)]).toMatchObject([
      { stage: "checking", fraction: 0 },
      { stage: "storing", fraction: 1 },
    ]);
    expect(readdirSync(settings().FOOTNOTE_DATA_DIR).filter((name) => name.startsWith("import"))).toEqual([]);
  });

  it("adds only what is new in a later one, and follows its branch", async () => {
    const earlier = chatGpt("a", ["Question", "First try"]);
    await bring([earlier]);
    const later = {
      ...earlier,
      current_node: "again",
      mapping: { ...earlier.mapping, again: node("m0", "assistant", "Second try") },
    };
    expect(await bring([later, later])).toMatchObject({ threads: 0, messages: 1 });
    await bring([earlier]);
    expect(await shown()).toEqual(["Question", "Second try"]);
  });

  it("is finished by running it again after it was cut off, even twice at once", async () => {
    const zip = await makeZip({
      "conversations-0.json": [chatGpt("a", lines(300))],
      "conversations-1.json": [chatGpt("b", ["Hi"], { at: 1 })],
    });
    const cutOff = bring(zip, ({ messages }) => {
      if (messages) throw new Error("killed");
    });
    await expect(cutOff).rejects.toThrow("killed");
    const stored = (await shown()).length;
    expect(stored).toBeLessThan(300);
    const [one, other] = await Promise.all([bring(zip), bring(zip)]);
    expect(stored + one.messages + other.messages).toBe(301);
    expect(await shown()).toEqual(lines(300));
  });

  const good = [chatGpt("a", lines(300))];
  const altered = async (change, options) => {
    const zip = await makeZip({ "conversations.json": good }, options);
    change(zip, zip.lastIndexOf("PK\x01\x02"));
    return zip;
  };
  it.each([
    ["is empty", () => "", /empty/],
    ["is cut short", async () => (await makeZip({ "conversations.json": good })).subarray(0, -30), /cut short/],
    [
      "has a changed letter",
      () => altered((zip) => zip.write("M", zip.indexOf("Line 299")), { compress: false }),
      /checksum/,
    ],
    [
      "has a broken stream",
      () => altered((zip) => zip.fill(255, 48, 400)),
      /ZIP is damaged: conversations.json cannot be unpacked/,
    ],
    ["understates its size", () => altered((zip, entry) => zip.writeUInt32LE(100, entry + 24)), /size that it states/],
    ["has a password", () => altered((zip, entry) => zip.writeUInt16LE(1, entry + 8)), /password/],
    [
      "has a bad last shard",
      () => makeZip({ "conversations-0.json": good, "conversations-1.json": "[{" }),
      /conversations-1.json is damaged/,
    ],
    ["has no conversations", () => makeZip({ "photo.png": "x" }), /no conversations.json/],
    [
      "unpacks to too much",
      async () => {
        const zip = await makeZip({ "conversations-0.json": good, "conversations-1.json": good });
        for (const entry of [zip.indexOf("PK\x01\x02"), zip.lastIndexOf("PK\x01\x02")])
          zip.writeUInt32LE(3 * 2 ** 30, entry + 24);
        return zip;
      },
      /more than 4 GB of JSON/,
    ],
  ])("is refused, and stores nothing, if it %s", async (_, make, cause) => {
    await expect(bring(await make())).rejects.toThrow(cause);
    expect(await listThreads(actor)).toEqual([]);
  });
});

describe("memories from an import", () => {
  it("count 'yesterday' from their message's date, and never override a newer fact", async () => {
    await addMemory(actor, { kind: "semantic", content: "I work at Contoso." });
    await bring([
      chatGpt("a", ["I work at Northwind.", "I live in Gotham.", "Remember that I adopted a dog yesterday"]),
    ]);
    expect(await remembered()).toEqual([
      expect.stringMatching(/adopted a dog.*(9 March 2024|2024-03-09)/),
      "I work at Contoso.",
    ]);
    expect(await remembered("superseded")).toEqual(["I work at Northwind."]);
  });

  it("do not come from an attachment, or a conversation that was not to be remembered", async () => {
    const attachments = [{ file_name: "cv.txt", extracted_content: "I live in Gotham." }];
    await bring([
      {
        uuid: "c",
        created_at: "2020-01-01",
        chat_messages: [{ uuid: "m", sender: "human", text: "Remember this", attachments }],
      },
    ]);
    await bring([chatGpt("a", ["I work at Northwind."], { is_do_not_remember: true })]);
    expect(await remembered()).toEqual([]);
    const { id } = await latest();
    expect([
      ...(await sql`select memory_paused, off_record from threads t join messages on thread_id = t.id where t.id = ${id}`),
    ]).toEqual([{ memoryPaused: true, offRecord: true }]);
  });

  it("stay forgotten when the file is imported again", async () => {
    const file = [chatGpt("a", ["I work at Northwind.", "Northwind is a good employer."])];
    await bring(file);
    await idle();
    await forgetMemory(actor, (await listMemories(actor, {}))[0].id, { messages: "delete" });
    expect(await bring(file)).toMatchObject({ threads: 0, messages: 0 });
    expect(await remembered()).toEqual([]);
    expect(await shown()).toEqual(["", ""]);
  });

  it("are not made while memory is paused, and the report warns of that and of retention", async () => {
    await updateProfile(actor, { memoryPaused: true, keepThreadsDays: 30 });
    await idle();
    const { notes } = await bring([chatGpt("a", ["I work at Northwind."])]);
    expect(notes).toEqual([
      expect.stringContaining("paused"),
      expect.stringMatching(/30 days, so 1 older thread will be deleted/),
    ]);
    expect(await remembered()).toEqual([]);
  });
});
