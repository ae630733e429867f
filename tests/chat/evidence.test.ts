import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { LIMITS } from "@/lib/limits";
import { answeringModel } from "@/lib/models/choose";
import { learn } from "@/lib/models/learned";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";
import { filler, KETTLE, longManual, makePdf } from "../support/pdfs";

/** What the model is given, with no help from the gate or from notes unless a test scripts them. */

runFootnote();
const model = await modelDouble("openai", { like: "vllm", window: 8_192 });
const roomy = await modelDouble("openai", { like: "vllm", window: 200_000 });
const slow = await modelDouble("openai", { like: "vllm", window: 8_192 });
const search = await searchDouble();
function use(double) {
  double.reset();
  Object.assign(double.replies, { gate: "No idea.", notes: "No idea." });
  configure({ ...double.settings, SEARXNG_URL: search.url });
}
beforeEach(() => use(model));
afterAll(() => Promise.all([model.close(), roomy.close(), slow.close(), search.close()]));

async function threadWith(files) {
  const thread = await newThread();
  for (const [name, pdf] of Object.entries(files)) await thread.upload(await pdf, name);
  return thread;
}
const lastPrompt = (double = model) => promptOf(double.calls("answer").at(-1));
const namesOf = ({ sources }) => [...new Set(sources.map(({ name }) => name))].sort();
const pagesOf = ({ sources }) => [...new Set(sources.map(({ page }) => page))];
const report = (title, ...pages) => makePdf([`${title}\n${filler(1)[0]}`, ...pages, ...filler(12)]);

describe("several documents", () => {
  const files = () => ({
    "NORTHWIND_2031.pdf": report("Annual review", "Turnover came to 4,120 crowns.", "We ran 17 depots."),
    "scan0042.pdf": report("Zephyr dehumidifier handbook", "Empty the tank daily."),
    "Quay Lease.pdf": report("Tenancy terms", "Turnover came to 980 crowns.", "We ran 3 depots."),
  });

  it("are always listed for the model, and can be named by file, by title or loosely", async () => {
    const thread = await threadWith(files());
    expect((await thread.say("hello")).sources).toEqual([]);
    expect(lastPrompt()).toMatch(
      /NORTHWIND_2031\.pdf, 15 pages.*Annual review[\s\S]*scan0042\.pdf[\s\S]*Quay Lease\.pdf/,
    );
    for (const [message, name] of [
      ["Summarise Quay Lease.pdf", "Quay Lease.pdf"],
      ["give me the gist of the zephyr handbook", "scan0042.pdf"],
      ["What is on page 2 of the North Wind one?", "NORTHWIND_2031.pdf"],
    ]) {
      const turn = await thread.say(message);
      expect([message, turn.status, namesOf(turn)]).toEqual([message, "done", [name]]);
    }
  });

  it("each get room in a summary or a comparison, and so does each part of a question", async () => {
    const thread = await threadWith(files());
    for (const message of ["Summarise each document.", "where do these disagree"]) {
      const turn = await thread.say(message);
      expect(namesOf(turn)).toHaveLength(3);
      expect(turn.notices).toEqual([expect.stringMatching(/^This draws on \d+ of \d+ passages/)]);
      expect(lastPrompt()).toContain(`only ${turn.sources.length} of`);
    }
    await thread.say("Compare turnover and the number of depots.");
    for (const figure of ["4,120", "17 depots", "980", "3 depots"]) expect(lastPrompt()).toContain(figure);
  });
});

it("looks in each of two reports that are compared, and not for the word that asks for it", async () => {
  const year = (number, turnover) =>
    report(
      `Review of ${number}`,
      ...Array.from(
        { length: 8 },
        (_, n) => `Comparable figures for ${number} compare well with those of depot ${n}. ${filler(1)[0]}`,
      ),
      `Turnover came to ${turnover} crowns.`,
    );
  const thread = await threadWith({ "ACME_2030.pdf": year(2030, "4,120"), "ACME_2031.pdf": year(2031, "5,305") });
  const { sources } = await thread.say("Compare turnover in 2030 and 2031");
  const firsts = [...Map.groupBy(sources, ({ name }) => name).values()].map(([{ text }]) => text).sort();
  expect(firsts).toEqual([expect.stringContaining("4,120"), expect.stringContaining("5,305")]);
});

describe("a slow model's few passages", () => {
  async function promptFor(pages, message) {
    use(slow);
    const thread = await threadWith({ "manual.pdf": makePdf([...pages, ...filler(20)]) });
    learn(await answeringModel(null), { reads: [25, 25, 25, 25, 25], writes: [7, 7, 7, 7, 7] });
    await thread.say(message);
    return lastPrompt(slow);
  }

  it("have both halves of a sentence that runs over a page, in order", async () => {
    const pages = [
      `${filler(1)[0]} Last of all, the Quillon`,
      `keeps limescale off the element with a magnet. ${filler(1)[0]}`,
    ];
    expect(await promptFor(pages, "What keeps limescale off the element?")).toMatch(
      /Quillon\s*<\/source>\s*<source[^>]*>\s*keeps/,
    );
  });

  it("come with word of a name that the document never has", async () => {
    expect(await promptFor(KETTLE, "How long is the warranty of the Borealis kettle?")).toMatch(
      /kettle\?\s+Start with: The document does not mention "Borealis"\./,
    );
  });
});

it.each([
  ["What did LLaVa score?", ["LLaVa"]],
  ["What did GPT-4o score in 2029?", ["GPT-4o", "2029"]],
  ["What did GPT-4 score in 2031?", []],
  ["What did Northwind pay Halvorsson, in USD, in FY31?", []],
  ["What is the EBITDA of the North-Wind group (NWG)?", []],
  ["WHAT DID THE OTHER MODEL SCORE?", []],
  ["Welche Punktzahl hat das Modell und was ist der Preis?", []],
])("tells the model which names of %j the document lacks", async (message, names) => {
  const thread = await threadWith({
    "scores.pdf": makePdf([
      "In 2031 the score of GPT-4 on the test was 70.",
      "North Wind paid Halvorsen for the group.",
    ]),
  });
  await thread.say(message);
  const told = /never has (.*), so do not/.exec(lastPrompt())?.[1].split(" or ") ?? [];
  expect(told.map((name) => JSON.parse(name))).toEqual(names);
});

describe("one long document", () => {
  it.each([
    ["Who wrote this?", "done"],
    ["Draft an email to my boss with the main points.", "done"],
    ["make me 5 flashcards from this", "done"],
    ["Is there anything about zebras?", "awaiting_approval"],
  ])("is read from its first page on for %j, which matches no passage", async (message, status) => {
    const turn = await (await threadWith({ "manual.pdf": longManual() })).say(message);
    expect([turn.status, pagesOf(turn).includes(1), Math.max(...pagesOf(turn)) > 12]).toEqual([status, true, true]);
    expect(lastPrompt()).not.toMatch(/found nothing|do not cover/);
  });

  it("has room for a part of a question that matches poorly, beside one that matches well", async () => {
    const thread = await threadWith({ "manual.pdf": longManual() });
    await thread.say(
      "How long does the warranty last from the date of purchase, and what is up when it flashes a fault at me?",
    );
    expect(lastPrompt()).toContain("base is wet");
  });

  it("goes in whole where it fits, ahead of the conversation and the same in each turn", async () => {
    use(roomy);
    const thread = await threadWith({ "manual.pdf": longManual() });
    expect(pagesOf(await thread.say("How often should I descale it?"))).toHaveLength(20);
    await thread.say("What does the fault code mean?");
    const [first, second] = roomy
      .calls("answer")
      .map((request) => promptOf(request).split("</source>").slice(0, -1).join());
    expect(second).toBe(first);
  });

  it("is searched and read again by the model, and what it finds can be cited", async () => {
    const thread = await threadWith({ "manual.pdf": longManual() });
    model.script.push(
      { call: ["search_documents", { query: "fault code E47" }] },
      { call: ["read_pages", { from: 2 }] },
    );
    model.replies.answer = (request) => `Use vinegar [${/n="(\d+)"[^>]*page="2"/.exec(promptOf(request))[1]}].`;
    const turn = await thread.say("How long does the warranty last?");
    expect([turn.status, turn.approval, pagesOf(turn).slice(0, 3)]).toEqual(["done", undefined, [2, 3, 4]]);
    expect(turn.sources[Number(/\[(\d+)\]/.exec(turn.text)[1]) - 1].text).toContain("vinegar");
    await idle();
    expect(JSON.stringify(await sql`select details from messages where thread_id = ${thread.id}`)).not.toContain(
      "base is wet",
    );
  });

  it("is looked at again only so many times, and a call that makes no sense is explained", async () => {
    const thread = await threadWith({ "manual.pdf": longManual() });
    model.script.push(...Array(LIMITS.toolSteps).fill({ call: ["read_pages", { document: 7, from: 1 }] }));
    expect((await thread.say("How long does the warranty last?")).text).toBe("Here is the answer [1].");
    expect(model.calls("answer").map(({ body }) => Boolean(body.tools))).toEqual([
      ...Array(LIMITS.toolSteps).fill(true),
      false,
    ]);
    expect(lastPrompt()).toContain("There is no such document");
  });

  it("gives a slow model a short prompt with the best passage first, and no gate call or tools", async () => {
    use(slow);
    const thread = await threadWith({ "manual.pdf": longManual() });
    learn(await answeringModel(null), { reads: [25, 25, 25, 25, 25], writes: [7, 7, 7, 7, 7] });
    slow.replies.answer = "A wet base.";
    const turn = await thread.say("what does the fault code mean");
    expect([turn.sources[0].page, turn.text]).toEqual([4, "A wet base. [1]"]);
    expect([slow.calls("gate"), slow.calls("answer")[0].body.tools]).toEqual([[], undefined]);
    expect(lastPrompt(slow).length).toBeLessThan(5_500);
  });

  it("is fallen back on when a search is declined", async () => {
    const thread = await threadWith({ "manual.pdf": longManual() });
    const { approval, text } = await thread.say("Search the web for how to descale a kettle");
    expect([approval.query, text]).toEqual(["how to descale a kettle", ""]);
    expect((await thread.decide(approval, "decline")).sources[0].page).toBe(2);
  });

  it("brings an offer to search, and says how much was read, when the answer finds it lacking", async () => {
    const thread = await threadWith({ "manual.pdf": longManual() });
    model.replies.answer = "The manual does not mention this.";
    expect(await thread.say("How long does the warranty last?")).toMatchObject({
      status: "awaiting_approval",
      notices: [expect.stringMatching(/^This answer read \d+ of \d+ passages/)],
    });
  });

  it("is read in parts side by side, and the model is told when its notes do not all fit", async () => {
    const rows = (page) =>
      Array.from({ length: 22 }, (_, row) => `Invoice ${page}-${row} for ${row + 10}.50 euros is due.`);
    const thread = await threadWith({
      "ledger.pdf": makePdf(Array.from({ length: 40 }, (_, page) => rows(page).join("\n"))),
    });
    let [open, most] = [0, 0];
    model.replies.notes = async (request) => {
      most = Math.max(most, ++open);
      await sleep(150);
      open--;
      return {
        notes: [...promptOf(request).matchAll(/<passage n="(\d+)">([^<]*)/g)].map(([, n, note]) => ({
          n: Number(n),
          note,
        })),
      };
    };
    const { notices, sources } = await thread.say("List all invoices");
    expect(most).toBeGreaterThan(1);
    expect(notices).toEqual([expect.stringContaining(`Only ${sources.length} of`)]);
    expect(lastPrompt()).toContain(`Only ${sources.length} of the`);
  });
});

it("says that a damaged PDF could not be read, and offers no search", async () => {
  const thread = await threadWith({ "broken.pdf": Buffer.from("%PDF-1.4 and nothing else") });
  expect(await thread.say("What does this PDF say?")).toMatchObject({
    status: "done",
    notices: [expect.stringMatching(/^broken\.pdf could not be read\. This PDF is damaged/)],
  });
  expect(lastPrompt()).toContain("broken.pdf could not be read");
});

it.each([
  "When was the bridge opened?\n\nThe Carrick Bridge is a road bridge over the river Tamm. It was opened in 1931, and is currently the longest in the county.",
  "give me some ideas for a picnic this weekend",
  "Write a short story about the latest iPhone",
])("offers no search for %j", async (message) => {
  expect(await (await newThread()).say(message)).toMatchObject({ status: "done", route: "direct" });
});

it("does not wait for the gate when a memory answers the question", async () => {
  const thread = await newThread();
  const question = "Where do I keep my kettle numbered 10?";
  await thread.say(question);
  expect(model.calls("gate")).toHaveLength(1);
  await thread.say("Remember that I keep my kettle numbered 10 in the attic.");
  await idle();
  use(model);
  const { sources } = await thread.say(question);
  expect([sources[0].type, model.calls("gate")]).toEqual(["memory", []]);
});

describe("pasted text", () => {
  const FACT = "The spare key to the boathouse is kept under the blue anchor.";
  const PASTE = [...filler(20), FACT, ...filler(20)].join("\n\n");

  it.each([
    ["a large window", roomy],
    ["a small one", model],
  ])("is searched and cited two turns later, with %s", async (_, double) => {
    use(double);
    const thread = await newThread();
    for (const message of [`Here are the minutes:\n\n${PASTE}`, "thanks", "Write a haiku about autumn"]) {
      await thread.say(message);
      await idle();
    }
    double.replies.answer = FACT;
    const turn = await thread.say("Where is the spare key to the boathouse?");
    expect([turn.status, lastPrompt(double).includes(FACT)]).toEqual(["done", true]);
    const cited = turn.sources[Number(/\[(\d+)\]/.exec(turn.text)[1]) - 1];
    expect(cited).toMatchObject({
      type: "message",
      id: (await thread.view()).messages[0].id,
      text: expect.stringContaining(FACT),
    });
    expect(cited.text.length).toBeLessThan(1_500);
  });

  it("is searched for the question at its end, and is not part of a branch that replaced it", async () => {
    const thread = await newThread();
    expect((await thread.say(`${PASTE}\n\nWhere is the spare key kept?`)).status).toBe("done");
    expect(lastPrompt()).toContain(FACT);
    await idle();
    await thread.edit("hello", (await thread.view()).messages[0].id);
    await thread.say("Where is the spare key to the boathouse?");
    expect(lastPrompt()).not.toContain("anchor");
  });

  it("stays usable when it is short and has gone into the summary", async () => {
    const thread = await newThread();
    await thread.say(`${filler(1)[0].slice(0, 500)} ${FACT}`);
    for (let turn = 0; turn < 13; turn++) await thread.say("ok");
    await idle();
    await thread.say("Where is the spare key to the boathouse?");
    expect(lastPrompt()).toMatch(/<summary>[\s\S]*<source[^<]*blue anchor/);
  });
});

describe("with no model", () => {
  beforeEach(() => configure());

  it("answers a follow-up on a new subject from its own words", async () => {
    const thread = await threadWith({ "manual.pdf": makePdf([...KETTLE, ...filler(3)]) });
    await thread.say("How long does the warranty last?");
    const { text } = await thread.say("How do I descale it?");
    expect([text.includes("Descale the kettle"), text.includes("warranty")]).toEqual([true, false]);
  });

  it("stays on the last passage for a follow-up that matches nothing by itself, and says so", async () => {
    const thread = await threadWith({ "manual.pdf": makePdf([...KETTLE, ...filler(3)]) });
    await thread.say("How long does the warranty last?");
    const { text, sources } = await thread.say("And does that apply abroad?");
    expect([sources.map(({ page }) => page), text]).toEqual([[3], expect.stringContaining("same passage as before")]);
    expect((await thread.say("Who painted the Mona Lisa?")).sources).toEqual([]);
  });

  it("follows a name in the best passage to the page about it", async () => {
    const others = Array.from(
      { length: 14 },
      (_, n) => `The architect of mill ${n} was born in a village, and designed a lighthouse.`,
    );
    const pages = [
      "The Skerry lighthouse was designed by Ottilie Varga.",
      ...others,
      "Ottilie Varga grew up in Szeged.",
    ];
    const { actor, id } = await threadWith({ "coast.pdf": makePdf(pages) });
    const { passages } = await searchThread(actor, id, {
      query: "Where was the architect of the Skerry lighthouse born?",
    });
    expect(passages.map(({ page }) => page)).toEqual(expect.arrayContaining([1, 16]));
  });
});
