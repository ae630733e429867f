import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterEach, describe, expect, inject, it, onTestFinished, vi } from "vitest";
import { chooseProfile } from "@/lib/access/choose-profile";
import { updateProfile } from "@/lib/access/profiles";
import { asActor } from "@/lib/db/client";
import { publishSocket } from "@/lib/db/embedded/socket-pointer";
import { eraseProfile } from "@/lib/lifecycle/erasure";
import { settings } from "@/lib/settings";
import { parseAmount } from "@/mcp-servers/expenses/money";
import { expensesServer } from "@/mcp-servers/expenses/server";
import { keepAsText } from "@/mcp-servers/expenses/spreadsheet-text";
import { socketRelay } from "../doubles/socket-relay";
import { freshDatabase, isolated, ROOT, scratchFolder } from "../support/environment";
import { newActor, runFootnote, sql } from "../support/in-process";

runFootnote();
afterEach(() => vi.useRealTimers());

const embedded = inject("database") === "embedded";

/** Each tool resolves to its structured result, or to `{ error }`. */
async function connect(transport, mode = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // From here on, the client checks results against the output schemas.
  const { tools } = await client.listTools();
  const tool = (name) => async (input) => {
    const { isError, content, structuredContent } = await client.callTool({ name, arguments: input });
    if (isError) return { error: content[0].text };
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return { ...structuredContent, ...content[1]?.resource };
  };
  return { client, tools, ...Object.fromEntries(tools.map(({ name }) => [name.split("_")[0], tool(name)])) };
}

async function ledger(owner) {
  const actor = owner ?? (await newActor());
  const [near, far] = InMemoryTransport.createLinkedPair();
  await expensesServer(actor).connect(far);
  return { actor, ...(await connect(near)) };
}

async function ledgerOf(rows) {
  const ada = await ledger();
  for (const [date, amount, currency, category, description] of rows)
    expect(await ada.add({ date, amount, currency, category, description })).toHaveProperty("id");
  return ada;
}

/** One expense of 1.00 EUR a day, from 1 January 2020. */
const fill = ({ actor }, count, description = "") =>
  asActor(
    actor,
    (tx) => tx`
      insert into expenses (number, date, amount, currency, category, description)
      select n, date '2019-12-31' + n, 1, 'EUR', 'Tea', ${description} from generate_series(1, ${count}::int) n`,
  );

const ids = ({ expenses }) => expenses.map(({ id }) => id);
const values = (rows) => rows.map((row) => Object.values(row).join(" "));

describe("the tools", () => {
  it("are listed briefly, with true hints, without asking who is there", async () => {
    const findActor = vi.fn();
    const { tools } = await ledger(findActor);
    expect(findActor).not.toHaveBeenCalled();
    expect(tools.map(({ name, annotations: a }) => [name, a.readOnlyHint, a.destructiveHint])).toEqual([
      ["add_expense", false, false],
      ["list_expenses", true, undefined],
      ["edit_expense", false, true],
      ["delete_expense", false, true],
      ["summarise_expenses", true, undefined],
      ["export_expenses", true, undefined],
    ]);
    expect(tools.filter((tool) => !tool.title || !tool.outputSchema || tool.annotations.openWorldHint)).toEqual([]);
    const sent = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
    expect(JSON.stringify(sent).length).toBeLessThan(2_700);
  });

  it("keep the details of an unexpected error to the log", async () => {
    const log = vi.spyOn(console, "error").mockImplementation(() => {});
    onTestFinished(() => log.mockRestore());
    const { error } = await (await ledger({ profileId: "not-a-uuid" })).list();
    expect(error).toMatch(/^Something went wrong/);
    expect(log.mock.calls.join()).toContain("not-a-uuid");
  });
});

describe("an amount", () => {
  it.each([
    ["12.5", "EUR", "12.50"],
    ["12,5", "EUR", "12.50"],
    ["-.5", "EUR", "-0.50"],
    ["+007", "EUR", "7.00"],
    ["1,234.56", "USD", "1234.56"],
    ["1.234,56", "EUR", "1234.56"],
    ["1,234,567", "JPY", "1234567"],
    ["500.00", "JPY", "500"],
    ["1.234", "KWD", "1.234"],
    ["99.99", "HUF", "99.99"],
  ])("written as %s %s is %s", (written, currency, exact) => {
    expect(parseAmount(written, currency)).toBe(exact);
  });

  it.each([
    ["1,234", "USD", /unclear/],
    ["1,234", "KWD", /unclear/],
    ["$5", "USD", /unclear/],
    ["1e3", "USD", /unclear/],
    ["NaN", "USD", /unclear/],
    ["1.500", "EUR", /EUR has 2 decimals/],
    ["0.30000000000000004", "EUR", /EUR has 2 decimals/],
    ["5.5", "JPY", /JPY has no decimals/],
    ["-0.00", "EUR", /zero/],
    ["1000000000000", "EUR", /12 digits/],
  ])("written as %s %s is refused", (written, currency, reason) => {
    expect(() => parseAmount(written, currency)).toThrow(reason);
  });

  it("is summed exactly, and never across currencies", async () => {
    const largest = ["2026-01-01", 999999999999.999, "KWD"];
    const ada = await ledgerOf([
      ["2026-01-01", 0.1, "EUR"],
      ["2026-01-01", 0.2, "EUR"],
      ["2026-01-01", 500, "JPY"],
      ["2026-01-01", -500, "JPY"],
      ...Array(11).fill(largest),
    ]);
    expect(values((await ada.summarise()).totals)).toEqual(["0.30 EUR 2", "0 JPY 2", "10999999999999.989 KWD 11"]);
  });
});

describe("adding", () => {
  it("asks for the first currency, and then uses the last one", async () => {
    const ada = await ledger();
    expect((await ada.add({ amount: 3 })).error).toMatch(/Ask the user/);
    await ada.add({ amount: 3, currency: "USD" });
    await ada.add({ amount: 3, currency: " jpy ", date: "2001-01-01" });
    expect(await ada.add({ amount: "3", currency: null, category: "", description: null })).toMatchObject({
      id: 3,
      amount: "3",
      currency: "JPY",
      category: "Uncategorised",
      description: "",
    });
  });

  it("dates by the server's calendar", async () => {
    const ada = await ledger();
    vi.useFakeTimers({ toFake: ["Date"], now: new Date(2028, 2, 1, 0, 5) });
    expect((await ada.add({ amount: 1, currency: "EUR" })).date).toBe("2028-03-01");
    expect((await ada.add({ amount: 1, date: "yesterday" })).date).toBe("2028-02-29");
  });

  it("says what is wrong with bad input, and stores none of it", async () => {
    const ada = await ledger();
    for (const [input, reason] of [
      [{ amount: undefined }, /^amount: is required/],
      [{ amount: 1.005 }, /^amount: EUR has 2 decimals/],
      [{ currency: "ABC" }, /^currency: .*ISO 4217/],
      [{ currency: "$" }, /^currency: .*ISO 4217/],
      [{ date: "2026-02-29" }, /^date: .*YYYY-MM-DD/],
      [{ date: "2026-13-01" }, /^date: /],
      [{ date: "03/04/2026" }, /^date: /],
      [{ description: "x".repeat(501) }, /^description: .*500/],
      [{ note: "lunch" }, /Unknown argument note.*description/],
    ])
      expect((await ada.add({ amount: 1, currency: "EUR", ...input })).error).toMatch(reason);
    expect(await ada.list()).toEqual({ expenses: [], count: 0, more: 0 });
  });

  it("gives each of many at once its own number, and never one that was used", async () => {
    const ada = await ledger();
    const added = await Promise.all(Array.from({ length: 30 }, () => ada.add({ amount: 1, currency: "EUR" })));
    expect(added.map(({ id }) => id).sort((a, b) => a - b)).toEqual(added.map((_, n) => n + 1));
    await ada.delete({ id: 30 });
    expect((await ada.add({ amount: 1 })).id).toBe(31);
    expect((await ada.delete({ id: 30 })).error).toMatch(/no expense 30/);
  });
});

describe("listing", () => {
  it("filters by days, category and literal text", async () => {
    const hostile = "'); drop table expenses; -- \\";
    const ada = await ledgerOf([
      ["2026-01-31", 1, "EUR", "Épicerie", "100% juice"],
      ["2026-02-01", 1, "EUR", "épicerie", "100 apples\0"],
      ["2026-02-28", 1, "EUR", "Books", "snake_case"],
      ["2026-03-01", 1, "EUR", "Books", hostile],
    ]);
    for (const [filter, found] of [
      [{ from: null, to: "", category: null, text: null, limit: null, offset: null }, [4, 3, 2, 1]],
      [{ from: "2026-02-01", to: "2026-02-28" }, [3, 2]],
      [{ category: "ÉPICERIE" }, [2, 1]],
      [{ text: "%" }, [1]],
      [{ text: "_" }, [3]],
      [{ text: "BOOK", to: "2026-02-28" }, [3]],
      [{ text: hostile }, [4]],
    ])
      expect(ids(await ada.list(filter)), JSON.stringify(filter)).toEqual(found);
    expect((await ada.list({ from: "2026-03-01", to: "2026-02-01" })).error).toMatch(/later than/);
  });

  it("comes in pages, and says how many more there are", async () => {
    const ada = await ledger();
    await fill(ada, 130);
    expect(await ada.list()).toMatchObject({ count: 130, more: 110, next_offset: 20 });
    const first = await ada.list({ limit: 5_000 });
    const last = await ada.list({ limit: "100", offset: first.next_offset });
    expect([...ids(first), ...ids(last)]).toEqual(Array.from({ length: 130 }, (_, n) => 130 - n));
    expect([first.more, last.more, last.next_offset]).toEqual([30, 0, undefined]);
    expect(await ada.list({ offset: 500 })).toEqual({ expenses: [], count: 130, more: 0 });
  });
});

describe("editing and deleting", () => {
  const LUNCH = ["2026-01-05", "12.50", "EUR", "Food", "Lunch"];

  it("change only what is given, and say what that was", async () => {
    const ada = await ledgerOf([LUNCH]);
    expect((await ada.edit({ id: "1", amount: 13, category: null, date: "" })).changes).toEqual([
      { field: "amount", from: "12.50", to: "13.00" },
    ]);
    await Promise.all([ada.edit({ id: 1, description: "" }), ada.edit({ id: 1, date: "2026-01-06" })]);
    expect(await ada.delete({ id: 1 })).toEqual({
      deleted: true,
      id: 1,
      date: "2026-01-06",
      amount: "13.00",
      currency: "EUR",
      category: "Food",
      description: "",
    });
    expect((await ada.edit({ id: 1, amount: 1 })).error).toMatch(/no expense 1/);
    expect((await ada.edit({ id: 1, amount: null })).error).toMatch(/at least one/);
  });

  it("change a currency only where the amount fits it", async () => {
    const ada = await ledgerOf([LUNCH]);
    expect((await ada.edit({ id: 1, currency: "JPY" })).error).toMatch(/JPY has no decimals/);
    expect((await ada.edit({ id: 1, currency: "KWD" })).amount).toBe("12.500");
    expect((await ada.edit({ id: 1, currency: "USD" })).amount).toBe("12.50");
    expect((await ada.edit({ id: 1, currency: "JPY", amount: 1200 })).amount).toBe("1200");
    expect((await ada.edit({ id: 1, currency: "GBP" })).amount).toBe("1200.00");
  });

  it.runIf(embedded)("have the old text cleared from disk, as erasing the profile does", async () => {
    const ada = await ledgerOf([LUNCH]);
    // The scrubber may take the requests away at any moment, so they are counted as they are made.
    await sql`create table scrubbed (name text)`;
    await sql`create rule noted as on insert to scrubs do also insert into scrubbed values (new.table_name)`;
    await ada.edit({ id: 1, description: "Dinner" });
    await ada.delete({ id: 1 });
    await eraseProfile(ada.actor);
    expect(await sql`select from scrubbed where name = 'expenses'`).toHaveLength(3);
  });
});

describe("a summary", () => {
  const YEAR_END = [
    ["2025-12-28", "10.10", "EUR", "Food"],
    ["2025-12-29", "5.00", "EUR", "food"],
    ["2026-01-04", "-2.05", "EUR", "FOOD"],
    ["2026-01-04", "40.00", "EUR", "Travel"],
    ["2026-01-05", "700", "JPY", "Food"],
  ];

  it("groups by category in any case, by period, or by both", async () => {
    const ada = await ledgerOf(YEAR_END);
    for (const [input, groups] of [
      [{ period: null }, ["Travel 40.00 EUR 1", "Food 13.05 EUR 3", "Food 700 JPY 1"]],
      [{ period: "Year" }, ["2026 37.95 EUR 2", "2026 700 JPY 1", "2025 15.10 EUR 2"]],
      [
        { period: "week" },
        [
          "2026-01-05 to 2026-01-11 700 JPY 1",
          "2025-12-29 to 2026-01-04 42.95 EUR 3",
          "2025-12-22 to 2025-12-28 10.10 EUR 1",
        ],
      ],
      [
        { period: "month", by_category: true },
        [
          "2026-01 Travel 40.00 EUR 1",
          "2026-01 Food -2.05 EUR 1",
          "2026-01 Food 700 JPY 1",
          "2025-12 Food 15.10 EUR 2",
        ],
      ],
      [{ by_category: false }, []],
    ]) {
      const summary = await ada.summarise(input);
      expect(values(summary.groups)).toEqual(groups);
      expect(values(summary.totals)).toEqual(["53.05 EUR 4", "700 JPY 1"]);
    }
    expect(await ada.summarise({ period: "day", from: "2025-12-29", to: "2026-01-03" })).toEqual({
      totals: [{ total: "5.00", currency: "EUR", count: 1 }],
      groups: [{ period: "2025-12-29", total: "5.00", currency: "EUR", count: 1 }],
    });
    expect(await ada.summarise({ from: "2030-01-01" })).toEqual({ totals: [], groups: [] });
  });

  it("of many groups shows the newest, and totals them all", async () => {
    const ada = await ledger();
    await fill(ada, 130);
    const { groups, more, totals } = await ada.summarise({ period: "day" });
    expect([groups.length, groups[0].period, more, totals[0].total]).toEqual([100, "2020-05-09", 30, "130.00"]);
  });
});

describe("an export", () => {
  const HEADER = "\uFEFFid,date,amount,currency,category,description\r\n";

  it("is a file for spreadsheets, in which a refund is a number and a formula is text", async () => {
    const ada = await ledgerOf([
      ["2026-01-02", -4.5, "EUR", "007", '=HYPERLINK("a","b")'],
      ["2026-01-01", 700, "JPY", "Café", "寿司\nfor two"],
    ]);
    expect(await ada.export()).toEqual({
      file: "expenses.csv",
      count: 2,
      uri: "footnote://expenses/expenses.csv",
      mimeType: "text/csv",
      text: `${HEADER}2,2026-01-01,700,JPY,Café,"寿司\nfor two"\r\n1,2026-01-02,-4.50,EUR,'007,"'=HYPERLINK(""a"",""b"")"\r\n`,
    });
    expect((await ada.export({ from: "2027-01-01" })).text).toBe(HEADER);
  });

  it("marks text that would be run or converted, and no other", () => {
    const formulas = [
      "=1+1",
      "+A1",
      "-A1",
      "@SUM(A1)",
      "\tx",
      "\rx",
      " =A1",
      "\u200b=A1",
      "＝A1",
      "＋A1",
      "－A1",
      "＠A1",
    ];
    const lookalikes = [
      "007",
      "1-2",
      "1e5",
      "(5)",
      "$5",
      "50%",
      "3 pm",
      "5 EUR",
      "MARCH1",
      "1. Mai",
      "true",
      "#N/A",
      "'a",
    ];
    for (const text of [...formulas, ...lookalikes]) expect(keepAsText(text)).toBe(`'${text}`);
    for (const text of ["", "Lunch", "2 coffees", "Bus 42", "May", "a=b", "tea; cake"])
      expect(keepAsText(text)).toBe(text);
    expect(keepAsText('tea;=A1;"=A2\n=A3')).toBe(`tea;'=A1;'"=A2\n'=A3`);
  });

  it("is refused when it is too large, and not cut short", async () => {
    const [ada, bob] = [await ledger(), await ledger()];
    await fill(ada, 20_001);
    await fill(bob, 2_800, "\u0001".repeat(500));
    for (const owner of [ada, bob]) expect((await owner.export()).error).toMatch(/in parts/);
    expect((await ada.export({ to: "2020-12-31" })).count).toBe(366);
  });
});

describe("a profile's expenses", () => {
  it("are out of every other profile's reach", async () => {
    const ada = await ledgerOf([["2026-01-01", 5, "EUR", "Secret"]]);
    const bob = await ledger();
    expect([(await bob.list()).count, (await bob.export()).count, (await bob.summarise()).totals]).toEqual([0, 0, []]);
    expect((await bob.edit({ id: 1, amount: 1 })).error).toMatch(/no expense/);
    expect((await bob.delete({ id: 1 })).error).toMatch(/no expense/);
    expect((await bob.add({ amount: 1 })).error).toMatch(/Ask the user/);
    expect((await bob.add({ amount: 1, currency: "GBP" })).id).toBe(1);
    await bob.edit({ id: 1, amount: 2 });
    await bob.delete({ id: 1 });
    expect(values((await ada.list()).expenses)).toEqual(["1 2026-01-01 5.00 EUR Secret "]);
  });

  it("go when it is erased", async () => {
    const ada = await ledgerOf([["2026-01-01", 5, "EUR"]]);
    await eraseProfile(ada.actor);
    expect(await sql`select from expenses where profile_id = ${ada.actor.profileId}`).toHaveLength(0);
    expect((await ada.add({ amount: 1, currency: "EUR" })).error).toMatch(/profile does not exist/);
  });
});

describe("footnote mcp-server expenses", () => {
  function command(profile, overrides) {
    const FOOTNOTE_DATA_DIR = scratchFolder();
    if (embedded) publishSocket(FOOTNOTE_DATA_DIR, settings().FOOTNOTE_DB_SOCKET);
    return {
      command: process.execPath,
      args: [join(ROOT, "bin", "footnote.js"), "mcp-server", "expenses", "--profile", profile],
      env: isolated({ FOOTNOTE_DATA_DIR, DATABASE_URL: settings().databaseUrl ?? "", ...overrides }),
      cwd: FOOTNOTE_DATA_DIR,
    };
  }

  it("takes a profile by id or name, or the only one, and never guesses", () => {
    const profiles = ["Ada", "ada", "Bob", "Eve", "Eve"].map((name, n) => ({ id: `id-${n}`, name }));
    expect(["ID-4", "ada", "bob"].map((wanted) => chooseProfile(profiles, wanted).id)).toEqual([
      "id-4",
      "id-1",
      "id-2",
    ]);
    expect(chooseProfile(profiles.slice(2, 3), undefined).name).toBe("Bob");
    expect(() => chooseProfile(profiles, undefined)).toThrow(/several profiles.*--profile/);
    expect(() => chooseProfile(profiles, "Eve")).toThrow(/one: Eve \(id-3\), Eve \(id-4\)\.$/);
    expect(() => chooseProfile(profiles.slice(2, 3), "Zed")).toThrow(/No profile has the name or id "Zed"/);
    expect(() => chooseProfile([], undefined)).toThrow(/no profile yet/);
  });

  it("serves a client of 2026, and stays with a profile that is renamed", async () => {
    const grace = await ledger(await newActor("Grace"));
    const outside = await connect(new StdioClientTransport(command("grace")), { pin: "2026-07-28" });
    expect(outside.client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
    await outside.add({ amount: 1, currency: "EUR" });
    await updateProfile(grace.actor, { name: "Hopper" });
    await newActor("Grace");
    await outside.add({ amount: 2, currency: "EUR" });
    expect(ids(await grace.list())).toEqual([2, 1]);
  });

  it("serves a client of 2025, writes only protocol, and exits when its input closes", async () => {
    const ada = await ledgerOf([["2026-01-01", 5, "EUR"]]);
    const { command: node, args, ...options } = command(ada.actor.profileId);
    const child = spawn(node, args, { ...options, stdio: ["pipe", "pipe", "inherit"] });
    onTestFinished(() => child.kill());
    const exited = once(child, "exit");
    const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    const clientInfo = { name: "test", version: "1" };
    send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
    const replies = [];
    for await (const line of createInterface({ input: child.stdout })) {
      if (replies.push(JSON.parse(line)) > 1) child.stdin.end();
      else {
        send({ method: "notifications/initialized" });
        send({ id: 2, method: "tools/call", params: { name: "list_expenses" } });
      }
    }
    expect(replies).toMatchObject([
      { result: { protocolVersion: "2025-11-25" } },
      { result: { structuredContent: { expenses: [{ amount: "5.00" }] } } },
    ]);
    expect(await exited).toEqual([0, null]);
  });

  it.runIf(embedded)("waits for Footnote to start, and finds it again after a crash", async () => {
    const FOOTNOTE_DATA_DIR = scratchFolder();
    const outside = await connect(
      new StdioClientTransport(command((await newActor()).profileId, { FOOTNOTE_DATA_DIR })),
    );
    expect(outside.tools).toHaveLength(6);
    expect((await outside.list()).error).toMatch(/Footnote is not running/);
    expect(readdirSync(FOOTNOTE_DATA_DIR)).toEqual([]);

    for (const [id, folder] of [
      [1, FOOTNOTE_DATA_DIR],
      [2, scratchFolder()],
    ]) {
      const relay = await socketRelay(join(folder, "db"), settings().FOOTNOTE_DB_SOCKET);
      publishSocket(FOOTNOTE_DATA_DIR, join(folder, "db"));
      expect(await outside.add({ amount: 1, currency: "EUR" })).toMatchObject({ id });
      await relay.close();
      expect((await outside.list()).error).toMatch(/Footnote is not running/);
    }
  });

  it.runIf(!embedded)("says so when Footnote has never run on the database", async () => {
    const outside = await connect(new StdioClientTransport(command("Ada", await freshDatabase())));
    expect((await outside.list()).error).toMatch(/Start Footnote on it once/);
  });
});
