import PostalMime, { type Attachment, type Email } from "postal-mime";
import type { Block } from "@/lib/documents/blocks";
import { FORMATS } from "@/lib/documents/formats";
import { ATTACHMENT } from "@/lib/documents/places";
import { blocksOfHtml } from "@/lib/documents/readers/html/html-blocks";
import { withLinkNotes } from "@/lib/documents/readers/html/link-notes";
import { identify } from "@/lib/documents/readers/identify";
import { cutLongBlock } from "@/lib/documents/readers/long-blocks";
import { refusal } from "@/lib/documents/readers/reader";
import { blocksOfText } from "@/lib/documents/readers/text/plain-text";
import { LIMITS } from "@/lib/limits";
import { clip, oneLine } from "@/lib/text";
import { type Allowance, notRead, type OpenAs, readAttachment, reasonFor, type Scan } from "./attachments";
import { hasHeaders, headerBlocks, labelOf } from "./headers";
import { messagesIn } from "./mailbox";
import { envelopeOf, isPgpEncrypted, isSignature, signedContent, withoutArmour } from "./secured";

export interface Message {
  label: string;
  blocks: Block[];
  isEncrypted: boolean;
}

export const ENCRYPTED =
  "This e-mail is encrypted. Open it in your mail program, save its text or print it to a PDF, and upload that.";
const NOT_MAIL = "This is no e-mail: it has no sender, subject or date. Export it again from your mail program.";
/** A picture within a message's text that is smaller than this is a logo or an icon. */
const SMALLEST_PICTURE_BYTES = 20_000;

const parse = (bytes: Buffer): Promise<Email> => PostalMime.parse(bytes, { forceRfc822Attachments: true });
const bytesOf = ({ content }: Attachment): Buffer => Buffer.from(content as ArrayBuffer);
const lengthOf = (blocks: Block[]): number => blocks.reduce((sum, { text }) => sum + text.length, 0);

const isDecoration = (attachment: Attachment): boolean =>
  attachment.mimeType.startsWith("image/") &&
  Boolean(attachment.related || (attachment.contentId && attachment.disposition !== "attachment")) &&
  bytesOf(attachment).length < SMALLEST_PICTURE_BYTES;

/** The HTML keeps tables and lists. The plain text is taken where the HTML says far less, as one that is only a picture does. */
function bodyOf({ html = "", text = "" }: Email): Block[] {
  const rich = text.includes("-----BEGIN PGP ") ? [] : blocksOfHtml(html);
  const plainLength = oneLine(text.replace(/\bhttps?:\S+|[-=_*]{3,}/g, "")).length;
  return lengthOf(rich) >= plainLength / 3 ? withLinkNotes(rich) : blocksOfText(withoutArmour(text));
}

function nameOf({ filename, mimeType }: Attachment): string {
  const extension =
    mimeType === "text/calendar" ? "ics" : Object.values(FORMATS).find(({ mime }) => mime === mimeType)?.extensions[0];
  return clip(oneLine(filename ?? ""), 200) || (extension ? `unnamed.${extension}` : "unnamed");
}

/** Reads one message, with all that is attached to it. */
export class MessageReader {
  readonly scans: Scan[] = [];

  constructor(
    private readonly openAs: OpenAs,
    private readonly left: Allowance,
  ) {}

  async read(bytes: Buffer, depth = 0): Promise<Message> {
    const email = await parse(bytes);
    if (!hasHeaders(email)) throw refusal(NOT_MAIL);
    const envelope = envelopeOf(email);
    const signed = envelope && signedContent(bytesOf(envelope));
    const content = signed ? await parse(signed) : email;
    const isEncrypted = Boolean(envelopeOf(content)) || isPgpEncrypted(content);
    const blocks = headerBlocks(email);
    if (signed || content.attachments.some(isSignature))
      blocks.push({ kind: "field", text: "Signature: present, not checked" });
    const sections = [blocks, isEncrypted ? [notRead(ENCRYPTED)] : bodyOf(content)];
    for (const attachment of isEncrypted ? [] : content.attachments) {
      if (isSignature(attachment) || isDecoration(attachment)) continue;
      const name = nameOf(attachment);
      sections.push([{ kind: "heading", level: 2, text: ATTACHMENT + name }]);
      sections.push(
        await this.attached(attachment, name, depth).catch((error: unknown) => [notRead(reasonFor(error))]),
      );
    }
    return { label: labelOf(email), blocks: sections.flat().flatMap(cutLongBlock), isEncrypted };
  }

  private async attached(attachment: Attachment, name: string, depth: number): Promise<Block[]> {
    const bytes = bytesOf(attachment);
    const format = attachment.mimeType === FORMATS.eml.mime ? "eml" : await identify(bytes, name);
    if (format !== "eml" && format !== "mbox") {
      const { blocks, scans } = await readAttachment(this.openAs, { name, format, bytes }, this.left);
      this.scans.push(...scans);
      return blocks;
    }
    if (depth >= LIMITS.attachments.depth)
      throw refusal(`It is within ${LIMITS.attachments.depth} other attached messages, which is the limit.`);
    const messages: Block[][] = [];
    for (const message of format === "mbox" ? messagesIn(bytes) : [() => bytes]) {
      if (this.left.parts-- <= 0)
        return [...messages.flat(), notRead("The rest is past the limit for one message’s attachments.")];
      const { blocks } = await this.read(message(), depth + 1);
      messages.push(
        blocks.map((block) => (block.kind === "heading" ? { ...block, level: (block.level ?? 1) + 2 } : block)),
      );
    }
    return messages.flat();
  }
}
