import type { Format } from "@/lib/documents/formats";
import { type FileFacts, type OpenFile, type Reader, refusal } from "./reader";

const picture = async (): Promise<Reader> => (await import("./picture")).readPicture;

/** Each is loaded when a file needs it. */
const READERS: Partial<Record<Format, () => Promise<Reader>>> = {
  pdf: async () => (await import("./pdf/pdf")).readPdf,

  docx: async () => async (bytes) => (await import("./office/ooxml/docx")).openDocx(bytes, openAs),
  odt: async () => (await import("./office/odf/odt")).readOdt,
  rtf: async () => (await import("./office/rtf/rtf")).readRtf,

  pptx: async () => (await import("./office/ooxml/pptx")).readPptx,
  odp: async () => (await import("./office/odf/odp")).readOdp,

  html: async () => (await import("./html/html")).readHtml,
  epub: async () => (await import("./epub")).readEpub,
  markdown: async () => (await import("./markdown")).readMarkdown,
  text: async () => (await import("./text/text")).readText,
  code: async () => (await import("./text/code")).readCode,
  eml: async () => (await import("./mail/mail")).mailReader(openAs),
  mbox: async () => (await import("./mail/mail")).mailReader(openAs),

  xlsx: async () => (await import("./sheets/xlsx")).readXlsx,
  ods: async () => (await import("./sheets/ods")).readOds,
  csv: async () => (await import("./sheets/csv")).readCsv,

  png: picture,
  jpeg: picture,
  webp: picture,

  mp3: async () => (await import("./sound/sound")).readSound,
  m4a: async () => (await import("./sound/sound")).readSound,
  wav: async () => (await import("./sound/sound")).readSound,
  ogg: async () => (await import("./sound/sound")).readSound,
};

export async function openAs(format: Format, bytes: Buffer, facts: FileFacts): Promise<OpenFile> {
  const read = await READERS[format]?.();
  if (!read) throw refusal("Files of this kind cannot be read yet.");
  return read(bytes, facts);
}
