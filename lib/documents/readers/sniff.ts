import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { fileTypeFromBuffer } from "file-type";
import { extensionOf, FORMATS, type Format, formatNamed } from "@/lib/documents/formats";
import { FootnoteError } from "@/lib/errors";

/** What a file is, by its first bytes and then by its name. The type that a browser or a server claims is never used. */

const SNIFFED_BYTES = 8_192;
/** By the extension that `file-type` gives. */
const SIGNED: Record<string, Format> = {
  rtf: "rtf",
  png: "png",
  apng: "png",
  jpg: "jpeg",
  webp: "webp",
  mp3: "mp3",
  m4a: "m4a",
  m4b: "m4a",
  wav: "wav",
  ogg: "ogg",
  oga: "ogg",
  opus: "ogg",
};
const PLAIN: Format[] = ["html", "markdown", "text", "code", "csv", "eml", "mbox"];
const OLD_OFFICE: Record<string, string> = {
  doc: "an old Word file (.doc). Save it as .docx or PDF",
  xls: "an old Excel workbook (.xls). Save it as .xlsx or CSV",
  ppt: "an old PowerPoint file (.ppt). Save it as .pptx or PDF",
  msg: "an Outlook message (.msg). Save it as .eml",
};
const READABLE =
  "Footnote reads PDFs, documents, slides, spreadsheets, mail, web pages, text, pictures (PNG, JPEG, WebP) and recordings (MP3, M4A, WAV, OGG).";

/** The code is older than the other formats, and programs match on it. */
export const unreadable = (message: string): FootnoteError => new FootnoteError("not_a_pdf", message);
export const notPackage = (): FootnoteError =>
  unreadable("This is a ZIP archive, and no document. Unpack it, and upload the files in it.");

function misnamed(format: Format): string {
  const { noun } = FORMATS[format];
  return `This file is not ${/^(RTF|[aeiou])/i.test(noun) ? "an" : "a"} ${noun}, though its name says so, or it is damaged. Download or export it again.`;
}

/** Office's old container also wraps a new file that has a password. */
function refuseCompoundFile(head: Buffer, name: string): never {
  const holds = (stream: string): boolean => head.includes(stream, 0, "utf16le");
  const old = holds("WordDocument") ? "doc" : holds("Workbook") ? "xls" : holds("PowerPoint Document") ? "ppt" : "";
  const advice = OLD_OFFICE[extensionOf(name)] ?? OLD_OFFICE[old];
  if (holds("EncryptedPackage") || (!advice && formatNamed(name)))
    throw unreadable("This file is encrypted with a password. Save a copy without one, and upload that.");
  throw unreadable(`This is ${advice ?? "in an old format of Microsoft’s. Save it as a PDF"}, and upload that.`);
}

function formatOfText(start: string, name: string): Format {
  const named = formatNamed(name);
  if (named && PLAIN.includes(named)) return named;
  if (named) throw unreadable(misnamed(named));
  if (/^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|table)\b/i.test(start)) return "html";
  if (/^From .*[\r\n]{1,2}[\w-]+: /.test(start)) return "mbox";
  // Many programs export a table of text under Excel's old extension.
  return extensionOf(name) === "xls" ? "csv" : "text";
}

/** From a file's beginning. A "package" is a ZIP, which only its whole list of entries tells. It throws for a file that cannot be read. */
export async function sniff(head: Buffer, name: string): Promise<Format | "package"> {
  if (!head.length) throw unreadable("This file is empty.");
  const start = head.subarray(0, SNIFFED_BYTES);
  if (start.subarray(0, 4).toString("latin1") === "PK\x03\x04") {
    if (extensionOf(name) === "zip") throw notPackage();
    return "package";
  }
  const bom = getBOMEncoding(start);
  const isText = bom !== null || !start.includes(0);
  const isNamedText = isText && PLAIN.includes(formatNamed(name) ?? "pdf");
  // Readers accept a little junk before the header, which some mailers and scanners leave there.
  const pdfAt = start.subarray(0, 1024).indexOf("%PDF-");
  if (pdfAt === 0 || (pdfAt > 0 && !isNamedText)) return "pdf";

  const found = bom ? undefined : await fileTypeFromBuffer(head);
  if (found?.ext === "cfb") refuseCompoundFile(head, name);
  // A recorder may mark its sound as a film's container.
  const signed =
    found &&
    (SIGNED[found.ext] ?? (formatNamed(name) === "m4a" && found.mime.startsWith("video/") ? "m4a" : undefined));
  if (signed && (signed === "rtf" || !isNamedText)) return signed;
  if (isText) return formatOfText(new TextDecoder(bom ?? "utf-8").decode(start), name);
  if (found) throw unreadable(`This is a .${found.ext} file, which cannot be read. ${READABLE}`);
  const named = formatNamed(name);
  throw unreadable(named ? misnamed(named) : `This kind of file cannot be read. ${READABLE}`);
}
