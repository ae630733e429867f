import { createHash } from "node:crypto";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { createDeflate } from "node:zlib";
import { createCanvas, GlobalFonts } from "@napi-rs/canvas";
import { PDFDocument } from "pdf-lib";

/** Builds a PDF with pdf-lib. */
export async function drawPdf(draw) {
  const pdf = await PDFDocument.create();
  await draw(pdf);
  return Buffer.from(await pdf.save());
}

GlobalFonts.registerFromPath("node_modules/pdfjs-dist/standard_fonts/LiberationSans-Regular.ttf", "Scan");

/** Adds a page that is only a picture: of some lines of text, or with none of a coloured disc. */
export async function addScan(pdf, lines, { upsideDown = false, font = "Scan" } = {}) {
  const canvas = createCanvas(1240, 1754);
  const ink = canvas.getContext("2d");
  ink.fillStyle = "#f4f2ec";
  ink.fillRect(0, 0, 1240, 1754);
  if (upsideDown) ink.setTransform(-1, 0, 0, -1, 1240, 1754);
  Object.assign(ink, { fillStyle: "#234", font: `28px "${font}"` });
  for (const [index, line] of lines.entries()) ink.fillText(line, 124, 351 + index * 42);
  if (!lines.length) ink.arc(600, 800, 300, 0, 7);
  ink.fill();
  const picture = await pdf.embedJpg(new Uint8Array(canvas.toBuffer("image/jpeg")));
  pdf.addPage([595, 842]).drawImage(picture, { width: 595, height: 842 });
}

const HELVETICA = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>";
const stream = (data, entries = "") => `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;

/** One page, written by hand, for what pdf-lib cannot make. Its content is object 4, and `extra` is object 5. */
function rawPdf(content, font = HELVETICA, extra = "null", trailer = "") {
  const page = `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F ${font} >> >> >>`;
  let file = "%PDF-1.4\n";
  let table = "xref\n0 6\n0000000000 65535 f \n";
  for (const [index, body] of [
    "<< /Type /Catalog /Pages 2 0 R >>",
    "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
    page,
    content,
    extra,
  ].entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${body}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer << /Size 6 /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF`,
    "latin1",
  );
}

/** One page from its operators, in which /F is Helvetica unless another font is given. */
export const operatorsPdf = (content: string, font = HELVETICA): Buffer => rawPdf(stream(content), font);

const utf16 = (text) => Buffer.from(text, "utf16le").swap16().toString("hex");

/** Japanese in a predefined encoding, which cannot be read without pdf.js's character maps. */
export function japanesePdf(lines) {
  const glyphs =
    "<< /Type /Font /Subtype /CIDFontType0 /BaseFont /HeiseiMin-W3 /CIDSystemInfo << /Registry (Adobe) /Ordering (Japan1) /Supplement 2 >> /FontDescriptor << /Type /FontDescriptor /FontName /HeiseiMin-W3 /Flags 6 >> >>";
  const font =
    "<< /Type /Font /Subtype /Type0 /BaseFont /HeiseiMin-W3 /Encoding /UniJIS-UCS2-H /DescendantFonts [5 0 R] >>";
  return rawPdf(
    stream(`BT /F 12 Tf 18 TL 60 780 Td ${lines.map((line) => `<${utf16(line)}> Tj T*`).join(" ")} ET`),
    font,
    glyphs,
  );
}

/**
 * A line of glyphs, each standing for the given text, and half the type size wide unless it is a mark. A number moves
 * to the right by so many thousandths of that size, and `{ actual, glyphs }` is a span with /ActualText.
 */
export function glyphPdf(parts) {
  const texts = [];
  const code = (index) => (0x41 + index).toString(16);
  const draw = (part) => {
    if (typeof part === "number") return `[${-part}] TJ`;
    if (typeof part === "string") return `<${code(texts.push(part) - 1)}> Tj`;
    return `/Span << /ActualText <feff${utf16(part.actual)}> >> BDC ${part.glyphs.map(draw).join(" ")} EMC`;
  };
  const content = `BT /F 12 Tf 60 780 Td ${parts.map(draw).join(" ")} ET`;
  const widths = texts.map((text) => (/^\p{Mn}$/u.test(text) ? 0 : 500)).join(" ");
  const map = `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${texts.length} beginbfchar ${texts.map((text, index) => `<${code(index)}> <${utf16(text)}>`).join(" ")} endbfchar endcmap`;
  const font = `<< /Type /Font /Subtype /Type1 /BaseFont /Glyphs /FirstChar 65 /LastChar ${64 + texts.length} /Widths [${widths}] /FontDescriptor << /FontName /Glyphs /Flags 4 >> /ToUnicode 5 0 R >>`;
  return rawPdf(stream(content), font, stream(map));
}

function rc4(key, data) {
  const state = Array.from({ length: 256 }, (_, index) => index);
  let [i, j] = [0, 0];
  const swap = (step) => {
    j = (j + state[i] + step) % 256;
    [state[i], state[j]] = [state[j], state[i]];
  };
  for (; i < 256; i++) swap(key[i % key.length]);
  [i, j] = [0, 0];
  return data.map((byte) => {
    i = (i + 1) % 256;
    swap(0);
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

/** Encrypted by the standard handler, revision 2. With an empty password it opens for anyone. */
export function protectedPdf(text, password) {
  const padding = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
  const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts)).digest();
  const [owner, id] = [Buffer.alloc(32, 7), Buffer.alloc(16, 1)];
  const key = md5(
    Buffer.concat([Buffer.from(password), padding], 32),
    owner,
    Buffer.from([0xc0, 0xff, 0xff, 0xff]),
    id,
  ).subarray(0, 5);
  const content = rc4(
    md5(key, Buffer.from([4, 0, 0, 0, 0])).subarray(0, 10),
    Buffer.from(`BT /F 12 Tf 60 780 Td (${text}) Tj ET`),
  );
  const handler = `<< /Filter /Standard /V 1 /R 2 /P -64 /O <${owner.toString("hex")}> /U <${rc4(key, padding).toString("hex")}> >>`;
  return rawPdf(
    stream(content.toString("latin1")),
    HELVETICA,
    handler,
    `/Encrypt 5 0 R /ID [<${id.toString("hex")}> <${id.toString("hex")}>]`,
  );
}

/** A small file whose page inflates to so many megabytes of one instruction. */
export async function inflatingPdf(megabytes, instruction) {
  const block = Buffer.alloc(2 ** 20, instruction);
  const packed = await buffer(Readable.from(Array(megabytes).fill(block)).pipe(createDeflate({ level: 1 })));
  return rawPdf(stream(packed.toString("latin1"), "/Filter /FlateDecode"));
}
