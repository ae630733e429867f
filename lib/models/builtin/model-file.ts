import { existsSync, globSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join, resolve } from "node:path";
import { DEFAULT_CHAT_BYTES, DEFAULT_MODELS } from "@/lib/models/local/default-models";
import { settings } from "@/lib/settings";

/** Where the built-in model's GGUF comes from: a file on disk, or a repository on the hub. */
export interface ModelSource {
  /** As people see it. */
  name: string;
  /** Absent for a file of the person's own. */
  repository?: string;
  /** Its path on disk, or within the repository. Absent while only the quantisation is known. */
  file?: string;
  quantisation: string;
  bytes?: number;
}

const ON_HUB =
  /^(?:hf:|hf\.co\/|https:\/\/huggingface\.co\/)?(\w[\w.-]*\/\w[\w.-]*)(?:\/(?:(?:resolve|blob)\/main\/)?((?:\w[\w.-]*\/)*\w[\w.-]*\.gguf)|:(\w+))?$/i;
const USUAL_QUANTISATION = "Q4_K_M";
export const PARTIAL = ".part";

const nameOf = (file: string): string => basename(file).replace(/\.gguf$/i, "");

/** Reads a path, `owner/repository/file.gguf`, `owner/repository:Q8_0` or `owner/repository`. */
export function parseModelSource(given: string): ModelSource {
  const path = resolve(given.replace(/^~(?=[\\/])/, homedir()));
  const [, repository, file, quantisation = USUAL_QUANTISATION] = ON_HUB.exec(given) ?? [];
  if (repository && !/\.gguf$/i.test(repository) && !existsSync(path))
    return { name: file ? nameOf(file) : `${basename(repository)}:${quantisation}`, repository, file, quantisation };
  const amongModels = join(settings().FOOTNOTE_MODELS_DIR, given);
  return {
    name: nameOf(given),
    file: !isAbsolute(given) && existsSync(amongModels) ? amongModels : path,
    quantisation,
  };
}

/** CHAT_MODEL is the built-in model's only where it is no other provider's. */
export function modelSource(): ModelSource {
  const { MODEL_PROVIDER, CHAT_MODEL, environment: e } = settings();
  const another = MODEL_PROVIDER ?? e.GROQ_API_KEY ?? e.AZURE_OPENAI_ENDPOINT ?? e.OPENAI_BASE_URL ?? e.OPENAI_API_KEY;
  if (CHAT_MODEL && (MODEL_PROVIDER === "builtin" || (!another && /\.gguf$/i.test(CHAT_MODEL))))
    return parseModelSource(CHAT_MODEL);
  const { name, files, publisher } = DEFAULT_MODELS.chat;
  return {
    name: basename(publisher),
    repository: name,
    file: files[0],
    quantisation: USUAL_QUANTISATION,
    bytes: DEFAULT_CHAT_BYTES,
  };
}

export const folderOf = (repository: string): string => join(settings().FOOTNOTE_MODELS_DIR, repository);

/** The one among a repository's files that holds the model in this quantisation. */
export function pickFile(files: string[], quantisation: string): string | undefined {
  const wanted = new RegExp(`(^|[-._])${quantisation}\\.gguf$`, "i");
  return files.filter((file) => wanted.test(file) && !/mmproj/i.test(file)).sort((a, b) => a.length - b.length)[0];
}

/** The model's file, if it is on disk. With `PARTIAL`, the part of it that has been downloaded. */
export function findOnDisk({ repository, file, quantisation }: ModelSource, suffix = ""): string | undefined {
  const cwd = repository ? folderOf(repository) : "";
  const there = (): string[] =>
    globSync(`**/*.gguf${suffix}`, { cwd }).map((name) => name.slice(0, name.length - suffix.length));
  const name = file ?? pickFile(there(), quantisation);
  const path = name && join(cwd, name) + suffix;
  return path && existsSync(path) ? path : undefined;
}
