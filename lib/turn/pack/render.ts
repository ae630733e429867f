import { documentTitle, headingsOf, type IndexedDocument } from "@/lib/documents/outline";
import { extentOf, isNumbered } from "@/lib/documents/views";
import { spread } from "@/lib/lists";
import { isStandingWish } from "@/lib/memory/requests";
import { clipToTokens, estimateTokens } from "@/lib/models/budget";
import { delimit } from "@/lib/models/delimit";
import { clip, oneLine } from "@/lib/text";
import { type Library, whyUnreadable } from "@/lib/turn/evidence/library";
import type { Source } from "@/lib/turn/evidence/sources";

/** Sources and documents as a prompt holds them. */

export function renderSource(source: Source, number: number, unnamed = false): string {
  if (source.type === "event")
    return delimit("source", source.text, { n: number, event_from: source.source, at: source.at.slice(0, 16) });
  if (source.type === "query")
    return delimit("source", `${source.sql}\n${source.note} Its result:\n${source.text}`, {
      n: number,
      query_over: clip(source.name, 60),
    });
  const about: Record<string, string | number> =
    source.type === "document"
      ? {
          ...(!unnamed && { document: clip(source.name, 60) }),
          ...(typeof source.place === "string"
            ? source.place && { place: source.place }
            : { page: source.page, ...(source.label && { printed: source.label }) }),
        }
      : source.type === "web"
        ? { site: URL.parse(source.url)?.hostname ?? "", title: source.title }
        : source.type === "message"
          ? source.span
            ? { pasted_by: "the person" }
            : {
                said: source.at.slice(0, 10),
                by: source.speaker ?? (source.role === "assistant" ? "you" : "the person"),
              }
          : {
              kind: !source.until && !source.shared && !source.media && isStandingWish(source.text) ? "wish" : "memory",
              ...(source.media && {
                holds: `the file ${clip(source.media.name, 60)}, whose text follows the first line`,
              }),
              ...(source.at && { said: source.at.slice(0, 10) }),
              ...(source.shared && {
                shared_in: source.shared.space,
                said_by: source.shared.own
                  ? "the person"
                  : `${source.shared.author ?? "a former member"}, not the person`,
              }),
              ...(source.until ? { no_longer_true_since: source.until.slice(0, 10) } : {}),
            };
  return delimit("source", source.text, { n: number, ...about });
}

function outlineOf(document: IndexedDocument, tokens: number): string {
  const unit = isNumbered(document.view) ? "p." : "part";
  const headings = headingsOf(document.index).map(
    ({ section, page }) => `${clip(oneLine(section), 60)} (${unit} ${page})`,
  );
  const shown = spread(headings, (headings.length * tokens) / estimateTokens(headings.join("; ")));
  if (shown.length < Math.min(2, headings.length || 1)) return "";
  return `\n   ${shown.length < headings.length ? "Some headings" : "Headings"}: ${shown.join("; ")}`;
}

/** Each attached document's name, length, title and outline. Names come first for room, then titles, then outlines. */
export function renderDocuments(
  { documents, unreadable }: Pick<Library, "documents" | "unreadable">,
  tokens: number,
): string {
  if (!documents.length && !unreadable.length) return "";
  const names = documents.map(
    ({ name, address, ...rest }, at) =>
      `${at + 1}. ${clip(name, 80)}${address ? ` (fetched from ${clip(address, 120)})` : ""}, ${extentOf(rest)}`,
  );
  const others = unreadable.map((document) => `${clip(document.name, 80)} ${whyUnreadable(document)}`);
  const share = (tokens - estimateTokens([...names, ...others].join("\n"))) / documents.length;
  const lines = documents.map((document, at) => {
    const title = share > 12 ? `. It begins: ${clipToTokens(documentTitle(document.index), share - 6)}` : "";
    return `${names[at]}${title}${outlineOf(document, share - estimateTokens(title) - 8)}`;
  });
  return delimit("documents", [...lines, ...others].join("\n"), { attached: documents.length + unreadable.length });
}
