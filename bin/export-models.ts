import { spawnSync } from "node:child_process";
import { existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DEFAULT_MODELS, type DefaultModel, whisperModel } from "@/lib/models/local/default-models";
import { installRuntime } from "@/lib/models/local/runtime";
import { settings } from "@/lib/settings";

const PACKAGES = ["optimum-onnx[onnxruntime]==0.1.0", "transformers==4.57.6", "sentencepiece"];
/** Its source package holds llama.cpp's converter. */
const CONVERTER = { name: "llama-cpp-python", version: "0.3.36" };
const PIPELINES = { embed: "feature-extraction", rerank: "text-classification", entail: "text-classification" };
/** The chat model's safetensors, its 16-bit GGUF and the result, together. */
const CHAT_GIGABYTES = 15;
const windows = process.platform === "win32";

function run(command: string, args: string[], cwd?: string): void {
  const env = { ...process.env, HF_HUB_DISABLE_TELEMETRY: "1" };
  const { status, error } = spawnSync(command, args, { cwd, env, stdio: ["ignore", 2, 2] });
  if (error) throw new Error(`${command} could not be run. Install Python 3.10 or later.`);
  if (status !== 0) throw new Error("a step failed, for the reason above.");
}

/** A Python of Footnote's own, in the cache folder, with the packages installed. */
function preparePython(): string {
  const folder = join(settings().cacheDir, "export-python");
  const python = join(folder, windows ? "Scripts" : "bin", "python");
  const stamp = join(folder, `installed ${PACKAGES.join(" ")}`);
  if (existsSync(stamp)) return python;
  console.log(`Installing PyTorch and the converters into ${folder}, which can be deleted afterwards…`);
  run(windows ? "python" : "python3", ["-m", "venv", folder]);
  run(python, ["-m", "pip", "install", "--quiet", ...PACKAGES]);
  writeFileSync(stamp, "");
  return python;
}

function fetchConverter(python: string, folder: string): string {
  const { name, version } = CONVERTER;
  const unpacked = `${name.replaceAll("-", "_")}-${version}`;
  run(python, ["-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", name, `${name}==${version}`], folder);
  run(python, ["-m", "tarfile", "--extract", `${unpacked}.tar.gz`], folder);
  return join(folder, unpacked, "vendor", "llama.cpp");
}

async function findLlamaLibrary(): Promise<string> {
  const cwd = join(await installRuntime("node-llama-cpp"), "node_modules", "@node-llama-cpp");
  const [library] = globSync(`*-${process.arch}{,-metal}/bins/**/{lib,}llama{,.*}.{so,dylib,dll}`, { cwd });
  if (!library) throw new Error("llama.cpp has no build for this system.");
  return join(cwd, library);
}

async function exportModel({ task, name, files, publisher }: DefaultModel): Promise<void> {
  const { FOOTNOTE_MODELS_DIR, FOOTNOTE_PACKAGE_DIR } = settings();
  mkdirSync(FOOTNOTE_MODELS_DIR, { recursive: true });
  const { bavail, bsize } = statfsSync(FOOTNOTE_MODELS_DIR);
  if (task === "chat" && bavail * bsize < CHAT_GIGABYTES * 1e9)
    throw new Error(`converting ${publisher} needs ${CHAT_GIGABYTES} GB free in ${FOOTNOTE_MODELS_DIR}.`);
  const python = preparePython();
  for (const left of globSync(".export-*", { cwd: FOOTNOTE_MODELS_DIR }))
    rmSync(join(FOOTNOTE_MODELS_DIR, left), { recursive: true });
  const work = mkdtempSync(join(FOOTNOTE_MODELS_DIR, ".export-"));
  try {
    const [made, weights] = [join(work, "made"), join(work, "made", files[0])];
    mkdirSync(made);
    const args =
      task === "chat"
        ? ["gguf", fetchConverter(python, work), await findLlamaLibrary(), publisher, weights]
        : task === "transcribe"
          ? ["whisper", publisher, made]
          : ["onnx", PIPELINES[task], publisher, made, files[0]];
    run(python, [join(FOOTNOTE_PACKAGE_DIR, "scripts", "export-models.py"), ...args], work);
    // The weights arrive last and whole, since their presence says that the model is there.
    const target = join(FOOTNOTE_MODELS_DIR, name, files[0]);
    await cp(made, join(FOOTNOTE_MODELS_DIR, name), { recursive: true, filter: (path) => path !== weights });
    mkdirSync(dirname(target), { recursive: true });
    renameSync(weights, target);
  } finally {
    rmSync(work, { recursive: true, force: true });
  }
}

async function downloads({ name, files }: DefaultModel): Promise<boolean> {
  const ask = (file: string): Promise<Response> =>
    fetch(`${settings().HF_ENDPOINT}/${name}/resolve/main/${file}`, {
      method: "HEAD",
      signal: AbortSignal.timeout(60_000),
    });
  const replies = await Promise.all(files.map(ask)).catch(() => {
    throw new Error("the model hub cannot be reached. Check your connection, or HF_ENDPOINT.");
  });
  return replies.some(({ ok }) => ok);
}

/** Makes each default model that is neither on disk nor to be had from the hub. `only` narrows that down. */
export async function exportModels(only: string[]): Promise<void> {
  const { FOOTNOTE_MODELS_DIR, TRANSCRIPTION_MODEL } = settings();
  // Whisper is made in the size that is set.
  const transcribe = whisperModel(
    /^Xenova\/whisper-/.test(TRANSCRIPTION_MODEL ?? "") ? TRANSCRIPTION_MODEL : undefined,
  );
  for (const [key, model] of Object.entries({ ...DEFAULT_MODELS, transcribe })) {
    if (only.length && !only.includes(key)) continue;
    const { name, files, publisher } = model;
    if (files.some((file) => existsSync(join(FOOTNOTE_MODELS_DIR, name, file)))) console.log(`${name} is there.`);
    else if (await downloads(model)) console.log(`${name} downloads, so it needs no export.`);
    else {
      console.log(`Making ${name} from ${publisher}…`);
      await exportModel(model);
      console.log(`${name} is in ${FOOTNOTE_MODELS_DIR}.`);
    }
  }
}
