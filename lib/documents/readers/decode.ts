import { isUtf8 } from "node:buffer";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { refusal } from "./reader";

/** What Excel and Notepad save text in around the world: the detector's name for each, and the decoder's. */
const LEGACY: Record<string, string> = {
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((page) => [`cp125${page}`, `windows-125${page}`])),
  cp874: "windows-874",
  cp932: "shift_jis",
  cp949: "euc-kr",
  gb18030: "gb18030",
  big5hkscs: "big5",
  "mac-roman": "macintosh",
};
/** A lone "£" is also a Polish "Ł". Western Europe's encoding is by far the commonest, so another must fit clearly better. */
const WESTERN_ODDS = 1.5;
/** Below this, the text is in no language that the detector knows. */
const LEAST_CONFIDENCE = 0.005;

function legacyEncodingOf(bytes: Buffer): string | undefined {
  const options = { includeEncodings: Object.keys(LEGACY), maxBytes: bytes.length, compatNames: false };
  const [best] = chardet
    .detectAll(bytes, { ...options, ignoreThreshold: true })
    .map(({ encoding, confidence }) => ({ encoding, odds: confidence * (encoding === "cp1252" ? WESTERN_ODDS : 1) }))
    .sort((a, b) => b.odds - a.odds);
  return best?.encoding && best.odds >= LEAST_CONFIDENCE ? LEGACY[best.encoding] : undefined;
}

/** A file of plain text that does not declare its encoding. */
export function decodeText(bytes: Buffer): string {
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : legacyEncodingOf(bytes));
  const advice = "Save it as UTF-8 (in Excel, as “CSV UTF-8”), and upload that.";
  if (!encoding) throw refusal(`The encoding of this file’s text cannot be told. ${advice}`);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw refusal(`This file seems to be in ${encoding.toUpperCase()}, but some of it is not. ${advice}`);
  }
}
