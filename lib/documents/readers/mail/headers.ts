import { type Address, decodeWords, type Email } from "postal-mime";
import type { Block } from "@/lib/documents/blocks";
import { SUBJECT } from "@/lib/documents/places";
import { clip, oneLine } from "@/lib/text";

const NO_SUBJECT = "(no subject)";

function shown({ name, address, group }: Address): string {
  if (group) return group.length ? `${name}: ${group.map(shown).join(", ")}` : name;
  return name && address && name !== address ? `${name} <${address}>` : address || name;
}

export const headerOf = ({ headers }: Email, key: string): string =>
  headers.find((header) => header.key === key)?.value ?? "";

/** Whether the bytes were a message at all. */
export const hasHeaders = ({ headers }: Email): boolean =>
  headers.some(({ key }) => ["from", "to", "subject", "date", "content-type", "message-id"].includes(key));

/** The subject is a heading, so that a message's passages stand under it. The date stays in the sender's own time zone. */
export function headerBlocks(email: Email): Block[] {
  const list = (addresses: Address[] = []): string => addresses.map(shown).join(", ");
  const from = list(email.from && [email.from]);
  const fields = {
    From: from,
    To: list(email.to),
    Cc: list(email.cc),
    Bcc: list(email.bcc),
    "Reply-To": list(email.replyTo) === from ? "" : list(email.replyTo),
    Date: decodeWords(headerOf(email, "date")),
  };
  return [
    { kind: "heading", level: 1, text: SUBJECT + (oneLine(email.subject ?? "") || NO_SUBJECT) },
    ...Object.entries(fields)
      .filter(([, value]) => value)
      .map(([name, value]): Block => ({ kind: "field", text: `${name}: ${oneLine(value)}` })),
  ];
}

/** "Re: Budget (Ada Lovelace, 3 Mar 2026 14:05)". The messages of a thread share their subject. */
export function labelOf(email: Email): string {
  const sender = clip(oneLine(email.from?.name || email.from?.address || ""), 24);
  const date =
    /\d{1,2} +\w{3} +\d{2,4}( +\d{1,2}:\d\d)?/.exec(headerOf(email, "date"))?.[0] ?? email.date?.slice(0, 10);
  const facts = [sender, oneLine(date ?? "")].filter(Boolean).join(", ");
  const subject = clip(oneLine(email.subject ?? ""), 50) || NO_SUBJECT;
  return facts ? `${subject} (${facts})` : subject;
}
