const NAMES = new Map([
  ["groq", "Groq"],
  ["azure", "Azure OpenAI"],
  ["openai", "OpenAI-compatible server"],
  ["anthropic", "Anthropic"],
  ["gemini", "Gemini"],
  ["ollama", "Ollama"],
  ["builtin", "Built in"],
  ["none", "No model"],
]);

/** A connection that the person has named goes by that name. */
export const providerName = (provider: string): string => NAMES.get(provider) ?? provider;

export function nameOf({ provider, id }: { provider: string; id?: string }): string {
  return provider === "none" ? "Quote mode" : id || providerName(provider);
}
