export interface DefaultModel {
  /** Its repository on the hub, and its folder among the models. */
  name: string;
  /** The files that can hold its weights, the preferred one first. */
  files: [string, ...string[]];
  /** The repository with the original safetensors, from which `footnote export-models` makes it. */
  publisher: string;
}

const ONNX_FILES: DefaultModel["files"] = ["onnx/model_quantized.onnx", "onnx/model.onnx"];

export const DEFAULT_MODELS = {
  embed: { name: "Xenova/all-MiniLM-L6-v2", files: ONNX_FILES, publisher: "sentence-transformers/all-MiniLM-L6-v2" },
  rerank: {
    name: "Xenova/ms-marco-MiniLM-L-6-v2",
    files: ONNX_FILES,
    publisher: "cross-encoder/ms-marco-MiniLM-L6-v2",
  },
  entail: {
    name: "Xenova/DeBERTa-v3-base-mnli-fever-anli",
    files: ONNX_FILES,
    publisher: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  },
  chat: { name: "ggml-org/SmolLM3-3B-GGUF", files: ["SmolLM3-Q4_K_M.gguf"], publisher: "HuggingFaceTB/SmolLM3-3B" },
} satisfies Record<string, DefaultModel>;

export type LocalTask = keyof typeof DEFAULT_MODELS;

/** Known beforehand, so that the download can be offered without asking the hub anything. */
export const DEFAULT_CHAT_BYTES = 1_915_305_312;
