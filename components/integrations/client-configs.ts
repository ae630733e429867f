export interface Reach {
  origin: string;
  /** How to run the `footnote` command on the server's own machine. */
  command: string[];
}

const json = (value: object): string => JSON.stringify(value, null, 2);

/** What to paste into each MCP client, and where. */
export function clientConfigs(
  { origin, command: [command, ...args] }: Reach,
  key: string,
): Record<string, [where: string, text: string]> {
  const url = `${origin}/api/mcp`;
  const headers = { Authorization: `Bearer ${key}` };
  return {
    "Claude Code": [
      "Run this in a terminal.",
      `claude mcp add --transport http footnote ${url} --header "Authorization: Bearer ${key}"`,
    ],
    "Claude Desktop": [
      "Add this to claude_desktop_config.json. It needs Footnote installed on that computer.",
      json({
        mcpServers: {
          footnote: { command, args: [...args, "mcp"], env: { FOOTNOTE_URL: origin, FOOTNOTE_API_KEY: key } },
        },
      }),
    ],
    Cursor: ["Add this to ~/.cursor/mcp.json.", json({ mcpServers: { footnote: { url, headers } } })],
    "VS Code": ["Add this to your user mcp.json.", json({ servers: { footnote: { type: "http", url, headers } } })],
  };
}
