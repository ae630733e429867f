import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { decodeText } from "@/lib/documents/readers/decode";
import { type OpenFile, type Part, type Reader, refusal } from "@/lib/documents/readers/reader";
import { inParts } from "@/lib/documents/readers/running-text";
import { LIMITS } from "@/lib/limits";
import { notRead, type OpenAs, reasonFor, withAttachment } from "./attachments";
import { messagesIn } from "./mailbox";
import { ENCRYPTED, MessageReader } from "./message";

/** In characters. A message that is longer, with its attachments, goes on in further parts. */
const LONGEST_PART = 60_000;

/** An editor may have saved it with a byte order mark or as UTF-16, and an old Mac with its own line ends. */
function asSent(file: Buffer): Buffer {
  const bytes = getBOMEncoding(file) ? Buffer.from(decodeText(file)) : file;
  return bytes.includes("\n") ? bytes : Buffer.from(bytes.toString("latin1").replaceAll("\r", "\n"), "latin1");
}

/** Each scan that is attached is a further part, since OCR reads whole parts. */
async function openMessage(openAs: OpenAs, bytes: Buffer): Promise<OpenFile> {
  const reader = new MessageReader(openAs, { ...LIMITS.attachments });
  const { label, blocks, isEncrypted } = await reader.read(bytes);
  if (isEncrypted) throw refusal(ENCRYPTED);
  const isLong = blocks.reduce((sum, { text }) => sum + text.length, 0) > LONGEST_PART;
  const texts = (isLong ? inParts(blocks) : [{ blocks }]).map((part): Part => ({ ...part, label }));
  const scans = reader.scans.map(
    ({ file, page }): Part => ({
      blocks: [],
      needsOcr: true,
      label: file.format === "pdf" ? `${file.name}, page ${page}` : file.name,
    }),
  );
  const parts = [...texts, ...scans];
  return {
    parts: parts.length,
    read: (part) => parts[part - 1] ?? { blocks: [] },
    async draw(part, longSide, turn) {
      const scan = reader.scans[part - texts.length - 1];
      const canvas =
        scan && (await withAttachment(openAs, scan.file, async (file) => file.draw?.(scan.page, longSide, turn)));
      if (!canvas) throw new Error("this part is no scan");
      return canvas;
    },
  };
}

/** A message is parsed only when it is read, so the parts are counted before any scan is known, and scans are named as unread. */
function openMailbox(openAs: OpenAs, messages: (() => Buffer)[]): OpenFile {
  const { parts, charactersInMailbox: characters } = LIMITS.attachments;
  return {
    parts: messages.length,
    read: (part) =>
      new MessageReader(openAs, { parts, characters, scans: 0 })
        .read(messages[part - 1]?.() ?? Buffer.alloc(0))
        .then(({ label, blocks }): Part => ({ label, blocks }))
        .catch((error: unknown): Part => {
          const label = `Message ${part}`;
          return { label, blocks: [{ kind: "heading", level: 1, text: label }, notRead(reasonFor(error))] };
        }),
  };
}

/** Reads one message or a mailbox. Programs give either the other's extension, so the bytes decide. */
export const mailReader =
  (openAs: OpenAs): Reader =>
  async (file) => {
    const bytes = asSent(file);
    const messages = /^\s*From /.test(bytes.toString("latin1", 0, 100)) ? messagesIn(bytes) : [() => bytes];
    return messages.length > 1 ? openMailbox(openAs, messages) : openMessage(openAs, messages[0]?.() ?? bytes);
  };
