import type { CallToolResult, Tool as Definition } from "@modelcontextprotocol/client";
import type { Context, Tool } from "@/lib/tools/tool";

export const CLIENT = { name: "footnote", version: "1" };

export interface ServerState {
  state: "connecting" | "ready" | "unavailable";
  /** Why it is unavailable, and what to do about that. */
  problem?: string;
  /** Where it is, with nothing that could be a secret. */
  place: string;
  protocol?: string;
}

/** An MCP server, outside or bundled. */
export interface Server extends Pick<Tool, "identity" | "seconds" | "cue" | "foreign" | "recordFor"> {
  readonly name: string;
  /** Its `tavily_search` is the web search. */
  readonly searches?: boolean;
  /** As last heard. They outlast the connection, so that a call can be what reconnects. */
  readonly definitions: Definition[];
  status(): ServerState;
  /** Connects, unless it is connected or has only just failed. Never rejects. */
  wake(options?: { now: boolean }): Promise<void>;
  /** Finds out, in the background, whether it is still there. */
  probe?(): void;
  /** Sends a call once, and never again. Throws a `FootnoteError` only if the call was not sent, or was refused. */
  call(definition: Definition, input: Record<string, unknown>, context: Context): Promise<CallToolResult>;
  close(): Promise<void>;
}
