import type { LanguageModelV4 } from "@ai-sdk/provider";
import { wrapLanguageModel } from "ai";

/** The Responses API keeps every conversation unless it is told not to. */
const OPTIONS = { store: false, strictJsonSchema: false };

export function withResponsesOptions(model: LanguageModelV4): LanguageModelV4 {
  return wrapLanguageModel({
    model,
    middleware: {
      transformParams: async ({ params }) => ({
        ...params,
        // The SDK passes this on only to models that reason.
        reasoning: params.responseFormat?.type === "json" ? "low" : undefined,
        providerOptions: { openai: OPTIONS, azure: OPTIONS },
      }),
    },
  });
}
