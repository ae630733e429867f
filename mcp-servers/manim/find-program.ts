import { access, constants, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { variable } from "@/lib/settings";

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}

/** The full path of a program, given its path or its name on PATH. Links are kept, since a venv is known by them. */
export async function findProgram(name: string): Promise<string | undefined> {
  const folders = (variable("PATH") ?? "").split(delimiter).filter(isAbsolute);
  const places = /[\\/]/.test(name)
    ? [resolve(name.replace(/^~(?=[\\/])/, homedir()))]
    : folders.map((folder) => join(folder, name));
  for (const place of places) {
    for (const path of process.platform === "win32" ? [`${place}.exe`, place] : [place]) {
      if (await isProgram(path)) return path;
    }
  }
  return undefined;
}
