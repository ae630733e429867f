import { buffer } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { updateProfile } from "@/lib/access/profiles";
import { listDocuments } from "@/lib/documents/documents";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { deleteThread } from "@/lib/lifecycle/erasure";
import { importHistory } from "@/lib/lifecycle/import/import";
import { sweep } from "@/lib/lifecycle/sweep";
import { addMemory, listMemories } from "@/lib/memory/memories";
import { recall } from "@/lib/memory/recall/recall";
import { listPermissions } from "@/lib/runs/permissions";
import { listThreads } from "@/lib/threads/listing";
import { updateThread } from "@/lib/threads/threads";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { upload } from "../support/exports";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();
const [model, search] = await Promise.all([modelDouble("groq"), searchDouble()]);
afterAll(() => Promise.all([model.close(), search.close()]));
beforeEach(() => {
  model.reset();
  search.requests.length = 0;
  configure({ ...model.settings, SEARXNG_URL: search.url, EMBEDDING_PROVIDER: "none" });
});

const titles = async (actor, query) => (await listThreads(actor, query)).map(({ title }) => title);

/** Threads with one message each, the first being the latest. */
async function history(said, at = (n) => new Date(Date.now() - (n + 1) * 60_000)) {
  const actor = await newActor();
  const threads = said.map(([title, text], n) => ({
    externalId: title,
    title,
    messages: [{ externalId: "m", role: "assistant", text, at: at(n) }],
  }));
  await importHistory(actor, upload({ threads }));
  return [actor, ...(await listThreads(actor)).map(({ id }) => id)];
}

describe("the list", () => {
  it("puts pinned threads first, and leaves archived ones out until they are written in", async () => {
    const [actor, a, b, c] = await history([
      ["A", "x"],
      ["B", "x"],
      ["C", "x"],
    ]);
    await updateThread(actor, c, { pinned: true });
    await updateThread(actor, a, { pinned: true });
    await updateThread(actor, a, { archived: true });
    await updateThread(actor, b, { title: "Bee" });
    expect([await titles(actor), await titles(actor, { archived: "true" })]).toEqual([["C", "Bee"], ["A"]]);
    const thread = await newThread(actor, { title: "D" });
    await updateThread(actor, thread.id, { archived: true });
    await thread.say("hello");
    await updateThread(actor, a, { archived: false });
    expect(await titles(actor)).toEqual(["C", "D", "A", "Bee"]);
  });

  it("is paged with nothing missed or repeated, also among equal times, and is searched to its end", async () => {
    const said = Array.from({ length: 520 }, (_, n) => [`T${n}`, n % 100 ? "plain" : "rare"]);
    const [actor, , pinned] = await history(said, (n) => new Date(2025, 0, 1 + (n % 3)));
    await updateThread(actor, pinned, { pinned: true });
    const paged = [];
    for (
      let page = await listThreads(actor, { limit: 1 });
      page.length;
      page = await listThreads(actor, { limit: 97, after: page.at(-1).cursor })
    )
      paged.push(...page.map(({ title }) => title));
    expect(paged).toEqual(await titles(actor, { limit: 5000 }));
    expect(new Set(paged).size).toBe(520);
    expect((await titles(actor, { q: "rare" })).sort()).toEqual(["T0", "T100", "T200", "T300", "T400", "T500"]);
    for (const after of ["x", `0_2025-13-45T00:00:00.000000_${pinned}`])
      await expect(listThreads(actor, { after })).rejects.toMatchObject({ code: "invalid_request" });
  });

  it("keeps a pinned thread past the retention setting", async () => {
    const [actor, kept] = await history(
      [
        ["Kept", "x"],
        ["Old", "x"],
      ],
      (n) => new Date(2020, 0, 9 - n),
    );
    await updateThread(actor, kept, { pinned: true });
    await updateProfile(actor, { keepThreadsDays: 30 });
    await sweep();
    await idle();
    expect(await titles(actor)).toEqual(["Kept"]);
  });
});

it("searches titles and messages, in any script and in the archive, with a snippet, and for nobody else", async () => {
  const long = `${"Filler words. ".repeat(30)}The **ferry** leaves at nine [2]. ${"More words. ".repeat(30)}`;
  const [actor, ferry] = await history([
    ["Trip", long],
    ["Ferry tickets", "None left"],
    ["Ünal", "ПРИВЕТ 東京都に行く"],
    ["Sums", '50% of a_b \\ {c}, "d"'],
  ]);
  await updateThread(actor, ferry, { archived: true });
  const [inText, inTitle] = await listThreads(actor, { q: "FERRY" });
  expect(inText).toMatchObject({
    archived: true,
    match: { snippet: expect.stringMatching(/^….* The ferry leaves at nine\. More.*…$/) },
  });
  expect((await sql`select text from messages where id = ${inText.match.messageId}`)[0].text).toContain(
    "leaves at nine",
  );
  expect([inTitle.title, inTitle.match]).toEqual(["Ferry tickets", undefined]);
  expect(await titles(actor, { q: "ferry", in: "titles" })).toEqual(["Ferry tickets"]);
  const found = {
    "nine ferr": "Trip",
    привет: "Ünal",
    üNAL: "Ünal",
    京都: "Ünal",
    "%": "Sums",
    _: "Sums",
    "\\": "Sums",
    '{c}, "d"': "Sums",
  };
  for (const [q, title] of Object.entries(found)) expect(await titles(actor, { q }), q).toEqual([title]);
  expect(await titles(actor, { q: "ferry 東京" })).toEqual([]);
  expect(await titles(await newActor(), { q: "ferry" })).toEqual([]);
});

it("lists a standing permission until it is revoked, and then asks again", async () => {
  const thread = await newThread(undefined, { title: "Boats" });
  await thread.decide((await thread.say("Search the web for the regatta")).approval, "always");
  expect(await listPermissions(thread.actor)).toEqual([
    { kind: "web", provider: "SearXNG", threadId: thread.id, title: "Boats" },
  ]);
  expect(await listPermissions(await newActor())).toEqual([]);
  await updateThread(thread.actor, thread.id, { alwaysSearch: false });
  expect(await listPermissions(thread.actor)).toEqual([]);
  expect((await thread.say("Search the web for the tides")).status).toBe("awaiting_approval");
});

describe("a temporary chat", () => {
  it("neither reads nor writes memory, and is in no list, search or export", async () => {
    const actor = await newActor();
    await addMemory(actor, { content: "I live in Bergen." });
    const thread = await newThread(actor, { temporary: true });
    await thread.upload(await makePdf(KETTLE));
    for (const text of ["My dog is called Biscuit.", "Remember that I keep bees", "Where do I live?"])
      await thread.say(text);
    await idle();
    expect(
      model.requests
        .filter(({ purpose }) => purpose)
        .map(promptOf)
        .join(),
    ).not.toContain("Bergen");
    expect([model.calls("title"), model.calls("extract")]).toEqual([[], []]);
    expect((await thread.say("Forget that I live in Bergen")).text).toContain("neither reads nor changes memory");
    expect((await listMemories(actor, { status: "all" })).map(({ content }) => content)).toEqual(["I live in Bergen."]);
    expect(await recall(actor, { query: "dog Biscuit", types: ["message"] })).toEqual([]);
    expect([await titles(actor), await titles(actor, { q: "Biscuit" }), await listDocuments(actor)]).toEqual([
      [],
      [],
      [],
    ]);
    const archive = await buffer((await exportProfile(actor)).content);
    expect(await importHistory(await newActor(), upload(archive))).toMatchObject({
      threads: 0,
      messages: 0,
      documents: 0,
      memories: 1,
    });
    for (const changes of [{ memoryPaused: false }, { pinned: true }])
      await expect(updateThread(actor, thread.id, changes)).rejects.toMatchObject({ code: "conflict" });
  });

  it("C8: asks before it searches", async () => {
    const thread = await newThread(undefined, { temporary: true });
    const { approval } = await thread.say("Search the web for the regatta");
    expect(search.queries()).toEqual([]);
    expect((await thread.decide(approval, "approve")).route).toBe("web");
  });

  it("takes its own PDFs with it, and leaves one that an ordinary thread has too", async () => {
    const thread = await newThread(undefined, { temporary: true });
    const shared = await makePdf(KETTLE.slice(0, 1));
    await thread.upload(await makePdf(KETTLE), "private.pdf");
    await thread.upload(shared, "shared.pdf");
    await (await newThread(thread.actor)).upload(shared, "shared.pdf");
    await deleteThread(thread.actor, thread.id);
    expect(await sql`select name from documents where space_id = ${thread.actor.profileId}`).toEqual([
      { name: "shared.pdf" },
    ]);
  });

  it("is deleted half an hour after it was left, and not while its page is open", async () => {
    const [left, open] = [
      await newThread(undefined, { temporary: true }),
      await newThread(undefined, { temporary: true }),
    ];
    await left.say("hello");
    await sql`update threads set updated_at = now() - interval '31 minutes' where id in (${left.id}, ${open.id})`;
    await updateThread(open.actor, open.id, {});
    await sweep();
    await idle();
    await expect(left.view()).rejects.toMatchObject({ code: "not_found" });
    expect((await open.view()).temporary).toBe(true);
  });
});

it.each(['"xylophone shop"', "“xylophone shop”", "xylophone?", "it's", "IT’S shut,", "owner’s"])(
  "finds a thread by %s",
  async (q) => {
    const thread = await newThread();
    await thread.say("It’s shut, the xylophone shop. The owner's away.");
    await (await newThread(thread.actor)).say("The shop sold its last marimba");
    expect(await listThreads(thread.actor, { q })).toMatchObject([
      { id: thread.id, match: { snippet: expect.stringContaining("xylophone") } },
    ]);
    expect(await listThreads(thread.actor, { q: '"shop xylophone"' })).toEqual([]);
  },
);
