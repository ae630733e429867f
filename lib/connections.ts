/** The outside services that can be set up in Settings, and the settings that their fields stand for. */
export const CONNECTIONS = {
  groq: { key: "GROQ_API_KEY" },
  anthropic: { key: "ANTHROPIC_API_KEY" },
  gemini: { key: "GEMINI_API_KEY" },
  ollama: { address: "OLLAMA_HOST" },
  openai: { address: "OPENAI_BASE_URL", key: "OPENAI_API_KEY" },
  tavily: { key: "TAVILY_API_KEY" },
  searxng: { address: "SEARXNG_URL" },
  stocks: { key: "STOCK_API_KEY" },
} as const;

export type ConnectionName = keyof typeof CONNECTIONS;
export type ConnectionField = "address" | "key";
export type ConnectionValues = Partial<Record<ConnectionField, string>>;
export type StorableSetting = { [Name in ConnectionName]: ValueOf<(typeof CONNECTIONS)[Name]> }[ConnectionName];
type ValueOf<Fields> = Fields[keyof Fields];

export const CONNECTION_NAMES = Object.keys(CONNECTIONS) as ConnectionName[];

export const isConnectionName = (name: string): name is ConnectionName => Object.hasOwn(CONNECTIONS, name);

/** Any number of model servers can be added beside those, each under a name of the person's. A preset fills in the form. */
export const PRESETS = {
  openrouter: { title: "OpenRouter", address: "https://openrouter.ai/api/v1", needsKey: true },
  lmstudio: { title: "LM Studio", address: "http://127.0.0.1:1234/v1", needsKey: false },
  llamacpp: { title: "llama.cpp", address: "http://127.0.0.1:8080/v1", needsKey: false },
  ollama: { title: "Another Ollama", address: "http://127.0.0.1:11434", needsKey: false },
  compatible: { title: "Other server", address: "", needsKey: false },
} as const;

export type Preset = keyof typeof PRESETS;
export const PRESET_NAMES = Object.keys(PRESETS) as Preset[];

/** What the stored setting of such a server starts with. */
export const NAMED_PREFIX = "server ";

/** It answers without first thinking aloud, which `qwen3:4b` cannot be kept from. */
export const OLLAMA_SUGGESTION = "ollama pull qwen3:4b-instruct";

/** There is one search provider at a time. */
export const RIVAL: Partial<Record<ConnectionName, ConnectionName>> = { tavily: "searxng", searxng: "tavily" };

export function fieldsOf(name: ConnectionName): [ConnectionField, StorableSetting][] {
  return Object.entries(CONNECTIONS[name]) as [ConnectionField, StorableSetting][];
}

/**
 * The setting in the environment that takes a connection out of the page's hands. One setting locks all the fields, or
 * a key from the environment could be sent to an address from the page.
 */
export function lockOn(
  name: ConnectionName,
  environment: Partial<Record<StorableSetting, string>>,
): StorableSetting | undefined {
  const rival = RIVAL[name];
  return [...fieldsOf(name), ...(rival ? fieldsOf(rival) : [])].find(([, setting]) => environment[setting])?.[1];
}

/** All that is sent to check a search provider, and a key for stock prices. */
export const TEST_QUERY = "dictionary";
export const TEST_SYMBOL = "IBM";
