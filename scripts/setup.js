import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { isAbsolute, join, relative } from "node:path";

export const root = join(import.meta.dirname, "..");
const PROGRAMS = [
  "cli",
  "replay",
  "database",
  "web",
  "worker",
  "inference",
  "chat-model",
  "calculator",
  "tables",
  "link-profile",
  "mcp",
  "tracing",
  "backup",
  "daily-backup",
  "export-models",
];
const SERVERS = ["expenses", "manim"];

/**
 * Runs a command in the project, and ends this process if it fails. Its output goes to standard error, which keeps
 * the output of `npm pack` and of the evaluations clean.
 * @param {string} command
 * @param {string[]} args
 * @param {{ shell?: boolean, stdout?: 1 | 2 }} options
 */
export function run(command, args, { shell = false, stdout = 2 } = {}) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  const { status } = spawnSync(command, args, { cwd: root, env, shell, stdio: ["inherit", stdout, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs an installed package's command on this Node.
 * @param {string} name
 * @param {string[]} args
 * @param {1 | 2} stdout
 */
export function runPackage(name, args, stdout = 1) {
  const folder = join(root, "node_modules", name);
  const { bin } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  run(process.execPath, [join(folder, Object.values(bin)[0]), ...args], { stdout });
}

/** @param {string[]} paths */
function digest(paths) {
  const hash = createHash("sha256");
  for (const path of paths) {
    const full = join(root, path);
    const names = statSync(full).isDirectory() ? readdirSync(full, { recursive: true, encoding: "utf8" }).sort() : [""];
    for (const name of names)
      if (statSync(join(full, name)).isFile()) hash.update(name).update(readFileSync(join(full, name)));
  }
  return hash.digest("hex");
}

/**
 * Does a step unless it was last finished with the same inputs.
 * @param {string} stampPath
 * @param {string[]} inputs
 * @param {() => void | Promise<void>} step
 */
async function whenChanged(stampPath, inputs, step) {
  const stamp = join(root, stampPath);
  const current = digest(inputs);
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === current) return;
  await step();
  writeFileSync(stamp, current);
}

export async function install() {
  await whenChanged("node_modules/.footnote-stamp", ["package-lock.json"], () => {
    console.error("Installing packages…");
    // No package here needs its install script, and onnxruntime-node's would download CUDA.
    run("npm ci --ignore-scripts --include=dev --global=false --dry-run=false --loglevel=error", [], { shell: true });
  });
  // With this link, `npx` and npm scripts use the same Node, even where the system's is too old.
  const link = join(root, "node_modules", ".bin", "node");
  if (process.platform === "win32" || process.execPath === link) return;
  if (existsSync(link) && realpathSync(link) === process.execPath) return; // a running test may be using it
  rmSync(link, { force: true });
  symlinkSync(process.execPath, link);
}

/**
 * Packages of hundreds of small files each, which Node takes seconds to find and load one by one. They are built into
 * the programs, as Next builds them into the pages.
 */
const BUILT_IN =
  /^(@ai-sdk\/|@date-fns\/|@langchain\/|@orama\/|(ai|chrono-node|date-fns|mathjs|n2words|ollama-ai-provider-v2|zod)($|\/))/;

/** @type {import("esbuild").Plugin} */
const leaveOtherPackages = {
  name: "leave-other-packages",
  setup(build) {
    build.onResolve({ filter: /^(@[^/]|[a-z])/ }, ({ path, importer, kind }) => {
      if (kind === "entry-point" || isAbsolute(path) || BUILT_IN.test(path)) return undefined;
      // What a built-in package needs goes in with it, except the driver, whose pool it shares with the rest.
      return relative(root, importer).includes("node_modules") && path !== "pg" ? undefined : { external: true };
    });
  },
};

/** The launcher and its children are built outside Next, as JavaScript that also runs from under node_modules. */
async function programOptions() {
  /** @type {import("esbuild").BuildOptions} */
  const options = {
    absWorkingDir: root,
    entryPoints: [
      ...PROGRAMS.map((name) => ({ in: `bin/${name}.ts`, out: name })),
      ...SERVERS.map((name) => ({ in: `mcp-servers/${name}/main.ts`, out: name })),
    ],
    outdir: "dist",
    bundle: true,
    plugins: [leaveOtherPackages],
    // Built-in CommonJS code still requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    platform: "node",
    format: "esm",
    target: "node22",
    logLevel: "warning",
  };
  return { esbuild: await import("esbuild"), options };
}

/** In several files, so that it loads only the libraries of the format at hand. */
const READER = { entryPoints: ["bin/reader.ts"], splitting: true, chunkNames: "readers/[name]-[hash]" };

export function buildPrograms() {
  return whenChanged(
    "dist/.stamp",
    ["bin", "lib", "mcp-servers", "package-lock.json", "scripts/setup.js"],
    async () => {
      const { esbuild, options } = await programOptions();
      rmSync(join(root, "dist", "readers"), { recursive: true, force: true });
      await Promise.all([esbuild.build(options), esbuild.build({ ...options, ...READER })]);
    },
  );
}

/**
 * Builds a program that is no part of the package.
 * @param {string} source
 * @param {string} outfile
 */
export async function buildProgram(source, outfile) {
  const { esbuild, options } = await programOptions();
  await esbuild.build({ ...options, entryPoints: [source], outdir: undefined, outfile });
}

export async function watchPrograms() {
  rmSync(join(root, "dist", ".stamp"), { force: true }); // it would vouch for whatever the watcher writes next
  const { esbuild, options } = await programOptions();
  for (const each of [options, { ...options, ...READER }]) await (await esbuild.context(each)).watch();
}

/** @param {() => void} beforeBuilding */
export function buildPages(beforeBuilding = () => {}) {
  return whenChanged(
    ".next/.stamp",
    ["app", "components", "lib", "mcp-servers", "next.config.js", "package-lock.json"],
    () => {
      beforeBuilding();
      console.error("Building the app. This takes a minute or two, and happens only after a change…");
      // Turbopack's output links to packages by their place in this checkout, and so cannot be packed.
      runPackage("next", ["build", "--webpack"], 2);
    },
  );
}
