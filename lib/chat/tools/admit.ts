import { isDeepStrictEqual } from "node:util";
import { messageOf } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import type { RequestedCall } from "@/lib/models/tool-calling";
import { clip, isStorableJson, storable } from "@/lib/text";
import type { Tool } from "@/lib/tools/tool";
import type { Source } from "../evidence";
import { newCallId, type ToolCall } from "./calls";

/** What the model had read when it made a call. */
export interface Reading {
  sources: Pick<Source, "type">[];
  /** Of this answer, and of earlier ones as far as the prompt tells of them. */
  calls: ToolCall[];
  earlierCalls: ToolCall[];
}

function checked({ input, problem }: RequestedCall, tool: Tool): unknown {
  if (problem) throw new Error(problem);
  if (typeof input !== "object" || !input || Array.isArray(input)) throw new Error("it must be a JSON object");
  const json = JSON.stringify(input);
  if (json.length > LIMITS.toolInputCharacters)
    throw new Error(`it can have at most ${LIMITS.toolInputCharacters.toLocaleString("en")} characters`);
  if (!isStorableJson(json)) throw new Error("it holds NUL or half of a surrogate pair");
  return tool.check(input);
}

function sameInput(json: string, input: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(json), input);
  } catch {
    return false; // of a call that was refused as malformed
  }
}

function codeIn({ schema }: Tool): ToolCall["code"] {
  const languages = Object.entries(Object(schema.properties)).flatMap(([field, about]) => {
    const language = /\/(?:x-)?(\w{1,20})$/.exec(String(Object(about).contentMediaType))?.[1];
    return language ? [[storable(field), language]] : [];
  });
  return languages.length ? Object.fromEntries(languages) : undefined;
}

/**
 * A standing permission is for what the person asks. Once the model has read other people's words, the idea may be
 * theirs. A server's results can still lead to its own tools, as a list of files leads to reading one, unless it says
 * that the tool is a risky one: a hint can add a question, and never takes one away.
 */
export function cautionFor(
  tool: Tool,
  twins: ToolCall[],
  { sources, calls, earlierCalls }: Reading,
): string | undefined {
  if (twins.some(({ status }) => status === "unknown")) return "this very call may already have run";
  if (twins.some((twin) => twin.status === "done" && calls.includes(twin))) return "this very call has just run";
  if (sources.some(({ type }) => type === "document"))
    return "the model has read a document, which could have put it up to this";
  if (sources.some(({ type }) => type === "web"))
    return "the model has read web pages, which could have put it up to this";
  const read = [...calls, ...earlierCalls].find(
    ({ foreign, text, server }) => foreign && text && (tool.risky || !server || server !== tool.server),
  );
  return read && `the model has read a result of “${read.title}”, which could have put it up to this`;
}

/** Turns what a model asked for into a call that waits to be run, or one that has already failed. */
export function admit(
  request: RequestedCall,
  tool: Tool | undefined,
  place: Pick<ToolCall, "step" | "at">,
  reading: Reading,
): ToolCall {
  const name = request.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unknown";
  const { title = name, server, identity = "", free } = tool ?? {};
  const signature = request.signature && request.signature.length < 20_000 ? request.signature : undefined;
  const call = { id: newCallId(), ...place, name, title, server, identity, free, signature };
  const given = JSON.stringify(request.input) ?? "{}";
  const failed = (text: string): ToolCall => ({
    ...call,
    input: clip(given, 4_000),
    status: "failed",
    text: clip(storable(text), 1_000),
  });
  if (!tool) return failed(request.problem ?? "There is no such tool, or it is switched off.");

  let input: unknown;
  try {
    input = JSON.parse(JSON.stringify(checked(request, tool)));
  } catch (error) {
    return failed(`The input was not valid, so nothing was run: ${messageOf(error).replace(/\.$/, "")}.`);
  }
  const twins = [...reading.calls, ...reading.earlierCalls].filter(
    (other) => other.name === name && sameInput(other.input, input),
  );
  const refused = twins.find((twin) => reading.calls.includes(twin) && /^(denied|unknown)$/.test(twin.status));
  if (refused)
    return failed(
      `It was not run: the same call ${refused.status === "denied" ? "was denied" : "may already have taken effect"}.`,
    );
  const caution = free ? undefined : cautionFor(tool, twins, reading);
  return { ...call, input: JSON.stringify(input), code: codeIn(tool), status: "waiting", caution };
}
