import { unescape as percentDecoded } from "node:querystring";
import { MIMEType } from "node:util";
import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { parse as parseDisposition } from "content-disposition";
import { inPieces } from "@/lib/db/pieces";
import { FORMATS, type Format, formatNamed } from "@/lib/documents/formats";
import { refusal } from "@/lib/documents/readers/reader";
import { sniff } from "@/lib/documents/readers/sniff";

/** What a server sent, as a file with a name and a format. */

export interface Served {
  address: string;
  contentType: string | null;
  contentDisposition: string | null;
  content: AsyncIterable<Uint8Array>;
}

export interface WebFile {
  name: string;
  /** Undefined for a ZIP, which only its reader can tell. */
  format: Format | undefined;
  address: string;
  content: AsyncIterable<Uint8Array>;
}

/** For the types that say more than "text" or "bytes". */
const EXTENSIONS = new Map([
  ...Object.values(FORMATS).flatMap(({ mime, extensions: [usual] }): [string, string][] =>
    mime === "text/plain" ? [] : [[mime, usual]],
  ),
  ["application/xhtml+xml", "xhtml"],
  ["application/json", "json"],
  ["text/tab-separated-values", "tsv"],
]);
/** Their encoding is the one that the server declares. A mail declares its own. */
const TEXTS: (Format | undefined)[] = ["html", "markdown", "text", "code", "csv"];

function typeOf(header: string | null): MIMEType | undefined {
  try {
    return new MIMEType(header ?? "");
  } catch {
    return undefined;
  }
}

function nameOf({ address, contentDisposition }: Served, type: MIMEType | undefined, head: Buffer): string {
  const given = parseDisposition(contentDisposition ?? "")
    .parameters.filename?.split(/[/\\]/)
    .at(-1);
  if (given && formatNamed(given)) return given;
  const { pathname, hostname } = new URL(address);
  const name = given || percentDecoded(pathname.split("/").findLast(Boolean) ?? "") || hostname;
  const extension = EXTENSIONS.get(type?.essence ?? "");
  const [named, declared] = [formatNamed(name), formatNamed(`.${extension}`)];
  // A page about README.md is a page, but many servers call whatever they send HTML.
  const isMislabelled = declared === "html" && named && !head.subarray(0, 1_024).includes("<");
  return !declared || declared === named || isMislabelled ? name : `${name}.${extension}`;
}

/** The header is not stored, so the copy is put in UTF-8, under a byte order mark that overrules a page's own declaration. */
async function* asUtf8(content: AsyncIterable<Uint8Array>, encoding: string): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder(encoding);
  yield Buffer.from("\ufeff");
  for await (const piece of content) yield Buffer.from(decoder.decode(piece, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** It throws for a kind of file that cannot be read, after its first piece. */
export async function openWebFile(served: Served): Promise<WebFile> {
  const pieces = inPieces(served.content);
  const { value: head } = await pieces.next();
  if (!head) throw refusal("The site sent nothing.");
  async function* whole(): AsyncGenerator<Uint8Array> {
    yield head;
    yield* pieces;
  }
  const type = typeOf(served.contentType);
  const name = nameOf(served, type, head);
  const sniffed = await sniff(head, name);
  const format = sniffed === "package" ? undefined : sniffed;
  const encoding = normalizeEncoding(type?.params.get("charset") ?? "");
  // Servers say UTF-8 of any file, and the readers find out for themselves whether it is.
  const isForeign = encoding && encoding !== "utf-8" && encoding !== "replacement";
  const converts = isForeign && TEXTS.includes(format) && !getBOMEncoding(head);
  return { name, format, address: served.address, content: converts ? asUtf8(whole(), encoding) : whole() };
}
