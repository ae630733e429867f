import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, resolve } from "node:path";
import type { PretrainedModelOptions } from "@huggingface/transformers";
import { settings } from "@/lib/settings";
import { weightFilesOf } from "./default-models";
import type { LocalModelSpec, Outcome, Work } from "./protocol";
import { loadRuntime, type Transformers } from "./runtime";
import { loadWhisper } from "./whisper";

/** A loaded model. It runs inside the inference child, one piece of work at a time. */
export type Engine = (work: Work, signal: AbortSignal) => Promise<Outcome>;

type Loader = (library: Transformers, model: string, options: PretrainedModelOptions) => Promise<Engine>;

const loadEmbedder: Loader = async (library, model, options) => {
  const extract = await library.pipeline("feature-extraction", model, options);
  const pooling = /bge|arctic|granite-embedding/i.test(model) ? "cls" : "mean";
  return async (work) => {
    if (work.type !== "embed") throw new Error(`${model} can only embed`);
    const vectors: number[][] = [];
    // One text at a time: on a CPU, padding a batch costs more than batching saves, and a quantised model's
    // output would depend on the other texts in the batch.
    for (const text of work.texts) {
      vectors.push(Array.from((await extract(text, { pooling, normalize: true })).data as Float32Array));
    }
    return { vectors };
  };
};

const loadReranker: Loader = async (library, name, options) => {
  // Not the pipeline itself, whose softmax would turn a single logit into a constant.
  const { tokenizer, model } = await library.pipeline("text-classification", name, options);
  return async (work, signal) => {
    if (work.type !== "rerank") throw new Error(`${name} can only rerank`);
    const logits: number[] = [];
    for (const text of work.texts) {
      signal.throwIfAborted();
      logits.push(
        (await model(tokenizer(work.query, { text_pair: text, truncation: true, max_length: 256 }))).logits.data[0],
      );
    }
    return { logits };
  };
};

const loadEntailment: Loader = async (library, name, options) => {
  const { tokenizer, model } = await library.pipeline("text-classification", name, options);
  const labels = Object.values(Object(model.config).id2label ?? {}).map((label) => String(label).toLowerCase());
  const [entailment, contradiction] = [labels.indexOf("entailment"), labels.indexOf("contradiction")];
  if (entailment < 0 || contradiction < 0) throw new Error(`${name} has no labels for entailment and contradiction`);
  return async (work) => {
    if (work.type !== "entail") throw new Error(`${name} can only judge entailment`);
    const { logits } = await model(
      tokenizer(work.premise, { text_pair: work.hypothesis, truncation: true, max_length: 512 }),
    );
    const shares = library.softmax([...logits.data]);
    return { entailment: { entails: shares[entailment], contradicts: shares[contradiction] } };
  };
};

function sessionOptions(): PretrainedModelOptions["session_options"] {
  // A thread that spins while it waits for work takes a core from the database, which has the next step to do.
  const extra = { session: { intra_op: { allow_spinning: "0" } } };
  return { intraOpNumThreads: Math.min(4, availableParallelism()), extra };
}

/**
 * The library starts to read a file into memory whenever it looks for one, even weights, of which it wants only the
 * path. A cache may answer with a path, which spares that copy.
 */
const weightsByPath = (folder: string): Transformers["env"]["customCache"] => ({
  match: async (name) => (name.endsWith(".onnx") ? resolve(folder, "onnx", basename(name)) : undefined),
  put: () => Promise.reject(new Error("a model on disk downloads nothing")),
});

export async function loadEngine(
  task: LocalModelSpec["task"],
  model: string,
  onDownload: (fraction: number, totalBytes: number) => void,
): Promise<Engine> {
  const library = await loadRuntime("@huggingface/transformers");
  const { FOOTNOTE_MODELS_DIR, HF_ENDPOINT } = settings();
  Object.assign(library.env, {
    cacheDir: FOOTNOTE_MODELS_DIR,
    localModelPath: FOOTNOTE_MODELS_DIR,
    remoteHost: `${HF_ENDPOINT}/`,
    logLevel: library.LogLevel.ERROR,
  });

  const load = { embed: loadEmbedder, rerank: loadReranker, entail: loadEntailment, transcribe: loadWhisper }[task];
  const folder = resolve(FOOTNOTE_MODELS_DIR, model);
  const variants = weightFilesOf(task, model).map((files) => ({
    path: files[0],
    onDisk: files.every((file) => existsSync(resolve(folder, file))),
  }));
  let firstError: unknown;
  for (const { path, onDisk } of variants.sort((a, b) => Number(b.onDisk) - Number(a.onDisk))) {
    try {
      // With the weights on disk, loading asks nothing of the network.
      const isWhole = onDisk && existsSync(resolve(folder, "tokenizer.json"));
      Object.assign(library.env, {
        allowRemoteModels: !isWhole,
        useCustomCache: isWhole,
        customCache: weightsByPath(folder),
      });
      return await load(library, model, {
        model_file_name: basename(path, ".onnx"),
        // The one precision for which the library adds nothing to that name.
        dtype: "fp32",
        session_options: sessionOptions(),
        // To report progress, the library looks for each file once more.
        progress_callback: onDisk
          ? undefined
          : (event) => event.status === "progress_total" && onDownload(event.progress / 100, event.total),
      });
    } catch (error) {
      firstError ??= error;
    }
  }
  throw firstError;
}
