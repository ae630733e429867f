import { createOllama, type OllamaProvider } from "ollama-ai-provider-v2";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { type Settings, settings } from "@/lib/settings";
import type { ChatModel } from "../chat-model";
import { fetchJson } from "./fetch-json";

const tags = z.object({
  models: z.array(z.object({ name: z.string(), capabilities: z.array(z.string()).optional() })),
});
const shown = z.object({ model_info: z.record(z.string(), z.unknown()).default({}) });

const api = ({ OLLAMA_HOST }: Settings = settings()): string => `${OLLAMA_HOST ?? "http://127.0.0.1:11434"}/api`;

/** Left alone, Ollama cuts an overlong prompt silently, system prompt first. This makes it an error, which is handled. */
const refuseOverflow: typeof fetch = (url, init) => {
  if (!String(url).endsWith("/chat") || typeof init?.body !== "string") return fetch(url, init);
  return fetch(url, { ...init, body: JSON.stringify({ ...JSON.parse(init.body), truncate: false, shift: false }) });
};

export function ollamaProvider(): OllamaProvider {
  return createOllama({ baseURL: api(), fetch: refuseOverflow });
}

export async function ollamaChatModels(at: Settings): Promise<string[]> {
  const { models } = await fetchJson(`${api(at)}/tags`, tags);
  return models
    .filter(({ name, capabilities }) => capabilities?.includes("completion") ?? !/embed|minilm|bge/i.test(name))
    .map(({ name }) => name);
}

async function firstChatModel(): Promise<string> {
  // A cloud model would send text off this machine, so it is used only when named.
  const usable = (await ollamaChatModels(settings())).find((name) => !/[:-]cloud$/.test(name));
  if (!usable)
    throw new FootnoteError(
      "provider_failed",
      "Ollama has no chat model yet. Get one with `ollama pull qwen3:4b`, then try again.",
    );
  return usable;
}

export function ollamaHasChatModel(): Promise<boolean> {
  return firstChatModel().then(
    () => true,
    () => false,
  );
}

export async function ollamaModel(name: string | undefined): Promise<ChatModel> {
  const id = name ?? (await firstChatModel());
  const { model_info } = await fetchJson(`${api()}/show`, shown, {
    method: "POST",
    body: JSON.stringify({ model: id }),
  });
  const trained = Object.entries(model_info).find(([key]) => /^[^.]+\.context_length$/.test(key))?.[1];
  // Ollama allocates whatever window is asked for, and a model's full one can take tens of gigabytes.
  const window = Math.min(Number(trained) || Number.POSITIVE_INFINITY, settings().CHAT_CONTEXT_TOKENS);
  return {
    provider: "ollama",
    id,
    language: ollamaProvider()(id),
    window,
    options: (outputTokens) => ({ ollama: { think: false, options: { num_ctx: window, num_predict: outputTokens } } }),
  };
}
