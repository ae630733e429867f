import { z } from "zod";
import type { ModelServer } from "../servers";
import { bearer, fetchJson } from "./http";
import type { ListedModel } from "./provider";

const size = z.number().positive().optional().catch(undefined);
const words = z.array(z.string()).optional().catch(undefined);

/** OpenAI's list of models, with what Groq, OpenRouter, vLLM, Mistral and llama.cpp each add to it. */
const entry = z.object({
  id: z.string(),
  aliases: words,
  active: z.boolean().nullish(),
  owned_by: z.string().optional().catch(undefined),
  context_window: size,
  context_length: size,
  max_model_len: size,
  max_context_length: size,
  max_completion_tokens: size,
  top_provider: z.object({ max_completion_tokens: size }).optional().catch(undefined),
  supported_parameters: words,
  architecture: z.object({ input_modalities: words }).optional().catch(undefined),
});
const listing = z.union([z.object({ data: z.array(entry) }).transform(({ data }) => data), z.array(entry)]);

export async function listModels(
  { address, key }: ModelServer,
  headers: Record<string, string> = bearer(key),
): Promise<(ListedModel & { owner?: string })[]> {
  const models = await fetchJson(`${address}/models`, listing, { headers });
  return models
    .filter(({ active }) => active !== false)
    .map((model) => ({
      id: model.id,
      aliases: model.aliases,
      owner: model.owned_by,
      window: model.context_window ?? model.context_length ?? model.max_model_len ?? model.max_context_length,
      outputTokens: model.max_completion_tokens ?? model.top_provider?.max_completion_tokens,
      tools: model.supported_parameters?.includes("tools"),
      reasons: model.supported_parameters?.includes("reasoning"),
      vision: model.architecture?.input_modalities?.includes("image"),
    }));
}
