import { createOpenAICompatible, type OpenAICompatibleProviderSettings } from "@ai-sdk/openai-compatible";
import { z } from "zod";
import { isNearby, type ModelServer } from "../servers";
import { anthropicHeaders } from "./anthropic";
import { chatCompletionsModel } from "./chat-completions";
import { bearer, fetchJson, patientFetch, statusOfCall } from "./http";
import { listModels } from "./model-list";
import { ollama } from "./ollama";
import { identify, rootOf } from "./own-servers";
import { findListed, forChat, type Provider } from "./provider";
import { withResponsesOptions } from "./responses";
import { loadOpenAi } from "./sdks";
import { withWorkarounds } from "./workarounds";

/** The addresses, regional ones too, at which current models take tools only through the Responses API. */
const HAS_RESPONSES = /(^|\.)(api\.openai\.com|openai\.azure\.com)$/;
/** How llama.cpp, LM Studio and Ollama sign their lists. */
const OWN_SERVER_OWNERS = ["llamacpp", "organization_owner", "library"];

const connectionTo = ({ address, key }: ModelServer): OpenAICompatibleProviderSettings => ({
  name: "openai",
  baseURL: address,
  apiKey: key,
});

/** Throws if the key is wrong. OpenRouter lists its models to anyone, and has another route that checks a key. */
async function checkKey(server: ModelServer): Promise<void> {
  await fetchJson(`${server.address}/key`, z.unknown(), { headers: bearer(server.key) }).catch(
    async (error: unknown) => {
      if (statusOfCall(error) === 401 && (await listModels(server, {}).catch(() => false))) throw error;
    },
  );
}

function list(server: ModelServer): ReturnType<typeof listModels> {
  // Anthropic's API, behind a proxy, takes a bearer key for everything but this.
  return listModels(server).catch((error: unknown) => {
    if (!server.key || ![400, 401].includes(statusOfCall(error) ?? 0)) throw error;
    return listModels(server, anthropicHeaders(server.key)).catch(() => Promise.reject(error));
  });
}

export const openAiCompatible = {
  list: async (server) => forChat((await Promise.all([list(server), checkKey(server)]))[0]),
  async open(server, name) {
    const listing = Promise.all([list(server), server.address.endsWith("/api/v1") && checkKey(server)]).then(
      ([all]) => all,
    );
    const found = await findListed(server, name, listing);
    const { id } = found;
    const signed = (await listing.catch(() => [])).some(({ owner = "" }) => OWN_SERVER_OWNERS.includes(owner));
    const own = signed || isNearby(server) ? await identify(server, id) : undefined;
    // Ollama's imitation of this API cuts a long prompt silently, and cannot be given a window.
    if (own?.kind === "Ollama") return { ...(await ollama.open({ ...server, address: rootOf(server) }, id)), server };

    const preferred = HAS_RESPONSES.test(new URL(server.address).hostname);
    const { createOpenAI } = await loadOpenAi();
    const { responses } = createOpenAI({ baseURL: server.address, apiKey: server.key ?? "", fetch: patientFetch });
    return {
      ...found,
      language: withWorkarounds(found, (workarounds) =>
        (preferred || workarounds.has("responses")) && !workarounds.has("chatCompletions")
          ? withResponsesOptions(responses(id))
          : chatCompletionsModel(connectionTo(server), id, workarounds),
      ),
      reported: { ...found.reported, ...own?.reported },
      options: ({ brief }) =>
        brief && own?.kind === "llama.cpp"
          ? { providerOptions: { openai: { chat_template_kwargs: { enable_thinking: false } } } }
          : {},
    };
  },
  embedder: (server, name) => createOpenAICompatible(connectionTo(server)).embeddingModel(name),
} satisfies Provider;
