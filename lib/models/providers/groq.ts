import { createGroq } from "@ai-sdk/groq";
import { chatCompletionsFetch } from "./chat-completions";
import { listModels } from "./model-list";
import { findListed, forChat, type Provider } from "./provider";

const FREE_TIER_TOKENS_PER_MINUTE = 8_000;

export const groq: Provider = {
  // Groq counts its limits for each model, so two models keep background work out of the answers' allowance.
  defaults: { chat: "openai/gpt-oss-120b", fast: "openai/gpt-oss-20b" },
  list: async (server) => forChat(await listModels(server)).sort(),
  async open(server, name) {
    const found = await findListed(server, name, listModels(server));
    const { id, reported } = found;
    return {
      ...found,
      language: createGroq({ baseURL: server.address, apiKey: server.key ?? "", fetch: chatCompletionsFetch })(id),
      reported: { ...reported, local: false, tokensPerMinute: FREE_TIER_TOKENS_PER_MINUTE },
      // Reasoning is paid for out of the reply's tokens.
      options: () => ({ providerOptions: { groq: id.includes("gpt-oss") ? { reasoningEffort: "low" } : {} } }),
    };
  },
};
