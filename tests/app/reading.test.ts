import { degrees, PDFName, PDFString } from "pdf-lib";
import { beforeEach, describe, expect, it } from "vitest";
import { getDocument, getPageText, unlockDocument } from "@/lib/documents/documents";
import { placePassage } from "@/lib/documents/highlights";
import { ReaderProcess, Stalled } from "@/lib/documents/reading/reader-process";
import { searchThread } from "@/lib/turn/evidence/thread-search";
import { addScan, drawPdf, glyphPdf, inflatingPdf, japanesePdf, protectedPdf } from "../support/hard-pdfs";
import { configure, idle, newThread, runFootnote, sql } from "../support/in-process";
import { KETTLE, makePdf } from "../support/pdfs";

runFootnote();
beforeEach(() => configure({ EMBEDDING_PROVIDER: "none" }));

async function read(bytes, password) {
  const thread = await newThread();
  const document = await thread.upload(await bytes, "a.pdf", password);
  const find = async (query) => (await searchThread(thread.actor, thread.id, { query })).passages[0];
  return {
    thread,
    document,
    find,
    text: (page = 1) => getPageText(thread.actor, document.id, page),
    boxes: async (query) => (await placePassage(thread.actor, document.id, (await find(query)).id)).boxes,
  };
}

const write = (page, text, x, y, options = {}) => page.drawText(text, { x, y, size: 10, ...options });

describe("text", () => {
  const LEFT = [
    "The harbour was first dredged in the",
    "spring, when the channel had be-",
    "come too shallow for the larger",
    "ferries that the islands had bought.",
  ];
  const RIGHT = [
    "Fuel is stored well away from the",
    "quay in four tanks, each of which is",
    "inspected by the fire service twice",
    "a year and painted every decade.",
  ];

  it.each(["one after the other", "straight across"])(
    "in two columns drawn %s is read column by column",
    async (order) => {
      const cells = [LEFT, RIGHT].flatMap((lines, column) => lines.map((text, row) => ({ text, column, row })));
      if (order === "straight across") cells.sort((a, b) => a.row - b.row);
      const { text } = await read(
        drawPdf((pdf) => {
          const page = pdf.addPage();
          for (const { text, column, row } of cells) write(page, text, 60 + column * 220, 700 - row * 13);
        }),
      );
      expect(await text()).toBe(`${LEFT.join(" ").replace("- ", "")}\n${RIGHT.join(" ")}`);
    },
  );

  it("in Japanese is read across line ends, and found", async () => {
    const { text, find } = await read(japanesePdf(["社員は毎年二十日の有給休", "暇を取得できます。"]));
    expect(await text()).toBe("社員は毎年二十日の有給休暇を取得できます。");
    expect((await find("休暇")).page).toBe(1);
  });

  it.each([
    ["Hebrew", [..."םלוע םולש"], "שלום עולם"],
    ["shaped Arabic", ["ﺏ", "ﺎ", "ﺘ", "ﻛ"], "كتاب"],
    ["Arabic with a ligature", ["م", "لا", "س"], "سلام"],
  ])("in %s comes out in reading order", async (_, glyphs, expected) => {
    expect(await (await read(glyphPdf(glyphs))).text()).toBe(expected);
  });

  it("on a rotated page is read, and highlighted where it is shown", async () => {
    const { text, boxes } = await read(
      drawPdf((pdf) => {
        const page = pdf.addPage([600, 800]);
        page.setRotation(degrees(90));
        write(page, "Landscape tables are often", 60, 80, { rotate: degrees(90) });
        write(page, "turned on their side.", 73, 80, { rotate: degrees(90) });
      }),
    );
    expect(await text()).toBe("Landscape tables are often turned on their side.");
    expect((await boxes("landscape"))[0]).toEqual([
      100,
      expect.closeTo(85, -1),
      expect.closeTo(252, -1),
      expect.closeTo(104, -1),
    ]);
  });

  it("keeps a footnote mark out of the number before it", async () => {
    const { text, find } = await read(
      drawPdf((pdf) => {
        const page = pdf.addPage();
        write(page, "Population 4,100", 60, 700);
        write(page, "2", 135, 704, { size: 6 });
      }),
    );
    expect(await text()).toBe("Population 4,100²");
    expect((await find("4100")).page).toBe(1);
  });
});

it("reads what was filled into a form, beside its label", async () => {
  const { text } = await read(
    drawPdf((pdf) => {
      const page = pdf.addPage();
      write(page, "Applicant:", 60, 700);
      write(page, "Wants parking", 80, 660);
      const name = pdf.getForm().createTextField("f1");
      name.setText("Imke Voss");
      name.addToPage(page, { x: 130, y: 694, width: 150, height: 18 });
      const parking = pdf.getForm().createCheckBox("f2");
      parking.addToPage(page, { x: 60, y: 657, width: 12, height: 12 });
      parking.check();
    }),
  );
  expect(await text()).toBe("Applicant: Imke Voss\n☑ Wants parking");
});

it("retrieves the last row of a table that runs over pages with its column headers", async () => {
  const rows = [
    ["Vessel", "Draught", "Berth fee"],
    ...Array.from({ length: 149 }, (_, n) => [`Trawler no${n}`, `${n}.5`, `${200 + n}`]),
    ["Zephyr", "3.2", "815"],
  ];
  const { find } = await read(
    drawPdf((pdf) => {
      for (const [index, row] of rows.entries()) {
        const page = index % 55 ? pdf.getPages().at(-1) : pdf.addPage();
        for (const [column, cell] of row.entries()) write(page, cell, 60 + column * 150, 790 - (index % 55) * 13);
      }
    }),
  );
  expect(await find("berth fee for Zephyr")).toMatchObject({
    page: 3,
    text: expect.stringMatching(/^Vessel\tDraught\tBerth fee\n[\s\S]*Zephyr\t3\.2\t815$/),
  });
});

it("goes to a page by the number printed on it", async () => {
  const { thread } = await read(
    drawPdf((pdf) => {
      for (const text of ["Cover", "Preface", "Opening chapter"]) write(pdf.addPage(), text, 60, 700);
      pdf.catalog.set(PDFName.of("PageLabels"), pdf.context.obj({ Nums: [0, { S: "r" }, 2, { S: "D" }] }));
    }),
  );
  expect((await thread.say("What is on page ii?")).sources).toMatchObject([{ page: 2, label: "ii" }]);
  expect((await thread.say("What is on page 1?")).sources[0]).toMatchObject({ page: 3, label: "1" });
});

describe("a protected PDF", () => {
  it("asks for its password until it is right, and does not keep it", async () => {
    const { thread, document, text } = await read(protectedPdf("Salary review", "sesame"));
    expect(document.status).toBe("needs_password");
    for (const [password, status] of [
      ["wrong", "needs_password"],
      ["sesame", "ready"],
    ]) {
      await unlockDocument(thread.actor, document.id, { password });
      await idle();
      expect((await getDocument(thread.actor, document.id)).status).toBe(status);
    }
    expect(await text()).toBe("Salary review");
    expect(await sql`select from documents where password is not null`).toHaveLength(0);
  });

  it.each(["sesame", ""])("opens at once with the password %j", async (password) => {
    expect(await (await read(protectedPdf("Salary review", password), password)).text()).toBe("Salary review");
  });
});

describe("a scan", () => {
  const LETTER = [
    "The inspector visited the boathouse on Tuesday.",
    "She found the slipway winch badly corroded.",
    "A replacement must be fitted before the winter.",
  ];

  it("is read by OCR page by page, upside down too, and a page that cannot be read is named", async () => {
    const { document, text, find, boxes } = await read(
      drawPdf(async (pdf) => {
        write(pdf.addPage(), KETTLE[1], 60, 700, { maxWidth: 400 });
        await addScan(pdf, LETTER);
        await addScan(pdf, []);
        pdf.addPage();
        await addScan(
          pdf,
          LETTER.map((line) => line.replace("slipway", "anchor")),
          { upsideDown: true },
        );
      }),
    );
    expect(document).toMatchObject({ status: "ready", unreadPages: [3] });
    expect(await text(2)).toContain("slipway winch badly corroded");
    expect((await find("anchor")).page).toBe(5);
    expect((await boxes("slipway"))[0].slice(0, 2)).toEqual([expect.closeTo(100, -1), expect.closeTo(188, -1)]);
    expect((await boxes("anchor"))[0].slice(2)).toEqual([expect.closeTo(900, -1), expect.closeTo(812, -1)]);
  });

  it("that has a stamp and a comment is read by OCR, and keeps the comment", async () => {
    const { text } = await read(
      drawPdf(async (pdf) => {
        await addScan(pdf, LETTER);
        const page = pdf.getPage(0);
        write(page, "Received by the Harbour Office on 4 June 2026, file 2026/118, copy for the applicant", 60, 810);
        const note = { Subtype: "Text", Rect: [500, 650, 520, 670], Contents: PDFString.of("Ordered today.") };
        page.node.addAnnot(pdf.context.register(pdf.context.obj(note)));
      }),
    );
    expect(await text()).toMatch(/Harbour Office.*slipway winch.*\n\[Comment: Ordered today\.\]$/s);
  });

  it("with nothing to read fails, naming its pages", async () => {
    expect((await read(drawPdf((pdf) => addScan(pdf, [])))).document).toMatchObject({
      status: "failed",
      error: expect.stringContaining("page 1"),
    });
  });
});

describe("a hostile PDF", () => {
  it("that exhausts the parser fails alone", async () => {
    const [bomb, other] = await Promise.all([read(inflatingPdf(1_500, " ")), read(makePdf(KETTLE))]);
    expect(bomb.document).toMatchObject({ status: "failed", error: expect.stringContaining("more memory") });
    expect(other.document.status).toBe("ready");
  });

  it("that stalls the parser is given up on", async () => {
    const reader = new ReaderProcess(4_000);
    const reading = reader.open([await inflatingPdf(200, "q Q ")], { name: "file.pdf" }).then(() => reader.page(1));
    await expect(reading.finally(() => reader.close())).rejects.toBeInstanceOf(Stalled);
  });

  it("is not what a pause of the whole process is blamed on", async () => {
    const reader = new ReaderProcess(6_000);
    await reader.open([await makePdf(KETTLE)], { name: "file.pdf" });
    const reading = reader.page(1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 6_500);
    await expect(reading.finally(() => reader.close())).resolves.toMatchObject({ needsOcr: false });
  });

  it("is not what a reader that was merely shut down is blamed on", async () => {
    const reader = new ReaderProcess();
    const opening = reader.open([await makePdf(KETTLE)], { name: "file.pdf" });
    reader.close();
    await expect(opening).rejects.toMatchObject({ name: "Error" });
  });
});
