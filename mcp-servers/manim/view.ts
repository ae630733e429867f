import { readlink, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { settings } from "@/lib/settings";
import type { Python } from "./find-python";

/** Programs, libraries, fonts and TeX. Not the whole of /usr, where /usr/src and /usr/local/etc hold people's own. */
export const SYSTEM_PATHS = [
  ...["bin", "lib", "lib64"].flatMap((name) => [`/${name}`, `/usr/${name}`]),
  ...["libexec", "share", "local/lib", "local/share/fonts", "local/texlive"].map((name) => `/usr/${name}`),
  ...["alternatives", "fonts", "ld.so.cache", "texmf"].map((name) => `/etc/${name}`),
  "/var/cache/fontconfig",
  "/var/lib/texmf",
];

const IN_BASE_PREFIX = [
  "lib",
  "lib64",
  "fonts",
  "etc/fonts",
  "share/fonts",
  "share/fontconfig",
  "var/cache/fontconfig",
];

/** Never a whole prefix, which may be a project's root or ~/.local. */
export function pathsOf(python: Python): string[] {
  return [
    python.executable,
    python.baseExecutable,
    join(python.prefix, "pyvenv.cfg"),
    ...IN_BASE_PREFIX.map((name) => join(python.basePrefix, name)),
    ...python.libraries,
  ];
}

export function privateFolders(): string[] {
  const { FOOTNOTE_DATA_DIR, FOOTNOTE_PACKAGE_DIR } = settings();
  return [homedir(), process.cwd(), FOOTNOTE_DATA_DIR, FOOTNOTE_PACKAGE_DIR];
}

/** The links that are followed on the way to a path that exists, each with its target. */
async function linksTo(path: string): Promise<[string, string][]> {
  let reached = "/";
  const names = path.split("/");
  for (const [index, name] of names.entries()) {
    reached = join(reached, name);
    const target = await readlink(reached).catch(() => undefined);
    if (target === undefined) continue;
    return [[reached, target], ...(await linksTo(resolve(dirname(reached), target, ...names.slice(index + 1))))];
  }
  return [];
}

const realOf = (path: string): Promise<string | undefined> => realpath(path).catch(() => undefined);

/**
 * Bubblewrap's arguments for a read-only view of some paths. The deepest rule wins, so a hidden folder inside a shown
 * one is covered, and a venv's packages inside that are shown again. A folder that is in both lists is hidden.
 */
export async function viewOf(shown: string[], hidden: string[]): Promise<string[]> {
  const rules = new Map<string, boolean>();
  const links = new Map<string, string>();
  for (const path of shown) {
    const real = await realOf(path);
    if (!real) continue;
    rules.set(real, true);
    for (const [link, target] of await linksTo(path)) links.set(link, target);
  }
  for (const real of await Promise.all(hidden.map(realOf))) if (real) rules.set(real, false);

  const insideShown = (path: string): boolean =>
    path !== "/" && (rules.get(dirname(path)) ?? insideShown(dirname(path)));
  const changes = [...rules]
    .filter(([path, show]) => show !== insideShown(path))
    .sort(([a], [b]) => a.length - b.length);
  return [
    ...changes.flatMap(([path, show]) => (show ? ["--ro-bind", path, path] : ["--tmpfs", path])),
    ...[...links].flatMap(([link, target]) => (insideShown(link) ? [] : ["--symlink", target, link])),
    ...changes.flatMap(([path, show]) => (show ? [] : ["--remount-ro", path])),
  ];
}
