import { buffer } from "node:stream/consumers";
import { describe, expect, it } from "vitest";
import { ZipFile } from "yazl";
import { blocksOfHtml } from "@/lib/documents/readers/html/html-blocks";
import { linesIn, partsOf } from "../support/read-file";

const lines = (html) => blocksOfHtml(html).map(({ text }) => text);
const PROSE = "The inspector found that the winch had rusted through, and ordered a new one. ".repeat(8).trim();
const links = (...names) => `<ul>${names.map((name) => `<li><a href="/${name}">${name}</a>`).join("")}</ul>`;

describe("HTML as blocks", () => {
  it.each([
    [
      "lists",
      "<ol start=4><li>a<ol type=i><li>b<li value=9>c</ol><li><li><p>d</ol><ol reversed><li>e<li>f</ol>",
      ["4. a", "i. b", "ix. c", "6. d", "2. e", "1. f"],
    ],
    [
      "powers",
      "2<sup>n</sup>, 10<sup>-3</sup>, 2<sup>n+1</sup>, CO<sub>2</sub>, x<sub>i</sub>, 1<sup>st</sup>",
      ["2^n, 10^-3, 2^(n+1), CO₂, x_i, 1st"],
    ],
    [
      "formulas",
      "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>",
      ["(a+1)/(b^2)"],
    ],
    [
      "notes",
      '14<sup><a href="#n">2</a></sup><aside role="doc-footnote">2 Net. <a href="#r">↩</a></aside>',
      ["14[footnote 2]", "Footnote: 2 Net."],
    ],
    ["definitions", "<dl><dt>Winch</dt> <dd>Hauls<dd>Lifts</dl>", ["Winch: Hauls", "Lifts"]],
    [
      "pictures",
      "<figure><img alt='A winch'><img alt=IMG_1.jpg><figcaption>Rust</figure>",
      ["[Picture: A winch]", "Rust"],
    ],
    ["breaks", "a<br>b<br><br>c&nbsp;d&shy;e<pre>\n\tf\n  g</pre>", ["a\nb", "c de", "    f\n  g"]],
    [
      "what is not seen",
      "<style>a{}</style><script>a</script>£<del>3</del>4<p hidden>a<p style='color:red; display: none'>a</p><template>a</template><!-- a -->",
      ["£4"],
    ],
    [
      "what a click shows",
      "<button aria-controls=a>Why?</button><div id=a hidden>Rust.</div><div role=tabpanel hidden>Linux</div>",
      ["Why?", "Rust.", "Linux"],
    ],
    [
      "spans",
      "<table><tr><th rowspan=2>Town<th colspan=2>Boats<tr><th>Old<th>New<tr><td rowspan=2>Hull<td><td>4<tr><td colspan=2>none<tr><td>York<td><s>1</s><td>2</table>",
      ["Town\tBoats\tBoats", "Town\tOld\tNew", "Hull\t\t4", "Hull\tnone\t", "York\t\t2"],
    ],
    [
      "a table in a cell",
      "<table><tr><th>Town<th>Boats<th>Fee<tr><td>Hull<td><table><tr><td>a<td>1<tr><td>b<td>2</table><td>9</table>",
      ["Town\tBoats\tFee", "Hull\ta|1; b|2\t9"],
    ],
    [
      "a receipt in a table of layout",
      "<table role=presentation><tr><td>&nbsp;<td><p>Thanks.<table><tr><td>Rope<td width=9><td>£40</table></table>",
      ["Thanks.", "Rope\t£40"],
    ],
    ["columns of a page", `<table><tr><td>Left<td><h2>Winch</h2><p>${PROSE}</table>`, ["Left", "Winch", PROSE]],
    ["cells that are never closed", "<table><tr><td><font>a<td><b>1<tr><td>b<td>2</table>", ["a\t1", "b\t2"]],
  ])("reads %s", (_, html, expected) => {
    expect(lines(html)).toEqual(expected);
  });

  it("marks styles and links, and takes no script for an address", () => {
    const [{ text, marks }] = blocksOfHtml(
      'A <b>new <i>winch</i> </b> <a href="../w">here</a> <a href="javascript:x()">no</a>',
      "https://example.com/a/b",
    );
    expect(marks.map(([start, end, ...rest]) => [text.slice(start, end), ...rest])).toEqual([
      ["new winch", "bold"],
      ["winch", "italic"],
      ["here", "link", "https://example.com/w"],
    ]);
  });

  it("reads thousands of tags that are left open, and spans that are absurd", async () => {
    expect((await linesIn("a.html", "<div>a".repeat(3_000))).join("").replace(/\s/g, "")).toHaveLength(3_000);
    expect(lines("<table><tr><td colspan=99999999 rowspan=99999999>a<td>b</table>")).toEqual(["a\tb"]);
  });
});

describe("a web page", () => {
  const around = (content) =>
    `<title>Trust</title><header><a href=/>Logo</a></header><nav>${links("Home")}</nav><div class="cookie-banner">We use cookies <button>OK</button></div>${content}<footer>© The Trust</footer>`;

  it.each([
    [
      "an article with a table beside it",
      `<div class=sidebar>${links("One", "Two")}</div><main><h1>Winch</h1><aside><table><tr><th>Made<td>1998</table></aside><p>${PROSE}</main>`,
      ["Winch", "Made\t1998", PROSE],
    ],
    ["a page that is hidden while it loads", "<div style='display:none'><main><h1>Winch</h1></main></div>", ["Winch"]],
    [
      "a page behind a dialog",
      `<div aria-hidden=true>${PROSE}</div><div role=dialog>Subscribe</div>`,
      ["Trust", PROSE],
    ],
    ["one line", "<p>Closed today.", ["Trust", "Closed today."]],
    ["only a table", "<table><tr><td>Mon<td>9–5</table>", ["Trust", "Mon\t9–5"]],
    ["only links", links("Rules", "Fees", "Tides"), ["Trust", "• Rules", "• Fees", "• Tides"]],
    ["a restaurant's menu", `<h1>Inn</h1><p>${PROSE}<div class=menu><p>Soup £4</div>`, ["Inn", PROSE, "Soup £4"]],
    [
      "sections of any length",
      `<div><h1>Docs</h1><section><p>${PROSE}</section><section id=cookie-notice><h2>Files</h2>${links("A", "B", "C")}<p>${PROSE}</section></div>`,
      ["Docs", PROSE, "Files", "• A", "• B", "• C", PROSE],
    ],
    [
      "a thread",
      `<h1>Rust?</h1><div><header>Ada</header>${PROSE}</div><div class=comment><header>Bob</header>Use oil.</div>`,
      ["Rust?", "Ada", PROSE, "Bob", "Use oil."],
    ],
    [
      "a page for browsers without scripts",
      `<noscript>Turn scripts on.</noscript><noscript><h1>Rust?</h1>${PROSE}</noscript>`,
      ["Rust?", PROSE],
    ],
  ])("keeps all of %s, and none of the site around it", async (_, content, expected) => {
    expect(await linesIn("a.html", around(content))).toEqual(expected);
  });

  it("is labelled with its title", async () => {
    expect((await partsOf("a.html", around("<h1>Winch</h1>")))[0].label).toBe("Trust");
  });

  it.each([
    ["as it declares", Buffer.from('<meta charset="koi8-r"><p>\xcd\xc9\xd2', "latin1"), "мир"],
    [
      "as its XML declares",
      Buffer.from('<?xml version="1.0" encoding="Shift_JIS"?><p>\x93\x8c\x8b\x9e', "latin1"),
      "東京",
    ],
    ["with Windows’s signs in Latin-1", Buffer.from('<meta charset="iso-8859-1"><p>\x804', "latin1"), "€4"],
    ["saved anew as UTF-8", Buffer.from('<meta charset="iso-8859-1"><p>Köln'), "Köln"],
    ["saved anew as UTF-16", Buffer.from('\uFEFF<meta charset="utf-8"><p>Köln', "utf16le"), "Köln"],
  ])("is decoded %s", async (_, bytes, text) => {
    expect(await linesIn("a.html", bytes)).toEqual([text]);
  });

  it("lists the addresses of a few links to other sites, and not of hundreds", async () => {
    const page = (count) =>
      `<p>See <a href=/own>ours</a> ${Array.from({ length: count }, (_, at) => `<a href="https://example.org/${at}">this</a>`).join(" ")}`;
    const facts = { address: "https://example.com/" };
    expect(await linesIn("a.html", page(1), facts)).toEqual(["See ours this", "Link “this”: https://example.org/0"]);
    expect(await linesIn("a.html", page(500), facts)).toHaveLength(1);
  });

  it("is refused past a stated size, in which the pictures that it holds do not count", async () => {
    expect(await linesIn("a.html", `<img src="data:image/png;base64,${"A".repeat(21e6)}">Hello`)).toEqual(["Hello"]);
    await expect(partsOf("a.html", "<p>a".repeat(500_001))).rejects.toThrow(/500,000 elements/);
  });

  it("says so if only scripts would give it text", async () => {
    await expect(partsOf("a.html", "<title>App</title><div id=root></div><script src=a.js></script>")).rejects.toThrow(
      /scripts have run/,
    );
  });
});

describe("an e-book", () => {
  function book(changes = {}) {
    const zip = new ZipFile();
    const entries = {
      mimetype: "application/epub+zip",
      "META-INF/container.xml": '<container><rootfiles><rootfile full-path="b/book.opf"/></rootfiles></container>',
      "b/book.opf": `<package><metadata><dc:title>Boats</dc:title></metadata><manifest><item id="a" href="a.xhtml"/><item id="z" href="text/z%20z.xhtml"/><item id="n" href="toc.ncx" media-type="application/x-dtbncx+xml"/></manifest><spine><itemref idref="z"/><itemref idref="a"/></spine></package>`,
      "b/toc.ncx":
        '<ncx><navPoint><navLabel><text>Launch</text></navLabel><content src="text/z%20z.xhtml#top"/></navPoint></ncx>',
      "b/a.xhtml": "<html><body><h1>Wreck</h1><p>It sank.</p></body></html>",
      "b/text/z z.xhtml":
        '<html><head><title/><script src="a.js"/></head><body><p>It <span epub:type="pagebreak">7</span>floated&nbsp;well.</p></body></html>',
      ...changes,
    };
    for (const [name, text] of Object.entries(entries)) if (text) zip.addBuffer(Buffer.from(text), name);
    zip.end();
    return buffer(zip.outputStream);
  }
  const encrypting = (path) => ({
    "META-INF/encryption.xml": `<encryption><enc:CipherReference URI="${path}"/></encryption>`,
  });

  it("has its chapters in reading order under their titles, though its fonts are encrypted", async () => {
    const parts = await partsOf("a.epub", await book(encrypting("b/font.otf")));
    expect(parts.map(({ label, blocks }) => [label, ...blocks.map(({ text }) => text)])).toEqual([
      ["Launch", "Title: Boats", "Launch", "It floated well."],
      ["Wreck", "Wreck", "It sank."],
    ]);
  });

  it("names DRM, and a chapter that is missing", async () => {
    await expect(partsOf("a.epub", await book(encrypting("b/a.xhtml")))).rejects.toThrow(/DRM/);
    await expect(partsOf("a.epub", await book({ "b/a.xhtml": "" }))).rejects.toThrow(/“a.xhtml” is missing/);
  });
});
