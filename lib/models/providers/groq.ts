import { createGroq } from "@ai-sdk/groq";
import { type Settings, settings } from "@/lib/settings";
import type { ChatModel, ModelRole } from "../chat-model";
import { forChat, listModels, misgivingAbout } from "./openai-compatible";

/** Groq counts its limits for each model, so two models keep background work out of the answers' allowance. */
const DEFAULT_MODELS: Record<ModelRole, string> = { chat: "openai/gpt-oss-120b", fast: "openai/gpt-oss-20b" };
const FREE_TIER_TOKENS_PER_MINUTE = 8_000;

/** Groq's own SDK takes the bare origin, so people set it both ways. */
const rootOf = (address: string): string => (new URL(address).pathname === "/" ? `${address}/openai/v1` : address);

export async function groqChatModels({ GROQ_BASE_URL, GROQ_API_KEY }: Settings): Promise<string[]> {
  return forChat(await listModels(rootOf(GROQ_BASE_URL), GROQ_API_KEY)).sort();
}

export async function groqModel(role: ModelRole, name: string | undefined): Promise<ChatModel> {
  const { GROQ_API_KEY, GROQ_BASE_URL, CHAT_CONTEXT_TOKENS } = settings();
  const baseURL = rootOf(GROQ_BASE_URL);
  const id = name ?? DEFAULT_MODELS[role];
  let misgiving: string | undefined;
  const listed = await listModels(baseURL, GROQ_API_KEY).catch((error: unknown) => {
    misgiving = misgivingAbout("groq", error);
    return [];
  });
  const own = listed.find((model) => model.id === id);
  if (listed.length && !own) misgiving = `Groq no longer offers ${id}. Choose another model.`;
  return {
    provider: "groq",
    id,
    language: createGroq({ baseURL, apiKey: GROQ_API_KEY })(id),
    window: own?.window ?? CHAT_CONTEXT_TOKENS,
    misgiving,
    tokensPerMinute: FREE_TIER_TOKENS_PER_MINUTE,
    // Reasoning is paid for out of the reply's tokens.
    options: () => ({ groq: id.includes("gpt-oss") ? { reasoningEffort: "low" } : {} }),
  };
}
