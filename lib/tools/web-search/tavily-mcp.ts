import type { Actor } from "@/lib/db/client";
import { isFootnoteError } from "@/lib/errors";
import { clip, oneLine } from "@/lib/text";
import { SEARCH_TOOL } from "@/lib/tools/mcp/as-tools";
import type { Server } from "@/lib/tools/mcp/server";
import { type RawResults, resultList, searchFailed } from "./provider";

/** The package answers in labelled text, with a blank line before each result. Another build may send JSON. */
const HEAD = /(?:^|\n\n)Title: (.*)\n(?:ID: .*\n)?URL: (\S+)\nContent: /;

function labelled(text: string): RawResults {
  const [, ...fields] = text.split(HEAD);
  return Array.from({ length: fields.length / 3 }, (_, index) => {
    const [title, url = "", rest = ""] = fields.slice(3 * index);
    return { title, url, content: rest.split(/\n(?:Raw Content|Favicon|\nImages):/)[0] };
  });
}

function resultsIn(text: string, structured: unknown): RawResults | undefined {
  try {
    return (resultList.safeParse(structured).data ?? resultList.parse(JSON.parse(text))).results;
  } catch {
    const results = labelled(text);
    return results.length || text.trimEnd().endsWith("Detailed Results:") ? results : undefined;
  }
}

export async function searchThroughServer(
  server: Server,
  actor: Actor,
  query: string,
  signal: AbortSignal,
): Promise<RawResults> {
  await Promise.race([server.wake({ now: true }), new Promise((resolve) => signal.addEventListener("abort", resolve))]);
  const definition = server.definitions.find(({ name }) => SEARCH_TOOL.test(name));
  if (!definition)
    throw searchFailed(`Tavily’s MCP server offers no search. ${server.status().problem ?? "See Tools in Settings."}`);
  const { content, structuredContent, isError } = await server
    .call(definition, { query }, { actor, signal })
    .catch((error) => {
      throw isFootnoteError(error) ? error : searchFailed("Tavily’s MCP server did not answer. Try again in a moment.");
    });
  const text = content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n\n");
  const results = isError ? undefined : resultsIn(text, structuredContent);
  if (results) return results;
  throw searchFailed(`Tavily’s MCP server sent no usable results${isError ? ` (${clip(oneLine(text), 200)})` : ""}.`);
}
