import { LRUCache } from "lru-cache";
import { z } from "zod";
import { stored } from "@/lib/db/stored-settings";
import { FootnoteError } from "@/lib/errors";
import { textSchema } from "@/lib/input";
import { settings } from "@/lib/settings";
import { singleton } from "@/lib/singleton";
import { builtinModel, loadBuiltinModel } from "./builtin/builtin-model";
import type { ChatModel, ModelChoice, ModelRole } from "./chat-model";
import { withProfile } from "./profile";
import { ollamaHasChatModel } from "./providers/ollama";
import { providerOf } from "./providers/providers";
import { withRetries } from "./retry";
import { type ModelServer, modelServers, serverNamed } from "./servers";

export const choiceSchema = z
  .object({ provider: textSchema(40), id: textSchema(300, 0).default("") })
  .refine(({ provider, id }) => id || provider === "none", "needs the model's id") satisfies z.ZodType<ModelChoice>;

/** Whether a connection's being there is enough to make it the default. */
function volunteers({ name }: ModelServer): boolean {
  const { environment, CHAT_MODEL, EMBEDDING_PROVIDER } = settings();
  if (name === "azure") return Boolean(CHAT_MODEL) || EMBEDDING_PROVIDER !== "azure";
  // These two are often in an environment for another program's sake, so they are used only when chosen.
  if (name === "anthropic") return !environment.ANTHROPIC_API_KEY;
  if (name === "gemini") return !environment.GEMINI_API_KEY;
  return name !== "ollama";
}

/** The provider that the environment names or implies. CHAT_MODEL and CRAG_MODEL are its models, and mean nothing to another. */
export function environmentProvider(): string | undefined {
  const { environment: e } = settings();
  const there = [e.GROQ_API_KEY && "groq", "azure", (e.OPENAI_BASE_URL ?? e.OPENAI_API_KEY) && "openai"];
  const first = modelServers().find((server) => there.includes(server.name) && volunteers(server));
  return e.MODEL_PROVIDER ?? first?.name ?? (/\.gguf$/i.test(e.CHAT_MODEL ?? "") ? "builtin" : undefined);
}

/** Whether a thread may choose this provider. MODEL_PROVIDER rules out all others. */
export function isUsable(provider: string): boolean {
  const { MODEL_PROVIDER, CHAT_MODEL, EMBEDDING_PROVIDER } = settings();
  if (provider === "none") return true;
  if (MODEL_PROVIDER) return provider === MODEL_PROVIDER;
  const onlyEmbeds = provider === "azure" && EMBEDDING_PROVIDER === "azure" && !CHAT_MODEL;
  return serverNamed(provider) !== undefined && !onlyEmbeds;
}

/** The model that was made the default in Settings. It yields to CHAT_MODEL. */
export function defaultChoice(): ModelChoice | null {
  const choice = choiceSchema.safeParse(stored().values.model).data;
  return choice && !settings().CHAT_MODEL && isUsable(choice.provider) ? choice : null;
}

/** The provider that is chosen, or that the settings name or imply. Without one, Ollama is looked for, and the built-in model follows. */
export function providerFor(choice: ModelChoice | null): string | undefined {
  const { CHAT_MODEL, MODEL_PROVIDER } = settings();
  const chosen = (choice ?? defaultChoice())?.provider;
  return chosen ?? (CHAT_MODEL || MODEL_PROVIDER ? environmentProvider() : modelServers().find(volunteers)?.name);
}

export function assertUsable({ provider, moved }: ModelChoice): void {
  const label = serverNamed(provider)?.label ?? `${provider.charAt(0).toUpperCase()}${provider.slice(1)}`;
  const pinned = settings().MODEL_PROVIDER;
  const refuse = (message: string): never => {
    throw new FootnoteError("model_unavailable", message);
  };
  if (!isUsable(provider)) {
    const why = pinned ? `is ruled out by MODEL_PROVIDER=${pinned}` : "is not connected";
    refuse(`${provider === "openai" ? "The model server" : label} ${why}. Choose another model.`);
  }
  if (moved)
    refuse(`${label} has a new address, and this thread has not been sent there. Choose a model to go on with it.`);
}

/** The model that a role should get from a server, where a choice or the environment names one. */
function nameFor(server: ModelServer, role: ModelRole, choice: ModelChoice | null): string | undefined {
  const named = server.name === (environmentProvider() ?? "ollama") ? settings().environment : undefined;
  const { defaults } = providerOf(server);
  const chat = choice?.id || named?.CHAT_MODEL || defaults?.chat;
  return role === "chat" ? chat : (named?.CRAG_MODEL ?? defaults?.fast ?? chat);
}

/** An Ollama that was only hoped for is passed over. Once it has been found, it is reported when it fails, like any other. */
async function open(server: ModelServer, name: string | undefined, hopedFor: boolean): Promise<{ model?: ChatModel }> {
  const ollama = singleton("ollama", () => ({ found: false }));
  if (hopedFor && !ollama.found) {
    ollama.found = await ollamaHasChatModel(server);
    if (!ollama.found) return {};
  }
  return {
    model: withProfile(await withRetries(server, { patienceSeconds: 2 }, () => providerOf(server).open(server, name))),
  };
}

/**
 * The model for a role, or undefined for quote mode. Throws if its provider fails. The fast model follows the choice
 * too, so that a thread's text goes to no provider but its own.
 */
export async function modelFor(role: ModelRole, choice: ModelChoice | null): Promise<ChatModel | undefined> {
  if (choice) assertUsable(choice);
  const wanted = providerFor(choice);
  const server = serverNamed(wanted ?? "ollama");
  if (wanted === "builtin") return builtinModel();
  if (!server) return undefined;
  // Refreshed in the background, so a turn rarely waits for a provider's list of models.
  const cache = singleton(
    "chat models",
    () =>
      new LRUCache<string, { model?: ChatModel }, Parameters<typeof open>>({
        max: 200,
        ttl: 30_000,
        allowStale: true,
        fetchMethod: (_key, _stale, { context }) => open(...context),
      }),
  );
  const name = nameFor(server, role, choice ?? defaultChoice());
  const builtin = wanted ? undefined : builtinModel();
  // OLLAMA_HOST is often set for Ollama's own sake, so it does not stand in the way of a built-in model that is there.
  const context: Parameters<typeof open> = [server, name, !wanted && Boolean(builtin ?? !settings().OLLAMA_HOST)];
  return (await cache.fetch(JSON.stringify(context), { context }))?.model ?? builtin;
}

/** The same, and ready to be called. A built-in model that fails to load leaves quote mode. */
export async function loadedModel(role: ModelRole, choice: ModelChoice | null): Promise<ChatModel | undefined> {
  const model = await modelFor(role, choice);
  return model?.server.protocol !== "builtin" || (await loadBuiltinModel(model)) ? model : undefined;
}

export const answeringModel = (choice: ModelChoice | null): Promise<ChatModel | undefined> =>
  loadedModel("chat", choice);
