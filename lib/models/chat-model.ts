import type { LanguageModelV4, SharedV4ProviderOptions } from "@ai-sdk/provider";

export type ProviderName = "groq" | "openai" | "azure" | "ollama" | "builtin";

/** `chat` answers. `fast` routes, titles, summarises and extracts. */
export type ModelRole = "chat" | "fast";

/** What a thread asks for. `none` is quote mode, and has no id. */
export type ModelChoice = { provider: ProviderName | "none"; id: string };

export interface ChatModel {
  provider: ProviderName;
  id: string;
  language: LanguageModelV4;
  /** Prompt and reply together, in tokens. */
  window: number;
  /** The provider's allowance, assumed until its replies say otherwise. */
  tokensPerMinute?: number;
  /** Why it will probably fail, going by the provider's list of models. It is tried all the same. */
  misgiving?: string;
  options?(outputTokens: number): SharedV4ProviderOptions;
}

export const PROVIDER_LABEL: Record<ProviderName, string> = {
  groq: "Groq",
  openai: "The model server",
  azure: "Azure OpenAI",
  ollama: "Ollama",
  builtin: "The built-in model",
};

/** The built-in model is too small to be trusted with routing or JSON: local signals and rules serve instead. */
export function isCapable(model: ChatModel | undefined): model is ChatModel {
  return model !== undefined && model.provider !== "builtin";
}
