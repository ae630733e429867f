import { expect, it } from "vitest";
import { identify } from "@/lib/documents/readers/identify";
import { makeZip } from "../support/exports";
import { makeDocx, makeOpenDocument, paragraph } from "../support/office";
import { pictureOf } from "../support/pictures";

const compound = (stream) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(1_000), Buffer.from(stream, "utf16le")]);
const word = () => makeDocx(paragraph("Minutes"));

/** A ZIP whose list of entries claims that its first one unpacks to so many bytes. */
async function claiming(bytes) {
  const zip = await makeZip({ "word/document.xml": "<w/>" });
  zip.writeUInt32LE(bytes, zip.indexOf("PK\x01\x02") + 24);
  return zip;
}

it.each([
  ["minutes.pdf", word, "docx"],
  ["download", word, "docx"],
  ["letter.doc", () => "{\\rtf1 Dear Ada}", "rtf"],
  ["export.xls", () => "<html><table><tr><td>1</table>", "html"],
  ["export.xls", () => "town\tsales\nKöln\t5", "csv"],
  ["photo.jpg", () => pictureOf([]), "png"],
  ["notes.md", () => "A PDF begins with %PDF-1.7", "markdown"],
  ["notes.txt", () => "ID3 tags are kept at the start of an MP3", "text"],
  ["Makefile", () => "all: build", "text"],
  ["SALES.CSV", () => Buffer.from("\ufeffa,b", "utf16le"), "csv"],
])("goes by the bytes of %s before its name", async (name, make, format) => {
  expect(await identify(Buffer.from(await make()), name)).toBe(format);
});

it.each([
  ["old.doc", () => compound("WordDocument"), /old Word file.*Save it as \.docx/],
  ["renamed.docx", () => compound("WordDocument"), /old Word file/],
  ["old.xls", () => compound("Workbook"), /old Excel workbook/],
  ["secret.xlsx", () => compound("EncryptedPackage"), /encrypted with a password/],
  [
    "secret.odt",
    () => makeOpenDocument("text", "", { entries: { "META-INF/manifest.xml": "<manifest:encryption-data/>" } }),
    /encrypted/,
  ],
  ["bomb.docx", () => claiming(500 * 2 ** 20), /200 times its size/],
  ["bomb.docx", () => claiming(3 * 2 ** 30), /more than 1 GB/],
  ["papers.zip", word, /ZIP archive/],
  ["papers", () => makeZip({ "a.txt": "a" }), /ZIP archive/],
  ["report.docx", () => "<html>Please sign in</html>", /not a Word file/],
  ["loop.gif", () => Buffer.concat([Buffer.from("GIF89a"), Buffer.alloc(40)]), /\.gif file, which cannot be read/],
  ["empty.txt", () => "", /empty/],
])("refuses %s with the cause", async (name, make, cause) => {
  await expect(identify(Buffer.from(await make()), name)).rejects.toThrow(cause);
});
