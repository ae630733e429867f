import { buffer } from "node:stream/consumers";
import { expect, it } from "vitest";
import { getDocument, getPart, listDocuments } from "@/lib/documents/documents";
import { readPieces } from "@/lib/documents/files";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { importHistory } from "@/lib/lifecycle/import/import";
import { listMemories } from "@/lib/memory/memories";
import { unzip, upload } from "../support/exports";
import { idle, newActor, newThread, runFootnote, sql } from "../support/in-process";
import { mail } from "../support/mail";
import { makeDocx, makePptx, paragraph, shape } from "../support/office";
import { pictureOf } from "../support/pictures";

runFootnote();

const FILES = {
  "minutes.docx": () => makeDocx(paragraph("Ines chairs the next meeting.")),
  "deck.pptx": () =>
    makePptx([
      { shapes: shape("Welcome", { at: [0, 0, 900, 900] }) },
      { shapes: shape("The ferry leaves at noon.", { at: [0, 0, 900, 900] }) },
    ]),
  "sales.csv": () => "town;sales\nKöln;1.200,50\nBonn;7,25\n",
  "notes.md": () => "# Garden\n\nPrune the **roses** as [the guide](https://example.org/roses) says.",
  "letter.eml": () => mail("The parcel comes on Friday."),
  "sign.png": () => pictureOf(["The door code for the drying room is 4821."]),
};

async function stateOf(actor) {
  const documents = (await listDocuments(actor)).toSorted((a, b) => a.name.localeCompare(b.name));
  return Promise.all(
    documents.map(async ({ id, name, format, status, pages }) => ({
      ...{ name, format, status, last: await getPart(actor, id, pages) },
      file: await buffer(readPieces(actor, id)),
      places: (await sql`select place from passages where document_id = ${id} order by page, position`).map(
        ({ place }) => place,
      ),
    })),
  );
}

it("carries every format through an export, with its structure, and a memory with its picture", async () => {
  const thread = await newThread();
  for (const [name, make] of Object.entries(FILES)) await thread.upload(Buffer.from(await make()), name);
  await idle();
  await thread.say("remember this");
  expect((await thread.say("What is on slide 2?")).sources).toMatchObject([{ name: "deck.pptx", place: "slide 2" }]);
  await idle();
  const archive = await buffer((await exportProfile(thread.actor)).content);
  expect(Object.keys(await unzip(archive)).filter((path) => path.endsWith("/file.docx"))).toHaveLength(1);

  const ben = await newActor("Ben");
  await importHistory(ben, upload(archive));
  await idle();
  const before = await stateOf(thread.actor);
  expect(before.map(({ format }) => format)).toEqual(["pptx", "eml", "docx", "markdown", "csv", "png"]);
  expect(await stateOf(ben)).toEqual(before);
  const [{ media }] = await listMemories(ben);
  expect(await getDocument(ben, media.documentId)).toMatchObject({ name: "sign.png" });
});

it("says that a Word file has no pages to ask for", async () => {
  const thread = await newThread();
  await thread.upload(await FILES["minutes.docx"](), "minutes.docx");
  expect((await thread.say("Who chairs the meeting, on page 3?")).notices).toEqual([
    expect.stringContaining("no fixed pages"),
  ]);
});

it("reads the same bytes anew under a name that makes them a table, and names a damaged file", async () => {
  const thread = await newThread();
  const rows = Buffer.from(FILES["sales.csv"]());
  const cut = (await FILES["minutes.docx"]()).subarray(0, 300);
  const uploads = [
    await thread.upload(rows, "a.txt"),
    await thread.upload(rows, "a.csv"),
    await thread.upload(cut, "cut.docx"),
  ];
  await idle();
  expect(await Promise.all(uploads.map(({ id }) => getDocument(thread.actor, id)))).toMatchObject([
    { view: "text" },
    { view: "grid" },
    { status: "failed", error: expect.stringMatching(/Word file is damaged/), bytes: 0 },
  ]);
});
