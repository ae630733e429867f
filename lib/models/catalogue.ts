import { settings } from "@/lib/settings";
import type { ModelChoice, ProviderName } from "./chat-model";
import { isUsable, SERVER_PROVIDERS, type ServerProvider } from "./choose";
import { diagnose } from "./failures";
import { localModels } from "./local/local-model";
import { groqChatModels } from "./providers/groq";
import { ollamaChatModels } from "./providers/ollama";
import { openAiChatModels } from "./providers/openai-compatible";

export interface Offer {
  provider: ModelChoice["provider"];
  models: string[];
  /** Why the provider could not be asked. */
  error?: string;
}

/** Azure lists the models that it could deploy, and not the deployments. */
const azureChatModels = async (): Promise<string[]> => [settings().CHAT_MODEL ?? []].flat();

export const CHAT_MODELS_OF = {
  groq: groqChatModels,
  azure: azureChatModels,
  openai: openAiChatModels,
  ollama: ollamaChatModels,
};

async function offerOf(provider: ServerProvider): Promise<Offer[]> {
  try {
    return [{ provider, models: await CHAT_MODELS_OF[provider](settings()) }];
  } catch (error) {
    const { OLLAMA_HOST, MODEL_PROVIDER } = settings();
    const onlyHopedFor = provider === "ollama" && !OLLAMA_HOST && !MODEL_PROVIDER;
    return onlyHopedFor ? [] : [{ provider, models: [], error: diagnose(provider, error).error.message }];
  }
}

/** Asks every provider that is set up which chat models it has now. Quote mode is always on offer. */
export async function listOffers(): Promise<Offer[]> {
  const served = await Promise.all(SERVER_PROVIDERS.filter(isUsable).map(offerOf));
  const builtin = localModels().find(({ spec }) => spec.task === "chat")?.status;
  const local: ProviderName = "builtin";
  return [
    ...served.flat(),
    ...(builtin?.state === "ready" ? [{ provider: local, models: [builtin.model] }] : []),
    { provider: "none", models: [""] },
  ];
}
