import { APICallError, type LanguageModelV4, type LanguageModelV4CallOptions } from "@ai-sdk/provider";
import { singleton } from "@/lib/singleton";
import type { ChatModel } from "../chat-model";
import { modelKey } from "../learned";

/**
 * Servers that imitate OpenAI's API differ in the fields that they take, and no list says how. Each workaround comes with
 * the refusal that calls for it. The first that matches, and has not been tried, is applied.
 */
const REFUSALS = {
  /** The cap on a reply is above the model's own, so none is sent. */
  noCap: /max_(completion_|output_)?tokens[\s\S]*(too large|at most|less than|range|exceed|greater than|maximum|<=)/i,
  newCapName: /max_tokens/,
  noUsage: /stream_options/,
  noEffort: /reasoning_effort[\s\S]*\bnone\b/,
  responses: /v1\/responses|Responses API|chatCompletion operation does not work/i,
  /** DeepSeek wants the field on every message with calls. */
  emptyReasoning: /reasoning_content[\s\S]*(passed back|missing)|missing\W+reasoning_content/i,
  noReasoning: /reasoning_content/,
};

/** `chatCompletions` is for a server, or a deployment, that has no Responses API. */
export type Workaround = keyof typeof REFUSALS | "chatCompletions";

function workaroundFor(error: unknown, tried: ReadonlySet<Workaround>): Workaround | undefined {
  if (!APICallError.isInstance(error) || ![400, 404, 405, 422].includes(error.statusCode ?? 0)) return undefined;
  const { url, statusCode, responseBody = "" } = error;
  if (
    /\/responses(\?|$)/.test(url) &&
    (statusCode !== 400 || /operation|not supported with the Responses/i.test(responseBody))
  )
    return tried.has("chatCompletions") ? undefined : "chatCompletions";
  if (/context[_ ](length|size|window)|maximum context/i.test(responseBody)) return undefined;
  return (Object.keys(REFUSALS) as (keyof typeof REFUSALS)[]).find(
    (name) => !tried.has(name) && REFUSALS[name].test(responseBody),
  );
}

/** A model that sends a refused request again in the form that its server asks for, and keeps to a form that has worked. */
export function withWorkarounds(
  model: Pick<ChatModel, "server" | "id">,
  build: (workarounds: ReadonlySet<Workaround>) => LanguageModelV4,
): LanguageModelV4 {
  const known = singleton("workarounds", () => new Map<string, Set<Workaround>>());
  async function call<Result>(
    options: LanguageModelV4CallOptions,
    send: (language: LanguageModelV4, options: LanguageModelV4CallOptions) => PromiseLike<Result>,
  ): Promise<Result> {
    const tried = new Set(known.get(modelKey(model)));
    for (;;) {
      try {
        const result = await send(
          build(tried),
          tried.has("noCap") ? { ...options, maxOutputTokens: undefined } : options,
        );
        known.set(modelKey(model), tried);
        return result;
      } catch (error) {
        const next = workaroundFor(error, tried);
        if (!next) throw error;
        tried.add(next);
      }
    }
  }
  return {
    specificationVersion: "v4",
    provider: model.server.protocol,
    modelId: model.id,
    supportedUrls: {},
    doGenerate: (options) => call(options, (language, each) => language.doGenerate(each)),
    doStream: (options) => call(options, (language, each) => language.doStream(each)),
  };
}
