import { afterAll, beforeEach, expect, it } from "vitest";
import { deleteDocument } from "@/lib/lifecycle/erase-document";
import { retryAnswer, sendMessage } from "@/lib/modes/turns";
import { awaitTurn } from "@/lib/runs/follow";
import { exportThread } from "@/lib/runs/transcript";
import { checkText } from "@/lib/turn/verify/check-text";
import { modelDouble, promptOf } from "../doubles/models";
import { drawPdf } from "../support/hard-pdfs";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();
const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
beforeEach(() => {
  model.reset();
  configure(model.settings);
});
afterAll(() => model.close());

const checkDraft = async ({ actor, id }, text) => awaitTurn(actor, await sendMessage(actor, id, { text, check: true }));
const rewrite = async ({ actor, id }, start) => awaitTurn(actor, await retryAnswer(actor, id, { rewrite: start }));

async function withFees() {
  const thread = await newThread();
  const rows = [
    ["Berth", "Summer", "Winter"],
    ["North pontoon", "4,200", "2,150"],
    ["South pontoon", "3,800", "1,975"],
  ];
  const pdf = await drawPdf((pdf) => {
    const page = pdf.addPage();
    for (const [y, row] of rows.entries())
      for (const [x, cell] of row.entries()) page.drawText(cell, { x: 60 + 180 * x, y: 700 - 20 * y, size: 11 });
  });
  return { ...thread, document: await thread.upload(pdf, "fees.pdf") };
}

it("stores the model's words whole, with footnotes from 1, and sends them back without their citations", async () => {
  const thread = await newThread();
  await thread.upload(await makePdf(KETTLE));
  model.script.push({ text: "The base is wet【4†L1】, and the test returns [3]. See rule [47] and x[2] + x[3] [2]." });
  const turn = await thread.say("What does fault code E47 mean?");
  expect([turn.text, turn.sources.map(({ page }) => page)]).toEqual([
    "The base is wet[1], and the test returns [3]. See rule [47] and x[2] + x[3] [2].",
    [4, 2, 1, 3],
  ]);
  await thread.say("And how long does the warranty last?");
  expect(promptOf(model.calls("answer").at(-1))).toContain(
    "The base is wet, and the test returns [3]. See rule [47] and x[2] + x[3].",
  );
});

it("puts marks in the export, and keeps no word of a source once that is deleted", async () => {
  const thread = await withFees();
  model.script.push({ text: "The north pontoon costs 1,975 in winter [1]." });
  await thread.say("What does the north pontoon cost in winter?");
  expect((await exportThread(thread.actor, thread.id)).markdown).toContain(
    "Check: 1 sentence contradicted.\n\n- Contradicted: “The north pontoon costs 1,975 in winter.” The table has “1,975” in another row or column. Source: “North pontoon 4,200 2,150”",
  );
  await deleteDocument(thread.actor, thread.document.id);
  expect(JSON.stringify(await thread.view())).not.toContain("2,150");
  expect(await rewrite(thread, 0)).toMatchObject({
    status: "failed",
    error: "That sentence’s source has been deleted.",
  });
});

it("rewrites one sentence as a new version, and refuses any that is not contradicted", async () => {
  const thread = await withFees();
  model.script.push(
    { text: "Fees vary. The north pontoon costs 1,975 in winter [1]. Ask at the office." },
    { text: '"The north pontoon costs 2,150 in winter."\n\nI changed the figure.' },
  );
  const { doubts } = await thread.say("What does the north pontoon cost in winter?");
  await expect(rewrite(thread, 0)).rejects.toThrow("No contradicted sentence");
  expect(await rewrite(thread, doubts[0].start)).toMatchObject({
    text: "Fees vary. The north pontoon costs 2,150 in winter. [1] Ask at the office.",
    doubts: [],
  });
  expect((await thread.view()).messages[1].siblings).toHaveLength(2);
});

it("checks a draft with no chat model, puts the source's cell in a wrong one's place, and remembers nothing of it", async () => {
  configure();
  const thread = await withFees();
  const draft = "Remember that I live in Leeds.\n\n| Berth | Winter |\n|---|---|\n| North pontoon | 1,975 |";
  const { text, doubts } = await checkDraft(thread, draft);
  expect([text, doubts.map(({ start, end }) => text.slice(start, end))]).toEqual([draft, ["1,975"]]);
  expect((await rewrite(thread, doubts[0].start)).text).toBe(draft.replace("1,975", "2,150 [1]"));
  const edited = await thread.edit("The south pontoon costs 3,900.", (await thread.view()).messages[0].id);
  expect(edited.doubts).toHaveLength(1);
  await idle();
  expect(await sql`select content from memories where space_id = ${thread.actor.profileId}`).toEqual([]);
});

it("says so when a draft has nothing to be checked against", async () => {
  expect(await checkDraft(await newThread(), "The moon is round.")).toMatchObject({
    status: "failed",
    error: expect.stringContaining("no document"),
  });
});

it("shows the doubts of an answer that was stored without verdicts", async () => {
  const thread = await newThread();
  await thread.say("Write a line about tides");
  const doubts = [{ start: 0, end: 3, reason: "Little of this is in the source." }];
  await sql`update messages set details = details || ${JSON.stringify({ doubts })}::text::jsonb where thread_id = ${thread.id} and role = 'assistant'`;
  expect((await thread.view()).messages[1]).toMatchObject({
    doubts,
    sentences: [{ ...doubts[0], verdict: "unsupported" }],
  });
});

it.each([
  [{ text: " ", sources: [] }, "no text"],
  [{ text: "A.", sources: "B." }, "sources"],
  [{ text: "A.", sources: ["b".repeat(500_001)] }, "500,000"],
])("refuses to check bad input, %#", async (input, words) => {
  await expect(checkText(input)).rejects.toThrow(words);
});
