import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import type { Actor } from "@/lib/db/client";
import { ABOUT } from "./about";
import { CHECK_TOOL } from "./check-tool";
import { DOCUMENT_TOOLS } from "./document-tools";
import { MEMORY_TOOLS } from "./memory-tools";

/** Footnote's memory and documents as one actor may use them. No tool calls a chat model. */
export function footnoteServer(actor: Actor): McpServer {
  const server = new McpServer(ABOUT.server, {
    instructions: ABOUT.instructions,
    capabilities: { tools: { listChanged: false } },
  });
  for (const tool of [...MEMORY_TOOLS, ...DOCUMENT_TOOLS, CHECK_TOOL])
    if (!actor.key?.readOnly || tool.annotations.readOnlyHint) tool.register(server, actor);
  return server;
}

/** Neither era keeps a session, so every request is checked by itself, and any server can take it. */
export function answerMcp(actor: Actor, request: Request): Promise<Response> {
  return createMcpHandler(() => footnoteServer(actor), { maxRequestBodySize: 1024 * 1024 }).fetch(request);
}
