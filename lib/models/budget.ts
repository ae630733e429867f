import { singleton } from "@/lib/singleton";
import { clip } from "@/lib/text";
import type { ChatModel } from "./chat-model";

export interface Budget {
  promptTokens: number;
  outputTokens: number;
}

/** Beyond this, a longer prompt mostly buys waiting and cost. */
const LARGEST_REQUEST = 48_000;
/** A request's prompt and its allowance for the reply count against the minute together, and must leave some over. */
const SHARE_OF_MINUTE = 0.7;

/** Errs high, for any tokeniser: digits and symbols cost more than letters, and scripts other than Latin more still. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const letterOrSpace = code === 32 || ((code | 32) >= 97 && (code | 32) <= 122);
    tokens += letterOrSpace ? 0.26 : code < 0x900 ? 0.7 : 1.2;
  }
  return Math.ceil(tokens);
}

/** The start of a text, within a number of tokens. */
export function clipToTokens(text: string, tokens: number): string {
  let kept = text;
  for (let size = estimateTokens(kept); size > Math.max(tokens, 2); size = estimateTokens(kept)) {
    kept = clip(kept, Math.floor((kept.length * Math.max(tokens, 0)) / size) - 1);
  }
  return kept;
}

const learnedLimits = (): Map<string, number> => singleton("rate limits", () => new Map());

/** Notes the allowance that a reply's headers report, so that later prompts fit it. */
export function learnRateLimit(model: ChatModel, headers: Record<string, string> | undefined): void {
  const limit = Number(headers?.["x-ratelimit-limit-tokens"]);
  if (limit > 0) learnedLimits().set(`${model.provider}/${model.id}`, limit);
}

export function tokensPerMinute(model: ChatModel): number {
  return learnedLimits().get(`${model.provider}/${model.id}`) ?? model.tokensPerMinute ?? Number.POSITIVE_INFINITY;
}

/** What one request may use, given the model's window and the provider's allowance. `scale` shrinks it. */
export function budgetFor(model: ChatModel, scale = 1): Budget {
  const total = Math.floor(Math.min(model.window, tokensPerMinute(model) * SHARE_OF_MINUTE, LARGEST_REQUEST) * scale);
  const outputTokens = Math.min(8_192, Math.floor(total / 4));
  return { promptTokens: total - outputTokens, outputTokens };
}
