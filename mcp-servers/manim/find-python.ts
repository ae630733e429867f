import { execFile } from "node:child_process";
import { createReadStream } from "node:fs";
import { realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { z } from "zod";
import { FootnoteError } from "@/lib/errors";
import { settings, variable } from "@/lib/settings";
import { findProgram } from "./find-program";

const pythonSchema = z.object({
  executable: z.string(),
  /** The two differ in a venv. */
  prefix: z.string(),
  basePrefix: z.string(),
  baseExecutable: z.string(),
  /** The standard library, the folders of installed packages, and Manim's own. */
  libraries: z.array(z.string()),
  /** Where `pip install --user` puts things, if this Python looks there. */
  userBase: z.string().nullable(),
});

/** A Python that has Manim. */
export type Python = z.output<typeof pythonSchema>;

/** Other entries of sys.path are left out, because an editable install puts the person's own project there. */
const DESCRIBE = `
import sys
sys.path = [entry for entry in sys.path if entry]
import importlib.util, json, os, site
packages = [entry for entry in sys.path if os.path.basename(entry) in ("site-packages", "dist-packages", "lib-dynload")]
print(json.dumps({
    "executable": sys.executable,
    "prefix": sys.prefix,
    "basePrefix": sys.base_prefix,
    "baseExecutable": getattr(sys, "_base_executable", sys.executable),
    "libraries": [os.path.dirname(os.__file__), *packages, os.path.dirname(importlib.util.find_spec("manim").origin)],
    "userBase": site.USER_BASE if site.USER_SITE in sys.path else None,
}))
`;

const HOW_TO_INSTALL =
  "Install it with `micromamba create -p ~/manim -c conda-forge manim`, and set `MANIM_EXECUTABLE=~/manim/bin/manim` or put `manim` on the PATH.";

/** What version managers and `pip --user` go by. */
const LOCATING = ["PATH", "HOME", "APPDATA", "SYSTEMROOT", "PYTHONUSERBASE", "PYENV_ROOT", "PYENV_VERSION"];

async function describe(executable: string): Promise<Python | undefined> {
  const env = Object.fromEntries(LOCATING.map((name) => [name, variable(name)])) as NodeJS.ProcessEnv;
  try {
    const { stdout } = await promisify(execFile)(executable, ["-c", DESCRIBE], { env, timeout: 20_000 });
    return pythonSchema.parse(JSON.parse(stdout.trim().split("\n").at(-1) ?? ""));
  } catch {
    return undefined;
  }
}

/**
 * The Pythons that a `manim` command may belong to, the likeliest first. It names one in its first line, or in its
 * second if the path is long or has a space. A shim or a Windows launcher has one beside it, or a folder up.
 */
async function pythonsBehind(command: string): Promise<string[]> {
  const head = await text(createReadStream(command, { end: 2_000 })).catch(() => "");
  const named =
    /^#!\s*(?:\S*\/env\s+)?(\S*python[^\s/]*)(?:\s|$)/.exec(head)?.[1] ??
    /^'''exec' ["']?(\/[^"'\n]*python[^\s"'/]*)/m.exec(head)?.[1];
  const folder = dirname(await realpath(command));
  const nearby = process.platform === "win32" ? ["python", "../python"] : ["python3", "python"];
  return named ? [named] : nearby.map((name) => join(folder, name));
}

async function firstWithManim(names: string[]): Promise<Python | undefined> {
  for (const name of names) {
    const executable = await findProgram(name);
    const python = executable && (await describe(executable));
    if (python) return python;
  }
  return undefined;
}

function off(problem: string): never {
  throw new FootnoteError("unavailable", problem);
}

/** Throws an error that says how to get Manim. With neither setting and no `manim` on PATH, it starts no process. */
export async function findPython(): Promise<Python> {
  const { MANIM_EXECUTABLE, PYTHON_EXECUTABLE } = settings();
  if (!MANIM_EXECUTABLE && PYTHON_EXECUTABLE) {
    return (
      (await firstWithManim([PYTHON_EXECUTABLE])) ??
      off(
        "PYTHON_EXECUTABLE is not a Python that has Manim. Correct it, or run that Python with `-m pip install manim`.",
      )
    );
  }
  const command = await findProgram(MANIM_EXECUTABLE ?? "manim");
  if (!command && !MANIM_EXECUTABLE) off(`Manim is not installed. ${HOW_TO_INSTALL}`);
  if (!command) off(`MANIM_EXECUTABLE names no program that can be run. ${HOW_TO_INSTALL}`);
  return (
    (await firstWithManim(await pythonsBehind(command))) ??
    off(
      MANIM_EXECUTABLE
        ? "MANIM_EXECUTABLE does not lead to a Python that has Manim. Set it to the `manim` command itself, or unset it and set PYTHON_EXECUTABLE to that Python."
        : "The `manim` on the PATH does not lead to a Python that has Manim. Set PYTHON_EXECUTABLE to the Python that has it.",
    )
  );
}
