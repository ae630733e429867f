import { createCanvas } from "@napi-rs/canvas";
import { BlendMode, type PDFDocument, PDFName, PDFString, rgb } from "pdf-lib";
import { describe, expect, it } from "vitest";
import { addScan, drawPdf, operatorsPdf } from "../support/hard-pdfs";
import { type Pen, placeOf, readDrawn, readPages, stopReaderAfterwards } from "../support/pdf-pages";

stopReaderAfterwards();

const WHITE = rgb(1, 1, 1);
const textOf = async (draw: (pen: Pen) => unknown): Promise<string> => (await readDrawn(draw)).text;
const fromOperators = async (content: string): Promise<string | undefined> =>
  (await readPages(operatorsPdf(content)))[0]?.text;
const linesOf = (lines: string[]): Promise<string> =>
  textOf(({ write }) => lines.map((line, at) => write(line, 60, 900 - at * 13)));

describe("a line", () => {
  const clause = (mark: (pen: Pen, from: number, to: number) => void) => (pen: Pen) => {
    const from = pen.write("Notice is ", 60, 900);
    const to = pen.write("twelve", from, 900);
    pen.write(" eight weeks.", to, 900);
    mark(pen, from, to);
  };

  it.each<[string, (pen: Pen, from: number, to: number) => void]>([
    ["a stroke", ({ rule }, from, to) => rule(from, 903, to, 903)],
    [
      "a thin box",
      ({ page }, x, to) => page.drawRectangle({ x, y: 902.5, width: to - x, height: 0.7, color: rgb(1, 0, 0) }),
    ],
    [
      "a reviewer's mark",
      ({ annotate }, from, to) =>
        annotate({
          Subtype: "StrikeOut",
          Rect: [from, 897, to, 910],
          QuadPoints: [from, 910, to, 910, from, 897, to, 897],
        }),
    ],
  ])("through words, as %s, leaves them out", async (_, mark) => {
    const page = await readDrawn(clause(mark));
    expect(page.text).toBe("Notice is eight weeks.");
    expect(placeOf(page, "eight")?.[0]).toBeCloseTo(134, -1);
  });

  it.each<[string, (pen: Pen, from: number, to: number) => void]>([
    ["under words", ({ rule }, from, to) => rule(from, 898.5, to, 898.5)],
    ["over words", ({ rule }, from, to) => rule(from, 908, to, 908)],
    ["across a chart", ({ rule }) => rule(20, 903, 500, 903)],
  ])("%s strikes nothing out", async (_, mark) => {
    expect(await textOf(clause(mark))).toBe("Notice is twelve eight weeks.");
  });
});

describe("text that is not seen", () => {
  const SEEN = "BT /F 10 Tf 60 800 Td (Seen.) Tj ET";
  const OTHER = "BT /F 10 Tf 60 700 Td (Other.) Tj ET";
  const BOX = "50 690 100 25 re f";

  it.each([
    ["white on the page", `1 g ${OTHER}`],
    ["white in CMYK", `0 0 0 0 k ${OTHER}`],
    ["in the colour of its box", `0 0 1 rg ${BOX} ${OTHER}`],
    ["under a white box", `${OTHER} 1 g ${BOX}`],
    ["under a black box", `${OTHER} ${BOX}`],
    ["unpainted", `3 Tr ${OTHER}`],
    ["clipped away", `0 0 10 10 re W n ${OTHER}`],
  ])("is left out: %s", async (_, content) => {
    expect(await fromOperators(`${SEEN} ${content}`)).toBe("Seen.");
  });

  it.each([
    ["white on a dark box", `${BOX} 1 g ${OTHER}`],
    ["white on a rounded shape", `40 680 m 40 740 200 740 200 680 c f 1 g ${OTHER}`],
    ["white with an outline", `1 g 2 Tr ${OTHER}`],
    ["in a frame that is drawn later", `${OTHER} 40 680 120 45 re 50 690 100 25 re f*`],
    ["under a box that is clipped away", `${OTHER} 0 0 10 10 re W n 1 g ${BOX}`],
  ])("is not mistaken for text that is %s", async (_, content) => {
    expect(await fromOperators(`${SEEN} ${content}`)).toBe("Seen.\nOther.");
  });

  it.each([{ opacity: 0.4 }, { blendMode: BlendMode.Multiply }])(
    "is not what lies under a highlighter of %j",
    async (look) => {
      const text = await textOf(({ write, page }) => {
        write("Marked words", 60, 900);
        page.drawRectangle({ x: 50, y: 890, width: 100, height: 25, color: rgb(1, 1, 0), ...look });
      });
      expect(text).toBe("Marked words");
    },
  );
});

describe("a scan", () => {
  const STAMP = "Received by the Harbour Office on 4 June 2026, file 2026/118, page 1 of 1, copy for the applicant";
  const scanWith = (options: object, text = STAMP): Promise<Buffer> =>
    drawPdf(async (pdf: PDFDocument) => {
      await addScan(pdf, ["The berth is granted."]);
      pdf.getPage(0).drawText(text, { x: 40, y: 815, size: 8, ...options });
    });

  it.each([815, 400])("with a stamp at a height of %i goes to OCR", async (y) => {
    expect(await readPages(scanWith({ y }))).toMatchObject([{ needsOcr: true }]);
  });

  it("that has been through OCR is read from its unseen layer", async () => {
    expect(await readPages(scanWith({ y: 600, opacity: 0 }))).toMatchObject([{ text: STAMP, needsOcr: false }]);
  });

  it("is not a slide's backdrop, on which white text is seen", async () => {
    const slides = drawPdf(async (pdf: PDFDocument) => {
      const backdrop = await pdf.embedPng(new Uint8Array(createCanvas(60, 40).toBuffer("image/png")));
      const page = pdf.addPage([600, 400]);
      page.drawImage(backdrop, { width: 600, height: 400 });
      page.drawText(STAMP, { x: 40, y: 200, size: 8, color: WHITE });
    });
    expect(await readPages(slides)).toMatchObject([{ text: STAMP, needsOcr: false }]);
  });

  it("is what a page is taken for when its font does not name its letters", async () => {
    const glyphs =
      "<< /Subtype /CIDFontType2 /BaseFont /Odd /DW 500 /CIDSystemInfo << /Registry (Adobe) /Ordering (Identity) >> /FontDescriptor << /FontName /Odd /Flags 4 >> >>";
    const font = `<< /Type /Font /Subtype /Type0 /BaseFont /Odd /Encoding /Identity-H /DescendantFonts [${glyphs}] >>`;
    const shifted = [..."Oil the winch monthly"].map((letter) =>
      (letter.charCodeAt(0) - 29).toString(16).padStart(4, "0"),
    );
    const pages = await readPages(operatorsPdf(`BT /F 10 Tf 60 700 Td <${shifted.join("")}> Tj ET`, font));
    expect(pages).toMatchObject([{ text: "", needsOcr: true }]);
  });
});

describe("glyphs that are drawn over each other", () => {
  const WORDS = "Toll for all 1100 vessels";

  it.each<[string, string[]]>([
    ["letter", [...WORDS]],
    ["word", WORDS.split(/(?<= )/)],
    ["line", [WORDS]],
  ])("are read once when each %s is drawn twice", async (_, parts) => {
    const text = await textOf(({ write }) =>
      parts.reduce((x, part) => {
        write(part, x + 0.4, 900.2);
        return write(part, x, 900);
      }, 60),
    );
    expect(text).toBe(WORDS);
  });

  it.each([
    ["before", "[(Caf) -111 (\\302) 444 (e M) -111 (\\310) 444 (uller, na) 27 (\\310) 305 (\\365ve)]"],
    ["after", "[(Cafe) 444 (\\302) -111 ( Mu) 444 (\\310) -111 (ller, na\\365) 305 (\\310) 27 (ve)]"],
  ])("join an accent that is drawn %s its letter", async (_, shown) => {
    expect(await fromOperators(`BT /F 10 Tf 60 700 Td ${shown} TJ ET`)).toBe("Café Müller, naïve");
  });

  it("do not include an accent that stands by itself", async () => {
    expect(await linesOf(["Type `ls` or ~ana, x^y"])).toBe("Type `ls` or ~ana, x^y");
  });
});

it.each([
  ["write to harbour-", "master@example.org today", "harbour-master@example.org"],
  ["run it with --dry-", "run first", "--dry-run"],
  ["see https://example.org/tide-", "tables for more", "/tide-tables"],
  ["open the file tide-", "tables.csv next", "tide-tables.csv"],
  ["a co-op is run as a co-", "op should be", "a co-op should"],
  ["ask Ms Okafor-", "Lind about it", "Okafor-Lind"],
  ["the channel is main-", "tained by the port", "maintained"],
])("joins %j and %j", async (line, next, expected) => {
  expect(await linesOf([line, next])).toContain(expected);
});

it("keeps a hyphen that a word processor broke at, since it was typed", async () => {
  const text = await textOf(({ pdf, write }) => {
    pdf.setProducer("LibreOffice 7.4");
    write("It is started by docker-", 60, 900);
    write("compose each day.", 60, 887);
  });
  expect(text).toBe("It is started by docker-compose each day.");
});

it.each([
  ["2", "n", "2^n"],
  ["2", "k+1", "2^(k+1)"],
  ["10", "-9", "10⁻⁹"],
  ["x", "0.5", "x^(0.5)"],
  ["21", "st", "21st"],
])("reads %s with a raised %s", async (base, raised, expected) => {
  const text = await textOf(({ write }) =>
    write(" here", write(raised, write(`It is ${base}`, 60, 900), 904, { size: 7 }), 900),
  );
  expect(text).toBe(`It is ${expected} here`);
});

describe("numbers beside lines", () => {
  const PROSE = [
    "The gauge was read at dawn on each day of the survey, and the",
    "readings were entered in a book. The river rose for some",
    "weeks after the thaw, and fell again when the sluice at the",
    "mill was opened. Nobody had expected it to stay as high for",
    "so long, and the lower meadow was not grazed until the last",
    "days of May.",
  ];
  const numbered = (lines: string[], x: number, isApart = false): Promise<string> =>
    textOf(({ write }) => {
      for (const [at, line] of lines.entries()) {
        if (!isApart) write(String(at + 7), x, 900 - at * 14);
        write(line, 80, 900 - at * 14);
      }
      if (isApart) for (const at of lines.keys()) write(String(at + 7), x, 900 - at * 14);
    });

  it.each([
    [50, false],
    [50, true],
    [420, false],
  ])("are left out of a margin at %i, drawn apart: %s", async (x, isApart) => {
    expect(await numbered(PROSE, x, isApart)).toBe(PROSE.join(" "));
  });

  it.each([
    [
      [
        "Check the mooring lines at both ends of the boat.",
        "Close the fuel tap and the gas bottle.",
        "Lock the hatch.",
      ],
    ],
    [["eggs, beaten with a little milk and some salt", "spoons of flour, sifted into a large warm bowl", "apples"]],
  ])("stay in a list", async (lines) => {
    expect(await numbered(lines, 50)).toBe(lines.map((line, at) => `${at + 7} ${line}`).join("\n"));
  });
});

describe("a font of fixed pitch", () => {
  const CODE = ["for boat in fleet:", "    if boat.late:", "        fine(boat)", "", "    log(boat)"];

  it.each(["spaces", "position"])("keeps a listing that is indented by %s", async (by) => {
    const text = await textOf(({ write, mono }) =>
      CODE.map((line, at) =>
        by === "spaces"
          ? write(line, 60, 900 - at * 12, { font: mono })
          : write(line.trim(), 60 + Math.max(0, line.search(/\S/)) * 6, 900 - at * 12, { font: mono }),
      ),
    );
    expect(text).toBe(CODE.join("\n"));
  });

  it("does not make a listing of a typewritten letter", async () => {
    const lines = [
      "We write to tell you that the berth which you",
      "asked for in the spring has now come free and",
      "is yours.",
    ];
    expect(
      await textOf(({ write, mono }) => lines.map((line, at) => write(line, 60, 900 - at * 12, { font: mono }))),
    ).toBe(lines.join(" "));
  });
});

describe("annotations", () => {
  const link = (address: string, from: number, to: number) => ({
    Subtype: "Link",
    Rect: [from, 897, to, 910],
    A: { S: "URI", URI: PDFString.of(address) },
  });

  it("give a link's address after its words, unless they are the address", async () => {
    const page = await readDrawn(({ write, annotate }) => {
      const a = write("Book ", 60, 900);
      const b = write("online", a, 900);
      const c = write(" or at ", b, 900);
      const d = write("example.org/desk", c, 900);
      annotate(link("https://example.org/book?berth=4", a, b));
      annotate(link("https://example.org/desk", c, d));
    });
    expect(page.text).toBe("Book online (https://example.org/book?berth=4) or at example.org/desk");
    expect(placeOf(page, "or at")?.[0]).toBeCloseTo(114, -1);
  });

  it("give each comment after its paragraph, marked as one", async () => {
    const page = await readDrawn(({ write, annotate }) => {
      const end = write("Dredging starts in May.", 60, 900);
      write("It takes six weeks.", 60, 850);
      const QuadPoints = [60, 910, end, 910, 60, 897, end, 897];
      annotate({
        Subtype: "Highlight",
        Rect: [60, 897, end, 910],
        QuadPoints,
        T: PDFString.of("Ines"),
        Contents: PDFString.of("Now June."),
      });
      annotate({
        Subtype: "FreeText",
        Rect: [400, 840, 500, 860],
        DA: PDFString.of(""),
        Contents: PDFString.of("Too long?"),
      });
    });
    expect(page.text.split("\n")).toEqual([
      "Dredging starts in May.",
      "[Comment by Ines on “Dredging starts in May.”: Now June.]",
      "It takes six weeks.",
      "[Comment: Too long?]",
    ]);
    expect(placeOf(page, "[Comment: Too")).toEqual([400, 840]);
  });
});

describe("an XFA form", () => {
  const withForm = (xml: string): Promise<string> =>
    textOf(({ pdf, write }) => {
      write("Please wait.", 60, 900);
      const XFA = pdf.context.register(pdf.context.stream(xml));
      pdf.catalog.set(PDFName.of("AcroForm"), pdf.context.obj({ Fields: [], XFA }));
      pdf.catalog.set(PDFName.of("NeedsRendering"), pdf.context.obj(true));
    });
  const field = (name: string, ui: string, more = ""): string =>
    `<field name="${name}" w="150mm" h="9mm"><ui>${ui}</ui><caption reserve="50mm"><value><text>${name}</text></value></caption>${more}</field>`;

  it("is read with what was filled in", async () => {
    const fields = [
      field("Vessel", "<textEdit/>"),
      field("Notes", '<textEdit multiLine="1"/>'),
      field("Power", "<checkButton/>", "<items><integer>1</integer><integer>0</integer></items>"),
      field("Quay", "<choiceList/>", "<items><text>North</text><text>South</text></items>"),
    ];
    const text = await withForm(`<xdp:xdp xmlns:xdp="http://ns.adobe.com/xdp/">
      <template xmlns="http://www.xfa.org/schema/xfa-template/3.3/"><subform name="form" layout="tb">
        <pageSet><pageArea><contentArea w="170mm" h="250mm"/><medium short="210mm" long="297mm"/></pageArea></pageSet>
        ${fields.join("")}</subform></template>
      <xfa:datasets xmlns:xfa="http://www.xfa.org/schema/xfa-data/1.0/"><xfa:data>
        <form><Vessel>Petrel</Vessel><Notes>Arrives late</Notes><Power>1</Power><Quay>South</Quay></form>
      </xfa:data></xfa:datasets></xdp:xdp>`);
    expect(text).toBe("Vessel: Petrel\nNotes: Arrives late\n☑ Power\nQuay: South");
  });

  it("that cannot be read says so", async () => {
    expect(await withForm("<broken")).toContain("XFA form that could not be read");
  });
});
