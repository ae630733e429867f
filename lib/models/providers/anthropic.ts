import { z } from "zod";
import type { ModelServer } from "../servers";
import { fetchJson, patientFetch } from "./http";
import { findListed, type ListedModel, type Provider } from "./provider";
import { loadAnthropic } from "./sdks";
import { withWorkarounds } from "./workarounds";

const WINDOW = 200_000;
const size = z.number().positive().optional().catch(undefined);
const listing = z.object({ data: z.array(z.object({ id: z.string(), max_input_tokens: size, max_tokens: size })) });

export const anthropicHeaders = (key = ""): Record<string, string> => ({
  "x-api-key": key,
  "anthropic-version": "2023-06-01",
});

async function listModels({ address, key }: ModelServer): Promise<ListedModel[]> {
  const { data } = await fetchJson(`${address}/models?limit=1000`, listing, { headers: anthropicHeaders(key) });
  return data.map(({ id, max_input_tokens = WINDOW, max_tokens }) => ({
    id,
    aliases: [id.replace(/-\d{8}$/, "")],
    window: max_input_tokens,
    outputTokens: max_tokens,
  }));
}

export const anthropic: Provider = {
  list: async (server) => (await listModels(server)).map(({ id }) => id),
  async open(server, name) {
    const found = await findListed(server, name, listModels(server));
    const { createAnthropic } = await loadAnthropic();
    const provider = createAnthropic({ baseURL: server.address, apiKey: server.key ?? "", fetch: patientFetch });
    return {
      ...found,
      language: withWorkarounds(found, () => provider(found.id)),
      reported: { ...found.reported, local: false, vision: true },
    };
  },
};
