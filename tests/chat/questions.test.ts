import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { sendMessage } from "@/lib/modes/turns";
import { followRun } from "@/lib/runs/follow";
import { viewThread } from "@/lib/runs/views";
import { modelDouble, promptOf } from "../doubles/models";
import { configure, newThread, runFootnote } from "../support/in-process";
import { filler, longManual, makePdf } from "../support/pdfs";

runFootnote();
const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
const withoutTools = await modelDouble("openai", { like: "llama.cpp", window: 8_192, templateWritesCalls: false });
const limited = await modelDouble("groq", { tokensPerMinute: 8_000, minuteMs: 1_000 });
beforeEach(() => {
  model.reset();
  configure(model.settings);
});
afterAll(() => Promise.all([model.close(), limited.close(), withoutTools.close()]));

async function threadWith(...pdfs) {
  const thread = await newThread();
  for (const [index, pdf] of pdfs.entries()) await thread.upload(await pdf, `file-${index}.pdf`);
  return thread;
}
const pagesOf = ({ sources }) => sources.map(({ page }) => page);

describe("a question about the whole of 100 pages", () => {
  const SHIPS = { 2: "Albatross", 51: "Barnacle", 99: "Cormorant" };
  const pages = filler(100).map(
    (text, index) =>
      `Marker${index + 1}. ${SHIPS[index + 1] ? `The vessel ${SHIPS[index + 1]} was wrecked. ` : ""}${text.slice(0, 1_200)}`,
  );
  const passagesIn = (request) =>
    [...promptOf(request).matchAll(/<passage n="(\d+)">\n([^<]*)/g)].map(([, n, text]) => ({ n: Number(n), text }));
  const noteFirst = (request) => ({ notes: [{ n: 1, note: `Gist of ${passagesIn(request)[0].text.slice(0, 9)}` }] });
  const noteWrecks = (request) => ({
    notes: passagesIn(request).flatMap(
      ({ n, text }) => text.match(/\w+ was wrecked/g)?.map((note) => ({ n, note })) ?? [],
    ),
  });
  const use = (double) => configure({ ...double.settings, EMBEDDING_PROVIDER: "none" });

  it("is summarised from every page, with progress, citing the passages behind the notes", async () => {
    use(model);
    model.replies.notes = noteFirst;
    const thread = await threadWith(makePdf(pages));
    const events = await Array.fromAsync(
      followRun(thread.actor, await sendMessage(thread.actor, thread.id, { text: "Summarise this" })),
    );
    const turn = events.find(({ type }) => type === "data-turn").data;
    expect(
      new Set(
        model
          .calls("notes")
          .map(promptOf)
          .join()
          .match(/Marker\d+/g),
      ).size,
    ).toBe(100);
    expect(events.filter(({ data }) => /^Reading part \d+ of/.test(data?.label))).toHaveLength(
      model.calls("notes").length,
    );
    expect(promptOf(model.calls("answer")[0])).toContain("Gist of Marker1");
    expect(turn.sources[0].text).toMatch(/^Marker1\. The committee/);
    expect([pagesOf(turn)[0], pagesOf(turn).some((page) => page > 40 && page < 60), pagesOf(turn).at(-1) > 85]).toEqual(
      [1, true, true],
    );
  });

  it.each([
    ["no rate limit", model],
    ["Groq's free allowance", limited],
  ])("lists every item, under %s", async (_, double) => {
    use(double);
    double.replies.notes = noteWrecks;
    const turn = await (await threadWith(makePdf(pages))).say("List every vessel that was wrecked");
    expect([turn.status, pagesOf(turn)]).toEqual(["done", [2, 51, 99]]);
    expect(promptOf(double.calls("answer").at(-1))).toMatch(/Albatross[\s\S]*Barnacle[\s\S]*Cormorant/);
  });

  it.each([
    ["a model that takes no notes", () => use(model)],
    ["no model", () => configure({ EMBEDDING_PROVIDER: "none" })],
  ])("is still covered from start to end with %s", async (_, setUp) => {
    setUp();
    model.replies.notes = "Sorry.";
    const turn = await (await threadWith(makePdf(pages))).say("tldr");
    expect([pagesOf(turn)[0], pagesOf(turn).some((page) => page > 40 && page < 60), pagesOf(turn).at(-1) > 95]).toEqual(
      [1, true, true],
    );
    expect(turn.notices).toHaveLength(1);
  });
});

it("goes to a page or a section that is named, and not to the table of contents", async () => {
  const pages = filler(20);
  pages[0] = "Contents\n4.1 Berths 13\n4.2 Pilotage 14\n4.3 Towage 16";
  for (const [page, heading] of [
    [13, "4.1 Berths"],
    [14, "4.2 Pilotage"],
    [15, "4.2.1 Night pilotage"],
    [16, "4.3 Towage"],
  ])
    pages[page - 1] = `${heading}\n${pages[page - 1]}`;
  const thread = await threadWith(makePdf(pages));
  expect(new Set(pagesOf(await thread.say("What is on page 12?")))).toEqual(new Set([12]));
  expect(new Set(pagesOf(await thread.say("explain section 4.2")))).toEqual(new Set([14, 15]));
  expect((await thread.say("What is on page 80?")).notices).toEqual(["There is no text on a page with that number."]);
});

it("gives a page in reading order, and asks a local model that cannot look again to answer from it", async () => {
  configure(withoutTools.settings);
  const pages = filler(30);
  pages[11] = `Resetting. ${pages[11]} If you forget the PIN, hold the button until the lamp blinks.`;
  const thread = await threadWith(makePdf(pages));
  const { sources } = await thread.say("What does the document say to do if I forget the PIN?");
  const [first, second] = sources.filter(({ page }) => page === 12);
  expect([sources[0], first.text.slice(0, 10), second.text]).toEqual([
    first,
    "Resetting.",
    expect.stringContaining("PIN"),
  ]);
  await thread.say("What is on page 12?");
  const ends = withoutTools
    .calls("answer")
    .map(({ body }) => body.messages.at(-1).content.split("</source>").at(-1).trim());
  expect(ends).toEqual([
    expect.stringMatching(/Answer this message.*\s+What does the/),
    expect.not.stringContaining("Answer this"),
  ]);
});

it("carries the subject into a follow-up, with no model to rewrite it", async () => {
  configure();
  const plans = [
    ["Borealis", 19],
    ["Aurora", 42],
    ["Cirrus", 7],
  ].flatMap(([name, price]) => [
    `The ${name} plan is for small teams who share their files.`,
    `${name} costs ${price} euros a month.`,
  ]);
  const thread = await threadWith(makePdf([...plans, ...filler(4)]));
  await thread.say("What is the Aurora plan?");
  expect((await thread.say("What does it cost?")).text).toContain("Aurora costs 42 euros");
});

it("draws on all of five PDFs", async () => {
  const contracts = [10, 20, 30, 45, 60].map((days, n) =>
    makePdf([
      ...Array.from({ length: n ? 1 : 12 }, (_, page) => `Clause ${page}. The notice period is ${days} days.`),
      ...filler(6),
    ]),
  );
  const turn = await (await threadWith(...contracts)).say("Compare the notice periods");
  expect(
    new Set(turn.sources.filter(({ text }) => text.includes("notice period")).map(({ documentId }) => documentId)).size,
  ).toBe(5);
});

it("finds a page in another language through the gate's query", async () => {
  const pages = Array.from({ length: 30 }, (_, n) =>
    `Die Kantine ist am Tag ${n} geöffnet und das Essen ist nicht teuer. `.repeat(12),
  );
  pages[17] = "Der Urlaubsanspruch beträgt dreißig Tage und verfällt am Ende des Jahres.";
  model.replies.gate = (request) => ({
    route: "documents",
    confidence: 0.9,
    query: promptOf(request).includes(" und ") ? "Urlaubsanspruch Tage" : "holidays",
  });
  const turn = await (await threadWith(makePdf(pages))).say("What does the document say about my holiday entitlement?");
  expect(pagesOf(turn)[0]).toBe(18);
});

it("marks the cited sentence that its source does not bear out, and records how the answer came about", async () => {
  model.replies.answer = "The warranty lasts 3 years [1]. The warranty pays out 500 euros. [1] Enjoy.";
  const thread = await threadWith(longManual());
  const { text, doubts } = await thread.say("How long does the warranty last?");
  expect(doubts.map(({ start, end, reason }) => [text.slice(start, end), reason])).toEqual([
    ["The warranty pays out 500 euros. [1]", "“500” is not in the sources."],
  ]);
  const { query, verdict, considered } = (await viewThread(thread.actor, thread.id)).messages[1];
  expect([query, verdict, considered.length, considered[0].page]).toEqual([
    "How long does the warranty last?",
    "strong",
    8,
    3,
  ]);
});
