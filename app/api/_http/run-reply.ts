import { createUIMessageStreamResponse } from "ai";
import type { Actor } from "@/app/identity";
import type { RunEvent } from "@/lib/runs/events";
import { awaitTurn, followRun } from "@/lib/runs/follow";
import type { Turn } from "@/lib/runs/views";

export function streamOf(stream: ReadableStream<RunEvent>): Response {
  // Compression would hold the stream back.
  return createUIMessageStreamResponse({ stream, headers: { "cache-control": "no-cache, no-transform" } });
}

/** A run as a UI message stream or, for a client that asks for JSON, as the turn that it ends in. */
export async function runReply(request: Request, actor: Actor, runId: string): Promise<Response | Turn> {
  const accept = request.headers.get("accept") ?? "";
  if (accept.includes("application/json") && !accept.includes("text/event-stream")) return awaitTurn(actor, runId);
  return streamOf(followRun(actor, runId));
}
