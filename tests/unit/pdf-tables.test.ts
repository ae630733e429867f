import { degrees, grayscale } from "pdf-lib";
import { describe, expect, it } from "vitest";
import { drawPdf } from "../support/hard-pdfs";
import { type Pen, placeOf, readDrawn, readPages, stopReaderAfterwards } from "../support/pdf-pages";

stopReaderAfterwards();

interface Look {
  rules?: "grid" | "rows" | "columns";
  order?: "by cell" | "by line";
  /** From 0 at the top to 1 at the bottom. */
  align?: number;
}

const [LEADING, PADDING, WIDTH] = [12, 8, 120];

/** A cell wraps at "|". A cell of "^" is part of the one above it. Figures are set to the right. */
function drawTable({ write, rule }: Pen, rows: string[][], { rules, order = "by cell", align = 0 }: Look): void {
  const edges = [900];
  for (const row of rows)
    edges.push((edges.at(-1) ?? 0) - PADDING - LEADING * Math.max(...row.map((cell) => cell.split("|").length)));
  for (const [at, row] of rows.entries()) {
    const [top = 0, bottom = 0] = edges.slice(at);
    const texts = row.flatMap((cell, column) => {
      const left = 50 + column * WIDTH;
      if (rules && cell !== "^" && (rules !== "columns" || at < 2)) rule(left, top, left + WIDTH, top);
      if (rules && at === rows.length - 1) rule(left, bottom, left + WIDTH, bottom);
      if (rules && rules !== "rows") for (const x of [left, left + WIDTH]) rule(x, top, x, bottom);
      const below = rows.findIndex((other, index) => index > at && other[column] !== "^");
      const lines = cell && cell !== "^" ? cell.split("|") : [];
      const first = top - 13 - align * (top - (edges.at(below) ?? 0) - PADDING - LEADING * lines.length);
      const x = /^[\d.]+$/.test(cell) ? left + WIDTH - 6 - cell.length * 5.56 : left + 4;
      return lines.map((text, line) => ({ text, x, y: first - line * LEADING }));
    });
    if (order === "by line") texts.sort((a, b) => b.y - a.y);
    for (const { text, x, y } of texts) write(text, x, y);
  }
}

const asText = (rows: string[][]): string => rows.map((row) => row.join("\t").replaceAll("|", " ")).join("\n");

const STATEMENT = [
  ["Date", "Details", "Paid out", "Paid in"],
  ["2 May", "Quay Chandlers for|Rope and Two Fenders", "61.10", ""],
  ["9 May", "Wages", "", "940.00"],
  ["", "Interest", "", "1.25"],
  ["17 May", "Harbour Board dues|for the first half of|the year", "212.00", ""],
  ["30 May", "Refund", "", "18.40"],
];

describe("a table keeps its empty cells in place and its wrapped cells together", () => {
  it.each<Look>([
    { rules: "grid" },
    { rules: "grid", align: 0.5 },
    { rules: "grid", order: "by line" },
    { rules: "columns", order: "by line" },
    { rules: "rows" },
    { rules: "rows", order: "by line" },
    {},
    { align: 0.5 },
    { align: 1 },
    { order: "by line" },
  ])("drawn as %j", async (look) => {
    const page = await readDrawn((pen) => drawTable(pen, STATEMENT, look));
    expect(page.text).toBe(asText(STATEMENT));
    expect(placeOf(page, "940.00")?.[0]).toBeCloseTo(491, -1);
  });

  it("when its cells are as close as words, as a spreadsheet prints them", async () => {
    const rows = [
      ["Paid on", "Paid to", "Out", "In", "Note"],
      ["1 May", "The rope shop", "12", "", "in cash"],
      ["12 May", "A sail loft", "", "900", "a refund"],
    ];
    const { text } = await readDrawn(({ write, widthOf }) => {
      for (const [at, row] of rows.entries())
        for (const [column, cell] of row.entries()) {
          const edge = [100, 102, 220, 260, 262][column] ?? 0;
          write(cell, column === 1 || column === 4 ? edge : edge - widthOf(cell), 900 - at * 13);
        }
    });
    expect(text).toBe(asText(rows));
  });

  it("when it is drawn column by column", async () => {
    const rows = [
      ["Boat", "Fee"],
      ["Petrel", "40"],
      ["Skua", "55"],
      ["Tern", "38"],
    ];
    const { text } = await readDrawn(({ write }) => {
      for (const column of [0, 1])
        for (const [at, row] of rows.entries()) write(row[column] ?? "", 60 + column * 100, 900 - at * 13);
    });
    expect(text).toBe(asText(rows));
  });

  it("on a page that is turned", async () => {
    const page = await readDrawn((pen) => {
      const write: Pen["write"] = (text, x, y) => pen.write(text, 1000 - y, x, { rotate: degrees(90) });
      const rule: Pen["rule"] = (x0, y0, x1, y1) => pen.rule(1000 - y0, x0, 1000 - y1, x1);
      drawTable({ ...pen, write, rule }, STATEMENT, { rules: "grid" });
    });
    expect(page.text).toBe(asText(STATEMENT));
  });

  it("on the next page, where one column has nothing in it", async () => {
    const pages = [
      [
        ["Date", "Details", "Out", "In"],
        ["2 May", "Rope", "61.10", ""],
        ["3 May", "Wages", "", "940.00"],
      ],
      [
        ["4 May", "Refund", "", "18.40"],
        ["5 May", "Interest", "", "1.25"],
      ],
    ];
    const read = await readPages(
      drawPdf((pdf) => {
        for (const rows of pages) {
          const page = pdf.addPage();
          for (const [at, row] of rows.entries())
            for (const [column, cell] of row.entries())
              page.drawText(cell, { x: 50 + column * 100, y: 700 - at * 16, size: 10 });
        }
      }),
    );
    expect(read.map(({ text }) => text)).toEqual(pages.map(asText));
  });
});

describe("a cell that spans rows", () => {
  const ROTA = [
    ["Shift", "Name", "Post"],
    ["Early", "Ines", "Gate"],
    ["^", "Olaf", "Crane"],
    ["^", "Pia", "Office"],
    ["Late", "Ruben", "Slip"],
    ["^", "Sanna", "Store"],
  ];

  it.each<Look>([{ rules: "grid" }, { rules: "grid", align: 0.5 }, { rules: "rows" }, { align: 0.5 }])(
    "is given in each of them, drawn as %j",
    async (look) => {
      const { text } = await readDrawn((pen) => drawTable(pen, ROTA, look));
      expect(text.split("\n").map((row) => row.split("\t").slice(0, 2).join(" "))).toEqual([
        "Shift Name",
        "Early Ines",
        "Early Olaf",
        "Early Pia",
        "Late Ruben",
        "Late Sanna",
      ]);
    },
  );

  it.each<Look>([{ rules: "grid" }, { rules: "rows" }, {}])(
    "is not made up for an empty one, drawn as %j",
    async (look) => {
      const rows = ROTA.map((row) => row.map((cell) => cell.replace("^", "")));
      expect((await readDrawn((pen) => drawTable(pen, rows, look))).text).toBe(asText(rows));
    },
  );
});

it("takes no table from a frame around a page's text", async () => {
  const { text } = await readDrawn(({ write, page }) => {
    page.drawRectangle({ x: 40, y: 800, width: 400, height: 120, borderColor: grayscale(0) });
    write("Notice", 50, 900, { size: 16 });
    write("The slip is closed on Sundays.", 50, 870);
  });
  expect(text).toBe("Notice\nThe slip is closed on Sundays.");
});
