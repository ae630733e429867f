import type { Format } from "@/lib/documents/formats";
import { openPackage } from "./package";
import { refusal } from "./reader";
import { notPackage, sniff, unreadable } from "./sniff";

/** By how the entry that declares a package's type begins, or by the folder of its main part. */
const DECLARED: Record<string, Format> = {
  "application/epub+zip": "epub",
  "application/vnd.oasis.opendocument.text": "odt",
  "application/vnd.oasis.opendocument.presentation": "odp",
  "application/vnd.oasis.opendocument.spreadsheet": "ods",
};
const MAIN_PARTS: Record<string, Format> = {
  "word/document": "docx",
  "ppt/presentation.xml": "pptx",
  "xl/workbook.xml": "xlsx",
  "META-INF/container.xml": "epub",
};

const lookUp = (table: Record<string, Format>, texts: string[]): Format | undefined =>
  Object.entries(table).find(([start]) => texts.some((text) => text.startsWith(start)))?.[1];

/** The format of a whole file. It throws for one that cannot be read. */
export async function identify(bytes: Buffer, name: string): Promise<Format> {
  const sniffed = await sniff(bytes, name);
  if (sniffed !== "package") return sniffed;
  const zip = await openPackage(bytes);
  const declared = zip.has("mimetype") ? String(await zip.bytes("mimetype")).trim() : "";
  const format = lookUp(DECLARED, [declared]) ?? lookUp(MAIN_PARTS, zip.names);
  if (zip.has("META-INF/manifest.xml") && (await zip.bytes("META-INF/manifest.xml")).includes("encryption-data"))
    throw refusal("This file is encrypted with a password. Save a copy without one, and upload that.");
  if (format) return format;
  if (zip.has("xl/workbook.bin"))
    throw unreadable("This is a binary Excel workbook (.xlsb). Save it as .xlsx, and upload that.");
  if (zip.names.some((entry) => entry.endsWith(".iwa")))
    throw unreadable(
      "This file is from Pages, Numbers or Keynote. Export it as Word, Excel, PowerPoint or PDF, and upload that.",
    );
  throw notPackage();
}
