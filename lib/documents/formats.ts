/** The formats that are read. Past its reader, a document is known only by its view. */

/** How a document is shown, and so what its parts are: pages, sections, slides, sheets, messages, one picture, or stretches of time. */
export type View = "pages" | "text" | "slides" | "grid" | "mail" | "picture" | "recording";

interface FormatFacts {
  view: View;
  /** As a message names such a file. */
  noun: string;
  mime: string;
  /** The usual one first. */
  extensions: readonly [string, ...string[]];
}

const facts = (view: View, noun: string, mime: string, ...extensions: [string, ...string[]]): FormatFacts => ({
  view,
  noun,
  mime,
  extensions,
});
const OFFICE = "application/vnd.openxmlformats-officedocument";
const OPEN = "application/vnd.oasis.opendocument";

export const FORMATS = {
  pdf: facts("pages", "PDF", "application/pdf", "pdf"),
  docx: facts("text", "Word file", `${OFFICE}.wordprocessingml.document`, "docx", "docm", "dotx"),
  odt: facts("text", "OpenDocument text", `${OPEN}.text`, "odt", "ott"),
  rtf: facts("text", "RTF file", "application/rtf", "rtf"),
  epub: facts("text", "e-book", "application/epub+zip", "epub"),
  html: facts("text", "web page", "text/html", "html", "htm", "xhtml"),
  markdown: facts("text", "Markdown file", "text/markdown", "md", "markdown", "mdx"),
  text: facts("text", "text file", "text/plain", "txt", "text", "log", "rst", "srt", "vtt"),
  code: facts(
    "text",
    "source file",
    "text/plain",
    "js",
    ...`jsx mjs cjs ts tsx py rb php pl lua r go rs c h cc cpp hpp cs java kt scala swift dart sh bash zsh ps1 bat sql css scss vue
      svelte json jsonl yaml yml toml ini cfg conf xml tex diff patch hs ex exs erl clj jl proto tf gradle`.split(
      /\s+/,
    ),
  ),
  pptx: facts("slides", "PowerPoint file", `${OFFICE}.presentationml.presentation`, "pptx", "pptm", "ppsx", "potx"),
  odp: facts("slides", "OpenDocument presentation", `${OPEN}.presentation`, "odp", "otp"),
  xlsx: facts("grid", "Excel workbook", `${OFFICE}.spreadsheetml.sheet`, "xlsx", "xlsm", "xltx"),
  ods: facts("grid", "OpenDocument spreadsheet", `${OPEN}.spreadsheet`, "ods", "ots"),
  csv: facts("grid", "CSV file", "text/csv", "csv", "tsv", "tab"),
  eml: facts("mail", "e-mail", "message/rfc822", "eml"),
  mbox: facts("mail", "mailbox", "application/mbox", "mbox"),
  png: facts("picture", "picture", "image/png", "png"),
  jpeg: facts("picture", "picture", "image/jpeg", "jpg", "jpeg"),
  webp: facts("picture", "picture", "image/webp", "webp"),
  mp3: facts("recording", "recording", "audio/mpeg", "mp3"),
  m4a: facts("recording", "recording", "audio/mp4", "m4a"),
  wav: facts("recording", "recording", "audio/wav", "wav"),
  ogg: facts("recording", "recording", "audio/ogg", "ogg", "oga", "opus"),
} satisfies Record<string, FormatFacts>;

export type Format = keyof typeof FORMATS;

export const extensionOf = (name: string): string => /\.([^.]+)$/.exec(name)?.[1]?.toLowerCase() ?? "";

export const formatNamed = (name: string): Format | undefined =>
  (Object.keys(FORMATS) as Format[]).find((format) => FORMATS[format].extensions.includes(extensionOf(name)));
