import { refusal } from "@/lib/documents/readers/reader";
import { LIMITS } from "@/lib/limits";
import { count } from "@/lib/text";

/** HTML or Markdown without the pictures and fonts that it holds, which can be most of a saved page. It throws if the rest would not fit in memory as a tree. */
export function withinLimits(source: string): string {
  const text = source.replace(/;base64,[\w+/=]+/g, (data) => (data.length > 1_000 ? ";base64," : data));
  const refuse = (amount: string): never => {
    throw refusal(
      `This file’s markup has more than ${amount}, which is the limit. Split it into parts, or save a large table as CSV.`,
    );
  };
  if (text.length > LIMITS.markup.characters) refuse(count(LIMITS.markup.characters, "character"));
  let elements = 0;
  for (const _ of text.matchAll(/<[a-z]/gi))
    if (++elements > LIMITS.markup.elements) refuse(count(LIMITS.markup.elements, "element"));
  return text;
}
