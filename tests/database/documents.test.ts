import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { beforeEach, describe, expect, it } from "vitest";
import { detachDocument, getDocument, getPageText, listDocuments } from "@/lib/documents/documents";
import { readPieces } from "@/lib/documents/files";
import { ingestDocument } from "@/lib/documents/ingest";
import { uploadDocument } from "@/lib/documents/upload";
import { deleteDocument } from "@/lib/lifecycle/erase-document";
import { sweep } from "@/lib/lifecycle/sweep";
import { viewThread } from "@/lib/runs/views";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, longManual, makePdf } from "../support/pdfs";

runFootnote();
beforeEach(() => configure());

const pagesFor = async ({ actor, id }, query) =>
  (await searchThread(actor, id, { query, limit: 3 })).passages.map(({ page }) => page);
const leftovers = async ({ actor }) => {
  const rows = await sql`
    select space_id from document_pieces union all select space_id from document_pages union all select space_id from passages
    union all select space_id from vectors where passage_id is not null`;
  return rows.filter(({ spaceId }) => spaceId === actor.profileId).length;
};

describe("search", () => {
  const BY_MEANING = "How is calcium build-up removed with an acid?";

  it("finds a page by an exact code, and by meaning with no word in common", async () => {
    const thread = await newThread();
    expect(await thread.upload(await longManual())).toMatchObject({ status: "ready", pages: 20 });
    expect((await pagesFor(thread, "E47"))[0]).toBe(4);
    expect((await pagesFor(thread, BY_MEANING))[0]).toBe(2);
  });

  it("is lexical with no embedder, and gets its vectors once there is one", async () => {
    configure({ EMBEDDING_PROVIDER: "none" });
    const thread = await newThread();
    expect((await thread.upload(await makePdf(KETTLE))).status).toBe("ready");
    expect(await pagesFor(thread, "E47")).toEqual([4]);
    expect(await pagesFor(thread, BY_MEANING)).toEqual([]);
    configure();
    await sweep();
    await idle();
    expect((await pagesFor(thread, BY_MEANING))[0]).toBe(2);
  });

  it("covers only the thread's own documents", async () => {
    const thread = await newThread();
    const { id } = await thread.upload(await makePdf(KETTLE));
    expect(await pagesFor(await newThread(thread.actor), "E47")).toEqual([]);
    await detachDocument(thread.actor, thread.id, id);
    expect(await pagesFor(thread, "E47")).toEqual([]);
    expect((await getDocument(thread.actor, id)).status).toBe("ready");
  });
});

describe("an upload", () => {
  it("of 50 MB is stored byte for byte, and read", async () => {
    const thread = await newThread();
    const bytes = await makePdf(KETTLE, { padding: 50 * 2 ** 20 });
    const { id, status } = await thread.upload(bytes);
    expect(status).toBe("ready");
    expect(await getPageText(thread.actor, id, 3)).toContain("three years");
    expect((await buffer(readPieces(thread.actor, id))).equals(bytes)).toBe(true);
  });

  it("is waited for by a question that follows at once", async () => {
    const thread = await newThread();
    await uploadDocument(thread.actor, thread.id, {
      name: "a.pdf",
      content: Readable.from([await makePdf(KETTLE)]),
      password: async () => undefined,
    });
    expect((await thread.say("What does fault code E47 mean?")).sources[0].page).toBe(4);
  });

  it("of a file that the space already has stores it once", async () => {
    const first = await newThread();
    const second = await newThread(first.actor);
    const bytes = await makePdf(KETTLE);
    const [a, b] = await Promise.all([first.upload(bytes), second.upload(bytes, "copy.pdf")]);
    expect(a.id).toBe(b.id);
    expect(await listDocuments(first.actor)).toHaveLength(1);
    expect((await pagesFor(second, "E47"))[0]).toBe(4);
  });

  it("gains nothing from being read twice", async () => {
    const thread = await newThread();
    const { id } = await thread.upload(await makePdf(KETTLE));
    const before = await leftovers(thread);
    await sql`update documents set status = 'reading' where id = ${id}`;
    await ingestDocument(thread.actor, id);
    await idle();
    expect(await leftovers(thread)).toBe(before);
  });

  it.each([
    ["is no PDF", () => Buffer.from("<html>Please sign in</html>"), /not a PDF/],
    ["is empty", () => Buffer.alloc(0), /empty/],
    ["is over 100 MB", () => Buffer.alloc(100 * 2 ** 20 + 1, "%PDF-1.7\n"), /larger than 100 MB/],
  ])("that %s is refused, and leaves nothing", async (_, bytes, message) => {
    const thread = await newThread();
    await expect(thread.upload(bytes())).rejects.toThrow(message);
    expect(await listDocuments(thread.actor)).toEqual([]);
    expect(await leftovers(thread)).toBe(0);
  });

  it.each([
    ["is damaged", async () => (await makePdf(KETTLE)).subarray(0, 600), /damaged/],
    ["has 3,001 pages", () => makePdf(Array(3001).fill("x")), /3,001 pages, and the limit is 3,000/],
    ["has no text", () => makePdf([""]), /No text/],
  ])("that %s fails with the reason, and leaves nothing else", async (_, bytes, message) => {
    const thread = await newThread();
    expect(await thread.upload(await bytes())).toMatchObject({
      status: "failed",
      error: expect.stringMatching(message),
    });
    expect(await leftovers(thread)).toBe(0);
  });
});

it("never searches or cites a deleted PDF again, and keeps none of its text", async () => {
  const thread = await newThread();
  const { id } = await thread.upload(await makePdf(KETTLE));
  await thread.say("What does fault code E47 mean?");
  await deleteDocument(thread.actor, id);
  expect(await leftovers(thread)).toBe(0);
  expect(await pagesFor(thread, "E47")).toEqual([]);
  expect((await viewThread(thread.actor, thread.id)).messages[1].sources[0]).toMatchObject({
    type: "document",
    removed: true,
    text: "",
  });
  expect((await thread.say("Are you sure?")).sources).toEqual([]);
});
