import { clip } from "@/lib/text";
import type { ModelProfile } from "./profile";

export interface Budget {
  promptTokens: number;
  outputTokens: number;
}

/** What a local model is always given to read, and how long it may be left reading beyond that. */
const READING = { leastTokens: 1_200, seconds: 30 };
/** Below so many tokens a second, every sentence of a prompt is felt. */
const SLOW_READING = 100;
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

/** What one request may use, given the model's window and the provider's allowance. `scale` shrinks it. */
export function budgetFor(profile: ModelProfile, scale = 1): Budget {
  const total = Math.floor(Math.min(profile.window, profile.tokensPerMinute * SHARE_OF_MINUTE) * scale);
  const outputTokens = Math.min(profile.outputTokens, Math.floor(total / 4));
  return { promptTokens: total - outputTokens, outputTokens };
}

/** The most source text that is worth the wait, whatever room the window has. */
export function readableTokens({ local, speed }: ModelProfile): number {
  return local ? Math.max(READING.leastTokens, speed.read * READING.seconds) : Number.POSITIVE_INFINITY;
}

export const isSlowReader = ({ local, speed }: ModelProfile): boolean => local && speed.read < SLOW_READING;
