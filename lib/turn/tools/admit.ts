import { messageOf } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import type { RequestedCall } from "@/lib/models/tool-calling";
import { clip, isStorableJson, storable } from "@/lib/text";
import type { Tool } from "@/lib/tools/tool";
import { newCallId, type ToolCall } from "./calls";

function checked({ input, problem }: RequestedCall, tool: Tool): unknown {
  if (problem) throw new Error(problem);
  if (typeof input !== "object" || !input || Array.isArray(input)) throw new Error("it must be a JSON object");
  const json = JSON.stringify(input);
  if (json.length > LIMITS.toolInputCharacters)
    throw new Error(`it can have at most ${LIMITS.toolInputCharacters.toLocaleString("en")} characters`);
  if (!isStorableJson(json)) throw new Error("it holds NUL or half of a surrogate pair");
  return tool.check(input);
}

function codeIn({ schema }: Tool): ToolCall["code"] {
  const languages = Object.entries(Object(schema.properties)).flatMap(([field, about]) => {
    const language = /\/(?:x-)?(\w{1,20})$/.exec(String(Object(about).contentMediaType))?.[1];
    return language ? [[storable(field), language]] : [];
  });
  return languages.length ? Object.fromEntries(languages) : undefined;
}

/** Turns what a model asked for into a call that waits to be run, or one that has already failed. */
export function admit(request: RequestedCall, tool: Tool | undefined, place: Pick<ToolCall, "step" | "at">): ToolCall {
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
  return {
    ...call,
    input: JSON.stringify(input),
    code: codeIn(tool),
    onlyReads: tool.readOnly || tool.onlyReads || undefined,
    status: "waiting",
  };
}
