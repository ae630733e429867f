import { expect, it } from "vitest";
import { LIMITS } from "@/lib/limits";
import { newThread, runFootnote, sql } from "../support/in-process";
import { attached, mail, mailbox, multipart, textPart } from "../support/mail";

runFootnote();

it("cites each passage of a mailbox by its own message and attachment", async () => {
  const text = "The winch must be replaced before the winter. ".repeat(15);
  const messages = [
    multipart("mixed", [textPart(text), attached("report.txt", text)]),
    multipart("mixed", [textPart("Ok"), attached("a.txt", "Yes")], { From: "Bob", To: "" }),
  ];
  const { id, pages } = await (await newThread()).upload(Buffer.from(mailbox(messages)), "Inbox.mbox");
  const rows = await sql`select place from passages where document_id = ${id} order by page, position`;
  expect(pages).toBe(2);
  expect([...new Set(rows.map(({ place }) => place))]).toEqual([
    "Boathouse (Ada Lovelace, 3 Mar 2026 23:05)",
    "Boathouse (Ada Lovelace, 3 Mar 2026 23:05), report.txt",
    "Boathouse (Bob, 3 Mar 2026 23:05)",
  ]);
});

it("refuses a mailbox with more messages than the limit, and says how many it has", async () => {
  const messages = Array.from({ length: LIMITS.fileParts + 1 }, () => mail("Hello."));
  const { status, error } = await (await newThread()).upload(Buffer.from(mailbox(messages)), "All.mbox");
  expect(status).toBe("failed");
  expect(error).toMatch(/mailbox has 3,001 messages, and the limit is 3,000/);
});
