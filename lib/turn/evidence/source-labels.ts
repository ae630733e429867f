import { SENDERS } from "@/lib/senders";
import { oneLine } from "@/lib/text";
import { applyEdits, type Cited, citationsIn, citedIn } from "./citations";
import type { Source } from "./sources";

/** How sources are named: in the page, in a copied answer and in an exported thread alike. */

export function labelOf(source: Source): string {
  if (source.removed)
    return source.type === "document" || source.type === "query"
      ? "A document that has been deleted, or is no longer shared"
      : "Something that has been forgotten, or is no longer shared";
  // A web page's first heading is usually its name too.
  if (
    source.type === "document" &&
    source.address &&
    source.place &&
    source.name.startsWith(source.place.replace(/…$/, ""))
  )
    return source.name;
  if (source.type === "document" && typeof source.place === "string")
    return source.place ? `${source.name}, ${source.place}` : source.name;
  if (source.type === "document")
    return `${source.name}, page ${source.page}${source.label ? ` (printed ${source.label})` : ""}`;
  if (source.type === "query") return `Computed from ${[source.name, source.place].filter(Boolean).join(", ")}`;
  if (source.type === "event") return `${SENDERS[source.source]}: ${source.title}`;
  if (source.type === "web") return `${source.title} · ${new URL(source.url).hostname}`;
  if (source.type === "memory") {
    const { shared, until } = source;
    const from = shared ? `From ${shared.space}, by ${shared.author ?? "a former member"}` : "From memory";
    return until ? `${from}, true until ${until.slice(0, 10)}` : from;
  }
  if (source.span) return `Text that you pasted on ${source.at.slice(0, 10)}`;
  const whose = source.speaker
    ? `${source.speaker}’s message`
    : source.role === "assistant"
      ? "An answer"
      : "Your message";
  return `${whose} of ${source.at.slice(0, 10)}`;
}

/** The sources under their footnotes' numbers: those that are cited as they are first used, then the rest. */
export function numbered(message: Cited<Source>): { number: number; source: Source; cited: boolean }[] {
  const cited = citedIn(message).flatMap((number) => message.sources[number - 1] ?? []);
  const all = [...new Set([...cited, ...message.sources])];
  return all.map((source, index) => ({ number: index + 1, source, cited: index < cited.length }));
}

/** The text with its footnotes' numbers. An answer that was checked has those already; one that was cut short has its prompt's. */
export function withFootnoteNumbers({
  text,
  sources,
  citations = citationsIn(text, sources.length),
}: Cited<Source>): string {
  const order = [...new Set(citations.flatMap(({ numbers }) => numbers))];
  const edits = citations.map((citation) => ({
    ...citation,
    text: citation.numbers.map((number) => `[${order.indexOf(number) + 1}]`).join(""),
  }));
  return applyEdits(text, edits);
}

/** A line for each source that is cited. `inert` is applied to what someone else may have written. */
export function footnoteLines(message: Cited<Source>, inert?: (text: string) => string): string[] {
  return numbered(message).flatMap(({ number, source, cited }) => (cited ? footnoteLine(number, source, inert) : []));
}

/** A site chooses where it redirects to, and its address must not become a link or a picture in Markdown. */
const withoutLinks = (address: string): string => address.replaceAll("](", "]%28");

const originOf = ({ address, at }: { address?: string; at?: string }): string =>
  address ? `, ${withoutLinks(address)} (copy of ${at?.slice(0, 10)})` : "";

export function footnoteLine(number: number, source: Source, inert = (text: string): string => text): string {
  if (source.removed) return `[${number}] ${labelOf(source)}`;
  if (source.type === "event" && source.url) return `[${number}] ${inert(labelOf(source))}, ${source.url}`;
  if (source.type === "web") return `[${number}] ${inert(source.title)}, ${withoutLinks(source.url)}`;
  if (source.type === "query")
    return `[${number}] ${inert(labelOf(source))}${originOf(source)}: ${inert(oneLine(source.sql))}`;
  if (source.type === "document") return `[${number}] ${inert(labelOf(source))}${originOf(source)}`;
  return `[${number}] ${inert(source.type === "memory" ? `${labelOf(source)}: ${source.text}` : labelOf(source))}`;
}

const NOUNS = {
  document: ["passage", "passages"],
  query: ["query result", "query results"],
  web: ["web result", "web results"],
  memory: ["memory", "memories"],
  event: ["event", "events"],
  message: ["earlier message", "earlier messages"],
};

/** "4 passages and 1 memory". */
export function countSources(sources: Source[]): string {
  const groups = Object.entries(NOUNS).flatMap(([type, [one, many]]) => {
    const { length } = sources.filter((source) => (source.span ? "document" : source.type) === type);
    return length ? `${length} ${length === 1 ? one : many}` : [];
  });
  return new Intl.ListFormat("en-GB").format(groups);
}
