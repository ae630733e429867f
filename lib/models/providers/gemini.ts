import { createGoogle } from "@ai-sdk/google";
import { z } from "zod";
import type { ModelServer } from "../servers";
import { fetchJson, patientFetch } from "./http";
import { openAiCompatible } from "./openai-compatible";
import { findListed, forChat, type ListedModel, type Provider } from "./provider";

const listing = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      inputTokenLimit: z.number().optional(),
      outputTokenLimit: z.number().optional(),
      supportedGenerationMethods: z.array(z.string()).default([]),
      thinking: z.boolean().default(false),
    }),
  ),
});

async function listModels({ address, key = "" }: ModelServer): Promise<ListedModel[]> {
  const { models } = await fetchJson(`${address}/models?pageSize=1000`, listing, {
    headers: { "x-goog-api-key": key },
  });
  return models
    .filter(({ supportedGenerationMethods }) => supportedGenerationMethods.includes("generateContent"))
    .map(({ name, inputTokenLimit, outputTokenLimit, thinking }) => ({
      id: name.replace(/^models\//, ""),
      aliases: [name],
      window: inputTokenLimit,
      outputTokens: outputTokenLimit,
      reasons: thinking,
    }));
}

export const gemini: Provider = {
  list: async (server) => forChat(await listModels(server)),
  async open(server, name) {
    const found = await findListed(server, name, listModels(server));
    const { id, reported } = found;
    return {
      ...found,
      language: createGoogle({ baseURL: server.address, apiKey: server.key ?? "", fetch: patientFetch })(id),
      reported: { ...reported, local: false, vision: true },
      options: ({ brief }) => (brief && reported.reasons ? { reasoning: "low" } : {}),
    };
  },
  embedder: (server, name) => openAiCompatible.embedder({ ...server, address: `${server.address}/openai` }, name),
};
