import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { type LocalModel, localModel } from "@/lib/models/local/local-model";
import type { PlainMessage } from "@/lib/models/local/protocol";
import { settings } from "@/lib/settings";
import type { ChatModel } from "../chat-model";

const DEFAULT_MODELS = ["onnx-community/Qwen3-0.6B-ONNX", "HuggingFaceTB/SmolLM2-360M-Instruct"];
/** Far less than the models can take: on a laptop's processor, every prompt token is paid for in waiting. */
const WINDOW = 2_048;

function plainMessages({ prompt }: LanguageModelV4CallOptions): PlainMessage[] {
  return prompt.flatMap((message): PlainMessage[] => {
    if (message.role === "tool") return [];
    if (typeof message.content === "string") return [{ role: message.role, content: message.content }];
    return [
      { role: message.role, content: message.content.map((part) => (part.type === "text" ? part.text : "")).join("") },
    ];
  });
}

function asLanguageModel(model: LocalModel, modelId: string): LanguageModelV4 {
  async function generate(options: LanguageModelV4CallOptions, onText: (text: string) => void) {
    const maxTokens = options.maxOutputTokens ?? 512;
    const work = { type: "chat", messages: plainMessages(options), maxTokens } as const;
    const { inputTokens, outputTokens } = await model.run(work, { signal: options.abortSignal, onText });
    const reason = outputTokens === maxTokens ? "length" : "stop";
    return {
      finishReason: { unified: reason, raw: reason },
      usage: {
        inputTokens: { total: inputTokens, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
        outputTokens: { total: outputTokens, text: outputTokens, reasoning: undefined },
      },
    } as const;
  }

  return {
    specificationVersion: "v4",
    provider: "builtin",
    modelId,
    supportedUrls: {},
    async doGenerate(options) {
      const pieces: string[] = [];
      const result = await generate(options, (text) => pieces.push(text));
      return { ...result, content: [{ type: "text", text: pieces.join("") }], warnings: [] };
    },
    async doStream(options) {
      let open = true;
      const stream = new ReadableStream<LanguageModelV4StreamPart>({
        async start(controller) {
          controller.enqueue({ type: "text-start", id: "text" });
          const result = await generate(
            options,
            (delta) => open && controller.enqueue({ type: "text-delta", id: "text", delta }),
          );
          controller.enqueue({ type: "text-end", id: "text" });
          controller.enqueue({ type: "finish", ...result });
          controller.close();
        },
        cancel() {
          open = false;
        },
      });
      return { stream };
    },
  };
}

function local(): LocalModel {
  const { MODEL_PROVIDER, CHAT_MODEL } = settings();
  return localModel({
    task: "chat",
    candidates: MODEL_PROVIDER === "builtin" && CHAT_MODEL ? [CHAT_MODEL] : DEFAULT_MODELS,
  });
}

export function loadBuiltinModel(): void {
  if (!local().status) local().load();
}

/** Undefined until the model has been downloaded and loaded. */
export async function builtinModel(): Promise<ChatModel | undefined> {
  const model = local();
  // A download that failed is tried again from the page, and not at the cost of a wait before every answer.
  if (model.status?.state === "failed" || !(await model.ready()) || !model.status) return undefined;
  const id = model.status.model;
  return { provider: "builtin", id, language: asLanguageModel(model, id), window: WINDOW };
}
