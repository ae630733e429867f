import { APICallError } from "@ai-sdk/provider";
import { messageOf } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { clip, oneLine } from "@/lib/text";
import { estimateTokens } from "./budget";
import { type ChatModel, isCapable } from "./chat-model";

/** A tool as a model is told of it. */
export interface ToolOffer {
  name: string;
  description: string;
  /** The JSON Schema of its input. */
  schema: Record<string, unknown>;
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

const withoutTools = (): Set<string> => singleton("models without tools", () => new Set());
const nameOf = ({ provider, id }: ChatModel): string => `${provider}/${id}`;

export function takesTools(model: ChatModel | undefined): model is ChatModel {
  return isCapable(model) && !withoutTools().has(nameOf(model));
}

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

/** Servers refuse tools in many words. A model that has none at all is not offered any again. */
export function refusesTools(model: ChatModel, error: unknown): boolean {
  const words = wordsOf(error);
  if (
    (APICallError.isInstance(error) && [413, 429].includes(error.statusCode ?? 0)) ||
    /context[_ ]length/i.test(words)
  )
    return false;
  if (!/tool|function/i.test(words)) return false;
  if (/support|enable|requires/i.test(words) && !/schema|parameters/i.test(words)) withoutTools().add(nameOf(model));
  return true;
}
