import type { ModelChoice } from "@/lib/models/chat-model";

export const PROVIDER_NAMES: Record<ModelChoice["provider"], string> = {
  groq: "Groq",
  azure: "Azure OpenAI",
  openai: "OpenAI-compatible server",
  ollama: "Ollama",
  builtin: "Built in",
  none: "No model",
};

export function nameOf({ provider, id }: { provider: ModelChoice["provider"]; id?: string }): string {
  if (provider === "none") return "Quote mode";
  return provider === "builtin" ? "Built-in model" : id || PROVIDER_NAMES[provider];
}
