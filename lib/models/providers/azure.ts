import { createOpenAICompatible, type OpenAICompatibleProvider } from "@ai-sdk/openai-compatible";
import { FootnoteError } from "@/lib/errors";
import { settings } from "@/lib/settings";
import type { ChatModel } from "../chat-model";
import { withMaxCompletionTokens } from "./openai-compatible";

/** With a dated API version, a deployment has an address of its own. Without one, Azure's v1 API takes it as the model. */
export function azureProvider(deployment: string): OpenAICompatibleProvider {
  const { AZURE_OPENAI_ENDPOINT = "", AZURE_OPENAI_API_KEY = "", AZURE_OPENAI_API_VERSION } = settings();
  const root = `${AZURE_OPENAI_ENDPOINT.replace(/\/openai(\/v1)?$/, "")}/openai`;
  const dated = AZURE_OPENAI_API_VERSION?.match(/^\d{4}-.*/)?.[0];
  const recent = !dated || dated >= "2024-09";
  return createOpenAICompatible({
    name: "azure",
    baseURL: dated ? `${root}/deployments/${encodeURIComponent(deployment)}` : `${root}/v1`,
    queryParams: dated ? { "api-version": dated } : undefined,
    headers: { "api-key": AZURE_OPENAI_API_KEY },
    includeUsage: recent,
    supportsStructuredOutputs: true,
    transformRequestBody: recent ? withMaxCompletionTokens : undefined,
  });
}

export function azureModel(deployment: string | undefined): ChatModel {
  if (!deployment)
    throw new FootnoteError("provider_failed", "Set CHAT_MODEL to the name of your Azure chat deployment.");
  return {
    provider: "azure",
    id: deployment,
    language: azureProvider(deployment).chatModel(deployment),
    window: settings().CHAT_CONTEXT_TOKENS,
  };
}
