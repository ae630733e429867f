import { createGroq } from "@ai-sdk/groq";
import { settings } from "@/lib/settings";
import type { ChatModel, ModelRole } from "../chat-model";
import { listModels } from "./openai-compatible";

/** Groq counts its limits for each model, so two models keep background work out of the answers' allowance. */
const DEFAULT_MODELS: Record<ModelRole, string> = { chat: "openai/gpt-oss-120b", fast: "openai/gpt-oss-20b" };
const FREE_TIER_TOKENS_PER_MINUTE = 8_000;

export async function groqModel(role: ModelRole, name: string | undefined): Promise<ChatModel> {
  const { GROQ_API_KEY, GROQ_BASE_URL, CHAT_CONTEXT_TOKENS } = settings();
  // Groq's own SDK takes the bare origin, so people set it both ways.
  const baseURL = new URL(GROQ_BASE_URL).pathname === "/" ? `${GROQ_BASE_URL}/openai/v1` : GROQ_BASE_URL;
  const id = name ?? DEFAULT_MODELS[role];
  const listed = await listModels(baseURL, GROQ_API_KEY).catch(() => []);
  return {
    provider: "groq",
    id,
    language: createGroq({ baseURL, apiKey: GROQ_API_KEY })(id),
    window: listed.find((model) => model.id === id)?.window ?? CHAT_CONTEXT_TOKENS,
    tokensPerMinute: FREE_TIER_TOKENS_PER_MINUTE,
    // Reasoning is paid for out of the reply's tokens.
    options: () => ({ groq: id.includes("gpt-oss") ? { reasoningEffort: "low" } : {} }),
  };
}
