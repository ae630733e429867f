import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, rename, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { logError } from "@/lib/errors";
import { settings } from "@/lib/settings";

/**
 * The model's state after a task's instructions and examples, kept on disk. Tasks take turns in one cache, and loading a
 * state is far quicker than reading its tokens again. Nothing that a person wrote is in one.
 */

/** A chat template may hold the date, so the oldest make way. */
const MOST_FILES = 6;

async function save(sequence: LlamaContextSequence, folder: string, name: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const draft = join(folder, `${name}.${process.pid}`);
  try {
    await sequence.saveStateToFile(draft);
    await rename(draft, join(folder, name));
  } finally {
    await rm(draft, { force: true });
  }
  const paths = (await readdir(folder)).map((each) => join(folder, each));
  const files = await Promise.all(paths.map(async (path) => ({ path, saved: (await stat(path)).mtimeMs })));
  for (const { path } of files.sort((a, b) => b.saved - a.saved).slice(MOST_FILES)) await rm(path, { force: true });
}

/**
 * Makes the sequence begin with the prefix: from its file, or else by `read`. `engine` names all that a state depends on.
 * Resolves to how many of its tokens did not have to be read.
 */
export async function beginWith(
  sequence: LlamaContextSequence,
  prefix: Token[],
  engine: string,
  read: () => Promise<number>,
): Promise<number> {
  const isThere = (): boolean => sequence.compareContextTokens(prefix).firstDifferentIndex >= prefix.length;
  if (isThere()) return prefix.length;
  const folder = join(settings().cacheDir, "prefixes");
  const name = createHash("sha256").update(`${engine} ${prefix}`).digest("hex");
  if (existsSync(join(folder, name))) {
    await sequence.clearHistory();
    await sequence.loadStateFromFile(join(folder, name), { acceptRisk: true }).catch(() => sequence.clearHistory());
    if (isThere()) return prefix.length;
  }
  const cached = await read();
  await save(sequence, folder, name).catch((error) => logError("saving the model’s state", error));
  return cached;
}
