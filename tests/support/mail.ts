/** Mail as it is sent, made by hand so that the parser is checked against something other than itself. */

export const HEADERS = {
  From: "Ada Lovelace <ada@example.com>",
  To: "bob@example.com",
  Subject: "Boathouse",
  Date: "Tue, 3 Mar 2026 23:05:00 -0800",
};

export const entity = (headers, body) =>
  `${Object.entries(headers)
    .map(([name, value]) => `${name}: ${value}\r\n`)
    .join("")}\r\n${body}`;

export const mail = (body, headers = {}) => entity({ ...HEADERS, ...headers }, body);

let boundaries = 0;

export function multipart(kind, parts, headers = {}) {
  const boundary = `=_${boundaries++}_`;
  const body = `${parts.map((part) => `--${boundary}\r\n${part}\r\n`).join("")}--${boundary}--\r\n`;
  return mail(body, { ...headers, "Content-Type": `multipart/${kind}; boundary="${boundary}"` });
}

export const textPart = (text, type = "plain") => entity({ "Content-Type": `text/${type}; charset=utf-8` }, text);

export const base64 = (content) => Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\r\n");

export const attached = (name, content, type = "application/octet-stream") =>
  entity(
    {
      "Content-Type": type,
      "Content-Disposition": `attachment; filename="${name}"`,
      "Content-Transfer-Encoding": "base64",
    },
    base64(content),
  );

export const mailbox = (messages) =>
  messages.map((message) => `From ada@example.com Tue Mar  3 23:05:00 2026\n${message}\n\n`).join("");
