import iconv from "iconv-lite";
import { refusal } from "@/lib/documents/readers/reader";
import { inFont } from "../words";

/** The code page of each of Windows's character sets. The default set, 1, has the document's own. */
const CHARSETS: Record<number, string> = {
  0: "cp1252",
  2: "latin1",
  77: "macroman",
  78: "cp932",
  79: "cp949",
  80: "cp936",
  81: "cp950",
  88: "maccenteuro",
  89: "maccyrillic",
  128: "cp932",
  129: "cp949",
  134: "cp936",
  136: "cp950",
  161: "cp1253",
  162: "cp1254",
  163: "cp1258",
  177: "cp1255",
  178: "cp1256",
  186: "cp1257",
  204: "cp1251",
  222: "cp874",
  238: "cp1250",
  254: "cp437",
  255: "cp850",
};
const DOCUMENT_SETS: Record<string, string> = { mac: "macroman", pc: "cp437", pca: "cp850" };
const codePage = (number: number): string => ({ 10000: "macroman", 65001: "utf8" })[number] ?? `cp${number}`;

/** A document's table of fonts, which says what the bytes of its text mean. */
export class Fonts {
  private readonly fonts = new Map<number, { name: string; encoding?: string }>();
  private latest: { name: string; encoding?: string } = { name: "" };
  private encoding = "cp1252";
  private usual = 0;

  /** Takes note of a control word, if it is about fonts. */
  set(word: string, value: number, inTable: boolean): void {
    if (word === "ansicpg" && value) this.encoding = codePage(value);
    else if (word === "deff") this.usual = value;
    else if (Object.hasOwn(DOCUMENT_SETS, word)) this.encoding = DOCUMENT_SETS[word] ?? this.encoding;
    else if (inTable && word === "f") {
      this.latest = { name: "" };
      this.fonts.set(value, this.latest);
    } else if (inTable && word === "fcharset") this.latest.encoding = CHARSETS[value];
    else if (inTable && word === "cpg") this.latest.encoding ??= codePage(value);
  }

  /** A piece of the latest font's name. */
  name(text: string): void {
    this.latest.name = (this.latest.name + text.replace(";", "")).trimStart();
  }

  decode(bytes: string, font = this.usual): string {
    const { name, encoding = this.encoding } = this.fonts.get(font) ?? {};
    if (/^[\0-\x7f]*$/.test(bytes)) return inFont(name, bytes);
    if (!iconv.encodingExists(encoding))
      throw refusal(
        `This RTF file is in a code page that cannot be read (${encoding}). Save it as .docx, and upload that.`,
      );
    return inFont(name, iconv.decode(Buffer.from(bytes, "latin1"), encoding));
  }

  /** The character of a `\u`, which counts from -32,768. Only one of private use depends on its font. */
  character(code: number, font = this.usual): string {
    const text = String.fromCharCode(code);
    return text >= "\uf020" && text <= "\uf0ff" ? inFont(this.fonts.get(font)?.name, text) : text;
  }
}
