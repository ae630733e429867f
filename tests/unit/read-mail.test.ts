import { PDFDocument } from "pdf-lib";
import { describe, expect, it } from "vitest";
import { LIMITS } from "@/lib/limits";
import { attached, base64, entity, mail, mailbox, multipart, textPart } from "../support/mail";
import { readPages, stopReaderAfterwards } from "../support/pdf-pages";
import { linesIn, partsOf } from "../support/read-file";

stopReaderAfterwards();

/** Without the four headers. */
const bodyOf = async (message) => (await linesIn("a.eml", message)).slice(4);
const forwarded = (message) => entity({ "Content-Type": "message/rfc822" }, message);

describe("an e-mail", () => {
  it("has its headers decoded, and its date as the sender saw it", async () => {
    const [{ label, blocks }] = await partsOf(
      "a.eml",
      mail("Gr=FC=DFe aus K=\r\n=F6ln", {
        Subject: "=?utf-8?B?5p2x5Lqs?=",
        Cc: "Crew: =?iso-8859-1?Q?J=F8rn?= <j@example.com>;",
        "Content-Type": "text/plain; charset=iso-8859-1",
        "Content-Transfer-Encoding": "quoted-printable",
      }),
    );
    expect(label).toBe("東京 (Ada Lovelace, 3 Mar 2026 23:05)");
    expect(blocks.map(({ text }) => text)).toEqual([
      "Subject: 東京",
      "From: Ada Lovelace <ada@example.com>",
      "To: bob@example.com",
      "Cc: Crew: Jørn <j@example.com>",
      "Date: Tue, 3 Mar 2026 23:05:00 -0800",
      "Grüße aus Köln",
    ]);
  });

  it("has its body once: the HTML, unless that is only a picture", async () => {
    const both = (html) => bodyOf(multipart("alternative", [textPart("Rope 40"), textPart(html, "html")]));
    expect(await both("<table><tr><td>Rope<td>40</table>")).toEqual(["Rope\t40"]);
    expect(await both("<img src=https://example.com/a.png>")).toEqual(["Rope 40"]);
  });

  it("reads attachments under their names, and says why one is not read", async () => {
    const pdf = await PDFDocument.create();
    pdf.addPage().drawText("The winch costs 400 pounds, fitted and tested.", { x: 50, y: 700, size: 12 });
    const message = multipart("mixed", [
      textPart("See these."),
      attached("broken.pdf", "%PDF-1.7 and no more"),
      attached("all.zip", "PK\x03\x04"),
      attached("quote.pdf", await pdf.save()),
      forwarded(multipart("mixed", [textPart("Inner."), attached("a.md", "*Deep*")], { Subject: "Old" })),
    ]);
    const [{ text, blocks, placements }] = await readPages(Buffer.from(message), "a.eml");
    expect(blocks.filter(({ kind }) => kind !== "field").map(({ start, end }) => text.slice(start, end))).toEqual([
      "Subject: Boathouse",
      "See these.",
      "Attachment: broken.pdf",
      expect.stringMatching(/^Not read.*damaged/),
      "Attachment: all.zip",
      expect.stringMatching(/^Not read.*ZIP archive/),
      "Attachment: quote.pdf",
      "The winch costs 400 pounds, fitted and tested.",
      "Attachment: unnamed.eml",
      "Subject: Old",
      "Inner.",
      "Attachment: a.md",
      "Deep",
    ]);
    expect(placements).toEqual([]);
  });

  it("says where attachments pass a limit of depth or size", async () => {
    let nested = mail("Innermost.");
    for (let depth = 0; depth <= LIMITS.attachments.depth; depth++) nested = multipart("mixed", [forwarded(nested)]);
    expect((await bodyOf(nested)).at(-1)).toMatch(/^Not read.*limit/);

    const long = multipart("mixed", [attached("a.log", "a line of the log\n".repeat(40_000))]);
    const [cut, next] = await partsOf("a.mbox", mailbox([long, mail("Next.")]));
    expect(cut.blocks.at(-1).text).toMatch(/^Not read. The rest is past the limit/);
    expect(next.blocks.at(-1).text).toBe("Next.");
    expect((await bodyOf(long)).join("\n").match(/a line/g)).toHaveLength(40_000);
  });

  /** A CMS ContentInfo in BER with lengths left open, as mail programs stream it. */
  function envelope(type, content) {
    const open = (tag, ...parts) => Buffer.concat([Buffer.of(tag, 0x80), ...parts, Buffer.of(0, 0)]);
    const id = (last) => Buffer.from(`06092a864886f70d01070${last}`, "hex");
    const octets = open(
      0x24,
      ...content.match(/.{1,20}/gs).map((piece) => Buffer.from(`\x04${String.fromCharCode(piece.length)}${piece}`)),
    );
    const body = open(0x30, Buffer.of(2, 1, 1), open(0x31), open(0x30, id(1), open(0xa0, octets)), open(0x31));
    const headers = { "Content-Type": "application/pkcs7-mime; name=smime.p7m", "Content-Transfer-Encoding": "base64" };
    return mail(base64(open(0x30, id(type), open(0xa0, body))), headers);
  }

  it("reads signed mail, and does not claim to have checked it", async () => {
    const expected = ["Signature: present, not checked", "Agreed."];
    expect(
      await bodyOf(
        multipart("signed", [textPart("Agreed."), attached("smime.p7s", "\0\0", "application/pkcs7-signature")]),
      ),
    ).toEqual(expected);
    expect(await bodyOf(envelope(2, textPart("Agreed.")))).toEqual(expected);
    expect(
      await bodyOf(
        mail(
          "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\nAgreed.\n-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----\n",
        ),
      ),
    ).toEqual(["Agreed."]);
  });

  it("refuses encrypted mail by name, and keeps its headers in a mailbox", async () => {
    const armour = "-----BEGIN PGP MESSAGE-----\n\nhQEM\n-----END PGP MESSAGE-----\n";
    const pgp = multipart("encrypted", [
      entity({ "Content-Type": "application/pgp-encrypted" }, "Version: 1"),
      attached("a.asc", armour),
    ]);
    const messages = [pgp, mail(armour), envelope(3, "secret")];
    for (const message of messages) await expect(partsOf("a.eml", message)).rejects.toThrow(/is encrypted/);
    for (const { blocks } of await partsOf("a.mbox", mailbox(messages)))
      expect(blocks.slice(3).map(({ text }) => text)).toEqual([
        expect.stringMatching(/^Date/),
        expect.stringMatching(/encrypted/),
      ]);
  });

  it("is refused if it is only named so", async () => {
    await expect(partsOf("a.eml", "Dear Bob,\n\nhello.")).rejects.toThrow(/no e-mail/);
  });
});

describe("a mailbox", () => {
  it.each(["\n", "\r\n", "\r"])("is cut only between messages, and is unquoted (%j)", async (end) => {
    const first = mail("Hello.\n\n>From here on, oil it.\n\nFrom 10:30 we are open.\n\n>>From Bob");
    const text = mailbox([first, "X-Junk: 1\n\n", mail("Yes.", { From: "bob@example.com" })]).replace(/\r?\n/g, end);
    const parts = await partsOf("Inbox", text);
    expect(parts.map(({ label }) => label)).toEqual([
      "Boathouse (Ada Lovelace, 3 Mar 2026 23:05)",
      "Message 2",
      "Boathouse (bob@example.com, 3 Mar 2026 23:05)",
    ]);
    expect(parts[0].blocks.slice(4).map(({ text }) => text)).toEqual([
      "Hello.",
      "From here on, oil it.",
      "From 10:30 we are open.",
      "> From Bob",
    ]);
  });
});
