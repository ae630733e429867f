import type { Block } from "@/lib/documents/blocks";
import { decodeText } from "@/lib/documents/readers/decode";
import { fileOf, type Part, type Reader } from "@/lib/documents/readers/reader";
import { inParts } from "@/lib/documents/readers/running-text";
import { expandTabs, withPlainLines } from "./lines";

/** Text that keeps its lines and their indentation. */
export function codeBlocks(text: string): Block[] {
  const code = expandTabs(text).trimEnd();
  const start = code.lastIndexOf("\n", code.search(/\S/)) + 1;
  return code ? [{ kind: "code", text: code.slice(start) }] : [];
}

/** Source code or a log. Where there are several parts, each is named after its lines. */
export function partsOfCode(source: string): Part[] {
  const text = expandTabs(withPlainLines(source)).trimEnd();
  const parts = inParts(text ? [{ kind: "code", text }] : []);
  if (parts.length < 2) return parts;
  let [at, line] = [0, 1];
  return parts.map(({ blocks }) => {
    const first = line;
    let last = line;
    for (const block of blocks) {
      last = line + block.text.split("\n").length - 1;
      at += block.text.length;
      // A block ends before the line end or the space at which it was cut.
      line = text[at] === "\n" ? last + 1 : last;
      if (text[at] === "\n" || text[at] === " ") at++;
    }
    return { blocks, label: first === last ? `line ${first}` : `lines ${first}–${last}` };
  });
}

export const readCode: Reader = async (bytes) => fileOf(partsOfCode(decodeText(bytes)));
