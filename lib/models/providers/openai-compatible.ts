import { createOpenAICompatible, type OpenAICompatibleProvider } from "@ai-sdk/openai-compatible";
import { APICallError } from "@ai-sdk/provider";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { type Settings, settings } from "@/lib/settings";
import type { ChatModel, ProviderName } from "../chat-model";
import { diagnose } from "../failures";
import { fetchJson } from "./fetch-json";

const OPENAI = "https://api.openai.com/v1";
const NOT_FOR_CHAT = /embed|whisper|tts|audio|image|dall-e|moderation|rerank|guard|orpheus|transcribe|realtime/i;

export const forChat = (listed: { id: string }[]): string[] =>
  listed.map(({ id }) => id).filter((id) => !NOT_FOR_CHAT.test(id));

const size = z.number().nullish();
const listing = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      active: z.boolean().nullish(),
      context_window: size,
      context_length: size,
      max_model_len: size,
    }),
  ),
});

export async function listModels(
  baseURL: string,
  key: string | undefined,
): Promise<{ id: string; window: number | undefined }[]> {
  const { data } = await fetchJson(`${baseURL}/models`, listing, {
    headers: key ? { authorization: `Bearer ${key}` } : {},
  });
  return data
    .filter(({ active }) => active !== false)
    .map((model) => ({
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

export async function openAiChatModels({ OPENAI_BASE_URL = OPENAI, OPENAI_API_KEY }: Settings): Promise<string[]> {
  return forChat(await listModels(OPENAI_BASE_URL, OPENAI_API_KEY));
}

/** A server that has no list of models may still answer. One that is away, or refuses the key, will not. */
export function misgivingAbout(provider: ProviderName, error: unknown): string | undefined {
  const hopeless = APICallError.isInstance(error) && (error.statusCode ?? 401) === 401;
  return hopeless ? diagnose(provider, error).error.message : undefined;
}

export async function openAiModel(name: string | undefined): Promise<ChatModel> {
  const { OPENAI_BASE_URL = OPENAI, OPENAI_API_KEY, CHAT_CONTEXT_TOKENS } = settings();
  let misgiving: string | undefined;
  const listed = await listModels(OPENAI_BASE_URL, OPENAI_API_KEY).catch((error: unknown) => {
    if (!name) throw error;
    misgiving = misgivingAbout("openai", error);
    return [];
  });
  const offered = forChat(listed);
  // A server of one's own offers a few models. Among a hosted service's many, the first is an arbitrary bill.
  const id = name ?? (offered.length <= 5 ? offered[0] : undefined);
  if (!id) {
    const examples = offered.length ? ` It offers ${offered.slice(0, 4).join(", ")} and others.` : "";
    throw new FootnoteError(
      "model_unavailable",
      `Choose the model that the server should use, or make one the default in Settings or CHAT_MODEL.${examples}`,
    );
  }
  return {
    provider: "openai",
    id,
    language: openAiProvider().chatModel(id),
    window: listed.find((model) => model.id === id)?.window ?? CHAT_CONTEXT_TOKENS,
    misgiving,
  };
}
