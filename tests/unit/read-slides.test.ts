import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { arrange, inReadingOrder } from "@/lib/documents/arrangement";
import { identify } from "@/lib/documents/readers/identify";
import { openAs } from "@/lib/documents/readers/readers";
import { graphic, makeOpenDocument, makePptx, openContent, root, shape, transform, tree } from "../support/office";

async function slidesOf(made) {
  const bytes = await made;
  const file = await openAs(await identify(bytes, "file"), bytes, { name: "file" });
  return Promise.all(Array.from({ length: file.parts }, (_, at) => file.read(at + 1)));
}
const linesOf = async (made) => (await slidesOf(made)).map(({ blocks }) => blocks.map(({ text }) => text));
const title = (text) => shape(text, { placeholder: 'type="title"' });
const line = (text, properties = "") => `<a:p>${properties}<a:r><a:t>${text}</a:t></a:r></a:p>`;
const ANYWHERE = [100, 300, 800, 400];

describe("a PowerPoint file", () => {
  it("has its slides in the presentation's order, with notes and comments, and says which are hidden", async () => {
    const notes = root(
      "p:notes",
      tree(shape("Say hello", { placeholder: 'type="body"' }) + shape("1", { placeholder: 'type="sldNum"' })),
    );
    const comments = root("p:cmLst", '<p:cm authorId="0"><p:text>Too long</p:text></p:cm>');
    const unseen = shape("Unseen", { at: ANYWHERE, facts: 'hidden="1"' }) + shape("Spare", { at: [1700, 0, 200, 100] });
    expect(
      await linesOf(
        makePptx([
          {
            shapes: title("First"),
            related: { n: ["notesSlide", "notes.xml", notes], c: ["comments", "comments.xml", comments] },
          },
          { shapes: unseen + title("Second"), attributes: 'show="0"' },
        ]),
      ),
    ).toEqual([
      ["First", "Speaker notes:\nSay hello", "Comment by Ada: Too long"],
      ["Second", expect.stringContaining("hidden"), "Beside the slide: Spare"],
    ]);
  });

  it("takes places and bullets from the layout and the master, and places what is in a group", async () => {
    const numbered = '<a:pPr lvl="1"><a:buAutoNum type="alphaLcParenR" startAt="2"/></a:pPr>';
    const body = shape(
      line("Point") + line("Bee", numbered) + line("Sea", numbered) + line("Plain", "<a:pPr><a:buNone/></a:pPr>"),
      { placeholder: 'idx="1"' },
    );
    const inner = '<a:chOff x="10" y="10"/><a:chExt cx="20" cy="20"/>';
    const group = `<p:grpSp><p:grpSpPr><a:xfrm>${transform([800, 810, 800, 90], inner)}</a:xfrm></p:grpSpPr>${shape("Source", { at: [20, 10, 10, 20] })}</p:grpSp>`;
    const [{ blocks, label }] = await slidesOf(makePptx([{ shapes: group + body + title("Plan") }]));
    expect([label, blocks[0].kind, blocks[0].place.aspect]).toEqual(["Plan", "heading", 1.78]);
    expect(blocks.map(({ text, place }) => [text, place.frame])).toEqual([
      ["Plan", [100, 50, 900, 200]],
      ...["• Point", "b) Bee", "c) Sea", "Plain"].map((text) => [text, [100, 300, 900, 900]]),
      ["Source", [750, 900, 1000, 1000]],
    ]);
  });

  it("has tables, charts' data as it is shown, and SmartArt", async () => {
    const cell = (text, attributes = "") => `<a:tc ${attributes}><a:txBody>${line(text)}</a:txBody></a:tc>`;
    const table = `<a:tbl><a:tblPr firstRow="1"/><a:tr>${cell("Route")}${cell("Fare", 'gridSpan="2"')}${cell("", 'hMerge="1"')}</a:tr>
      <a:tr>${cell("North")}${cell("4")}${cell("5")}</a:tr><a:tr>${cell("", 'vMerge="1"')}${cell("")}${cell("6")}</a:tr></a:tbl>`;
    const points = (values) =>
      Object.entries(values)
        .map(([at, value]) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`)
        .join("");
    const series = (name, values) =>
      `<c:ser><c:tx><c:f>Sheet1!$B$1</c:f>${points([name])}</c:tx><c:cat>${points(["Q1", "Q2"])}</c:cat><c:val><c:formatCode>0%</c:formatCode>${points(values)}</c:val></c:ser>`;
    const chart = root(
      "c:chartSpace",
      `<c:chart><c:title><c:tx>${line("Sailings")}</c:tx></c:title><c:plotArea><c:barChart>${series("On time", [0.91, 0.87])}${series("Late", { 1: 0.13 })}</c:barChart></c:plotArea></c:chart>`,
    );
    const point = (id, text) => `<dgm:pt modelId="${id}"><dgm:t>${line(text)}</dgm:t></dgm:pt>`;
    const diagram = root(
      "dgm:dataModel",
      `<dgm:pt modelId="0" type="doc"/>${point(1, "Build")}${point(2, "Plan")}${point(3, "Budget")}
      <dgm:cxn srcId="0" destId="1" srcOrd="1"/><dgm:cxn srcId="0" destId="2" srcOrd="0"/><dgm:cxn srcId="2" destId="3" srcOrd="0"/><dgm:cxn srcId="3" destId="0" srcOrd="0"/>`,
    );
    expect(
      await linesOf(
        makePptx([
          { shapes: graphic(table, ANYWHERE) },
          { shapes: graphic('<c:chart r:id="c"/>', ANYWHERE), related: { c: ["chart", "chart.xml", chart] } },
          { shapes: graphic('<dgm:relIds r:dm="d"/>', ANYWHERE), related: { d: ["diagramData", "data.xml", diagram] } },
        ]),
      ),
    ).toEqual([
      ["Route\tFare\tFare", "North\t4\t5", "North\t\t6"],
      ["Chart: Sailings", "\tOn time\tLate", "Q1\t91%\t", "Q2\t87%\t13%"],
      ["• Plan", "• Budget", "• Build"],
    ]);
  });

  it("asks for OCR of a slide that is only a picture", async () => {
    const picture = (at) => `<p:pic><a:blip r:embed="p"/><p:spPr><a:xfrm>${transform(at)}</a:xfrm></p:spPr></p:pic>`;
    const related = { p: ["image", "image.png", "unread"] };
    const slides = await slidesOf(
      makePptx(
        [picture([0, 0, 1600, 900]), picture([0, 0, 1600, 900]) + title("Harbour"), picture([0, 0, 60, 60])].map(
          (shapes) => ({ shapes, related }),
        ),
      ),
    );
    expect(slides.map(({ needsOcr, blocks }) => [needsOcr, ...blocks.map(({ text }) => text)])).toEqual([
      [true, "[Picture]"],
      [false, "Harbour", "[Picture]"],
      [false],
    ]);
  });
});

it("an OpenDocument presentation has its titles, places, charts, notes and hidden slides", async () => {
  const frame = (content, attributes) =>
    `<draw:frame svg:x="2cm" svg:width="10cm" svg:height="1cm" ${attributes}>${content}</draw:frame>`;
  const box = (text) => `<draw:text-box><text:p>${text}</text:p></draw:text-box>`;
  const row = (...cells) =>
    `<table:table-row>${cells.map((text) => `<table:table-cell><text:p>${text}</text:p></table:table-cell>`).join("")}</table:table-row>`;
  const body = `<draw:page draw:master-page-name="M">${frame(box("Body"), 'svg:y="50mm"')}${frame(box("Plan"), 'svg:y="1cm" presentation:class="title"')}
    <presentation:notes>${frame(box("Say hello"), 'presentation:class="notes"')}</presentation:notes></draw:page>
    <draw:page draw:style-name="H">${frame('<draw:object xlink:href="./Object 1"/>', 'svg:y="1cm"')}</draw:page>`;
  const slides = await slidesOf(
    makeOpenDocument("presentation", body, {
      styles:
        '<style:style style:name="H" style:family="drawing-page"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>',
      shared: `<office:automatic-styles><style:page-layout style:name="P"><style:page-layout-properties fo:page-width="20cm" fo:page-height="10cm"/></style:page-layout></office:automatic-styles>
        <office:master-styles><style:master-page style:name="M" style:page-layout-name="P"/></office:master-styles>`,
      entries: {
        "Object 1/content.xml": openContent(
          "chart",
          `<chart:chart><chart:title><text:p>Sales</text:p></chart:title><table:table>${row("", "North")}${row("Q1", "4")}</table:table></chart:chart>`,
        ),
      },
    }),
  );
  expect(slides.map(({ blocks }) => blocks.map(({ text }) => text))).toEqual([
    ["Plan", "Body", "Speaker notes:\nSay hello"],
    [expect.stringContaining("hidden"), "Chart: Sales", "\tNorth", "Q1\t4"],
  ]);
  expect(slides[0].blocks[1].place).toEqual({ frame: [100, 500, 600, 600], aspect: 2 });
});

describe("shapes", () => {
  /** "a1" is in the first column and the first row. */
  const at = (name) => {
    const [left, top] = ["abc".indexOf(name[0]) * 300, name[1] * 200];
    return { name, frame: [left, top, left + 280, top + 180] };
  };
  const order = (shapes) =>
    inReadingOrder(arrange(shapes))
      .map(({ name }) => name)
      .join(" ");

  it.each([
    ["cards are read one by one", "b1 b2 b3 a1 a2 a3", "a1 a2 a3 b1 b2 b3"],
    ["labels stay with their values", "a2 b2 a1 b1 a3 b3", "a1 b1 a2 b2 a3 b3"],
  ])("in a grid: %s", (_, made, expected) => {
    const below = { name: "source", frame: [0, 900, 900, 950] };
    expect(order([below, ...made.split(" ").map(at)])).toBe(`${expected} source`);
  });

  it("are each read once, however they overlap", () => {
    const edge = fc.integer({ min: 0, max: 500 });
    fc.assert(
      fc.property(fc.array(fc.tuple(edge, edge, edge, edge), { maxLength: 30 }), (boxes) => {
        const shapes = boxes.map(([x, y, width, height], name) => ({ name, frame: [x, y, x + width, y + height] }));
        expect(inReadingOrder(arrange(shapes)).sort((a, b) => a.name - b.name)).toEqual(shapes);
      }),
    );
  });
});
