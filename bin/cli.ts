import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, Option } from "commander";
import { messageOf } from "@/lib/errors";
import { loadEnvFile } from "./launcher/env-file";
import { preflight } from "./launcher/preflight";
import { serve } from "./launcher/serve";

const packageDir = join(import.meta.dirname, "..");
const { version, description } = JSON.parse(readFileSync(join(packageDir, "package.json"), "utf8"));

const program = new Command("footnote").description(description).version(version);
program.hook("preAction", () => {
  loadEnvFile(".env", process.env);
  process.env.FOOTNOTE_PACKAGE_DIR = packageDir;
});
program
  .command("serve")
  .description("start Footnote, with settings from the environment and from .env in this folder")
  .addOption(new Option("--dev", "reload on change; needs a checkout").hideHelp())
  .action(serve);
program
  .command("replay")
  .description("store a scenario's memories in a scratch space, run its query, and print the ranking with its terms")
  .argument("<scenario.json>", `such as ${join(packageDir, "examples", "support-desk.json")}`)
  .option("--out <file>", "also write the result there: as JSON if the name ends in .json")
  .action(async (path: string, options: { out?: string }) => {
    // A program of its own, so that the launcher does not carry the whole library.
    const { replayFile }: typeof import("./replay") = await import(new URL("replay.js", import.meta.url).href);
    await replayFile(path, options);
  });
// Lets `npm start` report a problem before a build of a minute or two, and not after it.
program.command("preflight", { hidden: true }).action(preflight);

try {
  await program.parseAsync();
} catch (error) {
  console.error(`Footnote cannot ${program.args[0] === "replay" ? "replay this" : "start"}: ${messageOf(error)}`);
  process.exit(1);
}
