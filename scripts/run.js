// Every npm script starts here, and gets a recent Node, the packages and a fresh build before it does its own work.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { nodeIsRecentEnough, rerunOn, settleIn, suitableNode } from "../bin/node-runtime.js";

/** @param {string[]} args */
async function main([command = "", ...args]) {
  const { buildPages, buildProgram, buildPrograms, install, root, run, runPackage, watchPrograms } = await import(
    "./setup.js"
  );
  /** @param {string[]} words */
  const footnote = (...words) => {
    process.argv.splice(2, Number.POSITIVE_INFINITY, ...words);
    return import(pathToFileURL(join(root, "dist", "cli.js")).href);
  };

  /** @param {string} name */
  const measure = async (name) => {
    const built = join(root, "node_modules", ".cache", "footnote", `${name}.js`);
    await buildProgram(`bench/${name}.ts`, built);
    await (await import(pathToFileURL(built).href)).main(root, args);
  };

  /** @type {Record<string, () => Promise<unknown>>} */
  const commands = {
    async start() {
      await buildPages(() => run(process.execPath, ["bin/footnote.js", "preflight"]));
      await footnote("serve", ...args);
    },
    async dev() {
      await watchPrograms();
      await footnote("serve", "--dev", ...args);
    },
    async test() {
      await buildPages();
      runPackage("vitest", ["run", ...args]);
    },
    "export-models": () => footnote("export-models", ...args),
    build: () => buildPages(),
    prepare: () => buildPages(),
    async eval() {
      if (["indexing", "import", "chat", "integrations"].includes(args[0] ?? "")) await buildPages();
      await measure("eval");
    },
    async bench() {
      await buildPages();
      await measure("bench");
    },
    async lint() {
      runPackage("@biomejs/biome", ["check", "--error-on-warnings", ...args]);
      runPackage("typescript", []);
    },
  };

  if (command !== "prepare") await install();
  await buildPrograms();
  await commands[command]?.();
}

// `prepare` is for an install from a git URL, for which npm has installed the packages. In a checkout it does nothing.
const inCheckout = realpathSync(process.env.INIT_CWD ?? ".").startsWith(realpathSync("."));
if (process.argv[2] === "prepare" && inCheckout) process.exit(0);

if (nodeIsRecentEnough()) {
  settleIn();
  await main(process.argv.slice(2));
} else {
  rerunOn(suitableNode());
}
