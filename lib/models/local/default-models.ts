export type LocalTask = "embed" | "rerank" | "entail" | "transcribe" | "chat";

export interface DefaultModel {
  task: LocalTask;
  /** Its repository on the hub, and its folder among the models. */
  name: string;
  /** The files that can hold its weights, the preferred one first. */
  files: [string, ...string[]];
  /** Weights that it needs beside those. */
  companions?: string[];
  /** The repository with the original safetensors, from which `footnote export-models` makes it. */
  publisher: string;
}

const ONNX_FILES: DefaultModel["files"] = ["onnx/model_quantized.onnx", "onnx/model.onnx"];
/** As Sentence Transformers names the files that it exports. They run on any processor. */
const PUBLISHERS_FILES: DefaultModel["files"] = ["onnx/model_quint8_avx2.onnx", "onnx/model.onnx"];

const GRANITE = "ibm-granite/granite-embedding-97m-multilingual-r2";
const MMARCO = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1";

/** The hub has every size of Whisper with the same files, under a name that tells its publisher's. */
export const whisperModel = (name = "Xenova/whisper-base"): DefaultModel => ({
  task: "transcribe",
  name,
  files: ["onnx/decoder_model_merged_quantized.onnx"],
  companions: ["onnx/encoder_model.onnx"],
  publisher: `openai/${name.split("/").at(-1)}`,
});

/** The multilingual ones are slower and no better on English, so each is fetched and loaded only once another language turns up. */
export const DEFAULT_MODELS = {
  embed: {
    task: "embed",
    name: "Xenova/all-MiniLM-L6-v2",
    files: ONNX_FILES,
    publisher: "sentence-transformers/all-MiniLM-L6-v2",
  },
  rerank: {
    task: "rerank",
    name: "Xenova/ms-marco-MiniLM-L-6-v2",
    files: ONNX_FILES,
    publisher: "cross-encoder/ms-marco-MiniLM-L6-v2",
  },
  entail: {
    task: "entail",
    name: "Xenova/DeBERTa-v3-base-mnli-fever-anli",
    files: ONNX_FILES,
    publisher: "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
  },
  "embed-multilingual": { task: "embed", name: GRANITE, files: PUBLISHERS_FILES, publisher: GRANITE },
  "rerank-multilingual": { task: "rerank", name: MMARCO, files: PUBLISHERS_FILES, publisher: MMARCO },
  "entail-multilingual": {
    task: "entail",
    name: "Xenova/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    // Quantised to 8 bits, it can hardly tell a contradiction from a paraphrase.
    files: ["onnx/model.onnx"],
    publisher: "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
  },
  transcribe: whisperModel(),
  chat: {
    task: "chat",
    name: "ggml-org/SmolLM3-3B-GGUF",
    files: ["SmolLM3-Q4_K_M.gguf"],
    publisher: "HuggingFaceTB/SmolLM3-3B",
  },
} satisfies Record<string, DefaultModel>;

/** The ways in which an ONNX model's weights can be on disk, the preferred one first. Each lists the files that it needs. */
export function weightFilesOf(task: LocalTask, model: string): [string, ...string[]][] {
  const known: DefaultModel | undefined =
    task === "transcribe"
      ? whisperModel(model)
      : Object.values(DEFAULT_MODELS).find(({ name, publisher }) => name === model || publisher === model);
  return (known?.files ?? ONNX_FILES).map((file) => [file, ...(known?.companions ?? [])]);
}

/** Known beforehand, so that the download can be offered without asking the hub anything. */
export const DEFAULT_CHAT_BYTES = 1_915_305_312;
