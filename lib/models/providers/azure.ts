import { createAzure } from "@ai-sdk/azure";
import { createOpenAICompatible, type OpenAICompatibleProviderSettings } from "@ai-sdk/openai-compatible";
import { FootnoteError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import type { ModelServer } from "../servers";
import { chatCompletionsModel } from "./chat-completions";
import { patientFetch } from "./http";
import type { Provider } from "./provider";
import { withResponsesOptions } from "./responses";
import { withWorkarounds } from "./workarounds";

const datedVersion = (): string | undefined => settings().AZURE_OPENAI_API_VERSION?.match(/^\d{4}-.*/)?.[0];

/** With a dated API version, a deployment has an address of its own. Without one, Azure's v1 API takes it as the model. */
function connectionTo({ address, key = "" }: ModelServer, deployment: string): OpenAICompatibleProviderSettings {
  const dated = datedVersion();
  return {
    name: "azure",
    baseURL: dated ? `${address}/deployments/${encodeURIComponent(deployment)}` : `${address}/v1`,
    queryParams: dated ? { "api-version": dated } : undefined,
    headers: { "api-key": key },
  };
}

export const azure = {
  // Azure lists the models that it could deploy, and not the deployments.
  list: async () => [settings().CHAT_MODEL ?? []].flat(),
  async open(server, id) {
    if (!id) throw new FootnoteError("provider_failed", "Set CHAT_MODEL to the name of your Azure chat deployment.");
    const { responses } = createAzure({ baseURL: `${server.address}/v1`, apiKey: server.key, fetch: patientFetch });
    // A dated version is kept to, until a model refuses to work through it.
    const language = withWorkarounds({ server, id }, (workarounds) =>
      (!datedVersion() || workarounds.has("responses")) && !workarounds.has("chatCompletions")
        ? withResponsesOptions(responses(id))
        : chatCompletionsModel(connectionTo(server, id), id, workarounds),
    );
    return { server, id, language, reported: { local: false } };
  },
  embedder: (server, name) => createOpenAICompatible(connectionTo(server, name)).embeddingModel(name),
} satisfies Provider;
