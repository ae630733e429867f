import { isUtf8 } from "node:buffer";
import { legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import sniffEncoding from "html-encoding-sniffer";
import { decodeText } from "@/lib/documents/readers/decode";

/** HTML or XML, in the encoding that it declares. */
export function decodeMarkup(bytes: Buffer): string {
  const inProlog = /^<\?xml[^>]*encoding=["']([\w-]+)/.exec(bytes.toString("latin1", 0, 200))?.[1];
  const declared = normalizeEncoding(sniffEncoding(bytes, { defaultEncoding: inProlog ?? "" }));
  if (!declared) return decodeText(bytes);
  // Editors save a page as UTF-8 and leave its declaration as it was. Of other encodings, only ISO-2022-JP passes for UTF-8.
  const isResaved = declared !== "iso-2022-jp" && isUtf8(bytes);
  return legacyHookDecode(bytes, isResaved ? "utf-8" : declared);
}
