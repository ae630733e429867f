import type { Actor } from "@/lib/db/client";
import { isFootnoteError, logError, messageOf, toErrorBody } from "@/lib/errors";
import { logged } from "@/lib/models/call-log";
import { clip, count, oneLine, storable } from "@/lib/text";
import { storeFile } from "./files";
import { keptParts } from "./kept-parts";
import type { Part } from "./parts";
import type { Outcome, Tool } from "./tool";

/** The most that a model is told. A prompt may have room for less. */
const CHARACTERS = { result: 24_000, error: 3_000 };

export const MAY_HAVE_RUN =
  "It may or may not have taken effect, and is not run again. Check before you ask for it anew.";

export interface Result {
  status: Outcome["status"];
  text: string;
  parts: Part[];
}

async function outcomeOf(tool: Tool, input: unknown, actor: Actor, stop: AbortSignal): Promise<Outcome> {
  const timeUp = new AbortController();
  const timer = setTimeout(() => timeUp.abort(), tool.seconds * 1_000);
  const signal = AbortSignal.any([stop, timeUp.signal]);
  const cutOff = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
  try {
    return await Promise.race([tool.run(input, { actor, signal }), cutOff]);
  } catch (error) {
    stop.throwIfAborted();
    if (isFootnoteError(error) && !signal.aborted) return { status: "failed", text: error.message };
    const cause = signal.aborted
      ? `It gave no answer in ${count(tool.seconds, "second")}.`
      : tool.server
        ? `No usable answer came back (${clip(oneLine(messageOf(error)), 200)}).`
        : toErrorBody(error).message;
    return tool.readOnly ? { status: "failed", text: cause } : { status: "unknown", text: `${cause} ${MAY_HAVE_RUN}` };
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Runs a tool once, within its time, and stores its files with an answer. Call it only with the person's approval.
 * It throws only when the signal aborts.
 */
export async function runTool(
  tool: Tool,
  input: unknown,
  { actor, answerId, signal }: { actor: Actor; answerId: string; signal: AbortSignal },
): Promise<Result> {
  signal.throwIfAborted();
  const call = { actor, purpose: tool.name, provider: tool.server ?? "tool", signal };
  const {
    status,
    text,
    parts: given = [],
  } = await logged(call, async () => {
    const outcome = await outcomeOf(tool, input, actor, signal);
    return { ...outcome, failed: outcome.status !== "done" };
  });
  const parts: Part[] = [];
  for (const part of keptParts(given)) {
    try {
      parts.push(part.type === "new-file" ? await storeFile(actor, answerId, part) : part);
    } catch (error) {
      logError("storing a tool's file", error);
      parts.push({
        type: "text",
        text: `A file in this result could not be stored. ${isFootnoteError(error) ? error.message : ""}`.trim(),
      });
    }
  }
  const most = status === "done" ? CHARACTERS.result : CHARACTERS.error;
  return { status, text: storable(text.length > most ? `${clip(text, most)}\n[The rest was cut.]` : text), parts };
}
