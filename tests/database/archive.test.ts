import { buffer } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { getProfile, updateProfile } from "@/lib/access/profiles";
import { listDocuments } from "@/lib/documents/documents";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { columnsOf, rowSchemas } from "@/lib/lifecycle/archive/format";
import { deleteThread } from "@/lib/lifecycle/erasure";
import { idMover } from "@/lib/lifecycle/import/ids";
import { importHistory } from "@/lib/lifecycle/import/import";
import { forgetMemory } from "@/lib/memory/forget";
import { addMemory, editMemory, listMemories } from "@/lib/memory/memories";
import { viewThread } from "@/lib/runs/views";
import { listThreads } from "@/lib/threads/listing";
import { updateThread } from "@/lib/threads/threads";
import { searchDouble } from "../doubles/search";
import { chatGpt, MARCH_10, makeZip, node, unzip, upload } from "../support/exports";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";
import { addToolRows } from "../support/tool-rows";

runFootnote();
const search = await searchDouble();
afterAll(() => search.close());

const NOTHING = { threads: 0, messages: 0, memories: 0, documents: 0 };
const DAY = 86_400;
const exported = async (actor) => buffer((await exportProfile(actor)).content);
async function bring(actor, content) {
  const report = await importHistory(actor, upload(content));
  await idle();
  return report;
}
const contents = async (actor, status) => (await listMemories(actor, { status })).map(({ content }) => content).sort();

/** The columns that an archive leaves out: they are owners, secrets, permissions or rebuilt. */
const LEFT_OUT = {
  threads: [
    "profile_id",
    "space_id",
    "search_provider",
    "deleted_at",
    "forget_memories",
    "temporary",
    "global_memory",
    "idempotency_key",
  ],
  messages: ["profile_id", "updated_at"],
  summaries: ["profile_id"],
  web_results: ["profile_id"],
  query_results: ["profile_id"],
  thread_documents: ["profile_id", "attached_at"],
  sources: ["profile_id", "event_id"],
  documents: [
    "space_id",
    "uploader_id",
    "password",
    "revision",
    "progress",
    "embedded_with",
    "updated_at",
    "temporary",
    "stalls",
    "former_names",
    "ocr_language",
    "ocr_download",
    "ocr_problem",
    "language",
    "multilingual",
  ],
  document_pages: ["space_id", "document_id"],
  passages: ["space_id", "document_id"],
  memories: ["space_id", "author_id", "fingerprint", "linked", "standing"],
  tool_files: ["profile_id"],
  expenses: ["profile_id"],
};

/** A profile's rows, with the ids that they would have in another. */
async function rowsOf({ profileId }, as = profileId) {
  const move = idMover(profileId, as);
  const tables = { ...LEFT_OUT, memory_sources: [], document_pieces: [], tool_file_pieces: [], relations: [] };
  const found = {};
  for (const [table, leftOut] of Object.entries(tables)) {
    const rows = await sql`
      select (whole - ${leftOut}::text[])::text as line from footnote_rows(${table}) whole
      where coalesce(whole->>'profile_id', whole->>'space_id') = ${profileId}`;
    found[table] = rows.map(({ line }) => line.replace(/\b\w{8}(-\w{4}){3}-\w{12}\b/g, move)).sort();
  }
  return found;
}

let ada;
let thread;
let archive;
beforeAll(async () => {
  await sql`
    create function footnote_rows(name text) returns setof jsonb language plpgsql
    as 'begin return query execute format(''select to_jsonb(t) from %I t'', name); end'`;
  configure({ SEARXNG_URL: search.url });
  thread = await newThread();
  ada = thread.actor;
  await thread.upload(await makePdf(KETTLE, { padding: 1_200_000 }));
  await thread.say("How long does the warranty last?");
  await addToolRows(thread);
  await thread.decide((await thread.say("Search the web: who won the harbour regatta today?")).approval, "always");
  const branched = chatGpt("jobs", [
    "I work at Northwind.",
    "Noted.",
    "I work at Contoso now.",
    "Line\nbreak \uFEFF\\u0000",
  ]);
  branched.mapping.other = node("m0", "assistant", "Another branch", { create_time: MARCH_10 - DAY });
  await bring(ada, [branched]);
  const { id } = await addMemory(ada, {
    kind: "procedural",
    content: "Make tea.",
    steps: ["Boil", "Pour"],
    metadata: { by: "me" },
    pinned: true,
  });
  await editMemory(ada, id, { content: "Make green tea." });
  await (await newThread(ada)).say("Where do I work?");
  await updateThread(ada, thread.id, { pinned: true, model: { provider: "none" } });
  await updateProfile(ada, { tone: "Brief", instructions: "Use metric units.", keepMemoriesDays: 9_000 });
  await idle();
  await sql`
    insert into summaries (message_id, thread_id, profile_id, text) select head_id, id, profile_id, 'So far.' from threads where id = ${thread.id}`;
  await sql`
    insert into query_results select gen_random_uuid(), thread_id, profile_id, array[document_id], 1, '', 'SELECT 1', '', '1'
    from thread_documents where thread_id = ${thread.id} limit 1`;
  await sql`update documents set password = 'open sesame' where space_id = ${ada.profileId}`;
  archive = await exported(ada);
});

describe("an archive", () => {
  it("has a place for every column, or a reason not to", async () => {
    for (const table of Object.keys(rowSchemas())) {
      const columns =
        await sql`select column_name from information_schema.columns where table_schema = 'footnote' and table_name = ${table}`;
      expect([...columnsOf(table), ...LEFT_OUT[table]]).toEqual(
        expect.arrayContaining(columns.map(({ columnName }) => columnName)),
      );
    }
  });

  it("of format 1, which has no pins or models, is restored too", async () => {
    const files = await unzip(archive);
    const rows = String(files["threads.jsonl"])
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    files["threads.jsonl"] = rows.map(({ pinned, archived, model, ...row }) => JSON.stringify(row)).join("\n");
    files["footnote.json"] = { ...JSON.parse(files["footnote.json"]), version: 1 };
    const cy = await newActor("Cy");
    expect(await bring(cy, await makeZip(files))).toMatchObject({ threads: 3, documents: 1, skipped: [] });
    expect((await listThreads(cy)).map(({ pinned }) => pinned)).toEqual([false, false, false]);
  });

  it("restores every row in another profile, with citations that open, and no password or permission", async () => {
    const ben = await newActor("Ben");
    expect(await bring(ben, archive)).toMatchObject({ threads: 3, documents: 1, skipped: [], notes: [] });
    const { relations, ...before } = await rowsOf(ada, ben.profileId);
    expect(Object.keys(before).filter((table) => !before[table].length)).toEqual([]);
    const after = await rowsOf(ben);
    for (const table in before) expect(after[table], table).toEqual(before[table]);
    expect(await sql`select from tool_permissions where profile_id = ${ben.profileId}`).toHaveLength(0);
    // Only those of current memories are used, and so rebuilt.
    expect(after.relations).toEqual(relations.filter((line) => !line.includes("Northwind")));
    expect(await getProfile(ben)).toEqual({ ...(await getProfile(ada)), id: ben.profileId, name: "Ben" });

    const copy = await viewThread(ben, idMover(ada.profileId, ben.profileId)(thread.id));
    expect(copy.messages[1].sources).toContainEqual(
      expect.objectContaining({ documentId: (await listDocuments(ben))[0].id, page: 3 }),
    );
    expect([copy.alwaysSearch, (await viewThread(ada, thread.id)).alwaysSearch]).toEqual([false, true]);
    expect(Object.values(await unzip(archive)).join("")).not.toContain("open sesame");
    expect((await (await newThread(ben)).say("Where do I work?")).text).toContain("Contoso");
    expect(await bring(ben, archive)).toMatchObject(NOTHING);
  });

  it("changes nothing in the profile that it came from, even when zipped again in a folder", async () => {
    const before = await rowsOf(ada);
    const files = Object.entries(await unzip(archive)).map(([path, content]) => [`backup/${path}`, content]);
    expect(await bring(ada, await makeZip(Object.fromEntries(files)))).toMatchObject(NOTHING);
    expect(await rowsOf(ada)).toEqual(before);
  });
});

describe("in a profile that is in use", () => {
  beforeAll(() => configure({ EMBEDDING_PROVIDER: "none" }));

  it("makes no duplicates, and the newer value of each fact stands", async () => {
    const [from, to] = [await newActor(), await newActor()];
    const shared = chatGpt("shared", ["I love olives.", "OK", "I work at Northwind."]);
    const said = (text, days) => chatGpt(text, [text], { at: MARCH_10 + days * DAY });
    await bring(from, [shared, said("I work at Contoso.", 5), said("I live in Oslo.", 1)]);
    await bring(to, [shared, said("I live in Porto.", 9)]);
    await updateProfile(from, { keepThreadsDays: 9_000 });
    const file = await exported(from);

    expect(await bring(to, file)).toMatchObject({
      threads: 2,
      messages: 2,
      memories: 2,
      notes: [expect.stringContaining("retention of threads")],
    });
    expect(await bring(to, file)).toMatchObject(NOTHING);
    expect(await contents(to)).toEqual(["I live in Porto.", "I love olives.", "I work at Contoso."]);
    const history = await sql`
      select old.content as was, new.content as became, old.valid_to = new.valid_from as meets
      from memories old left join memories new on new.id = old.superseded_by
      where old.space_id = ${to.profileId} and old.status = 'superseded' order by was`;
    expect([...history]).toEqual([
      { was: "I live in Oslo.", became: "I live in Porto.", meets: true },
      { was: "I work at Northwind.", became: "I work at Contoso.", meets: true },
    ]);
    expect((await getProfile(to)).keepThreadsDays).toBeNull();
  });

  it("does not bring back what has been forgotten since", async () => {
    const actor = await newActor();
    await bring(actor, [chatGpt("a", ["I work at Northwind.", "OK", "I work at Contoso now."])]);
    await sql`
      insert into summaries (message_id, thread_id, profile_id, text) select head_id, id, profile_id, 'Contoso' from threads where profile_id = ${actor.profileId}`;
    const file = await exported(actor);
    await forgetMemory(actor, (await listMemories(actor, {}))[0].id, { messages: "delete" });
    expect(await bring(actor, file)).toMatchObject({ ...NOTHING, skipped: [{ reason: "forgottenMemory", count: 2 }] });
    expect(JSON.stringify(await rowsOf(actor))).not.toMatch(/Contoso|Northwind/);
  });
});

describe("an altered archive", () => {
  beforeAll(() => configure({ EMBEDDING_PROVIDER: "none" }));

  async function altered(changes) {
    const files = await unzip(archive);
    for (const [name, change] of Object.entries(changes)) {
      const path = Object.keys(files).find((each) => each === name || each.endsWith(`/${name}`));
      if (change) files[path] = change(String(files[path]));
      else delete files[path];
    }
    return makeZip(files, { compress: false });
  }
  const eachRow = (change) => (text) => text.replace(/.+/g, (line) => JSON.stringify(change(JSON.parse(line))));

  it.each([
    [
      "is from a later version",
      { "footnote.json": (text) => text.replace('"version": 3', '"version": 4') },
      /Update Footnote/,
    ],
    ["lacks a file", { "passages.jsonl": null }, /passages.jsonl is missing/],
    ["has another PDF", { "file.pdf": () => "%PDF-1.7" }, /not the one that was exported/],
    [
      "has a cycle",
      { "messages.jsonl": eachRow((row) => ({ ...row, parent_id: row.id })) },
      /message 1 does not follow its parent/,
    ],
    [
      "has a script for a link",
      { "web_results.jsonl": eachRow((row) => ({ ...row, url: "javascript:alert(1)" })) },
      /line 1 of web_results.jsonl, url/,
    ],
    ["has NUL", { "memories.jsonl": eachRow((row) => ({ ...row, content: "\0" })) }, /NUL/],
  ])("is refused whole if it %s", async (_, changes, cause) => {
    const actor = await newActor();
    await expect(bring(actor, await altered(changes))).rejects.toThrow(cause);
    expect([await listThreads(actor), await listDocuments(actor)]).toEqual([[], []]);
  });

  it("cannot reach another profile's rows by naming their ids", async () => {
    const before = await rowsOf(ada);
    const actor = await newActor();
    // Ids are not moved when the archive claims to be the importer's own, so all of them name Ada's rows.
    const claimed = { "footnote.json": (text) => text.replace(ada.profileId, actor.profileId) };
    expect(await bring(actor, await altered(claimed))).toMatchObject(NOTHING);

    const own = idMover(ada.profileId, actor.profileId);
    const moving = (...columns) =>
      eachRow((row) => ({
        ...row,
        external_id: null,
        ...Object.fromEntries(columns.map((column) => [column, row[column] && own(row[column])])),
      }));
    const threads = { ...claimed, "threads.jsonl": moving("id"), "thread_documents.jsonl": moving("thread_id") };
    await expect(bring(actor, await altered({ ...threads, "messages.jsonl": moving("thread_id") }))).rejects.toThrow(
      /has the id of another/,
    );
    const rest = {
      "messages.jsonl": moving("id", "thread_id", "parent_id"),
      "summaries.jsonl": moving("thread_id"),
      "sources.jsonl": moving("message_id"),
      "memories.jsonl": moving("id"),
    };
    await bring(actor, await altered({ ...threads, ...rest }));

    const theirs = new Set(JSON.stringify(before).match(/\w{8}(-\w{4}){3}-\w{12}/g));
    const { messages, ...others } = await rowsOf(actor);
    expect(others.sources).not.toEqual([]);
    expect([...theirs].filter((id) => JSON.stringify(others).includes(id))).toEqual([]);
    expect(await rowsOf(ada)).toEqual(before);
  });
});

it("is of one moment, whatever changes while it is downloaded", async () => {
  const thread = await newThread();
  await thread.say("Remember that I live in Ghent");
  const { content } = await exportProfile(thread.actor);
  await thread.say("Remember that I live in Porto");
  await deleteThread(thread.actor, thread.id);
  const other = await newActor();
  expect(await bring(other, await buffer(content))).toMatchObject({ threads: 1, messages: 2, memories: 1 });
  expect(await contents(other)).toEqual(["I live in Ghent."]);
});
