import { Readable } from "node:stream";
import { afterAll, beforeEach, describe, expect, it, vi } from "vitest";
import { importHistory } from "@/lib/lifecycle/import/import";
import { sweep } from "@/lib/lifecycle/sweep";
import { addMemory, editMemory } from "@/lib/memory/memories";
import { indexProgress } from "@/lib/memory/recall/indexing";
import { MESSAGE_WEIGHTS } from "@/lib/memory/recall/message-score";
import { recall } from "@/lib/memory/recall/recall";
import { readEntityGraph } from "@/lib/memory/relations";
import { finishCallLog } from "@/lib/models/call-log";
import { localModel } from "@/lib/models/local/local-model";
import { modelDouble } from "../doubles/models";
import { configure, idle, newActor, newThread, runFootnote, sql } from "../support/in-process";

runFootnote();
beforeEach(() => configure());
const servers = { ollama: await modelDouble("ollama"), azure: await modelDouble("azure") };
afterAll(() => Promise.all(Object.values(servers).map((server) => server.close())));

const NOW = new Date("2025-06-18T12:00"); // a Wednesday
const UNRELATED = [
  "My bicycle is green.",
  "I play the cello.",
  "The boiler was serviced by Hartley Heating.",
  "I prefer short answers.",
];

/** Each memory is its content, or its content and the day on which it was said. */
async function knowing(...memories) {
  const actor = await newActor();
  for (const [content, day] of memories.map((memory) => [memory].flat()))
    await addMemory(actor, { content }, day && new Date(`${day}T10:00`));
  return actor;
}

/** Each thread is its day, then its messages, from the person and the assistant in turn. */
async function having(...threads) {
  const actor = await newActor();
  const json = threads.map(([day, ...texts], thread) => ({
    externalId: `t${thread}`,
    title: day,
    messages: texts.map((text, index) => ({
      externalId: `${thread}.${index}`,
      role: index % 2 ? "assistant" : "user",
      at: new Date(`${day}T10:0${index}`).toISOString(),
      ...(typeof text === "string" ? { text } : text),
    })),
  }));
  await importHistory(actor, { content: Readable.from([Buffer.from(JSON.stringify({ threads: json }))]) });
  await idle();
  return actor;
}

const found = async (actor, query, type = "memory") =>
  (await recall(actor, { query, types: [type] }, NOW)).map(({ text }) => text);

describe("memories", () => {
  it("rank by the weights that are set, and a pinned one as if it were new and vital", async () => {
    const actor = await knowing(["I love green tea.", "2020-01-01"], ["I love mint tea.", "2025-06-17"]);
    configure({ MEMORY_SIMILARITY_WEIGHT: "0.2", MEMORY_RECENCY_WEIGHT: "0.5", MEMORY_IMPORTANCE_WEIGHT: "0.3" });
    const [mint, green] = await recall(actor, { query: "Which tea do I like?" }, NOW);
    expect(mint.text).toBe("I love mint tea.");
    expect(mint.score).toBeCloseTo(0.2 * mint.parts.similarity + 0.5 * mint.parts.recency + 0.3 * 0.5);
    await editMemory(actor, green.id, { pinned: true });
    expect((await recall(actor, { query: "Which tea do I like?" }, NOW))[0]).toMatchObject({
      id: green.id,
      parts: { recency: 1, importance: 1 },
    });
  });

  it("M9: a question that needs three gets all three, and no unrelated one", async () => {
    const needed = ["I am allergic to shellfish.", "I live in Valencia.", "My budget for eating out is 40 euros."];
    const actor = await knowing(...needed, ...UNRELATED, "My sister lives in Oslo.");
    const turn = await (await newThread(actor)).say(
      "Where do I live, what am I allergic to, and what is my dinner budget?",
    );
    expect(turn.sources.map(({ text }) => text).sort()).toEqual(needed.toSorted());
  });

  it("M2: only the new employer is current, and the one before is still found", async () => {
    const thread = await newThread();
    await thread.say("I work at Northwind.");
    await thread.say("I left Northwind and joined Contoso.");
    await idle();
    expect(await found(thread.actor, "Where do I work?")).toEqual(["I left Northwind and joined Contoso."]);
    const turn = await (await newThread(thread.actor)).say("Where did I work before?");
    expect(turn.sources[0]).toMatchObject({ text: "I work at Northwind.", until: expect.any(String) });
    expect(turn.text).toMatch(/held until [\d-]+:\s+> I work at Northwind/);
  });

  it("answer for the time that is asked about", async () => {
    const actor = await knowing(
      ["I live in Ghent.", "2024-01-10"],
      ["I work at Fabrikam.", "2024-02-01"],
      ["I moved to Porto.", "2025-04-20"],
      ["I work at Contoso.", "2025-05-05"],
      ["I signed up for a pottery class.", "2025-06-11"],
    );
    expect((await found(actor, "Where did I live in March?"))[0]).toBe("I live in Ghent.");
    expect(await found(actor, "Where did I live in May?")).toEqual(["I moved to Porto."]);
    expect((await found(actor, "Where did I work before I moved?"))[0]).toBe("I work at Fabrikam.");
    expect((await found(actor, "Where did I live before I moved?"))[0]).toBe("I live in Ghent.");
    expect(await found(actor, "What did I tell you last week?")).toEqual(["I signed up for a pottery class."]);
  });

  it("are found by their kind's fields", async () => {
    const actor = await knowing(...UNRELATED);
    await addMemory(actor, {
      kind: "procedural",
      content: "How I close the month.",
      steps: ["Export the ledger", "Reconcile with Xero"],
    });
    expect(await recall(actor, { query: "reconcile Xero", kind: "procedural" })).toMatchObject([
      { text: "How I close the month." },
    ]);
    expect(await recall(actor, { query: "reconcile Xero", kind: "episodic", types: ["memory"] })).toEqual([]);
  });
});

describe("the entity graph", () => {
  const OTHERS = ["I work at Contoso.", "My brother Ivo works at Tailspin.", "Mira works at Fabrikam.", ...UNRELATED];
  it.each([
    [["My sister is Mira.", "Mira is married to Jonas.", "Jonas works at Lamna Health."]],
    [["Mira is my sister.", "Jonas is Mira's husband.", "Jonas is a nurse at Lamna Health."]],
    [["My sister's name is Mira.", "Mira's husband is Jonas Berg.", "Jonas is employed by Lamna Health."]],
    [["My sister's husband is called Jonas.", "Jonas works for Lamna Health."]],
    [["My sister Mira is married to Jonas.", "Jonas got a job at Lamna Health."]],
  ])("answers where my sister's husband works from %j", async (chain) => {
    const actor = await knowing(...chain, ...OTHERS);
    expect((await found(actor, "Where does my sister's husband work?")).sort()).toEqual(chain.toSorted());
  });

  it("leads to someone's memories where the question shares no word with them", async () => {
    const actor = await knowing("My sister is Mira.", "Mira keeps bees.", ...UNRELATED);
    expect(await found(actor, "What is my sister's hobby?")).toContain("Mira keeps bees.");
  });

  it("shows someone known by a role and by a name as one entity", async () => {
    const { entities, relations } = await readEntityGraph(
      await knowing("My sister is Mira.", "My sister lives in Oslo."),
    );
    expect(entities.map(({ name }) => name).sort()).toEqual(["Mira", "Oslo", "You"]);
    expect(relations.map(({ from, predicate, to }) => [from, predicate, to]).sort()).toEqual([
      ["me", "sister", "mira"],
      ["mira", "lives in", "oslo"],
    ]);
  });
});

describe("messages", () => {
  const HISTORY = [
    ["2025-03-12", "Had a great dinner at Casa Lume with the team", "Glad to hear it."],
    ["2025-04-20", "The van is unpacked and we have finally moved", "Congratulations!"],
    ["2025-05-02", "Had a great dinner at Osteria Nove with the team", "Sounds lovely."],
    ["2025-06-11", "The quince tree needs pruning", "Try a bypass lopper, in late winter."],
  ];

  it.each([
    ["Where did I have dinner in March?", "Casa Lume"],
    ["Where did I have dinner last month?", "Osteria Nove"],
    ["Where did I have dinner before we moved?", "Casa Lume"],
    ["Where did I have dinner after we moved?", "Osteria Nove"],
    ["What did we talk about last week?", "quince"],
    ["What did you recommend for pruning?", "lopper"],
  ])("answer %j", async (question, answer) => {
    expect((await found(await having(...HISTORY), question, "message"))[0]).toContain(answer);
  });

  it("show terms that add up to their score, and who of several people spoke", async () => {
    const actor = await having([
      "2025-01-05",
      { name: "Noor", text: "I adore sailing" },
      { name: "Pavel", text: "I adore climbing" },
    ]);
    const [hit] = await recall(actor, { query: "What does Pavel adore?", types: ["message"] });
    expect(hit).toMatchObject({ externalId: "0.1", speaker: "Pavel" });
    expect(
      Object.entries(MESSAGE_WEIGHTS).reduce((sum, [term, weight]) => sum + weight * hit.parts[term], 0),
    ).toBeCloseTo(hit.score);
  });

  it.each([
    ["What is the name of your new puppy?", "Biscuit, after my grandfather."],
    ["ما اسم جروك الجديد؟", "بسكويت، على اسم جدي."],
  ])("credit the answer to %j with how well that question matches", async (asked, answer) => {
    const actor = await having(["2025-01-05", asked, answer, "The boiler is leaking again.", "Call a plumber."]);
    const hits = await recall(actor, { query: asked, types: ["message"] });
    expect(hits.filter(({ parts }) => parts.answers > 0.9).map(({ text }) => text)).toEqual([answer]);
    for (const { parts } of hits) {
      expect(Object.keys(parts).sort()).toEqual(Object.keys(MESSAGE_WEIGHTS).sort());
      expect(Object.values(parts).every((value) => value >= 0 && value <= 1)).toBe(true);
    }
  });

  it("prefer the speaker who is named first, and words in the order asked", async () => {
    const actor = await having(
      ["2025-01-05", { name: "Noor", text: "I recommend the ferry" }],
      ["2025-01-06", { name: "Pavel", text: "I recommend the train" }],
      ["2025-01-07", "The boat house needs paint"],
      ["2025-01-08", "The house boat needs paint"],
    );
    const first = async (query) => (await found(actor, query, "message"))[0];
    expect(await first("What did Noor recommend to Pavel?")).toContain("ferry");
    expect(await first("What did Pavel recommend to Noor?")).toContain("train");
    const hits = await recall(actor, { query: "house boat", types: ["message"] });
    expect(hits.filter(({ parts }) => parts.wordPairs).map(({ text }) => text)).toEqual(["The house boat needs paint"]);
  });

  it("rank below a memory that answers, where they are about something else", async () => {
    const actor = await having(...HISTORY);
    await addMemory(actor, { content: "I play the cello." });
    const [best] = await recall(actor, { query: "Which instrument do I play?" });
    expect(best).toMatchObject({ type: "memory", text: "I play the cello." });
  });

  it("reach a turn that asks about a time", async () => {
    const yesterday = new Date(Date.now() - 86_400_000).toLocaleDateString("sv");
    const actor = await having(HISTORY[0], [yesterday, "How deep should tulip bulbs go?", "About 15 cm."]);
    expect((await (await newThread(actor)).say("What did we talk about yesterday?")).sources).toMatchObject([
      { text: "How deep should tulip bulbs go?" },
    ]);
  });

  it("M11: keep their first-stage order when the reranker is past its deadline", async () => {
    const actor = await having(...HISTORY);
    const search = () => found(actor, "dinner with the team at Casa Lume", "message");
    const firstStage = await search();
    configure({ MEMORY_RERANK: "on", RERANKER_MODEL: "double", RERANKER_DEADLINE_MS: "50" });
    const reranker = localModel({ task: "rerank", candidates: ["double"] });
    reranker.status = { state: "ready", model: "double" };
    const run = vi
      .spyOn(reranker, "run")
      .mockImplementation(async ({ texts }) => ({ logits: texts.map((text) => (text.includes("Glad") ? 30 : -30)) }));
    expect(await search()).not.toEqual(firstStage);
    run.mockImplementation((_, { signal }) => new Promise((_, reject) => signal.addEventListener("abort", reject)));
    expect(await search()).toEqual(firstStage);
  });
});

it.each([
  ["ollama", {}],
  ["azure", { AZURE_OPENAI_EMBEDDING_DEPLOYMENT: "vectors" }],
])(
  "M10: after a change of embedder to %s, memories save and search before, during and after re-indexing",
  async (provider, more) => {
    const actor = await having(["2025-01-05", "The quince tree needs pruning", "In late winter."]);
    await addMemory(actor, { content: "I collect antique maps." });
    configure({ ...servers[provider].settings, ...more, EMBEDDING_PROVIDER: provider, MODEL_PROVIDER: "none" });
    expect(await indexProgress(actor)).toMatchObject({ indexed: 0, total: 3 });
    await addMemory(actor, { content: "I restore pocket watches." });
    const searches = async () => [
      (await found(actor, "antique maps"))[0],
      (await found(actor, "pocket watches"))[0],
      (await found(actor, "quince pruning", "message"))[0],
    ];
    const expected = ["I collect antique maps.", "I restore pocket watches.", "The quince tree needs pruning"];
    expect(await searches()).toEqual(expected);

    await sweep();
    await idle();
    const progress = await indexProgress(actor);
    expect(progress).toMatchObject({ model: expect.stringContaining(provider), indexed: 4, total: 4 });
    expect(await searches()).toEqual(expected);
    expect(await sql`select distinct model from vectors where space_id = ${actor.profileId}`).toEqual([
      { model: progress.model },
    ]);
  },
);

it("has a query's embedding on record by the time its process may stop", async () => {
  const actor = await knowing(...UNRELATED);
  await recall(actor, { query: "Which instrument do I play?" });
  await finishCallLog();
  expect(await sql`select from calls where profile_id = ${actor.profileId} and purpose = 'embed query'`).toHaveLength(
    1,
  );
});
