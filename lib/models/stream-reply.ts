import { APICallError } from "@ai-sdk/provider";
import { extractReasoningMiddleware, jsonSchema, type ModelMessage, streamText, wrapLanguageModel } from "ai";
import type { Actor } from "@/lib/db/client";
import { FootnoteError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import { count } from "@/lib/text";
import { estimateTokens, learnRateLimit } from "./budget";
import { logged, type Usage } from "./call-log";
import { type ChatModel, PROVIDER_LABEL } from "./chat-model";
import { diagnose } from "./failures";
import { type Wait, withRetries } from "./retry";
import { garbledCall, type RequestedCall, refusesTools, type ToolOffer } from "./tool-calling";

export interface ReplyRequest {
  actor: Actor;
  model: ChatModel;
  instructions: string;
  messages: ModelMessage[];
  tools: ToolOffer[];
  /** After a tool's result, a model may have nothing to add. */
  mayBeEmpty: boolean;
  outputTokens: number;
  signal: AbortSignal;
  /** Nothing is passed on before this. */
  ready: Promise<void>;
  onText(text: string): void;
  onReasoning(text: string): void;
  onWait(wait: Wait): void;
}

export interface Reply {
  /** What the model asks for. Nothing here runs a tool, so a request can safely be made again. */
  calls: RequestedCall[];
  /** The model ran out of tokens before it had finished. */
  cutShort?: boolean;
  /** The server would not take the tools, or the model sent nothing. It may still answer without them. */
  toolsRefused?: boolean;
  usage?: Usage;
}

const PATIENCE_SECONDS = 180;

async function attempt(request: ReplyRequest, onText: (text: string) => void): Promise<Reply> {
  const { model, outputTokens } = request;
  const label = PROVIDER_LABEL[model.provider];
  const stalled = new AbortController();
  // The default is long, since a local model on a slow processor can take minutes to read a prompt.
  const silence = settings().MODEL_SILENCE_SECONDS;
  const watchdog = setTimeout(() => stalled.abort(), silence * 1_000);
  const tools = request.tools.map(({ name, description, schema }) => [
    name,
    { description, inputSchema: jsonSchema(schema) },
  ]);
  try {
    const { stream } = streamText({
      model: wrapLanguageModel({ model: model.language, middleware: extractReasoningMiddleware({ tagName: "think" }) }),
      instructions: request.instructions,
      messages: request.messages,
      tools: tools.length ? Object.fromEntries(tools) : undefined,
      maxOutputTokens: outputTokens,
      providerOptions: model.options?.(outputTokens),
      abortSignal: AbortSignal.any([request.signal, stalled.signal]),
      maxRetries: 0,
      onError: () => {}, // errors arrive in the stream
    });
    const calls: RequestedCall[] = [];
    await request.ready.catch((cause: unknown) => {
      // No fault of the provider's, so it is not tried again.
      throw new FootnoteError("internal", "The answer’s sources could not be stored.", { cause });
    });
    for await (const part of stream) {
      watchdog.refresh();
      if (part.type === "text-delta") onText(part.text);
      if (part.type === "reasoning-end") request.onReasoning("\n\n");
      if (part.type === "reasoning-delta") request.onReasoning(part.text);
      if (part.type === "tool-call")
        calls.push({ name: part.toolName, input: part.input, signature: JSON.stringify(part.providerMetadata) });
      if (part.type === "error") throw part.error;
      if (part.type !== "finish-step") continue;
      learnRateLimit(model, part.response.headers);
      if (part.finishReason === "content-filter") {
        throw new FootnoteError(
          "provider_failed",
          `${label} withheld the answer under its content filter. Try rewording your message.`,
        );
      }
      // A stream that ends without saying why was cut off.
      if (part.rawFinishReason) return { calls, cutShort: part.finishReason === "length", usage: part.usage };
    }
    request.signal.throwIfAborted();
    throw new Error("the reply broke off");
  } catch (error) {
    if (APICallError.isInstance(error)) learnRateLimit(model, error.responseHeaders);
    if (stalled.signal.aborted && !request.signal.aborted)
      throw new FootnoteError("provider_failed", `${label} sent nothing for ${count(silence, "second")}. Try again.`);
    throw error;
  } finally {
    clearTimeout(watchdog);
    stalled.abort(); // closes the connection, whichever way the loop was left
  }
}

/** Streams one reply. Failures are retried only until the first text has been passed on, so nothing is ever doubled. */
export function streamReply(request: ReplyRequest): Promise<Reply> {
  const { actor, model, tools, mayBeEmpty, signal, onWait } = request;
  let started = false;
  let written = 0;
  const estimate = (): number => written + estimateTokens(request.instructions + JSON.stringify(request.messages));
  const onText = (text: string): void => {
    const piece = started ? text : text.trimStart();
    if (!piece) return;
    started = true;
    written += estimateTokens(piece);
    request.onText(piece);
  };
  return withRetries(model.provider, { signal, onWait, patienceSeconds: PATIENCE_SECONDS }, () =>
    logged(
      { actor, purpose: "answer", provider: model.provider, model: model.id, signal, estimate },
      async (): Promise<Reply> => {
        try {
          const reply = await attempt(request, onText);
          if (started || reply.calls.length || mayBeEmpty) return reply;
          if (tools.length) return { ...reply, toolsRefused: true };
          throw new Error("the reply was empty");
        } catch (error) {
          if (signal.aborted) throw error;
          const garbled = tools.length || mayBeEmpty ? garbledCall(error) : undefined;
          if (garbled) return { calls: [garbled] };
          if (!started && tools.length && refusesTools(model, error)) return { calls: [], toolsRefused: true };
          if (!started) throw error;
          throw new FootnoteError("provider_failed", diagnose(model.provider, error).error.message, { cause: error });
        }
      },
    ),
  );
}
