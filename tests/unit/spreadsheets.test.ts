import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { flatten } from "@/lib/documents/blocks";
import { PassageSplitter } from "@/lib/documents/passages";
import { identify } from "@/lib/documents/readers/identify";
import { openAs } from "@/lib/documents/readers/readers";
import { ods, sheetRows, xlsx } from "../support/workbooks";

async function partsOf(content, name = "a.csv") {
  const bytes = Buffer.from(await content);
  const file = await openAs(await identify(bytes, name), bytes, { name });
  return Promise.all(Array.from({ length: file.parts }, (_, at) => file.read(at + 1)));
}
const blocksOf = async (...file) => (await partsOf(...file)).flatMap(({ blocks }) => blocks);
const cellsOf = async (...file) =>
  (await blocksOf(...file)).filter(({ kind }) => kind === "row").map(({ text }) => text.split("\t"));
/** A letter for each line: title, header, row, a row that opens a table without a header, or remark. */
const shapeOf = async (...file) =>
  (await blocksOf(...file))
    .map(({ kind, header, opens }) => (header ? "H" : opens ? "O" : { heading: "t", row: "r", paragraph: "p" }[kind]))
    .join("");

describe("a CSV file", () => {
  const CLEAN = [
    ["name", "town", "note"],
    ["Jürgen Weiß", "Köln", "zahlt später, 5 € für Gebühren"],
    ["Zoë", "", 'say "hi"'],
  ];
  const written = (delimiter, end = "\n") =>
    CLEAN.map((cells) =>
      cells.map((cell) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(delimiter),
    ).join(end);

  it.each([
    ["commas", written(",")],
    ["semicolons and CRLF", written(";", "\r\n")],
    ["tabs and CR", written("\t", "\r")],
    ["bars", written("|")],
    ["a sep= line", `sep=^\r\n${written("^")}`],
    ["a title with commas, and blank rows", `Sales, by town, 2026\n\n${written(";", "\n;;\n")}\n\n`],
    ["delimiters at the ends of lines", written(",", ",,\n")],
    ["a line break in a cell", written(",").replace("später, 5", "später,\r\n5")],
    ["UTF-8 with a byte order mark", `\ufeff${written(",")}`],
    ["UTF-16", Buffer.from(`\ufeff${written("\t")}`, "utf16le")],
    ["Windows-1252", iconv.encode(written(";"), "windows-1252")],
  ])("reads like a clean one with %s", async (_, content) => {
    expect(await cellsOf(content)).toEqual(CLEAN);
  });

  it.each([
    ["windows-1252", "Item,Price\nTea,£5\nCake,£3"],
    ["windows-1250", "imię,miasto\nŁukasz,Łódź\nMałgorzata,Kraków"],
    ["windows-1251", "имя,город\nИван,Москва\nОльга,Казань"],
    ["shift_jis", "商品,産地\n緑茶,静岡県\nりんご,青森県\n米,新潟県"],
  ])("is read in %s", async (encoding, text) => {
    expect((await cellsOf(iconv.encode(text, encoding))).join("\n")).toBe(text);
  });

  it.each([
    [iconv.encode("имя,город\nИван,Москва\nОльга,Казань", "koi8-r"), /encoding koi8-r\. Save it as UTF-8/],
    [
      Buffer.concat([Buffer.from("Köln,Zürich,Malmö\n"), Buffer.from("Tromsø", "latin1")]),
      /only partly in the encoding utf-8/,
    ],
    ['a,b\n1,2\n3,"four\n5,6', /Row 3 .* never closed/],
    ["1\n".repeat(300_001), /more than 300,000 rows/],
  ])("is refused with the cause: %#", async (content, cause) => {
    await expect(partsOf(content)).rejects.toThrow(cause);
  });

  const NONE = undefined;
  it.each([
    [
      ["1.234,50", "7", "1.000"],
      [1234.5, NONE, 1000],
    ],
    [
      ["1,234.50", "1,000", "1.000"],
      [1234.5, 1000, NONE],
    ],
    [
      ["$5", "(12)", "-$3.50", "7.25-", "−4", "CHF 1'200", "1,23,456"],
      [5, -12, -3.5, -7.25, -4, 1200, 123456],
    ],
    [
      ["12%", "1.1 %", "n/a"],
      [0.12, 0.011, NONE],
    ],
    [
      ["007", "1,200"],
      [NONE, NONE],
    ],
    [
      ["192.168.100.200", "10.0.0.1", "10.0.0.2"],
      [NONE, NONE, NONE],
    ],
    [
      ["03/04/2026", "25/04/2026"],
      ["2026-04-03", "2026-04-25"],
    ],
    [
      ["03/04/2026", "4/25/26 1:05 PM"],
      ["2026-03-04", "2026-04-25T13:05:00"],
    ],
    [
      ["03/04/2026", "05/06/2026"],
      [NONE, NONE],
    ],
    [
      ["03.04.2026", "2026-04-05", "17-May-07", "March 4, 2026"],
      ["2026-04-03", "2026-04-05", "2007-05-17", "2026-03-04"],
    ],
  ])("reads the column %j", async (column, values) => {
    const [, ...rows] = await blocksOf(["key\tvalue", ...column.map((cell) => `k\t${cell}`)].join("\n"));
    expect(rows.map((row) => row.values?.[1])).toEqual(values);
  });

  it("lets other columns settle a doubtful one, and says so when none does", async () => {
    expect((await blocksOf("a;b;c;d\n1.200;0,5;03/04/2026;30/04/2026"))[1].values).toMatchObject({
      0: 1200,
      2: "2026-04-03",
    });
    expect((await blocksOf("a;b\nx;1,200")).at(-1)).toMatchObject({
      kind: "note",
      text: expect.stringMatching(/column B.*"1,200" was read as 1\.2,/),
    });
  });
});

describe("a sheet's tables", () => {
  it.each([
    ["titles", "Report\nin euros\n\na,b\nx,1", "ttHr"],
    [
      "names and values above",
      "Account,12345\nHolder,Ann Lee\nFrom,2026-01-01\nTo,2026-02-01\nBalance,5\n\na,b,c,d,e\nx,y,1,2,3",
      "tttttHr",
    ],
    ["no header", "x,1,2\ny,3,4", "rr"],
    ["no header, and dates", "2026-01-01,x,2\n2026-01-02,y,4", "rr"],
    ["years as a header", "Country,2024,2025\nPeru,5,6", "Hr"],
    ["an empty corner", ",a,b\nx,1,2\ny,3,4", "Hrr"],
    ["only words", "name,town\nAnn,Leeds\n\nBo,Oslo\nCy,Rome\nDi,Bern", "Hrrrr"],
    ["one column", "name\nAnn\nBo", "Hrr"],
    ["thin first rows", "a,b,c,d,e\nx\ny,1\nz,1,2,3,4", "Hrrr"],
    ["an unnamed last column", "a,b\nx,1,late\ny,2", "Hrr"],
    ["groups of rows", "item,q1,q2\nFruit\nfig,1,2\n\nNuts\npecan,3,4", "Hrrrr"],
    ["a missing figure after a gap", "a,b\nx,1\n\ny,n/a\nz,3", "Hrrr"],
    ["a remark for a figure after a gap", "a,b\nw,0\n\nx,1\n\ny,pending\nz,3", "Hrrrr"],
    ["a second table", "a,b,c\nx,1,2\n\nd,e,f\ny,3,4", "HrHr"],
    ["a second table with a title", "a,b\nx,1\n\nCosts\nd,e\ny,3", "HrtHr"],
    ["a small table above a wide one", "rate,value\nVAT,20\nDuty,5\n\na,b,c,d,e,f\nx,1,2,3,4,5", "HrrHr"],
    ["a second table of words", "a,b,c\nx,y,z\n\nPeople\nname,town\nAnn,Leeds", "HrtHr"],
    ["a source below", "a,b\nx,1\ny,2\n\nSource: a survey", "Hrrp"],
  ])("are found with %s", async (_, content, shape) => {
    expect(await shapeOf(content)).toBe(shape);
  });
});

describe("an Excel workbook", () => {
  const styled = (style, number) => ({ xml: `s="${style}"><v>${number}</v>` });
  const rowOf = async (cells, options) =>
    (await blocksOf(xlsx([{ name: "S", rows: sheetRows([cells, cells]) }], options), "a.xlsx"))[1];

  it("shows values in their formats, and keeps what they are", async () => {
    const formats = ["$#,##0.00;($#,##0.00)", 10, 15, 14, "h:mm", "[h]:mm", "000"];
    const cells = [-1599.994, 0.025, 39219, 46085.5, 0.75, 1.5, 7].map((number, at) => styled(at + 1, number));
    expect(await rowOf([...cells, 123456789012, 0.1 + 0.2], { formats })).toMatchObject({
      text: "($1,599.99)\t2.50%\t17-May-07\t2026-03-04\t18:00\t36:00\t007\t123456789012\t0.3",
      values: { 0: -1599.994, 1: 0.025, 2: "2007-05-17", 3: "2026-03-04T12:00:00", 4: "18:00:00" },
    });
    expect(await rowOf([styled(1, 0)], { formats: [15], from1904: true })).toMatchObject({
      text: "1-Jan-04",
      values: { 0: "1904-01-01" },
    });
  });

  it("reads every kind of cell", async () => {
    const strings =
      '<si><r><t xml:space="preserve">two </t></r><r><t>runs_x000D_\nhere</t></r><rPh><t>reading</t></rPh></si>';
    const kinds = [
      't="s"><v>0</v>',
      't="b"><v>1</v>',
      't="e"><v>#N/A</v>',
      "><f>1+1</f><v>2</v>",
      't="str"><f>""</f><v/>',
      "><f>SUM(A1)</f>",
    ];
    expect(
      (
        await rowOf(
          kinds.map((xml) => ({ xml })),
          { strings },
        )
      ).text,
    ).toBe("two runs here\tTRUE\t#N/A\t2\t\t=SUM(A1)");
  });

  it("gives merged names to the rows and columns that they span, and counts a merged number once", async () => {
    const rows = sheetRows([
      ["Sales"],
      ["Region", "2025", "", "Fee"],
      ["", "Units", "Value"],
      ["North", 1, 2, 50],
      ["", 3, 4],
    ]);
    const merges = ["A1:D1", "A2:A3", "B2:C2", "D2:D3", "A4:A5", "D4:D5"];
    expect(await cellsOf(xlsx([{ name: "S", rows, merges }]), "a.xlsx")).toEqual([
      ["Region", "2025 Units", "2025 Value", "Fee"],
      ["North", "1", "2", "50"],
      ["North", "3", "4"],
    ]);
  });

  it("has every sheet with its comments, marks a hidden one, and is not harmed by a stray cell", async () => {
    const note = (ref, text) => `<comment ref="${ref}" authorId="0"><text><t>${text}</t></text></comment>`;
    const first = {
      name: "Prices",
      rows: `${sheetRows(
        [
          ["", "item", "price"],
          ["", "", 5],
          ["", "fig", 6],
        ],
        3,
      )}<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>`,
      comments: `<authors><author>Ann</author></authors><commentList>${note("C4", "Ann: Too low")}${note("C5", "[Threaded comment]")}</commentList>`,
      threads: '<threadedComment ref="C5" personId="b"><text>Agreed</text></threadedComment>',
    };
    const sheets = [
      first,
      { name: "Empty" },
      { name: "Old", state: "hidden", rows: "<row><c><v>1</v></c><c><v>2</v></c></row>" },
    ];
    const parts = await partsOf(xlsx(sheets, { persons: '<person id="b" displayName="Bo"/>' }), "a.xlsx");
    expect(
      parts.map(({ label, blocks }) => [label, ...blocks.map(({ text, place }) => `${place.cell} ${text}`)]),
    ).toEqual([
      [
        "Prices",
        "3,2 item\tprice",
        "4,2 \t5",
        "5,2 fig\t6",
        "1048576,16384 1",
        "5,3 Comment by Bo on C5 (6): Agreed",
        "4,3 Comment by Ann on C4 (5): Too low",
      ],
      ["Old (hidden)", "1,1 1\t2"],
    ]);
  });
});

describe("an OpenDocument spreadsheet", () => {
  const cell = (text, attributes = "", more = "") =>
    `<table:table-cell ${attributes}>${more}<text:p>${text}</text:p></table:table-cell>`;
  const row = (cells, times = 1) =>
    `<table:table-row table:number-rows-repeated="${times}">${cells}<table:table-cell table:number-columns-repeated="16384"/></table:table-row>`;

  it("reads shown text, true values, repeats and comments", async () => {
    const note = "<office:annotation><dc:creator>Ann</dc:creator><text:p>Net</text:p></office:annotation>";
    const rows = [
      row(cell("due<text:s/>on") + cell("sum", "", note) + cell("again")),
      row(
        cell("4.3.26", 'office:value-type="date" office:date-value="2026-03-04"') +
          cell("1.200", 'office:value-type="float" office:value="1200" table:number-columns-repeated="2"'),
        2,
      ),
      row("", 1_048_000),
    ];
    const hidden = '<style:style style:name="h"><style:table-properties table:display="false"/></style:style>';
    const [{ label, blocks }] = await partsOf(
      ods(`<table:table table:name="Dues" table:style-name="h">${rows.join("")}</table:table>`, hidden),
      "a.ods",
    );
    const due = { text: "4.3.26\t1.200\t1.200", values: { 0: "2026-03-04", 1: 1200, 2: 1200 } };
    expect(label).toBe("Dues (hidden)");
    expect(blocks).toMatchObject([
      { text: "due on\tsum\tagain", header: true },
      due,
      { ...due, place: { cell: [3, 1] } },
      { text: "Comment by Ann on B1 (sum): Net" },
    ]);
  });

  it("refuses a cell that is repeated over the whole sheet", async () => {
    const all = row(cell("x", 'table:number-columns-repeated="16384"'), 1_048_576);
    await expect(partsOf(ods(`<table:table>${all}</table:table>`), "a.ods")).rejects.toThrow(/4,000,000 cells/);
  });
});

describe("passages of blocks", () => {
  const passagesOf = (parts) => {
    const splitter = new PassageSplitter();
    return parts.map(({ blocks, label }) => splitter.split(flatten(blocks), label));
  };
  const lines = (length, each) => Array.from({ length }, (_, n) => each(n));

  it("carry their own table's header across parts, and none from an earlier sheet", async () => {
    const long = [
      ["Orders"],
      ["group", "item", "n"],
      ...lines(3_000, (n) => ["", "a rather long name for a thing to sell", n]),
    ];
    const sheets = [
      { name: "Long", rows: sheetRows(long) },
      { name: "Bare", rows: sheetRows(lines(200, (n) => [n, n, n])) },
    ];
    const parts = await partsOf(xlsx(sheets), "a.xlsx");
    expect(
      parts.map(({ label, blocks }) => [label, blocks.filter(({ header }) => header).length, blocks[0].headerBack]),
    ).toEqual([
      ["Long", 1, undefined],
      ["Long", 0, 1],
      ["Bare", 0, undefined],
    ]);
    const [first, second, bare] = passagesOf(parts);
    for (const passage of [...first.slice(1), ...second])
      expect(passage).toMatchObject({ section: "Orders", text: expect.stringMatching(/^group\titem\tn\n\ta rather/) });
    for (const passage of bare) expect(passage).toMatchObject({ section: "", text: expect.stringMatching(/^\d/) });
  });

  it("take an unmarked first row for a header, and indented code for no table", () => {
    const table = ["name\tage", ...lines(200, (n) => `person ${n}\t${n}`)].map((text) => ({ kind: "row", text }));
    const code = { kind: "code", text: lines(200, (n) => `\tcall(${n})`).join("\n") };
    const [ofTable, ofCode] = passagesOf([{ blocks: table }, { blocks: [code] }]);
    expect(ofTable.at(-1).text).toMatch(/^name\tage\nperson/);
    expect(code.text).toContain(ofCode.at(-1).text);
  });
});
