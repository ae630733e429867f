import loadSqlite from "@sqlite.org/sqlite-wasm";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { flatten } from "@/lib/documents/blocks";
import { openAs } from "@/lib/documents/readers/readers";
import { TableDatabase } from "@/lib/documents/tables/database";
import { describeTables } from "@/lib/documents/tables/describe";
import { GridCollector } from "@/lib/documents/tables/grid";
import { plainQuery } from "@/lib/documents/tables/plain/plain-query";
import { writeResult } from "@/lib/documents/tables/results";
import { languageOf } from "@/lib/language/detect";
import { LIMITS } from "@/lib/limits";
import { estimateTokens } from "@/lib/models/budget";
import { sourceTextOf } from "@/lib/turn/verify/material";
import { TextCheck } from "@/lib/turn/verify/text-check";

const sqlite = await loadSqlite();

/** A CSV, through its reader, as the table `sales`. */
async function open(csv) {
  const file = await openAs("csv", Buffer.from(csv), { name: "sales.csv" });
  const collector = new GridCollector();
  for (let page = 1; page <= file.parts; page++) {
    const { blocks, label } = await file.read(page);
    collector.add({ page, label, ...flatten(blocks) });
  }
  const database = new TableDatabase(sqlite);
  for (const grid of collector.grids) database.add("d", "sales", grid);
  return database;
}
const rowsOf = async (csv, sql) => (await open(csv)).query(sql).rows;

const SALES = `Date,Region,Product,Units,Amount
2024-03-01,North,Desk,1,"$1,200.50"
2024-11-09,north,Chair,2,$300.00
2025-02-10,South,Chair,4,$50.25
2025-05-20,Côte Ouest,Desk,3,n/a
2025-07-30,South,Lamp,5,$10.00`;
const sales = await open(SALES);

describe("a sheet's table", () => {
  it("has typed columns, and a result says what was left out", () => {
    expect(sales.tables[0].columns.map(({ name, type }) => `${name} ${type}`)).toEqual([
      "date date",
      "region text",
      "product text",
      "units number",
      "amount number",
    ]);
    const written = writeResult(
      sales.query("SELECT region, AVG(amount) AS mean_amount FROM sales GROUP BY 1"),
      sales.tables,
      1_000,
    );
    expect(written.text).toBe("Region\tmean amount\nCôte Ouest\t\nNorth\t750.25\nSouth\t30.125");
    expect(written.note).toMatch(/all 5 rows.*Left out of Amount: 1 cell with no number/);
  });

  it("has a safe name for any header, and keeps codes as text", async () => {
    const database = await open(
      `Order,,Qty,Qty,"x""); DROP TABLE sales; --",Größe %,Zip\na,b,7,2,c,30,01234\nd,e,4,5,f,6,99999`,
    );
    expect(database.tables[0].columns.map(({ name }) => name)).toEqual([
      "order_",
      "column_b",
      "qty",
      "qty_2",
      "x_drop_table_sales",
      "größe_percent",
      "zip",
    ]);
    expect(database.query("SELECT zip, qty_2, größe_percent FROM sales").rows[0]).toEqual(["01234", 2, 30]);
  });

  it("with no header keeps its first row", async () => {
    expect(await rowsOf("North,10\nSouth,20\nNorth,7", "SELECT COUNT(*), SUM(column_b) FROM sales")).toEqual([[3, 37]]);
  });

  it("goes on over many parts, and ends where another begins", async () => {
    const long = Array.from({ length: 12_000 }, (_, at) => `Customer ${at},${at}`).join("\n");
    const database = await open(`Name,Amount\n${long}\n\nStock\nItem,Shelf,Count\nDesk,A,4\nLamp,B,5`);
    expect(database.query("SELECT SUM(amount), (SELECT SUM(count) FROM sales_2) FROM sales").rows).toEqual([
      [(11_999 * 12_000) / 2, 9],
    ]);
    const result = database.query("SELECT * FROM sales");
    expect([result.rows.length, result.total]).toEqual([LIMITS.queryRows, 12_000]);
    const { kept, note, text } = writeResult(result, database.tables, 300);
    expect([text.split("\n").length, note]).toEqual([
      kept + 1,
      expect.stringContaining(`first ${kept} of the 12,000 rows`),
    ]);
  });

  it.each([
    ["at the end", "A,x,10\nB,y,25\nTotal,,35", 35],
    ["that is out of date", "A,x,10\nB,y,25\nTotal,,30", 35],
    ["at the top", "Total,,35\nA,x,10\nB,y,25", 35],
    ["for each group", "A,x,10\nA,y,25\nA Total,,35\nB,x,7\nB Total,,7\nGrand Total,,42", 42],
    ["with no label", "A,x,10\nB,y,25\nC,y,2\n,,37", 37],
    ["in any language", "A,x,10\nB,y,25\nC,y,2\nJumla,,37", 37],
    ["with an average under it", "A,x,10\nB,y,20\nC,y,3\nD,y,7\nSumme,,40\nAverage,,10", 40],
    ["but keeps a firm called Total", "Shell,x,10\nTotal,y,25\nTotal Wine,y,3\nBP,x,1\nTotal,x,2", 41],
    ["but keeps a row that is a sum by chance", "A,x,10\nB,y,20\nC,x,30", 60],
    ["but keeps one that is, and lacks a cell", "A,x,10\nB,y,10\nC,,20\nD,x,1\nE,y,2", 43],
  ])("leaves out a total %s", async (_, rows, sum) => {
    expect(await rowsOf(`Name,Kind,Amount\n${rows}`, "SELECT SUM(amount) FROM sales")).toEqual([[sum]]);
  });

  it("adds up to its rows, whatever they are and whether or not it has a total", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(fc.integer({ min: -5, max: 9 }), { minLength: 2, maxLength: 12 }),
        fc.boolean(),
        async (amounts, hasTotal) => {
          const sum = amounts.reduce((a, b) => a + b);
          const lines = [...amounts.map((amount, at) => `Item ${at},${amount}`), ...(hasTotal ? [`Total,${sum}`] : [])];
          expect(await rowsOf(`Name,Amount\n${lines.join("\n")}`, "SELECT SUM(amount), COUNT(*) FROM sales")).toEqual([
            [sum, amounts.length],
          ]);
        },
      ),
      { numRuns: 300 },
    ));

  it("is described within a budget, with the values and the totals that a message names", async () => {
    const rows = Array.from({ length: 50 }, (_, at) => `Fund ${at},${at}`).join("\n");
    const database = await open(`Item,Amount\n${rows}\nTotal assets,1225`);
    const described = (message, tokens) =>
      describeTables(database.tables, new Map(), database.mentionsIn(message), tokens);
    expect(described("FUND 41?", 500)).toMatch(/50 rows[^$]*'Fund 41'[^$]*number: 0 to 49$/);
    expect(described("What are the total assets?", 500)).toMatch(/sales_totals.*item = 'Total assets'/);
    expect(database.query("SELECT amount FROM sales_totals").rows).toEqual([[1225]]);
    expect(estimateTokens(described("", 30))).toBeLessThanOrEqual(30);
  });
});

describe("a query", () => {
  it.each([
    "DELETE FROM sales",
    "WITH x AS (SELECT 1) UPDATE sales SET units = 0 RETURNING units",
    "DROP TABLE sales",
    "CREATE TEMP TABLE t AS SELECT * FROM sales",
    "SELECT units FROM sales; DELETE FROM sales",
    "ATTACH ':memory:' AS other",
    "PRAGMA table_info(sales)",
    "VACUUM",
    "EXPLAIN SELECT * FROM sales",
    "SELECT name FROM sales, pragma_database_list",
    "SELECT sql FROM sales, sqlite_schema",
    "SELECT data FROM sales, sqlite_dbpage",
    "SELECT load_extension('x') FROM sales",
    "SELECT 1234",
    "",
  ])("is refused, and changes nothing: %s", (sql) => {
    expect(() => sales.query(sql)).toThrow();
    expect(sales.query("SELECT SUM(units) FROM sales").rows).toEqual([[15]]);
  });

  it("is stopped at its limits, and the next one runs", () => {
    const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT COUNT(*) FROM n, sales";
    expect(() => sales.query(endless, 0.05)).toThrow(/took more than/);
    expect(() => sales.query("SELECT zeroblob(500000000) FROM sales")).toThrow(/too big/);
    expect(sales.query("WITH kinds AS (SELECT DISTINCT product FROM sales) SELECT COUNT(*) FROM kinds;").rows).toEqual([
      [3],
    ]);
  });

  it.each([
    ['SELECT SUM("Revenue") FROM sales', /no such column/],
    ["SELECT SUM('amount') FROM sales", /is a string/],
    ["SELECT COUNT(product = 'Desk') FROM sales", /Use SUM/],
    ["SELECT COUNT(CASE WHEN units > 2 THEN 1 ELSE 0 END) FROM sales", /Use SUM/],
    ["SELECT SUM(product) FROM sales", /does not hold numbers/],
    ["SELECT region, SUM(amount) FROM sales", /GROUP BY region/],
    ["SELECT COUNT(*) FROM sales WHERE date > 2024", /holds dates/],
    ["SELECT COUNT(*) FROM sales WHERE date <= '2024-11'", /holds dates/],
  ])("that SQLite would answer wrongly goes back: %s", (sql, fault) => {
    expect(() => sales.query(sql)).toThrow(fault);
  });

  it.each([
    ["SELECT SUM(product = 'Desk') / COUNT(*) FROM sales", 0.4],
    ["SELECT COUNT(*) / 2 FROM sales WHERE product <> 'a/b'", 2.5],
    ["SELECT MAX((CAST(strftime('%m', date) AS INTEGER) + 2) / 3) FROM sales", 4],
    ["SELECT COUNT(CASE WHEN units > 2 THEN 1 END) FROM sales", 3],
    ["SELECT MAX(year(date) / 10 * 10) FROM sales", 2020],
    ["SELECT SUM(CASE WHEN strftime('%Y', date) = 2025 THEN units END) FROM sales", 12],
    ["SELECT SUM(units) FROM sales WHERE strftime('%m', date) IN (2, 3)", 5],
    ["SELECT SUM(units) FROM sales WHERE year(date) = '2025'", 12],
    ["SELECT SUM(units), region FROM sales WHERE region = 'NORTH'", 3],
  ])("means what its writer meant: %s", (sql, value) => {
    expect(sales.query(sql).rows[0][0]).toBe(value);
  });

  it("tells of a value that no row has, even beside one that some do", () => {
    const { unmatched } = sales.query("SELECT SUM(units) FROM sales WHERE region IN ('South', 'cote ouest')");
    expect(unmatched).toMatchObject([{ column: "region", value: "cote ouest", nearest: { 0: "Côte Ouest" } }]);
  });
});

describe("with no model and no embedder", () => {
  async function ask(...texts) {
    const questions = texts.map((text, at) => ({
      text,
      language: languageOf(text),
      mentions: sales.mentionsIn(text),
      followsUp: at > 0,
    }));
    const query = await plainQuery(questions, sales.tables, new Map(), async () => []);
    return query && sales.query(query.sql).rows.flat().join();
  }

  it.each([
    [["Total units by region"], "South,9,North,3,Côte Ouest,3"],
    [["how many rows for chairs?"], "2"],
    [["How many different products are there?"], "3"],
    [["average units in cote ouest"], "3"],
    [["total amount in March 2024"], "1200.5"],
    [["What is the lowest amount?"], "2025-07-30,South,Lamp,5,10"],
    [["units per year"], "2024,3,2025,12"],
    [["Summe Units pro Product"], "Chair,6,Lamp,5,Desk,4"],
    [["total units by product", "and only for 2024?", "what about the average?"], "Chair,2,Desk,1"],
    [["total units in the North", "and the South?"], "9"],
  ])("%j is computed", async (texts, rows) => {
    expect(await ask(...texts)).toBe(rows);
  });

  it.each([
    [["total units not in the North"]],
    [["total units in Atlantis"]],
    [["total units before 2025"]],
    [["total units from 2020 to 2025"]],
    [["median units"]],
    [["how many rows have units > 2"]],
    [["total units last year"]],
    [["total units over 3", "and the average?"]],
    [["What is a desk?"]],
  ])("%j is not taken for another question", async (texts) => {
    expect(await ask(...texts)).toBeUndefined();
  });
});

describe("the sentence check", () => {
  async function verdictOf(answer, source, entails = 0.01) {
    const entail = async () => ({ entails, contradicts: 0 });
    const check = new TextCheck({ sources: [source], numbered: 1 }, { entail, vectorise: async () => undefined });
    return (await check.finish(answer, 60)).statements[0].check.verdict;
  }
  const result = (text) =>
    sourceTextOf({ type: "query", name: "sales.csv", sql: "SELECT …", note: "It ran over 900 rows.", text });
  const BY_REGION = result("Region\ttotal\nNorth\t151106.62\nWest\t132166.3");

  it.each([
    ["The West brought in $132,166.30.", BY_REGION, "supported"],
    ["The West brought in $151,106.62.", BY_REGION, "contradicted"],
    ["Sales in Atlantis came to $132,166.30.", BY_REGION, "unsupported"],
    ["There were 7 orders.", result("orders\n7"), "supported"],
    ["There were 9 orders.", result("orders\n7"), "unsupported"],
    ["Rugs made up 19.8% of orders.", result("share\n0.198333"), "supported"],
  ])("reads a result's figures: %s", async (answer, source, verdict) => {
    expect(await verdictOf(answer, source)).toBe(verdict);
  });

  it("confirms no sum of only some rows", async () => {
    const [answer, text] = ["The total amount is 5,791.25.", "Name\tAmount\nAda\t1234.50\nBo\t4556.75"];
    expect([await verdictOf(answer, { text }, 0.99), await verdictOf(answer, { text, someRows: true }, 0.99)]).toEqual([
      "supported",
      "unsupported",
    ]);
  });
});
