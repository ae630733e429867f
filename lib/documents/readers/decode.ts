import { isUtf8 } from "node:buffer";
import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { chardet } from "jschardet";
import { refusal } from "./reader";

/** What Excel and Notepad save text in around the world: the detector's name for each, and the decoder's. */
const READ: Record<string, string> = {
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((page) => [`cp125${page}`, `windows-125${page}`])),
  cp874: "windows-874",
  cp932: "shift_jis",
  cp949: "euc-kr",
  gb18030: "gb18030",
  big5hkscs: "big5",
};
/** Looked for only so that they are not taken for one of those. */
const REFUSED = ["mac-roman", "cp850", "cp866", "koi8-r", "euc_jis_2004"];
/** A guess must lead the next reading by this factor. Western Europe's, by far the commonest, starts as far ahead. */
const LEAD = 1.1;
/** A letter, or a rare sign, in Windows-1252. Text with only signs such as £, € and ’ shows the detector no language. */
const TELLING = /[^\0-\x80\x85\x91-\x97\x99\xa0\xa3\xa7\xa9\xae\xb0\xb1\xb5\xbd\xd7]/;
/** A few words score up to this in any encoding. */
const CHANCE = 0.03;
const SAMPLED_LINES = 2_000;

const unsure = (what: string): Error =>
  refusal(`This file ${what}. Save it as UTF-8 (in Excel, as “CSV UTF-8”), and upload that.`);

/** Of text that is not UTF-8. It is judged by its lines that are more than ASCII, which may be few and late. */
function legacyEncodingOf(bytes: Buffer): string {
  const lines = bytes
    .toString("latin1")
    .split(/[\r\n]/)
    .filter((line) => /[\x80-\xff]/.test(line));
  const sample = Buffer.from(lines.slice(0, SAMPLED_LINES).join("\n"), "latin1").subarray(0, chardet.DEFAULT_MAX_BYTES);
  const asUtf8 = sample.toString().replace(/[\0-\x7f]/g, "");
  if (asUtf8.replaceAll("\ufffd", "").length > asUtf8.length * 0.6) return "utf-8";
  if (!lines.some((line) => TELLING.test(line))) return "windows-1252";

  const includeEncodings = [...Object.keys(READ), ...REFUSED];
  const [best, ...others] = chardet
    .detectAll(sample, { includeEncodings, compatNames: false, ignoreThreshold: true })
    .flatMap(({ encoding: name, confidence }) =>
      name ? { name, label: READ[name], odds: confidence * (name === "cp1252" ? LEAD : 1) } : [],
    )
    .sort((a, b) => b.odds - a.odds);
  if (!best?.label) throw unsure(best ? `seems to be in the encoding ${best.name}` : "is in no known encoding");
  const differs = (label: string): boolean =>
    new TextDecoder(label).decode(sample) !== new TextDecoder(best.label).decode(sample);
  const rival =
    others.find(({ label, odds }) => label && odds * LEAD > best.odds * 1.001 && differs(label))?.label ??
    (best.odds < CHANCE && differs("windows-1252") ? "windows-1252" : undefined);
  if (rival) throw unsure(`could be in the encoding ${best.label} or in ${rival}`);
  return best.label;
}

/** A file of plain text that does not declare its encoding. One that could be read in two ways is refused. */
export function decodeText(bytes: Buffer): string {
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : legacyEncodingOf(bytes));
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw unsure(`is only partly in the encoding ${encoding}`);
  }
}
