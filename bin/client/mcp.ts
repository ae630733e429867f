import { PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { ABOUT } from "@/lib/integrations/mcp/about";
import type { Api } from "./api";

/** Passes a client on standard input through to the server's own MCP endpoint. Resolves when that client has gone. */
export function serveMcp(api: Api): Promise<void> {
  let connecting: Promise<Client> | undefined;
  async function connect(): Promise<Client> {
    const requestInit = { headers: await api.headers() };
    const client = new Client(ABOUT.server, { versionNegotiation: { mode: "auto" } });
    const url = new URL("/api/mcp", await api.url());
    await client.connect(
      new StreamableHTTPClientTransport(url, { requestInit, fetch: (_, init = {}) => api.fetch(url.pathname, init) }),
    );
    return client;
  }
  // The first request pays for starting a server, so that the handshake does not.
  const upstream = (): Promise<Client> => {
    connecting ??= connect();
    return connecting.catch((error) => {
      connecting = undefined;
      throw error;
    });
  };
  const pending = new Set<Promise<unknown>>();
  function forward<Result>(work: (client: Client) => Promise<Result>): Promise<Result> {
    const result = upstream().then(work);
    const settled: Promise<unknown> = result.catch(() => {}).finally(() => pending.delete(settled));
    pending.add(settled);
    return result;
  }
  // The transport drops what is under way when its input ends, so it hears of that only afterwards.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  process.stdin.on("end", async () => {
    do await Promise.all([...pending]).then(() => sleep(100));
    while (pending.size);
    input.end();
  });
  const passThrough = (): Server => {
    const server = new Server(ABOUT.server, { instructions: ABOUT.instructions, capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", async () => ({
      tools: (await forward((client) => client.listTools())).tools,
    }));
    server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal } }) => {
      const { content, structuredContent, isError } = await forward((client) =>
        client.callTool({ name: params.name, arguments: params.arguments }, { signal }),
      );
      return { content, structuredContent, isError };
    });
    return server;
  };
  return new Promise((resolve) => {
    class Ending extends StdioServerTransport {
      override async close(): Promise<void> {
        await super.close();
        resolve();
      }
    }
    serveStdio(passThrough, { transport: new Ending(input) });
  });
}
