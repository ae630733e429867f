import { LRUCache } from "lru-cache";
import { z } from "zod";
import { stored } from "@/lib/db/stored-settings";
import { FootnoteError } from "@/lib/errors";
import { textSchema } from "@/lib/input";
import { type Environment, settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { type ChatModel, type ModelChoice, type ModelRole, PROVIDER_LABEL } from "./chat-model";
import { azureModel } from "./providers/azure";
import { builtinModel } from "./providers/builtin";
import { groqModel } from "./providers/groq";
import { ollamaHasChatModel, ollamaModel } from "./providers/ollama";
import { openAiModel } from "./providers/openai-compatible";
import { withRetries } from "./retry";

/** In the order in which they become the default. */
export const SERVER_PROVIDERS = ["groq", "azure", "openai", "ollama"] as const;
export type ServerProvider = (typeof SERVER_PROVIDERS)[number];
type Provider = ModelChoice["provider"];

export const choiceSchema = z
  .object({ provider: z.enum([...SERVER_PROVIDERS, "builtin", "none"]), id: textSchema(300, 0).default("") })
  .refine(({ provider, id }) => id || provider === "none", "needs the model's id") satisfies z.ZodType<ModelChoice>;

function isSetUp(provider: ServerProvider, s: Environment): boolean {
  const azure = s.AZURE_OPENAI_ENDPOINT && s.AZURE_OPENAI_API_KEY && (s.CHAT_MODEL || s.EMBEDDING_PROVIDER !== "azure");
  return Boolean(
    { groq: s.GROQ_API_KEY, azure, openai: s.OPENAI_BASE_URL ?? s.OPENAI_API_KEY, ollama: false }[provider],
  );
}

const firstSetUp = (s: Environment): Provider | undefined =>
  s.MODEL_PROVIDER ?? SERVER_PROVIDERS.find((provider) => isSetUp(provider, s));

/** Whether a thread may choose this provider. MODEL_PROVIDER rules out all others. */
export function isUsable(provider: Provider): boolean {
  const s = settings();
  if (provider === "none") return true;
  if (s.MODEL_PROVIDER) return provider === s.MODEL_PROVIDER;
  return provider === "ollama" || provider === "builtin" || isSetUp(provider, s);
}

/** The model that was made the default in Settings. It yields to CHAT_MODEL. */
export function defaultChoice(): ModelChoice | null {
  const choice = choiceSchema.safeParse(stored().values.model).data;
  return choice && !settings().CHAT_MODEL && isUsable(choice.provider) ? choice : null;
}

/** The provider that is chosen, or that the settings name or imply. Without one, Ollama is looked for, and the built-in model follows. */
export function providerFor(choice: ModelChoice | null): Provider | undefined {
  const s = settings();
  // CHAT_MODEL is a model of the environment's provider, and would mean nothing to one that was added later.
  return (choice ?? defaultChoice())?.provider ?? firstSetUp(s.CHAT_MODEL ? s.environment : s);
}

async function connect(provider: ServerProvider, role: ModelRole, choice: ModelChoice | null): Promise<ChatModel> {
  const { environment } = settings();
  const named = provider === (firstSetUp(environment) ?? "ollama") ? environment : undefined;
  const chat = choice?.id ?? named?.CHAT_MODEL;
  const name = role === "chat" ? chat : named?.CRAG_MODEL;
  if (provider === "groq") return groqModel(role, name);
  return { azure: azureModel, openai: openAiModel, ollama: ollamaModel }[provider](name ?? chat);
}

export function assertUsable({ provider }: ModelChoice): void {
  if (provider === "none" || isUsable(provider)) return;
  const pinned = settings().MODEL_PROVIDER;
  const why = pinned ? `is ruled out by MODEL_PROVIDER=${pinned}` : "is not connected";
  throw new FootnoteError("model_unavailable", `${PROVIDER_LABEL[provider]} ${why}. Choose another model.`);
}

async function lookUp(role: ModelRole, choice: ModelChoice | null): Promise<{ model?: ChatModel }> {
  if (choice) assertUsable(choice);
  const wanted = providerFor(choice);
  if (wanted === "none" || wanted === "builtin") return {};
  // An Ollama that was only hoped for is passed over. Once it has been found, it is reported when it fails, like any other.
  const ollama = singleton("ollama", () => ({ found: false }));
  if (!wanted && !settings().OLLAMA_HOST) {
    ollama.found ||= await ollamaHasChatModel();
    if (!ollama.found) return {};
  }
  const provider = wanted ?? "ollama";
  const attempt = (): Promise<ChatModel> => connect(provider, role, choice ?? defaultChoice());
  return { model: await withRetries(provider, { patienceSeconds: 2 }, attempt) };
}

/**
 * The model for a role on a provider's server, if there is such a provider. Throws if that provider fails. The fast
 * model follows the choice too, so that a thread's text goes to no provider but its own.
 */
export async function serverModel(role: ModelRole, choice: ModelChoice | null): Promise<ChatModel | undefined> {
  // Refreshed in the background, so a turn rarely waits for a provider's list of models.
  const cache = singleton(
    "chat models",
    () =>
      new LRUCache<string, { model?: ChatModel }, Parameters<typeof lookUp>>({
        max: 200,
        ttl: 30_000,
        allowStale: true,
        fetchMethod: (_key, _stale, { context }) => lookUp(...context),
      }),
  );
  const key = JSON.stringify([stored().revision, role, choice?.provider, choice?.id]);
  return (await cache.fetch(key, { context: [role, choice] }))?.model;
}

/** The model that answers, or undefined for quote mode. */
export async function answeringModel(choice: ModelChoice | null): Promise<ChatModel | undefined> {
  return (await serverModel("chat", choice)) ?? (providerFor(choice) === "none" ? undefined : builtinModel());
}
