import { createOpenAICompatible, type OpenAICompatibleProvider } from "@ai-sdk/openai-compatible";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import type { ChatModel } from "../chat-model";
import { fetchJson } from "./fetch-json";

const OPENAI = "https://api.openai.com/v1";
const NOT_FOR_CHAT = /embed|whisper|tts|audio|image|dall-e|moderation|rerank/i;

const size = z.number().nullish();
const listing = z.object({
  data: z.array(z.object({ id: z.string(), context_window: size, context_length: size, max_model_len: size })),
});

export async function listModels(
  baseURL: string,
  key: string | undefined,
): Promise<{ id: string; window: number | undefined }[]> {
  const { data } = await fetchJson(`${baseURL}/models`, listing, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
  });
  return data.map((model) => ({
    id: model.id,
    window: model.context_window ?? model.context_length ?? model.max_model_len ?? undefined,
  }));
}

/** OpenAI's reasoning models refuse the older name, which is the only one that many other servers know. */
export function withMaxCompletionTokens({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}

export function openAiProvider(): OpenAICompatibleProvider {
  const { OPENAI_BASE_URL: baseURL = OPENAI, OPENAI_API_KEY: apiKey } = settings();
  return createOpenAICompatible({
    name: "openai",
    baseURL,
    apiKey,
    includeUsage: true,
    supportsStructuredOutputs: true,
    transformRequestBody: baseURL === OPENAI ? withMaxCompletionTokens : undefined,
  });
}

export async function openAiModel(name: string | undefined): Promise<ChatModel> {
  const { OPENAI_BASE_URL = OPENAI, OPENAI_API_KEY, CHAT_CONTEXT_TOKENS } = settings();
  const listed = await listModels(OPENAI_BASE_URL, OPENAI_API_KEY).catch((error: unknown) => {
    if (!name) throw error;
    return [];
  });
  const offered = listed.map((model) => model.id).filter((id) => !NOT_FOR_CHAT.test(id));
  // A server of one's own offers a few models. Among a hosted service's many, the first is an arbitrary bill.
  const id = name ?? (offered.length <= 5 ? offered[0] : undefined);
  if (!id) {
    const examples = offered.length ? ` It offers ${offered.slice(0, 4).join(", ")} and others.` : "";
    throw new FootnoteError("provider_failed", `Set CHAT_MODEL to the model that the server should use.${examples}`);
  }
  return {
    provider: "openai",
    id,
    language: openAiProvider().chatModel(id),
    window: listed.find((model) => model.id === id)?.window ?? CHAT_CONTEXT_TOKENS,
  };
}
