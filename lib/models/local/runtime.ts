import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { systemCodeOf } from "@/lib/errors";
import { settings } from "@/lib/settings";

export type Transformers = typeof import("@huggingface/transformers");

const PACKAGE = "@huggingface/transformers";

async function installRuntime(): Promise<string> {
  const { cacheDir, FOOTNOTE_PACKAGE_DIR } = settings();
  const manifest = JSON.parse(await readFile(join(FOOTNOTE_PACKAGE_DIR, "package.json"), "utf8"));
  const version: string = manifest.devDependencies[PACKAGE];
  const folder = join(cacheDir, `transformers-${version}`);
  const entry = join(folder, "index.mjs");
  if (existsSync(entry)) return entry;

  await mkdir(cacheDir, { recursive: true });
  const draft = await mkdtemp(`${folder}.new-`);
  try {
    await writeFile(join(draft, "package.json"), JSON.stringify({ dependencies: { [PACKAGE]: version } }));
    await writeFile(join(draft, "index.mjs"), `export * from "${PACKAGE}";\n`);
    await promisify(exec)("npm install --prefix . --global=false --ignore-scripts --no-audit --no-fund", {
      cwd: draft,
    });
    await rename(draft, folder);
  } catch (error) {
    // Another process may have finished the same installation first.
    if (!existsSync(entry)) throw new Error(`npm could not install ${PACKAGE}`, { cause: error });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return entry;
}

/**
 * A checkout has the ONNX runtime among its packages. An installed Footnote fetches it on first use, as it does
 * the models: as an ordinary dependency, its install script would download CUDA, and fail wherever it cannot.
 */
export async function loadTransformers(): Promise<Transformers> {
  try {
    return await import("@huggingface/transformers");
  } catch (error) {
    if (systemCodeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    return import(pathToFileURL(await installRuntime()).href);
  }
}
