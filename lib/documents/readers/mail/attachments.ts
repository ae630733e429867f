import type { Block } from "@/lib/documents/blocks";
import { FORMATS, type Format } from "@/lib/documents/formats";
import { type FileFacts, NeedsPassword, type OpenFile, type Part, refusal } from "@/lib/documents/readers/reader";
import { isFootnoteError } from "@/lib/errors";
import { count, pageList } from "@/lib/text";

/** It is handed in, since the list of readers holds the reader of mail. */
export type OpenAs = (format: Format, bytes: Buffer, facts: FileFacts) => Promise<OpenFile>;

export interface AttachedFile {
  name: string;
  format: Format;
  bytes: Buffer;
}

/** An attachment's page or picture that needs OCR. */
export interface Scan {
  file: AttachedFile;
  page: number;
}

/** What may still be read of one message's attachments. Reading uses it up. */
export interface Allowance {
  parts: number;
  characters: number;
  scans: number;
}

const ALONE = "Upload the attachment by itself to have it read.";

export const notRead = (reason: string): Block => ({ kind: "note", text: `Not read. ${reason}` });

export function reasonFor(error: unknown): string {
  if (error instanceof NeedsPassword) return `It is protected by a password. ${ALONE}`;
  return isFootnoteError(error) ? error.message : "It is damaged.";
}

export async function withAttachment<Result>(
  openAs: OpenAs,
  { format, bytes, name }: AttachedFile,
  use: (file: OpenFile) => Promise<Result>,
): Promise<Result> {
  const file = await openAs(format, bytes, { name });
  try {
    return await use(file);
  } finally {
    await file.close?.();
  }
}

/** As text within a message: its places on a page or in a sheet mean nothing there, and its headings are below the attachment's name. */
function asRunningText({ blocks, label }: Part, format: Format): Block[] {
  const name: Block[] =
    label && FORMATS[format].view === "grid" && format !== "csv" ? [{ kind: "heading", level: 3, text: label }] : [];
  const plain = blocks.map(({ place: _place, values: _values, ...block }) =>
    block.kind === "heading" ? { ...block, level: (block.level ?? 1) + 2 } : block,
  );
  return [...name, ...plain];
}

/** An attachment's text, with a note on whatever of it is left unread. */
export function readAttachment(
  openAs: OpenAs,
  attached: AttachedFile,
  left: Allowance,
): Promise<{ blocks: Block[]; scans: Scan[] }> {
  const { view } = FORMATS[attached.format];
  if (view === "recording") throw refusal(`It is a recording. ${ALONE}`);
  if (left.parts <= 0 || left.characters <= 0) throw refusal(`This message’s attachments are past the limit. ${ALONE}`);
  return withAttachment(openAs, attached, async (file) => {
    const blocks: Block[] = [];
    const scans: Scan[] = [];
    const unread: number[] = [];
    let isCut = false;
    for (let page = 1; page <= file.parts && !isCut; page++) {
      isCut = left.parts-- <= 0;
      const part = isCut ? { blocks: [] } : await file.read(page);
      if (part.needsOcr && left.scans-- > 0) scans.push({ file: attached, page });
      else if (part.needsOcr) unread.push(page);
      for (const block of asRunningText(part, attached.format)) {
        left.characters -= block.text.length + 1;
        isCut ||= left.characters < 0;
        if (!isCut) blocks.push(block);
      }
    }
    if (isCut) blocks.push(notRead(`The rest is past the limit for one message’s attachments. ${ALONE}`));
    if (unread.length)
      blocks.push(
        notRead(`${view === "picture" ? "It is a picture" : `It has scans on ${pageList(unread)}`}. ${ALONE}`),
      );
    if (scans.length) {
      const what = view === "picture" ? "picture" : count(scans.length, "scanned page");
      blocks.push({ kind: "note", text: `Any text that OCR finds in the ${what} follows this message.` });
    }
    return { blocks, scans };
  });
}
