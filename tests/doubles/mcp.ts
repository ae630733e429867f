import { Readable } from "node:stream";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { loopback } from "./loopback";
import { notesServer } from "./mcp-server";

/** The server of notes over Streamable HTTP, in the newer era alone. */
export async function mcpDouble({ port, more } = {}) {
  const state = { calls: [], more };
  const handler = createMcpHandler(() => notesServer(state), { legacy: "reject" });
  const server = await loopback(async ({ method, headers, body }, response) => {
    const gone = new AbortController();
    response.on("close", () => gone.abort());
    const request = new Request("http://127.0.0.1/mcp", {
      method,
      headers,
      body: JSON.stringify(body),
      signal: gone.signal,
    });
    const reply = await handler.fetch(request);
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    Readable.from(reply.body ?? [])
      .on("error", () => {})
      .pipe(response);
  }, port);
  return Object.assign(state, server, { url: `${server.url}/mcp`, names: () => state.calls.map(([name]) => name) });
}
