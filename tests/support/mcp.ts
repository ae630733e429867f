import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, scratchFolder } from "./environment";

/** Writes a file of servers, and returns the setting that names it. */
export function mcpConfig(mcpServers) {
  const FOOTNOTE_MCP_CONFIG = join(scratchFolder(), "mcp.json");
  writeFileSync(FOOTNOTE_MCP_CONFIG, JSON.stringify({ mcpServers }));
  return { FOOTNOTE_MCP_CONFIG };
}

/** The entry for one of the protocol's reference servers. */
export const reference = (name, ...args) => ({
  command: process.execPath,
  args: [join(ROOT, "node_modules", "@modelcontextprotocol", `server-${name}`, "dist", "index.js"), ...args],
});

export const NOTES_PROGRAM = { command: process.execPath, args: [join(ROOT, "tests", "doubles", "mcp-server.ts")] };

/** What a model double was last offered, and last told by tools. */
export const offered = (model) => (model.calls("answer").at(-1).body.tools ?? []).map((tool) => tool.function.name);
export const told = (model) =>
  model
    .calls("answer")
    .at(-1)
    .body.messages.filter(({ role }) => role === "tool")
    .map(({ content }) => content);
