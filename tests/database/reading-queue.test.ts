import { Readable } from "node:stream";
import { afterEach, expect, it, vi } from "vitest";
import { getDocument, renameDocument, retryDocument } from "@/lib/documents/documents";
import { ReaderProcess, Stalled } from "@/lib/documents/reading/reader-process";
import { uploadDocument } from "@/lib/documents/upload";
import { deleteDocument } from "@/lib/lifecycle/erase-document";
import { sweep } from "@/lib/lifecycle/sweep";
import { exportThread } from "@/lib/runs/transcript";
import { idle, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();
afterEach(() => vi.restoreAllMocks());

const send = async ({ actor, id }, text, name = "page.pdf") =>
  uploadDocument(actor, id, { name, content: Readable.from([await makePdf([text])]), password: async () => undefined });

it("reads a file again that ran out of time, and keeps it if that goes on", async () => {
  const thread = await newThread();
  const reading = vi.spyOn(ReaderProcess.prototype, "page").mockRejectedValueOnce(new Stalled());
  expect((await thread.upload(await makePdf(["First try."]))).status).toBe("ready");

  reading.mockRejectedValue(new Stalled());
  const { id, ...stalled } = await thread.upload(await makePdf(KETTLE));
  expect(stalled).toMatchObject({ status: "failed", error: expect.stringContaining("The file is kept") });
  await sql`update documents set updated_at = now() - interval '2 days' where id = ${id}`;
  await sweep();
  reading.mockRestore();
  await retryDocument(thread.actor, id);
  await idle();
  expect(await getDocument(thread.actor, id)).toMatchObject({ status: "ready", pages: KETTLE.length });
});

it("leaves a document searchable when its scans keep running out of time", async () => {
  const thread = await newThread();
  const { id } = await thread.upload(await makePdf(KETTLE));
  vi.spyOn(ReaderProcess.prototype, "open").mockRejectedValue(new Stalled());
  await sql`update documents set scanned_pages = '{2}', status = 'searchable' where id = ${id}`;
  await sweep();
  await idle();
  expect(await getDocument(thread.actor, id)).toMatchObject({ status: "ready", unreadPages: [2] });
});

it("reads one person's page while another's many wait, with few readers for those", async () => {
  const [ada, bo] = [await newThread(), await newThread()];
  const [gate, readers, open] = [Promise.withResolvers(), new Set(), ReaderProcess.prototype.open];
  let held = true;
  vi.spyOn(ReaderProcess.prototype, "open").mockImplementation(async function (...file) {
    readers.add(this);
    if (held) await gate.promise;
    return open.apply(this, file);
  });
  for (let n = 0; n < 12; n++) await send(ada, `Page ${n} of many.`);
  await expect
    .poll(async () => {
      const [{ waiting }] =
        await sql`select count(*)::int as waiting from footnote_jobs.job where name = 'documents' and state = 'created'`;
      return readers.size + waiting;
    })
    .toBe(12);
  await new Promise((resolve) => setTimeout(resolve, 1_000));
  held = false;
  const { id } = await send(bo, "Bo's one page.");
  await expect
    .poll(async () => (await getDocument(bo.actor, id)).status)
    .toBe("ready")
    .finally(gate.resolve);
  await idle();
  expect(readers.size).toBeLessThanOrEqual(5);
});

it("gives one notice for many documents that could not be searched", async () => {
  const thread = await newThread();
  for (let n = 0; n < 6; n++) await thread.upload(Buffer.from(`%PDF-1.7 broken ${n}`), `scan ${n}.pdf`);
  expect((await thread.say("What does the scan say about rent?")).notices).toEqual([
    "scan 0.pdf, scan 1.pdf and 4 other documents could not be read.",
  ]);
});

it("takes a deleted document's quotes and all its names out of answers, and leaves another's", async () => {
  const thread = await newThread();
  const { id } = await thread.upload(await makePdf(["The settlement with Quillon is 90,000 euros."]), "divorce.pdf");
  await thread.upload(await makePdf(["The settlement of Leeds dates from the fifth century."]), "history.pdf");
  for (const text of [
    "Which files are attached?",
    "How much is the settlement with Quillon?",
    "From when does Leeds date?",
  ])
    await thread.say(text);
  await renameDocument(thread.actor, id, { name: "papers.pdf" });
  const everything = async () =>
    JSON.stringify([
      await thread.view(),
      await exportThread(thread.actor, thread.id),
      await sql`select details, text from messages where thread_id = ${thread.id}`,
    ]);
  expect(await everything()).toMatch(/90,000.*divorce|divorce.*90,000/s);
  await deleteDocument(thread.actor, id);
  expect(await everything()).not.toMatch(/90,000|divorce|papers/);
  expect((await thread.view()).messages.at(-1).text).toMatch(/^> The settlement of Leeds.*\[\d\]$/m);
});
