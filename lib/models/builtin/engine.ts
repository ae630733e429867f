import { stat } from "node:fs/promises";
import { availableParallelism } from "node:os";
import type { ChatHistoryItem, GbnfJsonObjectSchema, LlamaChat, Token } from "node-llama-cpp";
import { loadRuntime } from "@/lib/models/local/runtime";
import type { Generation, ModelSpec, Outcome, Piece } from "./protocol";
import { beginWith } from "./saved-prefixes";

export interface Engine {
  generate(generation: Generation, onPiece: (piece: Piece) => void, signal: AbortSignal): Promise<Outcome>;
  dispose(): Promise<void>;
}

/**
 * llama.cpp cannot be stopped within a batch, so a prompt is read in batches that take about this long. On a processor,
 * batches of under 64 tokens are read a third more slowly deep in a prompt.
 */
const BATCH = { seconds: 0.5, least: 64, most: 512 };
/** Low, and with no penalty for repeats, since an answer must copy its sources' names and figures exactly. */
const TEMPERATURE = 0.3;

function historyOf(messages: Generation["messages"]): ChatHistoryItem[] {
  const turns = messages.map(
    ({ role, content }): ChatHistoryItem =>
      role === "assistant" ? { type: "model", response: [content] } : { type: role, text: content },
  );
  return [...turns, { type: "model", response: [] }];
}

/** Brings the cache up to these tokens. Returns how many of them it already had. */
async function readPrompt({ sequence }: LlamaChat, prompt: Token[], signal: AbortSignal): Promise<number> {
  await sequence.adaptStateToTokens(prompt, false);
  const cached = sequence.nextTokenIndex;
  for (let size = BATCH.least; sequence.nextTokenIndex < prompt.length; ) {
    signal.throwIfAborted();
    const [from, started] = [sequence.nextTokenIndex, performance.now()];
    await sequence.evaluateWithoutGeneratingNewTokens(prompt.slice(from, from + size));
    const fitting = (size * BATCH.seconds * 1_000) / (performance.now() - started);
    size = Math.min(BATCH.most, Math.max(1, Math.round(fitting / BATCH.least)) * BATCH.least);
  }
  return cached;
}

/** Loads a GGUF onto the GPU, as far as there is one and it has room. */
export async function loadEngine({ path, window }: ModelSpec): Promise<Engine> {
  const library = await loadRuntime("node-llama-cpp");
  const llama = await library.getLlama({ build: "never", progressLogs: false, logLevel: library.LlamaLogLevel.fatal });
  const model = await llama.loadModel({ modelPath: path, gpuLayers: { fitContext: { contextSize: window } } });
  const chatWrapper = library.resolveChatWrapper(model, {
    warningLogs: false,
    customWrapperSettings: { jinjaTemplate: { reasoning: false }, qwen: { thoughts: "discourage" } },
  });
  const contextSize = Math.min(window, model.trainContextSize);
  // More threads than cores make it several times slower.
  const threads = Math.min(llama.cpuMathCores, availableParallelism());
  // Two sequences, so that a title or an extraction between turns leaves the conversation's cache as it is.
  const context = await model.createContext({
    contextSize: { min: Math.min(1_024, contextSize), max: contextSize },
    threads,
    sequences: 2,
  });
  const newChat = (): LlamaChat => new library.LlamaChat({ contextSequence: context.getSequence(), chatWrapper });
  const chats = { text: newChat(), json: newChat() };
  const tokensOf = (chatHistory: ChatHistoryItem[]): Token[] =>
    chatWrapper.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
  const identity = JSON.stringify([path, (await stat(path)).mtimeMs, llama.llamaCppRelease, llama.gpu]);

  /** Resolves to how many of the prompt's tokens had to be read for its examples. */
  async function readExamples(
    chat: LlamaChat,
    { messages }: Generation,
    prompt: Token[],
    signal: AbortSignal,
  ): Promise<number> {
    const blank = tokensOf(historyOf(messages.with(-1, { role: "user", content: "?" })));
    const prefix = prompt.slice(
      0,
      prompt.findIndex((token, at) => token !== blank[at]),
    );
    return prefix.length - (await beginWith(chat.sequence, prefix, identity, () => readPrompt(chat, prefix, signal)));
  }

  return {
    async generate(generation, onPiece, signal) {
      const { schema, messages } = generation;
      const chat = schema ? chats.json : chats.text;
      const history = historyOf(messages);
      const prompt = tokensOf(history);
      const room = Math.min(contextSize, context.contextSize) - prompt.length - 2;
      if (room < Math.min(generation.maxTokens, 64))
        throw new Error(
          `the maximum context length is ${room + prompt.length + 2} tokens, and the prompt has ${prompt.length}`,
        );
      // The earlier turns of a call for JSON are its examples.
      const hasExamples = schema && messages.some(({ role }) => role === "assistant");
      const read = hasExamples ? await readExamples(chat, generation, prompt, signal) : 0;
      const cachedTokens = (await readPrompt(chat, prompt.slice(0, -1), signal)) - read;
      let outputTokens = 0;
      const { metadata } = await chat.generateResponse(history, {
        signal,
        maxTokens: Math.min(generation.maxTokens, room),
        temperature: schema ? 0 : TEMPERATURE,
        seed: Math.floor(Math.random() * 2 ** 31),
        repeatPenalty: false,
        grammar: schema && (await llama.createGrammarForJsonSchema(schema as GbnfJsonObjectSchema)),
        onResponseChunk({ type, text, tokens }) {
          outputTokens += tokens.length;
          if (text) onPiece({ type: type === "segment" ? "reasoning" : "text", text });
        },
      });
      return { inputTokens: prompt.length, cachedTokens, outputTokens, cutShort: metadata.stopReason === "maxTokens" };
    },
    dispose: () => llama.dispose(),
  };
}
