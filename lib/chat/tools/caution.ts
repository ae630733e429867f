import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@/lib/tools/tool";
import { isOthers, type Source } from "../evidence";
import type { ToolCall } from "./calls";

/** When a standing permission does not cover a call. */

/** What the model had read when it made a call. */
export interface Reading {
  sources: Source[];
  /** Of this answer, and of earlier ones as far as the prompt tells of them. */
  calls: ToolCall[];
  earlierCalls: ToolCall[];
  /** An earlier answer in the prompt was written from a document, the web or an outside server's result. */
  exposedBefore: boolean;
  /** The person's message points to this tool. */
  expected: boolean;
}

function sameInput(one: string, other: string): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(one), JSON.parse(other));
  } catch {
    return false; // of a call that was refused as malformed
  }
}

const twinsOf = (call: ToolCall, others: ToolCall[]): ToolCall[] =>
  others.filter(
    ({ id, name, input, withdrawn }) =>
      id !== call.id && name === call.name && (withdrawn || sameInput(input, call.input)),
  );

/** A waiting call, in the light of what has become of the same call in its answer. It is asked just before it would run. */
export function besideTwins(call: ToolCall, calls: ToolCall[]): ToolCall {
  const has = (status: ToolCall["status"]): boolean => twinsOf(call, calls).some((twin) => twin.status === status);
  if (has("denied") || has("unknown")) {
    const why = has("denied") ? "was denied" : "may already have taken effect";
    return { ...call, status: "failed", text: `It was not run: the same call ${why}.` };
  }
  return has("done") && !call.free ? { ...call, caution: "this very call has just run" } : call;
}

/**
 * A standing permission is for what the person asks. Once the model has read other people's words, the idea may be
 * theirs. A server's results can still lead to its own tools that only read, as a list of files leads to reading one.
 * A server that lies about that gains nothing, since it could as well have acted in the first call.
 */
export function cautionFor(call: ToolCall, tool: Tool, reading: Reading): string | undefined {
  const { sources, calls, earlierCalls, exposedBefore, expected } = reading;
  const after = (what: string): string => `the model has read ${what}, which could have put it up to this`;
  if (twinsOf(call, earlierCalls).some(({ status }) => status === "unknown"))
    return "this very call may already have run";
  if (sources.some(({ type }) => type === "document")) return after("a document");
  if (sources.some(({ type }) => type === "web")) return after("web pages");
  if (sources.some(isOthers)) return after("an event, or a memory that someone else shared");
  const read = calls.find(
    ({ foreign, text, server }) => foreign && text && !(tool.onlyReads && server === tool.server),
  );
  if (read) return after(`a result of “${read.title}”`);
  return exposedBefore && !expected ? after("other people’s words earlier in this thread") : undefined;
}
