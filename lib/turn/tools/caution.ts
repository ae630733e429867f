import { isDeepStrictEqual } from "node:util";
import type { Tool } from "@/lib/tools/tool";
import { isFromDocument, isOthers, type Source } from "@/lib/turn/evidence/sources";
import type { ToolCall } from "./calls";

/** When a standing permission does not cover a call. */

/** What the model had read when it made a call. */
export interface Reading {
  sources: Source[];
  /** Of this answer, and of earlier ones as far as the prompt tells of them. */
  calls: ToolCall[];
  earlierCalls: ToolCall[];
  /** The message is an edit, and a tool has acted for another version of it. */
  actedBefore: boolean;
  /** The prompt has documents' titles and headings, or an answer that was written from other people's words. */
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

const duplicatesOf = (call: ToolCall, others: ToolCall[]): ToolCall[] =>
  others.filter(
    ({ id, name, input, withdrawn }) =>
      id !== call.id && name === call.name && (withdrawn || sameInput(input, call.input)),
  );

/** Fails a waiting call whose duplicate was denied or may have run, and cautions one whose duplicate has run. */
export function checkDuplicateCall(call: ToolCall, calls: ToolCall[]): ToolCall {
  const has = (status: ToolCall["status"]): boolean =>
    duplicatesOf(call, calls).some((other) => other.status === status);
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
  const { sources, calls, earlierCalls, exposedBefore, expected, actedBefore } = reading;
  const after = (what: string): string => `the model has read ${what}, which could have put it up to this`;
  if (duplicatesOf(call, earlierCalls).some(({ status }) => status === "unknown"))
    return "this very call may already have run";
  if (actedBefore && !call.onlyReads) return "the earlier version of this message has already had something done";
  if (sources.some(isFromDocument)) return after("a document");
  if (sources.some(({ span }) => span)) return after("pasted text");
  if (sources.some(({ type }) => type === "web")) return after("web pages");
  if (sources.some(isOthers)) return after("an event, or a memory that someone else shared");
  const read = calls.find(
    ({ foreign, text, server }) => foreign && text && !(tool.onlyReads && server === tool.server),
  );
  if (read) return after(`a result of “${read.title}”`);
  return exposedBefore && !expected ? after("other people’s words earlier in this thread") : undefined;
}
