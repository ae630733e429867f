import { LRUCache } from "lru-cache";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import type { ChatModel, ModelRole, ProviderName } from "./chat-model";
import { azureModel } from "./providers/azure";
import { builtinModel } from "./providers/builtin";
import { groqModel } from "./providers/groq";
import { ollamaHasChatModel, ollamaModel } from "./providers/ollama";
import { openAiModel } from "./providers/openai-compatible";
import { withRetries } from "./retry";

type ServerProvider = Exclude<ProviderName, "builtin">;

/** The provider that the settings name or imply. Without one, Ollama is looked for, and the built-in model follows. */
export function configuredProvider(): ProviderName | "none" | undefined {
  const s = settings();
  if (s.MODEL_PROVIDER) return s.MODEL_PROVIDER;
  if (s.GROQ_API_KEY) return "groq";
  if (s.AZURE_OPENAI_ENDPOINT && s.AZURE_OPENAI_API_KEY && (s.CHAT_MODEL || s.EMBEDDING_PROVIDER !== "azure"))
    return "azure";
  if (s.OPENAI_BASE_URL ?? s.OPENAI_API_KEY) return "openai";
  return undefined;
}

async function connect(provider: ServerProvider, role: ModelRole): Promise<ChatModel> {
  const { CHAT_MODEL, CRAG_MODEL } = settings();
  const name = role === "chat" ? CHAT_MODEL : CRAG_MODEL;
  if (provider === "groq") return groqModel(role, name);
  return { azure: azureModel, openai: openAiModel, ollama: ollamaModel }[provider](name ?? CHAT_MODEL);
}

async function lookUp(role: ModelRole): Promise<{ model?: ChatModel }> {
  const configured = configuredProvider();
  if (configured === "none" || configured === "builtin") return {};
  // An Ollama that was only hoped for is passed over. Once it has been found, it is reported when it fails, like any other.
  const ollama = singleton("ollama", () => ({ found: false }));
  if (!configured && !settings().OLLAMA_HOST) {
    ollama.found ||= await ollamaHasChatModel();
    if (!ollama.found) return {};
  }
  const provider = configured ?? "ollama";
  return { model: await withRetries(provider, { patienceSeconds: 2 }, () => connect(provider, role)) };
}

/** The model for a role on a provider's server, if there is such a provider. Throws if that provider fails. */
export async function serverModel(role: ModelRole): Promise<ChatModel | undefined> {
  // Refreshed in the background, so a turn rarely waits for a provider's list of models.
  const cache = singleton(
    "chat models",
    () =>
      new LRUCache<ModelRole, { model?: ChatModel }>({ max: 2, ttl: 30_000, allowStale: true, fetchMethod: lookUp }),
  );
  return (await cache.fetch(role))?.model;
}

/** The model that answers, or undefined for quote mode. */
export async function answeringModel(): Promise<ChatModel | undefined> {
  return (await serverModel("chat")) ?? (configuredProvider() === "none" ? undefined : builtinModel());
}
