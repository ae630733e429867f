import type { TextStreamPart, ToolSet } from "ai";
import { FootnoteError } from "@/lib/errors";
import { LIMITS } from "@/lib/limits";
import { paced } from "@/lib/pacing";
import type { Usage } from "./call-log";
import type { ChatModel } from "./chat-model";
import { BrokenReply } from "./failures";
import { learnAndShare } from "./learned";
import { type ReasoningSink, ReasoningSplitter } from "./reasoning";
import { learnRateLimit } from "./refusals";
import { LoopDetector } from "./repetition";
import type { Timing } from "./speed";
import type { RequestedCall, Thought } from "./tool-calling";

export interface Reply {
  /** What the model asks for. Nothing here runs a tool, so a request can safely be made again. */
  calls: RequestedCall[];
  /** The reasoning that the server sent apart, which it may want to see again with the calls. */
  thoughts?: Thought[];
  /** The request has to be made without its pictures. */
  picturesRefused?: boolean;
  /** The model ran out of `tokens` before it had finished, went on past the `size` that a reply can have, or fell into a `loop`. */
  cutShort?: "tokens" | "size" | "loop";
  /** The server would not take the tools, or the model sent nothing. It may still answer without them. */
  toolsRefused?: boolean;
  usage?: Usage;
  timing?: Timing;
}

/** Servers' own words for the two ordinary endings. Any other that the SDK does not know is a failure. */
const FINISHED = /^(eos|eos_token|end_turn|stop_sequence|stop|completed?)$/i;
const OUT_OF_TOKENS = /^(max_tokens|max_output_tokens|model_length|max_length)$/i;

type Part = TextStreamPart<ToolSet>;

function endingOf(model: ChatModel, part: Extract<Part, { type: "finish-step" }>): "whole" | "tokens" {
  const { finishReason, rawFinishReason = "" } = part;
  if (finishReason === "content-filter") {
    const message = `${model.server.label} withheld the answer under its content filter. Try rewording your message.`;
    throw new FootnoteError("provider_failed", message);
  }
  if (finishReason === "length" || OUT_OF_TOKENS.test(rawFinishReason)) return "tokens";
  if (finishReason === "stop" || finishReason === "tool-calls" || FINISHED.test(rawFinishReason)) return "whole";
  throw new BrokenReply(rawFinishReason);
}

/** Passes a stream's text and reasoning on, and throws unless it ends as a reply should. `onProgress` is for anything new in it. */
export async function readReply(
  model: ChatModel,
  stream: AsyncIterable<Part>,
  sink: ReasoningSink,
  { sentAt, onProgress }: { sentAt: number; onProgress(): void },
): Promise<Reply> {
  const expectsUntagged = model.profile.reasoning === "untagged";
  const splitter = new ReasoningSplitter(sink, expectsUntagged);
  const calls: RequestedCall[] = [];
  const thoughts = new Map<string, Thought>();
  const loop = model.profile.local ? new LoopDetector() : undefined;
  let characters = 0;
  let firstAt: number | undefined;
  let ending: "whole" | "tokens" | undefined;
  try {
    for await (const part of paced(stream)) {
      const written = "delta" in part ? part.delta : "text" in part ? part.text : "";
      if (written || part.type === "tool-call") {
        firstAt ??= performance.now();
        onProgress();
      }
      characters += written.length;
      if (characters > LIMITS.replyCharacters) return { calls: [], cutShort: "size" };

      if (part.type === "error") throw part.error;
      if (part.type === "text-delta") splitter.push(part.text);
      if (part.type === "text-delta" && loop?.push(part.text)) return { calls: [], cutShort: "loop" };
      if (part.type === "tool-call")
        calls.push({ name: part.toolName, input: part.input, signature: JSON.stringify(part.providerMetadata) });
      if (part.type === "reasoning-start" || part.type === "reasoning-delta" || part.type === "reasoning-end") {
        const { text = "", providerOptions } = thoughts.get(part.id) ?? {};
        thoughts.set(part.id, { text: text + written, providerOptions: part.providerMetadata ?? providerOptions });
        if (written.trim()) splitter.separateByServer();
        sink.reasoning(part.type === "reasoning-end" ? "\n\n" : written);
      }
      if (part.type !== "finish-step") continue;

      learnRateLimit(model, part.response.headers);
      ending = endingOf(model, part);
      if (ending === "whole" && splitter.sawUntagged !== expectsUntagged)
        learnAndShare(model, { untaggedReasoning: splitter.sawUntagged });
      const { inputTokens = 0, outputTokens = 0, inputTokenDetails, outputTokenDetails } = part.usage;
      // Reasoning that is not sent as it is written would count as time spent reading.
      const timing = firstAt !== undefined &&
        !outputTokenDetails.reasoningTokens && {
          read: { tokens: inputTokens - (inputTokenDetails.cacheReadTokens ?? 0), seconds: (firstAt - sentAt) / 1_000 },
          write: { tokens: calls.length ? 0 : outputTokens - 1, seconds: (performance.now() - firstAt) / 1_000 },
        };
      return {
        calls,
        thoughts: [...thoughts.values()],
        cutShort: ending === "tokens" ? ending : undefined,
        usage: part.usage,
        timing: timing || undefined,
      };
    }
    throw new BrokenReply();
  } finally {
    splitter.end(ending === "whole" && !calls.length);
  }
}
