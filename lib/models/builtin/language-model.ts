import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { askEngine } from "./engine-client";
import type { Generation, ModelSpec, Outcome, Piece } from "./protocol";

function generationOf({ prompt, maxOutputTokens = 512, responseFormat }: LanguageModelV4CallOptions): Generation {
  const messages = prompt.flatMap(({ role, content }): Generation["messages"] => {
    if (role === "tool") return [];
    const text =
      typeof content === "string" ? content : content.map((part) => (part.type === "text" ? part.text : "")).join("");
    return [{ role, content: text }];
  });
  return {
    messages,
    maxTokens: maxOutputTokens,
    schema: responseFormat?.type === "json" ? responseFormat.schema : undefined,
  };
}

type Ending = Pick<Extract<LanguageModelV4StreamPart, { type: "finish" }>, "finishReason" | "usage">;

function endingOf(outcome: Outcome | undefined): Ending {
  const reason = outcome?.cutShort ? "length" : "stop";
  return {
    finishReason: { unified: reason, raw: reason },
    usage: {
      inputTokens: {
        total: outcome?.inputTokens,
        noCache: undefined,
        cacheRead: outcome?.cachedTokens,
        cacheWrite: undefined,
      },
      outputTokens: { total: outcome?.outputTokens, text: undefined, reasoning: undefined },
    },
  };
}

/** The built-in model as the AI SDK sees any other. */
export function builtinLanguageModel(modelId: string, spec: () => ModelSpec): LanguageModelV4 {
  const generate = (options: LanguageModelV4CallOptions, onPiece: (piece: Piece) => void): Promise<Ending> =>
    askEngine({ model: spec(), generation: generationOf(options) }, onPiece, options.abortSignal).then(endingOf);
  return {
    specificationVersion: "v4",
    provider: "builtin",
    modelId,
    supportedUrls: {},
    async doGenerate(options) {
      const content: Piece[] = [];
      return { ...(await generate(options, (piece) => content.push(piece))), content, warnings: [] };
    },
    async doStream(options) {
      let open = true;
      const stream = new ReadableStream<LanguageModelV4StreamPart>({
        async start(controller) {
          const send = (part: LanguageModelV4StreamPart): unknown => open && controller.enqueue(part);
          const begun = new Set<Piece["type"]>();
          try {
            const ending = await generate(options, ({ type, text }) => {
              if (!begun.has(type)) send({ type: `${type}-start`, id: type });
              begun.add(type);
              send({ type: `${type}-delta`, id: type, delta: text });
            });
            for (const type of begun) send({ type: `${type}-end`, id: type });
            send({ type: "finish", ...ending });
          } catch (error) {
            send({ type: "error", error });
          }
          if (open) controller.close();
        },
        cancel() {
          open = false;
        },
      });
      return { stream };
    },
  };
}
