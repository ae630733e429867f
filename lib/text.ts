/** Postgres refuses NUL and lone surrogates, so all text from outside passes through here before it is stored. */
export function storable(text: string): string {
  return text.replaceAll("\0", "").toWellFormed();
}

/** Whether what JSON.stringify wrote is free of NUL and of halves of surrogate pairs, which it escapes. */
export function isStorableJson(json: string): boolean {
  return !/(?<!\\)(?:\\\\)*\\u(?:0000|d[89a-f])/.test(json);
}

/** Cuts to at most `length` UTF-16 units, at a word boundary where one is near, and never inside a character. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, Math.max(0, length - 1)).replace(/[\uD800-\uDBFF]$/, "");
  const space = head.lastIndexOf(" ");
  return `${(space > length * 0.7 ? head.slice(0, space) : head).trimEnd()}…`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** "1 page", "3,000 pages". */
export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });
const ENDS_IN_ABBREVIATION = /\b(Mr|Mrs|Ms|Dr|Prof|St|Fig|vs|e\.g|i\.e)\.\s+$|^\s*\d{1,2}\.\s+$/;

/** Splits at sentence ends and line breaks. Joined together, the pieces are the text again. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let open = "";
  for (const { segment } of segmenter.segment(text)) {
    open += segment;
    if (open.length < 1_000 && ENDS_IN_ABBREVIATION.test(open)) continue;
    sentences.push(open);
    open = "";
  }
  return open ? [...sentences, open] : sentences;
}

/** "page 4", "pages 2–5, 9". Takes page numbers in order. */
export function pageList(pages: number[]): string {
  const ranges: number[][] = [];
  for (const page of pages) {
    if (ranges.at(-1)?.at(-1) === page - 1) ranges.at(-1)?.push(page);
    else ranges.push([page]);
  }
  const listed = ranges.map((range) => (range.length > 1 ? `${range[0]}–${range.at(-1)}` : `${range[0]}`));
  return `${pages.length === 1 ? "page" : "pages"} ${listed.join(", ")}`;
}

/** A download's size, as disks and hubs count it: "1.9 GB", "270 MB". */
export function gigabytes(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** A line that is broken in mid-sentence goes on, as in mail and in text copied from a page. */
const SOFT_BREAK = /(?<=^[^\t|\n]{30,200}[\p{L}\d,])\r?\n(?=[\p{Ll}\d][^\t|\n]*$)/gmu;

/** The text at its own length, with its broken lines joined. */
export const unwrapped = (text: string): string => text.replace(SOFT_BREAK, (gap) => " ".repeat(gap.length));
