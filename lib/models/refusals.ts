import { APICallError } from "@ai-sdk/provider";
import { messageOf } from "@/lib/errors";
import type { ChatModel } from "./chat-model";
import { diagnose } from "./failures";
import { learn, learnAndShare, learned } from "./learned";

/** What a refusal, or a reply's headers, teach of a model's limits. */

const SMALLEST_WINDOW = 1_024;
/** Where servers state their window, in a refusal of a prompt that is too long. */
const STATED_WINDOW =
  /"n_ctx":\s*(\d+)|(?:maximum (?:context|prompt|model) (?:length|window|size)|available context size|context length of only|number of tokens allowed)\D{0,12}(\d[\d,]*)|> (\d+) maximum/i;

/** Notes the allowance that a reply's headers report, so that later prompts fit it. */
export function learnRateLimit(model: ChatModel, headers: Record<string, string> | undefined): void {
  const tokensPerMinute = Number(headers?.["x-ratelimit-limit-tokens"]);
  if (tokensPerMinute > 0) learn(model, { tokensPerMinute });
}

/** Shrinks the window after a request was refused as too long: to what the server states, or else to well below that request. */
export function learnFromFailure(model: ChatModel, error: unknown, promptTokens: number, outputTokens: number): void {
  const call = APICallError.isInstance(error) ? error : undefined;
  learnRateLimit(model, call?.responseHeaders);
  const words = call?.responseBody ?? messageOf(error);
  // Groq refuses in the same way what its allowance for a minute cannot hold.
  if (diagnose(model.server, error).error.code !== "prompt_too_large" || words.includes("rate_limit")) return;
  const { window, windowFrom } = model.profile;
  const stated = Number(STATED_WINDOW.exec(words)?.slice(1).find(Boolean)?.replaceAll(",", ""));
  // A window that the server reports is right, and it was the count of tokens that was too low.
  if (!stated && windowFrom === "server") return;
  const to = Math.max(SMALLEST_WINDOW, stated || Math.floor((promptTokens + outputTokens) * 0.6));
  const from = (windowFrom === "refusal" && learned(model).shrunk?.from) || window;
  if (to < window) learnAndShare(model, { shrunk: { from, to, at: Date.now() } });
}
