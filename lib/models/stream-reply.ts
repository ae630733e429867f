import { APICallError } from "@ai-sdk/provider";
import {
  extractReasoningMiddleware,
  isStepCount,
  type ModelMessage,
  streamText,
  type ToolSet,
  wrapLanguageModel,
} from "ai";
import type { Actor } from "@/lib/db/client";
import { FootnoteError, messageOf } from "@/lib/errors";
import { singleton } from "@/lib/singleton";
import { learnRateLimit } from "./budget";
import { logged, type Usage } from "./call-log";
import { type ChatModel, isCapable, PROVIDER_LABEL } from "./chat-model";
import { diagnose } from "./failures";
import { type Wait, withRetries } from "./retry";

export interface ReplyRequest {
  actor: Actor;
  model: ChatModel;
  instructions: string;
  messages: ModelMessage[];
  /** Dropped, with no error, where the server or the model turns out to have no tools. */
  tools?: ToolSet;
  outputTokens: number;
  signal: AbortSignal;
  onText(text: string): void;
  onReasoning(text: string): void;
  /** Called when the model calls a tool, and again with the outcome. */
  onTool(use: { id: string; name: string; input: string; output?: string; error?: string }): void;
  onWait(wait: Wait): void;
}

export interface Reply {
  /** The model ran out of tokens before it had finished. */
  cutShort: boolean;
  usage: Usage;
}

/** A local model on a slow processor can take minutes to read a prompt before its first token. */
const SILENCE_LIMIT_MS = 180_000;
const PATIENCE_SECONDS = 180;
const MOST_STEPS = 4;

const withoutTools = (): Set<string> => singleton("models without tools", () => new Set());
const nameOf = ({ provider, id }: ChatModel): string => `${provider}/${id}`;

export function takesTools(model: ChatModel): boolean {
  return isCapable(model) && !withoutTools().has(nameOf(model));
}

const asText = (value: unknown): string => (typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? ""));

async function attempt(request: ReplyRequest, onText: (text: string) => void): Promise<Reply> {
  const { model, outputTokens } = request;
  const label = PROVIDER_LABEL[model.provider];
  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(), SILENCE_LIMIT_MS);
  try {
    const { stream } = streamText({
      model: wrapLanguageModel({ model: model.language, middleware: extractReasoningMiddleware({ tagName: "think" }) }),
      instructions: request.instructions,
      messages: request.messages,
      tools: request.tools,
      stopWhen: isStepCount(MOST_STEPS),
      prepareStep: ({ stepNumber }) => (stepNumber === MOST_STEPS - 1 ? { activeTools: [] } : undefined),
      maxOutputTokens: outputTokens,
      providerOptions: model.options?.(outputTokens),
      abortSignal: AbortSignal.any([request.signal, stalled.signal]),
      maxRetries: 0,
      onError: () => {}, // errors arrive in the stream
    });
    const usage = { inputTokens: 0, outputTokens: 0 };
    let [steps, calledTool] = [0, false];
    for await (const part of stream) {
      watchdog.refresh();
      if (part.type === "text-delta") onText(part.text);
      if (part.type === "reasoning-end") request.onReasoning("\n\n");
      if (part.type === "reasoning-delta") request.onReasoning(part.text);
      if (part.type === "tool-call" || part.type === "tool-result" || part.type === "tool-error")
        request.onTool({
          id: `${steps}:${part.toolCallId}`,
          name: part.toolName,
          input: asText(part.input),
          output: part.type === "tool-result" ? asText(part.output) : undefined,
          error: part.type === "tool-error" ? messageOf(part.error) : undefined,
        });
      if (part.type === "error") throw part.error;
      if (part.type === "tool-call") calledTool = true;
      if (part.type !== "finish-step") continue;
      usage.inputTokens += part.usage.inputTokens ?? 0;
      usage.outputTokens += part.usage.outputTokens ?? 0;
      learnRateLimit(model, part.response.headers);
      if (part.finishReason === "content-filter") {
        throw new FootnoteError(
          "provider_failed",
          `${label} withheld the answer under its content filter. Try rewording your message.`,
        );
      }
      if (calledTool && ++steps < MOST_STEPS) {
        calledTool = false;
        onText("\n\n");
        continue;
      }
      // A stream that ends without saying why was cut off.
      if (part.rawFinishReason) return { cutShort: part.finishReason === "length", usage };
    }
    request.signal.throwIfAborted();
    if (stalled.signal.aborted)
      throw new FootnoteError("provider_failed", `${label} sent nothing for three minutes. Try again.`);
    throw new Error("the reply broke off");
  } catch (error) {
    if (APICallError.isInstance(error)) learnRateLimit(model, error.responseHeaders);
    throw error;
  } finally {
    clearTimeout(watchdog);
    stalled.abort(); // closes the connection, whichever way the loop was left
  }
}

/** Servers refuse tools in many words, and a model may garble a call. Either way it can still answer without them. */
async function attemptWithFallback(
  request: ReplyRequest,
  onText: (text: string) => void,
  started: () => boolean,
): Promise<Reply> {
  if (!request.tools) return attempt(request, onText);
  try {
    const reply = await attempt(request, onText);
    if (started()) return reply;
  } catch (error) {
    const words = `${messageOf(error)} ${APICallError.isInstance(error) ? error.responseBody : JSON.stringify(error)}`;
    if (started() || request.signal.aborted || !/tool|function/i.test(words)) throw error;
    if (/support|enable|requires/i.test(words)) withoutTools().add(nameOf(request.model));
  }
  return attempt({ ...request, tools: undefined }, onText);
}

/** Streams one answer. Failures are retried only until the first text has been passed on, so nothing is ever doubled. */
export function streamReply(request: ReplyRequest): Promise<Reply> {
  const { actor, model, signal, onWait } = request;
  let started = false;
  const onText = (text: string): void => {
    const piece = started ? text : text.trimStart();
    if (!piece) return;
    started = true;
    request.onText(piece);
  };
  return withRetries(model.provider, { signal, onWait, patienceSeconds: PATIENCE_SECONDS }, () =>
    logged({ actor, purpose: "answer", provider: model.provider, model: model.id, signal }, async () => {
      try {
        const reply = await attemptWithFallback(request, onText, () => started);
        if (!started) throw new Error("the reply was empty");
        return reply;
      } catch (error) {
        if (!started || signal.aborted) throw error;
        throw new FootnoteError("provider_failed", diagnose(model.provider, error).error.message, { cause: error });
      }
    }),
  );
}
