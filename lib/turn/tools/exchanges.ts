import type { ModelMessage } from "ai";
import { clipToTokens, estimateTokens } from "@/lib/models/budget";
import { delimit } from "@/lib/models/delimit";
import type { Thought } from "@/lib/models/tool-calling";
import { clip } from "@/lib/text";
import type { Conversation } from "@/lib/threads/window";
import type { AnswerDetails } from "../answer";
import type { ToolCall } from "./calls";

/** Calls and their results as a prompt holds them. */

export type Exchange = Pick<ToolCall, "id" | "step" | "at" | "name" | "input" | "status" | "text" | "signature"> & {
  /** Its text is Footnote's own, with anyone else's already delimited. */
  own?: boolean;
};

const FRAME_TOKENS = 40;
const CUT = "\n[The rest was cut to fit.]";
const EARLIER = { answers: 3, withResults: 2, calls: 8 };

/** The most that each may have, if those that need less leave their share to the others. */
function fairShare(sizes: number[], tokens: number): number {
  let left = tokens;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return Math.max(share, 16);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

function cutToFit(exchanges: Exchange[], tokens: number): Exchange[] {
  const sizes = exchanges.flatMap(({ input, text = "" }) => [input, text].map(estimateTokens));
  const most = fairShare(sizes, tokens - FRAME_TOKENS * exchanges.length);
  const cut = (text: string): string => (estimateTokens(text) > most ? clipToTokens(text, most - 10) + CUT : text);
  return exchanges.map((each) => ({ ...each, input: cut(each.input), text: each.text && cut(each.text) }));
}

/** A provider insists on an object, which an input that was malformed or cut is not. */
function asObject(input: string): unknown {
  try {
    const value: unknown = JSON.parse(input);
    if (typeof value === "object" && value && !Array.isArray(value)) return value;
  } catch {}
  return { unreadable: input };
}

const inProse = ({ name, input, status, text = "" }: Exchange): string =>
  delimit("tool_result", `Input: ${input}\n${text}`.trim(), { tool: name, status });

/** The rounds of an answer so far. Without `native` they are plain text, for a request that offers no tools. */
export function exchangeMessages(
  all: Exchange[],
  written: string,
  tokens: number,
  native: boolean,
  thoughts: Record<number, string>,
): { messages: ModelMessage[]; tokens: number } {
  const thoughtsOf = (step: number): Thought[] => JSON.parse(thoughts[step] ?? "[]");
  let from = 0;
  const exchanges = cutToFit(
    all.toSorted((a, b) => a.step - b.step),
    tokens,
  );
  const messages = [...Map.groupBy(exchanges, ({ step }) => step).values()].flatMap((round): ModelMessage[] => {
    const at = round[0]?.at ?? from;
    const said = clip(written.slice(from, at).trim(), 1_000);
    from = at;
    if (!native) {
      return [
        { role: "assistant", content: said || "I will use tools." },
        { role: "user", content: `${round.map(inProse).join("\n")}\nGo on with your answer.` },
      ];
    }
    const calls = round.map(({ id, name, input, signature }) => ({
      type: "tool-call" as const,
      toolCallId: id,
      toolName: name,
      input: asObject(input),
      providerOptions: signature && JSON.parse(signature),
    }));
    const results = round.map(({ id, name, status, text = "", own }) => ({
      type: "tool-result" as const,
      toolCallId: id,
      toolName: name,
      output: { type: "text" as const, value: own ? text : delimit("tool_result", text, { status }) },
    }));
    const reasoning = thoughtsOf(round[0]?.step ?? 0).map((thought) => ({ type: "reasoning" as const, ...thought }));
    return [
      {
        role: "assistant",
        content: [...reasoning, ...(said ? [{ type: "text" as const, text: said }] : []), ...calls],
      },
      { role: "tool", content: results },
    ];
  });
  const sizes = exchanges.map(({ input, text = "" }) => FRAME_TOKENS + estimateTokens(input + text));
  if (native)
    sizes.push(
      ...Object.keys(thoughts).flatMap((step) => thoughtsOf(Number(step)).map(({ text }) => estimateTokens(text))),
    );
  return { messages, tokens: sizes.reduce((sum, size) => sum + size, estimateTokens(written.slice(0, from))) };
}

/** The calls of the last few answers, which a follow-up may refer to. Only the latest keep their results. */
export function earlierCalls({ messages }: Conversation<AnswerDetails>): ToolCall[] {
  const answers = messages.filter(({ role }) => role === "assistant").slice(-EARLIER.answers);
  return answers
    .flatMap(({ details: { calls = [] } }, index) =>
      answers.length - index > EARLIER.withResults ? calls.map((call) => ({ ...call, text: undefined })) : calls,
    )
    .slice(-EARLIER.calls);
}

export function renderEarlier(calls: ToolCall[], tokens: number): string {
  if (!calls.length) return "";
  return `Tool calls in your earlier answers:\n${cutToFit(calls, tokens).map(inProse).join("\n")}`;
}
