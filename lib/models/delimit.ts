const TAGS = [
  "sentence",
  "source",
  "documents",
  "tables",
  "summary",
  "message",
  "earlier",
  "later",
  "note",
  "part",
  "passage",
  "picture",
  "tool_result",
] as const;
const OUR_TAG = new RegExp(`<(?=[\\s/]{0,20}(?:${TAGS.join("|")})\\b)`, "gi");

/** Wraps text that a model must treat as data. The text can neither close its own element nor open another. */
export function delimit(
  tag: (typeof TAGS)[number],
  text: string,
  attributes: Record<string, string | number> = {},
): string {
  const head = Object.entries(attributes).map(
    ([name, value]) => ` ${name}="${String(value).replace(/["<>\s]+/g, " ")}"`,
  );
  return `<${tag}${head.join("")}>\n${text.replace(OUR_TAG, "‹")}\n</${tag}>`;
}
