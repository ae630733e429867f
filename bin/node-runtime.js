// Plain JavaScript with no dependencies, because this runs before anything is installed, on whatever Node is there.
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const PRIVATE_NODE = "24.17.0";
const windows = process.platform === "win32";

export function nodeIsRecentEnough() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 15);
}

function cacheFolder() {
  if (windows) return join(process.env.LOCALAPPDATA ?? join(homedir(), "AppData", "Local"), "footnote", "Cache");
  if (process.platform === "darwin") return join(homedir(), "Library", "Caches", "footnote");
  return join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "footnote");
}

/** @param {string} folder */
function nodeIn(folder) {
  const places = [
    ["conda", "bin", "node"],
    ["conda", "node.exe"],
    ["node_modules", "node", "bin", windows ? "node.exe" : "node"],
  ];
  return places.map((place) => join(folder, ...place)).find((path) => existsSync(path));
}

/** @param {string} folder */
function install(folder) {
  const conda = [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    join(folder, "conda"),
    "--override-channels",
    "-c",
    "conda-forge",
    "nodejs=24",
  ];
  if (spawnSync("micromamba", conda, { stdio: "ignore" }).status === 0) return;
  rmSync(join(folder, "conda"), { recursive: true, force: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { node: PRIVATE_NODE } }));
  spawnSync("npm install --prefix . --global=false --ignore-scripts=false --no-audit --no-fund", {
    cwd: folder,
    shell: true,
    stdio: "ignore",
  });
}

/** The path of a Node that Footnote can run on: this one, or a private one that is fetched once into the user's cache. */
export function suitableNode() {
  if (nodeIsRecentEnough()) return process.execPath;
  const folder = join(cacheFolder(), "node-24");
  if (!nodeIn(folder)) {
    console.error(
      `Node ${process.versions.node} is too old for Footnote, so it is fetching a private Node 24. This happens once.`,
    );
    mkdirSync(cacheFolder(), { recursive: true });
    const draft = mkdtempSync(`${folder}.new-`);
    install(draft);
    if (nodeIn(draft) && !nodeIn(folder)) {
      rmSync(folder, { recursive: true, force: true });
      renameSync(draft, folder);
    }
    rmSync(draft, { recursive: true, force: true });
  }
  const node = nodeIn(folder);
  if (node) return node;
  console.error(
    "Footnote cannot start: Node 24 could not be fetched. Check your connection, or install Node 24 yourself.",
  );
  return process.exit(1);
}

/**
 * Runs this same command again on another Node, and exits as that does. The channel between the two lets the new
 * process notice if this one is killed outright.
 * @param {string} node
 */
export function rerunOn(node) {
  const env = { ...process.env, PATH: `${dirname(node)}${delimiter}${process.env.PATH}` };
  const child = spawn(node, process.argv.slice(1), { env, stdio: ["inherit", "inherit", "inherit", "ipc"] });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
    process.on(signal, () => child.kill(signal));
  child.on("exit", (code) => process.exit(code ?? 1));
}

/** Prepares a process that has a suitable Node, whether it was run directly or through `rerunOn`. */
export function settleIn() {
  process.on("disconnect", () => process.exit(1));
  process.channel?.unref();
  // Node announces node:sqlite as experimental, and an error at start-up should be one line.
  process.removeAllListeners("warning");
}
