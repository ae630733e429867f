import { buffer } from "node:stream/consumers";
import { afterAll, beforeEach, describe, expect, it } from "vitest";
import { asActor } from "@/lib/db/client";
import { exportProfile } from "@/lib/lifecycle/archive/export";
import { deleteDocument } from "@/lib/lifecycle/erase-document";
import { importHistory } from "@/lib/lifecycle/import/import";
import { exportThread } from "@/lib/runs/transcript";
import { viewThread } from "@/lib/runs/views";
import { modelDouble, promptOf } from "../doubles/models";
import { searchDouble } from "../doubles/search";
import { upload } from "../support/exports";
import { configure, newActor, newThread, runFootnote, sql } from "../support/in-process";

runFootnote();
const [model, search] = await Promise.all([
  modelDouble("ollama", { capabilities: ["completion"], window: 4_096 }),
  searchDouble(),
]);
afterAll(() => Promise.all([model.close(), search.close()]));

const REGIONS = ["North", "South", "East"];
const ROWS = Array.from({ length: 600 }, (_, at) => ({
  year: 2024 + (at % 2),
  region: REGIONS[at % 3],
  amount: (at * 37) % 101,
}));
const totalOf = (region, year) =>
  ROWS.filter((row) => row.region === region && row.year === (year ?? row.year)).reduce(
    (sum, { amount }) => sum + amount,
    0,
  );
const CSV = Buffer.from(["Year,Region,Amount", ...ROWS.map((row) => Object.values(row).join())].join("\n"));
const BY_REGION = "SELECT region, SUM(amount) AS total FROM sales GROUP BY region";

async function withSheet() {
  const thread = await newThread();
  return { ...thread, document: await thread.upload(CSV, "sales.csv") };
}
const writes = (...queries) => {
  model.replies.query = () => ({ sql: queries.shift() });
};
const stored = async ({ id }) => (await sql`select from query_results where thread_id = ${id}`).count;

describe("with a model that calls no tools", () => {
  beforeEach(() => {
    model.reset();
    configure({ ...model.settings, EMBEDDING_PROVIDER: "none", SEARXNG_URL: search.url });
  });

  it("a query's rows are the answer's source, a follow-up sees the query, and no search is offered", async () => {
    const thread = await withSheet();
    writes(BY_REGION, BY_REGION.replace("GROUP", "WHERE year = 2025 GROUP"));
    const first = await thread.say("Where did we do best?");
    expect(first).toMatchObject({ status: "done", route: "documents", approval: undefined, notices: undefined });
    expect(first.sources).toMatchObject([
      { type: "query", name: "sales.csv", documentId: thread.document.id, sql: BY_REGION },
    ]);
    expect(promptOf(model.calls("answer")[0])).toContain(`North\t${totalOf("North")}`);

    const second = await thread.say("and only for 2025?");
    expect(promptOf(model.calls("query")[1])).toContain(`Where did we do best?\nIts query: ${BY_REGION}`);
    expect(second.sources[0].text).toContain(`South\t${totalOf("South", 2025)}`);
    expect((await exportThread(thread.actor, thread.id)).markdown).toMatch(/Computed from sales\.csv.*GROUP BY region/);
  });

  it("a value that matches nothing goes back once, with those that there are", async () => {
    const thread = await withSheet();
    const inRegion = (region) => `SELECT SUM(amount) AS total FROM sales WHERE region = '${region}'`;
    writes(inRegion("Süden"), inRegion("South"), inRegion("Atlantis"), inRegion("Atlantis"));
    expect((await thread.say("Wie viel im Süden?")).sources[0].text).toBe(`total\n${totalOf("South")}`);
    expect(promptOf(model.calls("query")[1])).toMatch(/No row has region = 'Süden'\. It has .*'South'/);
    expect((await thread.say("And in Atlantis?")).sources[0].note).toMatch(
      /No row has 'Atlantis' under Region\. It found nothing/,
    );
    expect(model.calls("query")).toHaveLength(4);
  });

  it("is given no rows after two bad queries, and is told when it has only some", async () => {
    const thread = await withSheet();
    writes("DELETE FROM sales", "SELECT SUM(profit) FROM sales", "", "");
    const failed = await thread.say("What is the spread of the amount in the North region?");
    expect(promptOf(model.calls("query")[1])).toContain("Only a SELECT");
    expect(failed).toMatchObject({ status: "done", text: expect.stringMatching(/^I could not compute/), sources: [] });
    expect(model.calls("answer")).toEqual([]);

    expect((await thread.say("What does the file say of the North region?")).notices.join()).toContain(
      "only some rows",
    );
    expect(promptOf(model.calls("answer")[0])).toContain("Never add up");
    expect(await stored(thread)).toBe(0);
    // The model finds no need for a query here either.
    expect((await thread.say("What is the total amount by region?")).sources[0].text).toContain(
      `East\t${totalOf("East")}`,
    );
  });

  it("no query is asked for without a sheet, and none reaches another thread's", async () => {
    await (await withSheet()).say("Where did we do best?");
    const other = await newThread();
    await other.say("Total amount by region");
    expect(model.calls("query")).toHaveLength(1);
    await other.upload(Buffer.from("Item,Price\nTea,3\nJam,4"), "prices.csv");
    writes(BY_REGION, BY_REGION);
    await other.say("Where did we do best?");
    expect(promptOf(model.calls("query").at(-1))).toContain("no such table: sales");
    // A sheet that fits is then read whole.
    expect(promptOf(model.calls("answer").at(-1))).toContain("Tea\t3\nJam\t4");
  });

  it("a result of two files goes when either is deleted", async () => {
    const thread = await withSheet();
    const { id } = await thread.upload(Buffer.from("Region,Manager\nNorth,Ada\nSouth,Bo\nEast,Bo"), "managers.csv");
    writes("SELECT manager, SUM(amount) AS total FROM sales JOIN managers USING (region) GROUP BY 1");
    expect((await thread.say("How did each manager do?")).sources).toMatchObject([
      {
        name: "sales.csv and managers.csv",
        text: expect.stringContaining(`Bo\t${totalOf("South") + totalOf("East")}`),
      },
    ]);
    await deleteDocument(thread.actor, id);
    expect(await stored(thread)).toBe(0);
  });
});

describe("with no model", () => {
  beforeEach(() => configure({ EMBEDDING_PROVIDER: "none", SEARXNG_URL: search.url }));

  it("a plain total is computed and cited, and anything else says that it was not", async () => {
    const thread = await withSheet();
    const turn = await thread.say("Total by region");
    expect(turn.text).toContain(`| North | ${totalOf("North").toLocaleString("en")} |`);
    expect(turn).toMatchObject({
      text: expect.stringContaining("[1]"),
      approval: undefined,
      sources: [{ type: "query" }],
    });
    expect((await thread.say("and only for 2025?")).text).toContain(
      `| East | ${totalOf("East", 2025).toLocaleString("en")} |`,
    );
    expect((await thread.say("What is the median amount in the North region?")).text).toContain("only some rows");
  });

  it("a result is its owner's alone, moves with an archive, and is erased with its document", async () => {
    const thread = await withSheet();
    const { sources, text } = await thread.say("Total by region");
    const stranger = await newActor("Eve");
    expect(await asActor(stranger, (tx) => tx`select from query_results`)).toHaveLength(0);

    await importHistory(stranger, upload(await buffer((await exportProfile(thread.actor)).content)));
    const [copy] = await asActor(stranger, (tx) => tx`select id from threads`);
    const copied = async () => (await viewThread(stranger, copy.id)).messages[1];
    expect(await copied()).toMatchObject({ text, sources: [{ sql: sources[0].sql, text: sources[0].text }] });

    await deleteDocument(thread.actor, thread.document.id);
    expect((await thread.view()).messages[1]).toMatchObject({
      text: expect.not.stringMatching(/North|\d/),
      sources: [{ removed: true, sql: "" }],
    });
    expect(await stored(thread)).toBe(0);
    expect((await copied()).sources[0].text).toBe(sources[0].text);
  });
});
