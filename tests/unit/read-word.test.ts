import { createCanvas } from "@napi-rs/canvas";
import { describe, expect, it } from "vitest";
import { identify } from "@/lib/documents/readers/identify";
import { numeral } from "@/lib/documents/readers/office/numerals";
import { openAs } from "@/lib/documents/readers/readers";
import { makeDocx, makeOpenDocument, paragraph, root, run } from "../support/office";

async function open(made) {
  const bytes = typeof made === "string" ? Buffer.from(made, "latin1") : await made;
  return openAs(await identify(bytes, "file"), bytes, { name: "file" });
}
const blocksOf = async (made) => (await (await open(made)).read(1)).blocks;
const linesOf = async (made) => (await blocksOf(made)).map(({ text }) => text);

describe("a Word file", () => {
  const level = (at, format, text, more = "") =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/>${more}</w:lvl>`;
  const numbering = root(
    "w:numbering",
    `<w:abstractNum w:abstractNumId="0">${level(0, "upperRoman", "Article %1")}${level(1, "decimalZero", "%1.%2", '<w:isLgl/><w:pStyle w:val="Kop2"/>')}</w:abstractNum>
    <w:abstractNum w:abstractNumId="1">${level(0, "decimal", "%1.")}${level(1, "lowerLetter", "(%2)")}${level(2, "bullet", "o")}</w:abstractNum>
    <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
    <w:num w:numId="3"><w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>`,
  );
  const heading = (at) =>
    `<w:style w:styleId="Kop${at}"><w:name w:val="heading ${at}"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>`;
  const styles = root(
    "w:styles",
    `${heading(1)}${heading(2)}<w:style w:styleId="Own"><w:basedOn w:val="Kop1"/></w:style>
    <w:style w:styleId="Secret"><w:basedOn w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>`,
  );
  const related = { n: ["numbering", "numbering.xml", numbering], s: ["styles", "styles.xml", styles] };
  const styled = (text, style) => paragraph(text, `<w:pStyle w:val="${style}"/>`);
  const item = (text, list, depth = 0, more = "") =>
    paragraph(text, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${list}"/></w:numPr>${more}`);
  const cell = (content, properties = "") =>
    `<w:tc><w:tcPr>${properties}</w:tcPr>${content.startsWith("<") ? content : paragraph(content)}</w:tc>`;
  const row = (cells, properties = "") =>
    `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((each) => (each.startsWith("<w:tc>") ? each : cell(each))).join("")}</w:tr>`;
  const table = (...rows) => `<w:tbl>${rows.join("")}</w:tbl>`;
  const mark = (type, more = "") => `<w:r><w:fldChar w:fldCharType="${type}">${more}</w:fldChar></w:r>`;
  const field = (code, shown) =>
    `${mark("begin")}<w:r><w:instrText>${code}</w:instrText></w:r>${mark("separate")}${run(shown)}${mark("end")}`;

  it("has the numbers that Word shows, on headings and in lists", async () => {
    const body = [
      styled("Scope", "Kop1"),
      item("One", 2),
      item("First", 2, 1),
      item("Point", 2, 2),
      item(`<w:del>${run("Gone")}</w:del>`, 2, 1, "<w:rPr><w:del/></w:rPr>"),
      item("Second", 2, 1),
      styled("Fees", "Own"),
      styled("Late fees", "Kop2"),
      item("Two", 2),
      item("Again", 2, 1),
      item("Seven", 3),
      item("Eight", 3),
    ];
    const blocks = await blocksOf(makeDocx(body.join(""), related));
    expect(blocks.map(({ kind, level, text }) => `${kind} ${level}: ${text}`)).toEqual([
      "heading 1: Article I Scope",
      "item 1: 1. One",
      "item 2: (a) First",
      "item 3: • Point",
      "item 2: (b) Second",
      "heading 1: Article II Fees",
      "heading 2: 2.01 Late fees",
      "item 1: 2. Two",
      "item 2: (a) Again",
      "item 1: 7. Seven",
      "item 1: 8. Eight",
    ]);
  });

  it.each([
    [
      "tracked changes",
      `${run("Pay in ")}<w:del><w:r><w:delText>30</w:delText></w:r></w:del><w:ins>${run("60")}</w:ins><w:moveFrom>${run(" days")}</w:moveFrom>`,
      "Pay in 60",
    ],
    ["hidden text", run("Shown") + run(" not", "<w:vanish/>") + run(" nor", '<w:rStyle w:val="Secret"/>'), "Shown"],
    [
      "struck text",
      run("Fee") + run(" £5", "<w:strike/>") + run("00 ", "<w:strike/>") + run("£700", '<w:strike w:val="0"/>'),
      "Fee [struck out: £500] £700",
    ],
    ["a power", run("10") + run("-6", '<w:vertAlign w:val="superscript"/>'), "10⁻⁶"],
    ["a symbol font", `${run("5 ")}<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>${run("g")}`, "5 μg"],
    ["a field", run("Figure ") + field("SEQ Figure \\* ARABIC", "3"), "Figure 3"],
    ["a link as a field", field('HYPERLINK "https://example.org/a"', "here"), "here (https://example.org/a)"],
    ["a link that shows its address", field('HYPERLINK "https://example.org/"', "example.org"), "example.org"],
    [
      "a ticked box",
      mark("begin", "<w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData>") + mark("end") + run(" Yes"),
      "☒ Yes",
    ],
    [
      "an unfilled field",
      `${run("Name:")}<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr><w:sdtContent>${run("Click here")}</w:sdtContent></w:sdt>`,
      "Name:",
    ],
    [
      "an equation",
      "<m:oMath><m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:sSup><m:e><m:r><m:t>b</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup></m:den></m:f></m:oMath>",
      "(a+1)/(b^2)",
    ],
  ])("is read as it is meant where it has %s", async (_, content, expected) => {
    expect(await linesOf(makeDocx(paragraph(content), related))).toEqual([expected]);
  });

  it("keeps a number that stands alone in a cell, and takes no long clause for a heading", async () => {
    const clause = "The tenant shall keep the garden. ".repeat(8).trim();
    const blocks = await blocksOf(makeDocx(table(row([item("", 2), "Bolts"])) + styled(clause, "Kop2"), related));
    expect(blocks.map(({ kind, text }) => [kind, text])).toEqual([
      ["row", "1.\tBolts"],
      ["item", `1.01 ${clause}`],
    ]);
  });

  it("marks bold words and links where they are", async () => {
    const content = `${run("  See ")}${run("all", "<w:b/>")}${run(" ")}<w:hyperlink r:id="l">${run("the terms ")}</w:hyperlink>${run("now")}`;
    const [{ text, marks }] = await blocksOf(
      makeDocx(item(content, 2), { ...related, l: ["hyperlink", "https://example.org/t"] }),
    );
    expect(text).toBe("1. See all the terms (https://example.org/t) now");
    expect(marks.map(([start, end, ...rest]) => [text.slice(start, end), ...rest])).toEqual([
      ["all", "bold"],
      ["the terms", "link", "https://example.org/t"],
    ]);
  });

  it("keeps merged, empty and nested cells under their columns", async () => {
    const [top, below] = ['<w:vMerge w:val="restart"/>', "<w:vMerge/>"];
    const blocks = await blocksOf(
      makeDocx(
        table(
          row([cell("Accounts", '<w:gridSpan w:val="3"/>')], "<w:tblHeader/>"),
          row([cell("Region", top), cell("Paid", '<w:gridSpan w:val="2"/>')], "<w:tblHeader/>"),
          row([cell("", below), "In", "Out"]),
          row([cell("North", top), "", "5"]),
          row([cell("", below), paragraph("7") + paragraph("8"), table(row(["a", "b"]), row(["c", "d"]))]),
          row(["Gone", "1", "2"], "<w:del/>"),
          row(["9"], '<w:gridBefore w:val="2"/>'),
        ),
      ),
    );
    expect(blocks.map(({ text, header = false }) => [text, header])).toEqual([
      ["Accounts", false],
      ["Region\tPaid\tPaid", true],
      ["Region\tIn\tOut", true],
      ["North\t\t5", false],
      ["North\t7; 8\ta | b; c | d", false],
      ["\t\t9", false],
    ]);
  });

  it("has notes, comments and text boxes after their paragraph, and each header once", async () => {
    const box = `<w:txbxContent>${paragraph("Boxed")}</w:txbxContent>`;
    const header = root("w:hdr", paragraph("Confidential"));
    const content = `<w:commentRangeStart w:id="4"/>${run("Best efforts")}<w:r><w:commentReference w:id="4"/></w:r>
      <w:r><w:footnoteReference w:id="9"/></w:r>
      <w:r><mc:AlternateContent><mc:Choice><w:drawing>${box}</w:drawing></mc:Choice><mc:Fallback><w:pict>${box}</w:pict></mc:Fallback></mc:AlternateContent></w:r>`;
    const blocks = await blocksOf(
      makeDocx(`${paragraph(content)}<w:sdt><w:sdtPr/><w:sdtContent>${paragraph("Next")}</w:sdtContent></w:sdt>`, {
        f: [
          "footnotes",
          "footnotes.xml",
          root("w:footnotes", `<w:footnote w:id="9">${paragraph("As defined.")}</w:footnote>`),
        ],
        c: [
          "comments",
          "comments.xml",
          root("w:comments", `<w:comment w:id="4" w:author="Ada">${paragraph("Vague?")}</w:comment>`),
        ],
        h1: ["header", "header1.xml", header],
        h2: ["header", "header2.xml", header],
        f1: ["footer", "footer1.xml", root("w:ftr", paragraph(field("PAGE", "2")))],
      }),
    );
    expect(blocks.map(({ kind, text }) => [kind, text])).toEqual([
      ["paragraph", "Best efforts [footnote 1]"],
      ["comment", "Comment by Ada on “Best efforts”: Vague?"],
      ["note", "Footnote 1: As defined."],
      ["paragraph", "Boxed"],
      ["paragraph", "Next"],
      ["note", "Header: Confidential"],
    ]);
  });

  it.each([
    ["page.html", "<html><body><h1>Minutes</h1><p>We met.</p></body></html>"],
    ["page.mht", "MIME-Version: 1.0\r\nContent-Type: text/html\r\n\r\n<h1>Minutes</h1><p>We met.</p>"],
    ["text.rtf", "{\\rtf1 Minutes\\par We met.}"],
  ])("has the text of an inserted %s", async (name, content) => {
    expect(await linesOf(makeDocx('<w:altChunk r:id="i"/>', { i: ["aFChunk", name, content] }))).toEqual([
      "Minutes",
      "We met.",
    ]);
  });

  it("describes and draws its pictures, and asks for OCR if it has nothing else", async () => {
    const canvas = createCanvas(200, 100);
    Object.assign(canvas.getContext("2d"), { fillStyle: "red" }).fillRect(0, 0, 200, 100);
    const withPicture = (description) =>
      makeDocx(
        paragraph(
          `<w:r><w:drawing><wp:inline><wp:docPr descr="${description}"/><a:blip r:embed="p"/></wp:inline></w:drawing></w:r>`,
        ),
        {
          p: ["image", "media/image1.png", canvas.toBuffer("image/png")],
        },
      );
    expect(await linesOf(withPicture("A red flag"))).toEqual(["[Picture: A red flag]"]);
    const scan = await open(withPicture("scan01.png"));
    expect(await scan.read(1)).toEqual({ blocks: [], needsOcr: true });
    const drawn = await scan.draw(1, 400, 90);
    expect([drawn.width, drawn.height, ...drawn.getContext("2d").getImageData(5, 395, 1, 1).data]).toEqual([
      200, 400, 255, 0, 0, 255,
    ]);
    await expect((await open(makeDocx(paragraph("Words")))).draw(1, 400, 0)).rejects.toThrow("no picture");
  });

  it("expands no entity, and believes no huge count", async () => {
    const entities = '<!DOCTYPE d [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]>';
    await expect(open(makeDocx(paragraph("&b;"), {}, entities))).rejects.toThrow("undefined entity");
    const wide = table(row(["a", "b"]), row([cell("c", '<w:gridSpan w:val="2000000000"/>')]));
    expect(await linesOf(makeDocx(wide))).toEqual(["a\tb", "c\t"]);
  });

  it.each([
    [1994, "upperRoman", "MCMXCIV"],
    [28, "lowerLetter", "bb"],
    [22, "ordinal", "22nd"],
    [12, "chineseCounting", "十二"],
    [105, "chineseCounting", "一百零五"],
    [2e9, "lowerLetter", "2000000000"],
  ])("writes %i in %s as %s", (number, system, expected) => expect(numeral(number, system)).toBe(expected));
});

describe("an OpenDocument text", () => {
  const p = (content) => `<text:p>${content}</text:p>`;
  const item = (content, more = "") => `<text:list-item>${p(content)}${more}</text:list-item>`;
  const cell = (text, attributes = "") => `<table:table-cell ${attributes}>${p(text)}</table:table-cell>`;
  const row = (cells, attributes = "") => `<table:table-row ${attributes}>${cells}</table:table-row>`;
  const look = (name, properties) =>
    `<style:style style:name="${name}" style:family="text"><style:text-properties ${properties}/></style:style>`;

  it("has the numbers of its headings and lists", async () => {
    const body = `<text:h text:outline-level="1">Scope</text:h>
      <text:list xml:id="first" text:style-name="L">${item("Four", `<text:list>${item("Sub")}</text:list>`)}</text:list>
      <text:section><text:h text:outline-level="2">More</text:h>
      <text:list text:continue-list="first" text:style-name="L">${item("Five")}</text:list></text:section>
      <text:list text:style-name="L">${item("Anew")}</text:list>`;
    const styles = `<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="." text:start-value="4"/>
      <text:list-level-style-number text:level="2" style:num-format="a" style:num-prefix="(" style:num-suffix=")"/></text:list-style>`;
    const shared = `<office:styles><text:outline-style><text:outline-level-style text:level="1" style:num-format="I"/>
      <text:outline-level-style text:level="2" style:num-format="1" text:display-levels="2"/></text:outline-style></office:styles>`;
    expect(await linesOf(makeOpenDocument("text", body, { styles, shared }))).toEqual([
      "I Scope",
      "4. Four",
      "(a) Sub",
      "I.1 More",
      "5. Five",
      "4. Anew",
    ]);
  });

  it("leaves out what is deleted or hidden, and keeps notes, comments, text boxes and formulas", async () => {
    const body = `<text:tracked-changes><text:changed-region><text:deletion>${p("Deleted")}</text:deletion></text:changed-region></text:tracked-changes>
      <text:section text:display="none">${p("Unseen")}</text:section>
      ${p(`<office:annotation office:name="c"><dc:creator>Ada</dc:creator><dc:date>2026-01-01</dc:date>${p("Why?")}</office:annotation>Fee<office:annotation-end office:name="c"/> <text:span text:style-name="S">5</text:span> 7<text:span text:style-name="H">0</text:span><text:note><text:note-citation>1</text:note-citation><text:note-body>${p("In euros.")}</text:note-body></text:note><draw:frame><draw:text-box>${p("Boxed")}</draw:text-box></draw:frame>`)}
      ${p('<draw:frame><draw:object xlink:href="./Object 1"/><draw:image xlink:href="./ObjectReplacements/Object 1"/></draw:frame>')}`;
    const styles = look("S", 'style:text-line-through-style="solid"') + look("H", 'text:display="none"');
    const entries = {
      "Object 1/content.xml":
        "<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation>x^{2}</annotation></semantics></math>",
    };
    expect(await linesOf(makeOpenDocument("text", body, { styles, entries }))).toEqual([
      "Fee [struck out: 5] 7 [footnote 1]",
      "Comment by Ada on “Fee”: Why?",
      "Footnote 1: In euros.",
      "Boxed",
      "x^2",
    ]);
  });

  it("keeps cells under their columns, and believes no huge count", async () => {
    const covered = "<table:covered-table-cell/>";
    const body = `<table:table><table:table-header-rows>${row(cell("Region") + cell("In") + cell("Out"))}</table:table-header-rows>
      ${row(cell("North", 'table:number-rows-spanned="2"') + cell("1", 'table:number-columns-repeated="2"'))}
      ${row(covered + cell("") + cell("2"))}
      ${row(cell("Total", 'table:number-columns-spanned="2"') + covered + cell("3"))}
      ${row(cell("", 'table:number-columns-repeated="2000000000"'), 'table:number-rows-repeated="2000000000"')}</table:table>
      ${p('a<text:s text:c="2000000000"/>b')}`;
    const blocks = await blocksOf(makeOpenDocument("text", body));
    expect(blocks.map(({ text }) => text)).toEqual([
      "Region\tIn\tOut",
      "North\t1\t1",
      "North\t\t2",
      "Total\t\t3",
      expect.stringMatching(/^a {1,99}b$/),
    ]);
    expect(blocks[0].header).toBe(true);
  });
});

describe("an RTF file", () => {
  const FONTS = String.raw`{\fonttbl{\f0 Arial;}{\f1\fcharset204{\*\panose 0202}Arial Cyr;}{\f2\fcharset128 Mincho;}{\f3\fcharset2 Symbol;}}`;
  const rtf = (body) => `{\\rtf1\\ansi\\ansicpg1250\\deff0${FONTS}{\\info{\\author Nobody}}${body}}`;

  it.each([
    ["the document's code page", "za\\'bf\\'f3\\'b3\\'e6", "zażółć"],
    ["a font's code page", "{\\f1 \\'c4\\'e0} \\'b3", "Да ł"],
    ["two bytes to a character", "{\\f2 \\'83]\\'95\\\\}", "ゾ表"],
    ["Unicode with its stand-ins", "{\\uc2\\u26085\\'93\\'fa}\\u-10179?\\u-8704?!", "日😀!"],
    ["a symbol font", "5 {\\f3 m}g", "5 μg"],
    ["changes", "Pay {\\deleted 30}{\\revised 60}{\\v  hidden} {\\strike 5}", "Pay 60 [struck out: 5]"],
    [
      "a link",
      '{\\field{\\*\\fldinst{HYPERLINK "https://example.org"}}{\\fldrslt here}}',
      "here (https://example.org)",
    ],
    ["binary data", "a{\\pict\\bin3 }}}}b{\\*\\unknown c}", "ab"],
    ["an equation", "{\\mmath{\\*\\moMath{\\mf{\\mnum{\\mr 1}}{\\mden{\\mr 2}}}}{\\mmathPict old}}", "1/2"],
  ])("is read where it has %s", async (_, body, expected) => expect(await linesOf(rtf(body))).toEqual([expected]));

  it("has headings, lists, notes, comments, text boxes and tables", async () => {
    const edges = String.raw`\cellx1000\cellx2000\cellx3000`;
    const blocks = await blocksOf(
      rtf(String.raw`{\stylesheet{\s1 heading 2;}}{\header Draft\par}\pard\s1 Fees\par
      \pard\ilvl1{\listtext (a)\tab}Due{\super\chftn}{\footnote\pard\chftn In May.}{\*\atnauthor Ada}{\*\annotation Sure?}
{\shp{\*\shpinst{\sp{\sn shapeType}{\sv 202}}{\shptxt Boxed\par}}{\shprslt Boxed\par}}\par
\trowd\trhdr${edges}\pard\intbl Region\cell In\cell Out\cell\row
\trowd\clvmgf${edges} North\cell\cell 5\cell\row
\trowd\clvmrg${edges}\cell 7\cell\itap2 a\nestcell b\nestcell{\*\nesttableprops\trowd\cellx1\cellx2\nestrow}{\nonesttables\par}\itap1\cell\row
\trowd\cellx2010\cellx3000 Total\cell 12\cell\row\pard End`),
    );
    expect(blocks.map(({ kind, level = "", header, text }) => `${header ? "header" : kind}${level}: ${text}`)).toEqual([
      "heading2: Fees",
      "item2: (a) Due [footnote 1]",
      "note: Footnote 1: In May.",
      "comment: Comment by Ada: Sure?",
      "paragraph: Boxed",
      "header: Region\tIn\tOut",
      "row: North\t\t5",
      "row: North\t7\ta | b",
      "row: Total\t\t12",
      "paragraph: End",
      "note: Header: Draft",
    ]);
  });

  it("that is cut short is refused", async () => {
    await expect(open(rtf("Half of it").slice(0, -4))).rejects.toThrow("ends too soon");
  });
});
