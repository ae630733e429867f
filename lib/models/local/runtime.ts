import { exec } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { systemCodeOf } from "@/lib/errors";
import { settings } from "@/lib/settings";

/**
 * The libraries that run local models. A checkout has them among its packages. An installed Footnote fetches each on
 * first use, as it does the models: they take hundreds of megabytes, and their install scripts download or compile more.
 */
interface Runtimes {
  "@huggingface/transformers": typeof import("@huggingface/transformers");
  "node-llama-cpp": typeof import("node-llama-cpp");
}

export type Transformers = Runtimes["@huggingface/transformers"];

/** Resolves to the folder whose `node_modules` has the library. */
export async function installRuntime(name: keyof Runtimes): Promise<string> {
  const { cacheDir, FOOTNOTE_PACKAGE_DIR } = settings();
  if (existsSync(join(FOOTNOTE_PACKAGE_DIR, "node_modules", name))) return FOOTNOTE_PACKAGE_DIR;
  const manifest = JSON.parse(await readFile(join(FOOTNOTE_PACKAGE_DIR, "package.json"), "utf8"));
  const version: string = manifest.devDependencies[name];
  const folder = join(cacheDir, `${name.split("/").at(-1)}-${version}`);
  if (existsSync(folder)) return folder;

  await mkdir(cacheDir, { recursive: true });
  const draft = await mkdtemp(`${folder}.new-`);
  try {
    await writeFile(join(draft, "package.json"), JSON.stringify({ dependencies: { [name]: version } }));
    await writeFile(join(draft, "index.mjs"), `export * from "${name}";\n`);
    await promisify(exec)("npm install --prefix . --global=false --ignore-scripts --no-audit --no-fund", {
      cwd: draft,
    });
    await rename(draft, folder);
  } catch (error) {
    // Another process may have finished the same installation first.
    if (!existsSync(folder)) throw new Error(`npm could not install ${name}`, { cause: error });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

export async function loadRuntime<Name extends keyof Runtimes>(name: Name): Promise<Runtimes[Name]> {
  try {
    return await import(/* webpackIgnore: true */ name);
  } catch (error) {
    if (systemCodeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    return import(/* webpackIgnore: true */ pathToFileURL(join(await installRuntime(name), "index.mjs")).href);
  }
}
