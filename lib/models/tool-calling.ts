import { APICallError, type SharedV4ProviderOptions } from "@ai-sdk/provider";
import { messageOf } from "@/lib/errors";
import { clip, oneLine } from "@/lib/text";
import { estimateTokens } from "./budget";
import type { ChatModel } from "./chat-model";
import { learn } from "./learned";

/** A tool as a model is told of it. */
export interface ToolOffer {
  name: string;
  description: string;
  /** The JSON Schema of its input. */
  schema: Record<string, unknown>;
}

/** Reasoning as its server sent it. DeepSeek, Anthropic and OpenAI each want it back with the calls that it led to. */
export interface Thought {
  text: string;
  providerOptions?: SharedV4ProviderOptions;
}

export interface RequestedCall {
  name: string;
  /** Unchecked. It is text where the model wrote no valid JSON. */
  input: unknown;
  /** Why the provider itself turned the call down. */
  problem?: string;
  /** JSON that the provider wants to see again with the call. Gemini refuses a conversation without it. */
  signature?: string;
}

const HAS_NO_TOOLS =
  /(?:not|n't) support\W+(?:\w+\W+){0,2}(?:tool|function)|(?:tool|function)[^.]{0,40}(?:not (?:supported|enabled)|unsupported|requires --)|(?:unsupported|unrecognized)[^.]{0,40}tools|no endpoints found that support tool/i;

/** JSON's punctuation runs together into fewer tokens than it has marks. */
export function tokensOf(tools: ToolOffer[]): number {
  const text = JSON.stringify(tools.map(({ name, description, schema }) => [name, description, schema]));
  return tools.length && estimateTokens(text.replace(/[[\]{}":,]+/g, ", ")) + 12 * tools.length;
}

const wordsOf = (error: unknown): string =>
  `${messageOf(error)} ${APICallError.isInstance(error) ? error.responseBody : JSON.stringify(error)}`;

/** Groq checks a call itself, and reports one that is malformed as the failure of the whole request. */
export function garbledCall(error: unknown): RequestedCall | undefined {
  const words = wordsOf(error);
  if (!/tool_use_failed|tool call validation|pars\w+ tool call|failed to call a function|called a tool/i.test(words))
    return undefined;
  const name = /(?:for tool|call tool|"name\\*":) ?\\*['"]?([\w-]{1,64})/.exec(words)?.[1] ?? "unknown";
  return { name, input: {}, problem: clip(oneLine(messageOf(error)), 400) };
}

/** Servers refuse tools in many words. llama.cpp does it with a 500. */
export function refusesTools(model: ChatModel, error: unknown): boolean {
  if (!APICallError.isInstance(error)) return false;
  const words = wordsOf(error);
  if (HAS_NO_TOOLS.test(words) && !/schema/i.test(words)) {
    learn(model, { refusedToolsAt: Date.now() });
    return true;
  }
  return (
    [400, 422].includes(error.statusCode ?? 0) && /tool|function/i.test(words) && !/context[_ ]length/i.test(words)
  );
}
