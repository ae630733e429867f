/** A line that begins a message has a time or only a sender, and a header after it. Not every program quotes other lines that begin so. */
const SEPARATOR = /(?<=^|\n)From (?:\S*|.{0,300}\d:\d\d.{0,40}) *\r?\n(?=[\w-]+:)/g;

/** A mailbox's messages. Each is unquoted when it is asked for. */
export function messagesIn(bytes: Buffer): (() => Buffer)[] {
  const text = bytes.toString("latin1");
  const stretches: [start: number, end: number][] = [];
  let start = 0;
  for (const { index, 0: line } of text.matchAll(SEPARATOR)) {
    if (start || text.slice(0, index).trim()) stretches.push([start, index]);
    start = index + line.length;
  }
  stretches.push([start, text.length]);
  return stretches.map((stretch) => () => Buffer.from(text.slice(...stretch).replace(/^>(?=>*From )/gm, ""), "latin1"));
}
