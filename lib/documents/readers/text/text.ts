import { extensionOf } from "@/lib/documents/formats";
import { decodeText } from "@/lib/documents/readers/decode";
import { fileOf, type Reader } from "@/lib/documents/readers/reader";
import { inParts } from "@/lib/documents/readers/running-text";
import { partsOfCode } from "./code";
import { blocksOfText } from "./plain-text";

export const readText: Reader = async (bytes, { name }) => {
  const text = decodeText(bytes);
  const keepsLines =
    extensionOf(name) === "log" || /\.log\.[\d-]+$|^(Makefile|Dockerfile)/.test(name) || text.startsWith("#!");
  return fileOf(keepsLines ? partsOfCode(text) : inParts(blocksOfText(text)));
};
